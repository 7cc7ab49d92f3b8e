export interface Curve {
  /** As snarkjs writes it in keys and proofs. */
  name: string;
  /** Without case or punctuation. */
  aliases: string[];
  q: bigint;
  r: bigint;
  coordinateBytes: number;
  scalarBytes: number;
}

export const BN254: Curve = {
  name: "bn128",
  aliases: ["bn128", "bn254", "altbn128"],
  q: 0x30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47n,
  r: 0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001n,
  coordinateBytes: 32,
  scalarBytes: 32,
};

/** The curves that the engine proves on. */
export const CURVES = [BN254];

export function curveNamed(name: unknown): Curve | undefined {
  const alias = typeof name === "string" ? name.toLowerCase().replace(/[^a-z\d]/g, "") : "";
  return CURVES.find(({ aliases }) => aliases.includes(alias));
}
