// Compiles a contract with solc, and runs it on ethereumjs's EVM.
import { createEVM } from "@ethereumjs/evm";
import { createAddressFromString, hexToBytes } from "@ethereumjs/util";
import solc from "solc";

const GAS_LIMIT = 10_000_000n;
const word = (value) => BigInt(value).toString(16).padStart(64, "0");

function compile(source, { name, imports, ...settings }) {
  const outputSelection = { "*": { "*": ["evm.bytecode.object", "evm.methodIdentifiers"] } };
  const sources = Object.entries({ ...imports, "main.sol": source }).map(([path, content]) => [path, { content }]);
  const input = {
    language: "Solidity",
    sources: Object.fromEntries(sources),
    settings: { evmVersion: "cancun", outputSelection, ...settings },
  };
  const { errors = [], contracts } = JSON.parse(solc.compile(JSON.stringify(input)));
  const complaints = errors.map(({ formattedMessage }) => formattedMessage);
  if (errors.some(({ severity }) => severity === "error")) throw new Error(complaints.join("\n"));
  return { ...(contracts["main.sol"][name] ?? Object.values(contracts["main.sol"])[0]).evm, warnings: complaints };
}

/**
 * Deploys the contract `name`, or else the first. `imports` has further sources by their paths, and other options are
 * solc's settings. `send` takes a transaction's data, and `call` a method with its ABI words in any nesting. Both
 * resolve to the gas used and the boolean result, which is undefined after a revert.
 */
export async function deploy(source, options = {}) {
  const { bytecode, methodIdentifiers, warnings } = compile(source, options);
  const evm = await createEVM();
  // Every transaction finds the precompiles warm (EIP-2929), but a bare call does not.
  for (const address of evm.precompiles.keys()) evm.journal.addAlwaysWarmAddress(address);
  const created = await evm.runCall({ data: hexToBytes(`0x${bytecode.object}`), gasLimit: GAS_LIMIT });
  if (created.execResult.exceptionError) throw new Error(created.execResult.exceptionError.error);

  const send = async (data, from) => {
    const [to, caller] = [created.createdAddress, from && createAddressFromString(from)];
    const { execResult } = await evm.runCall({ to, caller, data: hexToBytes(data), gasLimit: GAS_LIMIT });
    const [reverted, gas] = [execResult.exceptionError !== undefined, Number(execResult.executionGasUsed)];
    return { reverted, gas, result: reverted ? undefined : execResult.returnValue.at(-1) === 1 };
  };
  const signatures = Object.keys(methodIdentifiers);
  const call = (method, words, from) => {
    const selector = methodIdentifiers[signatures.find((signature) => signature.startsWith(`${method}(`))];
    return send(`0x${selector}${words.flat(Infinity).map(word).join("")}`, from);
  };
  const [address, deploymentGas] = [created.createdAddress.toString(), Number(created.execResult.executionGasUsed)];
  return { address, send, call, signatures, warnings, deploymentGas };
}

/** The words of `exportSolidityCallData`'s text. */
export const wordsOf = (callData) => callData.match(/0x[0-9a-f]+/g).map(BigInt);
