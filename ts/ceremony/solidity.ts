// A Solidity verifier, from a verification key and an EJS template.
import ejs from "ejs/ejs.min.js";
import groth16 from "../../templates/verifier_groth16.sol.ejs";
import plonk from "../../templates/verifier_plonk.sol.ejs";
import { causeOf, refusal } from "../base/errors";
import type { Protocol, VerificationKeyOf } from "../base/types";
import { isObject } from "../base/values";

const OURS: Partial<Record<string, string>> = { groth16, plonk };

export function renderVerifier(key: VerificationKeyOf<Protocol>, templates: unknown = OURS): string {
  const template = isObject(templates) ? templates[key.protocol] : undefined;
  if (typeof template !== "string") {
    throw refusal(
      "INVALID_ARGUMENT",
      `The templates need the text of one for ${key.protocol}. Leave them out to use ours.`,
    );
  }
  if (template === OURS[key.protocol] && key.curve !== "bn128") {
    const remedy = "Compile the circuit for bn128, or give a template of your own.";
    throw refusal(
      "UNSUPPORTED_KEY",
      `The key is for ${key.curve}, and the Solidity verifiers are for bn128. ${remedy}`,
    );
  }
  try {
    return ejs.render(template, key);
  } catch (error) {
    throw refusal("INVALID_ARGUMENT", `The template for ${key.protocol} cannot be rendered: ${causeOf(error)}.`);
  }
}
