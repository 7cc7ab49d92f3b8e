import { listed } from "./errors";

/** The two fields of a group: that of its coordinates, and that of its scalars. */
export interface Fields {
  q: bigint;
  r: bigint;
  coordinateBytes: number;
  scalarBytes: number;
}

/** The curves that the engine proves on. Each has a build of the engine, named by its `id`. */
const TABLE = [
  {
    id: "bn254",
    name: "bn128",
    aliases: ["bn254", "altbn128"],
    q: 0x30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47n,
    r: 0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001n,
    coordinateBytes: 32,
    scalarBytes: 32,
    g2x: [
      0x1800deef121f1e76426a00665e5c4479674322d4f75edadd46debd5cd992f6edn,
      0x198e9393920d483a7260bfb731fb5d25f1aa493335a9e71297e485b7aef312c2n,
    ],
  },
  {
    id: "bls12-381",
    name: "bls12381",
    q: 0x1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaabn,
    r: 0x73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001n,
    coordinateBytes: 48,
    scalarBytes: 32,
    g2x: [
      0x024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8n,
      0x13e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7en,
    ],
  },
  {
    id: "bls12-377",
    name: "bls12377",
    q: 0x01ae3a4617c510eac63b05c06ca1493b1a22d9f300f5138f1ef3622fba094800170b5d44300000008508c00000000001n,
    r: 0x12ab655e9a2ca55660b44d1e5c37b00159aa76fed00000010a11800000000001n,
    coordinateBytes: 48,
    scalarBytes: 32,
  },
] as const;

export type CurveId = (typeof TABLE)[number]["id"];

export interface Curve extends Fields {
  id: CurveId;
  /** As snarkjs writes it in keys and proofs. */
  name: string;
  /** Other names, without case or punctuation. */
  aliases?: readonly string[];
  /** The x of G2's generator, on the curves that have PLONK and KZG: snarkjs makes powers of tau on no other. */
  g2x?: readonly bigint[];
}

export const CURVES: readonly Curve[] = TABLE;
export const [BN254, BLS12_381, BLS12_377]: readonly [Curve, Curve, Curve] = TABLE;

export function namesOf(curves: readonly Curve[], conjunction: "and" | "or"): string {
  const names = curves.map(({ name }) => name);
  return listed(names, conjunction);
}

/** A twisted Edwards curve over the scalar field of BLS12-381. */
export interface EdwardsCurve extends Fields {
  name: "bandersnatch" | "jubjub";
  title: string;
  /** Whose coordinates and encoding it has. */
  encoding: string;
}

const OVER_BLS12_381 = { q: BLS12_381.r, coordinateBytes: 32, scalarBytes: 32 };

export const BANDERSNATCH: EdwardsCurve = {
  ...OVER_BLS12_381,
  name: "bandersnatch",
  title: "Bandersnatch",
  encoding: "arkworks",
  r: 0x1cfb69d4ca675f520cce760202687600ff8f87007419047174fd06b52876e7e1n,
};

export const JUBJUB: EdwardsCurve = {
  ...OVER_BLS12_381,
  name: "jubjub",
  title: "Jubjub",
  encoding: "Zcash",
  r: 0x0e7db4ea6533afa906673b0101343b00a6682093ccc81082d0970e5ed6f72cb7n,
};

export function curveNamed(name: unknown): Curve | undefined {
  const alias = typeof name === "string" ? name.toLowerCase().replace(/[^a-z\d]/g, "") : "";
  return CURVES.find((curve) => curve.name === alias || curve.aliases?.includes(alias));
}
