// Keys under which anyone can forge a proof, because a step of their ceremony was left out.
import { host } from "#host";
import { refusal } from "../base/errors";
import { currentSettings, type Configuration } from "../base/settings";
import { protocolOf, Reader } from "./reader";

const NO_PHASE_2 =
  "has had no contribution. Run `frumious zkey contribute` on the .zkey, and export this key from the result";
const NO_PHASE_1 =
  "comes from a .ptau that has had no contribution. Take a public ceremony's .ptau, or run `frumious powersoftau contribute`, " +
  "and make the key again";

/** Why anyone can forge proofs for a verification key, with the remedy; or `undefined`. */
export function flawOf(document: unknown, name: string): string | undefined {
  const [read, isPlonk] = [new Reader(name, "INVALID_KEY"), protocolOf(document) === "plonk"];
  const key = read.document(document, isPlonk ? "X_2" : "vk_alpha_1");
  const curve = read.curve(key);
  // A point and its opposite, which serves a forger as well, have one x.
  const x = (field: string) => read.keyPoint(key[field], field, 2, curve).slice(0, 2).join();
  const flaw = (equation: string, cause: string) => `Anyone can forge proofs for it (${equation}): it ${cause}.`;
  if (isPlonk) return x("X_2") === curve.g2x?.join() ? flaw("τ = 1", NO_PHASE_1) : undefined;
  const [beta, gamma, delta] = ["vk_beta_2", "vk_gamma_2", "vk_delta_2"].map(x);
  if (beta === gamma || beta === delta) return flaw(beta === gamma ? "β = γ" : "β = δ", NO_PHASE_1);
  return gamma === delta ? flaw("γ = δ", NO_PHASE_2) : undefined;
}

export function allowsInsecureKeys({ insecureKeys }: Configuration = currentSettings()): boolean {
  return insecureKeys ?? host.variable("FRUMIOUS_INSECURE_KEYS") === "1";
}

/** Whatever verifies under a key, or exports it or its verifier, calls this first. */
export function checkSoundness(document: unknown, name: string, isAllowed = allowsInsecureKeys()): void {
  const flaw = isAllowed ? undefined : flawOf(document, name);
  if (flaw === undefined) return;
  const optIn = "configure({ insecureKeys: true }), --insecure-keys or FRUMIOUS_INSECURE_KEYS=1";
  throw refusal("UNSAFE_KEY", `${name} is unsafe. ${flaw} An app's tests may allow it, with ${optIn}.`);
}
