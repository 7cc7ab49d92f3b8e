// WebAssembly instructions as nested expressions.

/** Bytes, nested in any way. */
export type Code = readonly (number | Code)[];
/** A number stands for the constant of the type that the instruction takes. */
export type Value = Code | number | bigint;

export const TYPE = { none: 0x40, i32: 0x7f, i64: 0x7e, f64: 0x7c, function: 0x60 };

export const OP = {
  unreachable: 0x00,
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  else: 0x05,
  end: 0x0b,
  br: 0x0c,
  brIf: 0x0d,
  return: 0x0f,
  call: 0x10,
  callIndirect: 0x11,
  drop: 0x1a,
  select: 0x1b,
  get: 0x20,
  set: 0x21,
  tee: 0x22,
  i32Load: 0x28,
  i64Load: 0x29,
  i64Store: 0x37,
  memorySize: 0x3f,
  i32Const: 0x41,
  i64Const: 0x42,
  i32Eqz: 0x45,
  i64Eqz: 0x50,
  i32Add: 0x6a,
  i32Mul: 0x6c,
  wrap: 0xa7,
  lastNumeric: 0xbf,
  /** It is followed by one of the next two. */
  bulk: 0xfc,
  memoryInit: 8,
  memoryCopy: 10,
};

export function unsigned(value: number): Code {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, unsigned(value >>> 7)];
}

function signed(value: bigint): Code {
  const bytes = [];
  for (; value < -0x40n || value >= 0x40n; value >>= 7n) bytes.push(Number(value & 0x7fn) | 0x80);
  bytes.push(Number(value & 0x7fn));
  return bytes;
}

/** Makes a value into code that leaves it on the stack as `type`. */
export function typed(type: number, value: Value): Code {
  if (typeof value === "object") return value;
  if (type === TYPE.f64) return [0x44, ...new Uint8Array(Float64Array.of(Number(value)).buffer)];
  const opcode = type === TYPE.i32 ? OP.i32Const : OP.i64Const;
  if (typeof value === "number" && value >= 0 && value < 0x40) return [opcode, value];
  return [opcode, signed(BigInt.asIntN(type === TYPE.i32 ? 32 : 64, BigInt(value)))];
}

const unary = (type: number, opcode: number) => (value: Value) => [typed(type, value), opcode] as Code;

/** With more than two operands it folds from the left, and with one it gives that one. */
function binary(type: number, opcode: number) {
  return (...values: Value[]): Code =>
    values.map((value, i) => (i === 0 ? typed(type, value) : [typed(type, value), opcode]));
}

function load(opcode: number) {
  return (address: Value, offset = 0): Code => [typed(TYPE.i32, address), opcode, 0, unsigned(offset)];
}

function store(type: number, opcode: number) {
  return (address: Value, value: Value, offset = 0): Code => [
    typed(TYPE.i32, address),
    typed(type, value),
    [opcode, 0, unsigned(offset)],
  ];
}

/** The comparisons and the arithmetic of the two integer types have their opcodes in the same order. */
function integers(type: number, eqz: number, clz: number) {
  const op = (opcode: number) => binary(type, opcode);
  return {
    eqz: unary(type, eqz),
    eq: op(eqz + 1),
    ne: op(eqz + 2),
    lt: op(eqz + 3),
    ltU: op(eqz + 4),
    gt: op(eqz + 5),
    gtU: op(eqz + 6),
    le: op(eqz + 7),
    leU: op(eqz + 8),
    ge: op(eqz + 9),
    geU: op(eqz + 10),
    clz: unary(type, clz),
    ctz: unary(type, clz + 1),
    popcnt: unary(type, clz + 2),
    add: op(clz + 3),
    sub: op(clz + 4),
    mul: op(clz + 5),
    divU: op(clz + 7),
    remU: op(clz + 9),
    and: op(clz + 10),
    or: op(clz + 11),
    xor: op(clz + 12),
    shl: op(clz + 13),
    shr: op(clz + 14),
    shrU: op(clz + 15),
    select: (condition: Code, yes: Value, no: Value): Code => [typed(type, yes), typed(type, no), condition, OP.select],
  };
}

export const i32 = {
  ...integers(TYPE.i32, OP.i32Eqz, 0x67),
  load: load(OP.i32Load),
  load8: load(0x2d),
  load16: load(0x2f),
  store: store(TYPE.i32, 0x36),
  store8: store(TYPE.i32, 0x3a),
  fromI64: unary(TYPE.i64, OP.wrap),
};

export const i64 = {
  ...integers(TYPE.i64, OP.i64Eqz, 0x79),
  load: load(OP.i64Load),
  load32: load(0x35),
  store: store(TYPE.i64, OP.i64Store),
  store32: store(TYPE.i64, 0x3e),
  fromU32: unary(TYPE.i32, 0xad),
  fromF64: unary(TYPE.f64, 0xb0),
};

export const f64 = {
  lt: binary(TYPE.f64, 0x63),
  ne: binary(TYPE.f64, 0x62),
  abs: unary(TYPE.f64, 0x99),
  nearest: unary(TYPE.f64, 0x9e),
  add: binary(TYPE.f64, 0xa0),
  sub: binary(TYPE.f64, 0xa1),
  mul: binary(TYPE.f64, 0xa2),
  div: binary(TYPE.f64, 0xa3),
  fromI64: unary(TYPE.i64, 0xb9),
};

/** As code, it reads the variable. */
export type Local = Code & { set(value: Value): Code };

export function local(type: number, index: number): Local {
  const digits = unsigned(index);
  return Object.assign([OP.get, digits], { set: (value: Value) => [typed(type, value), OP.set, digits] });
}

export const block = (...body: Code[]): Code => [OP.block, TYPE.none, body, OP.end];
/** Leaves the `block` that it stands directly in. */
export const leaveIf = (condition: Code): Code => [condition, OP.brIf, 0];
export const when = (condition: Code, ...body: Code[]): Code => [condition, OP.if, TYPE.none, body, OP.end];
export const otherwise: Code = [OP.else];
export const returns = (value: Code): Code => [value, OP.return];
export const discard = (value: Code): Code => [value, OP.drop];

export const copyBytes = (to: Code, from: Code, count: Code): Code => [to, from, count, OP.bulk, OP.memoryCopy, 0, 0];

/** `condition` may be statements that end in a truth value. */
export const whileTrue = (condition: Code, ...body: Code[]): Code =>
  block([OP.loop, TYPE.none, condition, OP.i32Eqz, OP.brIf, 1, body, OP.br, 0, OP.end]);

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
