import { loadProver, runtime, verify } from "/frumious/index.browser.js";
import { semaphoreInput } from "../semaphore-input.mjs";
import { drawChart, totalOf } from "./chart.js";
import { ownCircuit, watchForFiles } from "./own-files.js";

const SEMAPHORE = {
  zkey: "/semaphore/semaphore-32.zkey",
  wasm: "/semaphore/semaphore-32.wasm",
  input: semaphoreInput(32),
};
const ACTIVITIES = {
  download: "Downloading",
  key: "Loading the key",
  witness: "Running the circuit",
  proof: "Proving",
};

const $ = (id) => document.getElementById(id);

function say(text, failed = false) {
  $("status").textContent = text;
  $("status").classList.toggle("failed", failed);
}

/** An `onProgress` that moves the bar, and fills `phases` with the time from the end of one phase to the end of the next. */
function timeInto(phases) {
  let start = performance.now();
  return ({ phase, fraction }) => {
    $("progress").value = fraction;
    say(`${ACTIVITIES[phase]}…`);
    if (fraction < 1) return;
    phases[phase] = performance.now() - start;
    start = performance.now();
  };
}

/** Proves twice: an app loads its key once, and pays only the second price from then on. */
async function runFrumious({ zkey, wasm, input }, signal) {
  const runs = [{}, {}];
  const onProgress = timeInto(runs[0]);
  const prover = await loadProver({ zkey, wasm }, { signal, onProgress });
  try {
    await prover.prove(input, { signal, onProgress });
    const result = await prover.prove(input, { signal, onProgress: timeInto(runs[1]) });
    return { runs, result, valid: await verify(prover.verificationKey, result.publicSignals, result.proof) };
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
    Object.entries(runsByProver).map(([name, runs]) => ({ label: `${name}, ${which}`, phases: runs[index] })),
  );
  drawChart($("chart"), rows);
  const { frumious, snarkjs } = runsByProver;
  const ratio = (index) => `${(totalOf(snarkjs[index]) / totalOf(frumious[index])).toFixed(1)}×`;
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
    const { runs, result, valid } = await runFrumious(circuit, signal);
    showTimings({ frumious: runs });
    showResult(result);
    // One after the other, so that each has every core.
    if (race) showTimings({ frumious: runs, snarkjs: await runSnarkjs(circuit, signal) });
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
