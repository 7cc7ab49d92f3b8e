import { groth16, loadProver } from "frumious";

/** The selector of `claim(uint256[2],uint256[2][2],uint256[2],uint256)`. */
const CLAIM = "0xc63a7daa";

const [form, bar, output] = ["form", "progress", "output"].map((name) => document.querySelector(name));
const onProgress = ({ fraction }) => (bar.value = fraction);
// The key loads while the form is filled in.
const loading = loadProver({ zkey: "/factors.zkey", wasm: "/factors.wasm" }, { onProgress });

const destinations = {
  async server({ proof, publicSignals }) {
    const response = await fetch("/claims", { method: "POST", body: JSON.stringify({ proof, publicSignals }) });
    return response.text();
  },

  async chain({ proof, publicSignals }, { claimant, contract }) {
    if (!window.ethereum || !contract) return "That needs a wallet, and the address of the deployed Claims.sol.";
    // Eight words of proof, then the product. The contract takes the claimant from the sender.
    const words = (await groth16.exportSolidityCallData(proof, publicSignals)).match(/[0-9a-f]{64}/g).slice(0, 9);
    const transaction = { from: claimant, to: contract, data: CLAIM + words.join("") };
    await window.ethereum.request({ method: "eth_requestAccounts" });
    return `Sent as ${await window.ethereum.request({ method: "eth_sendTransaction", params: [transaction] })}.`;
  },
};

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(form));
  try {
    const input = { factors: [fields.first, fields.second], claimant: fields.claimant };
    const result = await (await loading).prove(input, { onProgress });
    output.textContent = await destinations[event.submitter.value](result, fields);
  } catch (error) {
    output.textContent = error.message;
  }
});
