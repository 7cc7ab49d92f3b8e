import { loadProver, prove, runtime, verify } from "/frumious/index.browser.js";
import { semaphoreInput } from "../semaphore-input.mjs";
import { drawChart } from "./chart.js";
import { ownCircuit, watchForFiles } from "./own-files.js";

const SEMAPHORE = {
  zkey: "/semaphore/semaphore-32.zkey",
  wasm: "/semaphore/semaphore-32.wasm",
  input: semaphoreInput(32),
};
const ACTIVITIES = {
  download: "Downloading",
  witness: "Running the circuit",
  proof: "Proving",
  key: "Loading the key",
};

const $ = (id) => document.getElementById(id);

function say(text, failed = false) {
  $("status").textContent = text;
  $("status").classList.toggle("failed", failed);
}

/** Runs `action` with an `onProgress` that moves the bar. Gives its result, its time, and when each phase began and ended. */
async function timed(action) {
  const [start, phases, fractions] = [performance.now(), {}, {}];
  const result = await action(({ phase, fraction }) => {
    const now = performance.now() - start;
    if (fractions[phase] !== 1) phases[phase] = [phases[phase]?.[0] ?? now, now];
    fractions[phase] = fraction;
    // Phases overlap, so the bar follows the first that is unfinished.
    const shown = Object.keys(ACTIVITIES).find((each) => fractions[each] < 1) ?? phase;
    $("progress").value = fractions[shown];
    say(`${ACTIVITIES[shown]}…`);
  });
  return { result, phases, total: performance.now() - start };
}

/** The first proof runs while its key arrives. An app that proves again keeps the key loaded, and pays only the second price. */
async function runFrumious({ input, ...files }, signal) {
  const first = await timed((onProgress) => prove(files, input, { signal, onProgress }));
  const prover = await loadProver(files, { signal });
  try {
    const next = await timed((onProgress) => prover.prove(input, { signal, onProgress }));
    return { runs: [first, next], result: next.result, keyOf: () => prover.verificationKey };
  } finally {
    await prover.dispose();
  }
}

function runSnarkjs(circuit, signal) {
  signal.throwIfAborted();
  say("Waiting for snarkjs…");
  $("progress").removeAttribute("value");
  const worker = new Worker("snarkjs-worker.js");
  worker.postMessage(circuit);
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    worker.onerror = () => reject(new Error("snarkjs could not be loaded."));
    worker.onmessage = ({ data }) =>
      data.runs ? resolve(data.runs) : reject(new Error(`snarkjs failed: ${data.failure}`));
  }).finally(() => worker.terminate());
}

function showTimings(runsByProver) {
  const rows = ["first proof", "next proof"].flatMap((which, index) =>
    Object.entries(runsByProver).map(([name, runs]) => ({ label: `${name}, ${which}`, ...runs[index] })),
  );
  drawChart($("chart"), rows);
  const { frumious, snarkjs } = runsByProver;
  const ratio = (index) => `${(snarkjs[index].total / frumious[index].total).toFixed(1)}×`;
  $("verdict").textContent = snarkjs
    ? `snarkjs took ${ratio(0)} as long for the first proof, and ${ratio(1)} for the next.`
    : "";
  $("timings").hidden = false;
}

function showResult({ proof, publicSignals }) {
  $("signals").textContent = publicSignals.join("\n") || "This circuit has none.";
  for (const [id, json] of Object.entries({ "save-proof": proof, "save-signals": publicSignals })) {
    URL.revokeObjectURL($(id).href);
    $(id).href = URL.createObjectURL(new Blob([JSON.stringify(json, null, 1)], { type: "application/json" }));
  }
  $("result").hidden = false;
}

function setBusy(busy) {
  for (const id of ["prove", "race", "circuit"]) $(id).disabled = busy;
  $("cancel").disabled = !busy;
}

async function run(race) {
  const controller = new AbortController();
  const { signal } = controller;
  $("cancel").onclick = () => controller.abort();
  $("timings").hidden = $("result").hidden = true;
  setBusy(true);
  try {
    const circuit = $("own").checked ? await ownCircuit() : SEMAPHORE;
    const { runs, result, keyOf } = await runFrumious(circuit, signal);
    showTimings({ frumious: runs });
    showResult(result);
    // One after the other, so that each has every core.
    if (race)
      showTimings({
        frumious: runs,
        snarkjs: await runSnarkjs({ ...circuit, protocol: result.proof.protocol }, signal),
      });
    const valid = await verify(keyOf(), result.publicSignals, result.proof);
    $("progress").value = 1;
    say(valid ? "The proof is valid." : "The proof is not valid.", !valid);
  } catch (error) {
    $("progress").value = 0;
    say(signal.aborted ? "Cancelled." : error.message, !signal.aborted);
  } finally {
    setBusy(false);
  }
}

$("prove").onclick = () => run(false);
$("race").onclick = () => run(true);
watchForFiles((names) => say(`Not a .zkey, .wasm or .json, so left out: ${names.join(", ")}`, true));

runtime().then(
  ({ threads, mode, arithmetic }) =>
    ($("runtime").textContent = `Threads: ${threads} (${mode}) · Arithmetic: ${arithmetic}`),
  (error) => say(error.message, true),
);
