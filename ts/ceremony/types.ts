// What the functions that show a file resolve to, under snarkjs's names.

/** A, B and C, each from a wire's number to its coefficient. */
export type Constraint<Value> = [Record<number, Value>, Record<number, Value>, Record<number, Value>];

export interface R1csHeader {
  n8: number;
  prime: bigint;
  nVars: number;
  nOutputs: number;
  nPubInputs: number;
  nPrvInputs: number;
  nLabels: number;
  nConstraints: number;
  useCustomGates: boolean;
}

interface R1csBody<Value> {
  readonly constraints: Constraint<Value>[];
  customGates: { templateName: string; parameters: Value[] }[];
  customGatesUses: { id: number; signals: number[] }[];
}

export interface R1csField {
  p: bigint;
  toString(value: bigint, radix?: number): string;
  toObject(value: bigint): bigint;
}

export interface R1csInfo extends R1csHeader, R1csBody<bigint> {
  F: R1csField;
  curve?: { name: string; Fr: R1csField };
}

export interface R1csJson extends Omit<R1csHeader, "prime">, R1csBody<string> {
  prime: string;
  /** The label of each wire. */
  map: number[];
}

export interface Symbols {
  varIdx2Name: Record<number, string>;
}

export interface KeyJson
  extends
    Record<"n8q" | "n8r" | "nVars" | "nPublic" | "domainSize" | "power", number>,
    Record<"protocol" | "q" | "r", string>,
    Record<"vk_alpha_1" | "vk_beta_1" | "vk_delta_1", string[]>,
    Record<"vk_beta_2" | "vk_gamma_2" | "vk_delta_2", string[][]>,
    Record<"IC" | "A" | "B1" | "C" | "hExps", string[][]> {
  B2: string[][][];
  ccoefs: { matrix: number; constraint: number; signal: number; value: string }[];
}
