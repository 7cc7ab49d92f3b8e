// Plain BigInt arithmetic on y² = x³ + b, over a prime field or its quadratic extension: slow, and obviously right.

/** `uSquared` defines the extension. Every element is a pair `[c0, c1]`; `null` is infinity. */
function curveOver(q, uSquared) {
  const mod = (n) => ((n % q) + q) % q;
  const power = (base, exponent) =>
    exponent === 0n ? 1n : mod(power(mod(base * base), exponent >> 1n) * (exponent & 1n ? base : 1n));
  const minus = ([a, b], [c, d]) => [mod(a - c), mod(b - d)];
  const times = ([a, b], [c, d]) => [mod(a * c + uSquared * b * d), mod(a * d + b * c)];
  const equal = (a, b) => String(a) === String(b);

  function inverse(n) {
    let [r0, r1, t0, t1] = [q, mod(n), 0n, 1n];
    while (r1 !== 0n) [r0, r1, t0, t1] = [r1, r0 % r1, t1, t0 - (r0 / r1) * t1];
    return mod(t0);
  }
  const over = (a, [c, d]) => times(times(a, [c, -d]), [inverse(c * c - uSquared * d * d), 0n]);

  function add(p, s) {
    if (!p || !s) return p ?? s;
    const isTangent = equal(p.x, s.x);
    if (isTangent && equal(p.y, minus([0n, 0n], s.y))) return null;
    const slope = isTangent
      ? over(times([3n, 0n], times(p.x, p.x)), times([2n, 0n], p.y))
      : over(minus(s.y, p.y), minus(s.x, p.x));
    const x = minus(minus(times(slope, slope), p.x), s.x);
    return { x, y: minus(times(slope, minus(p.x, x)), p.y) };
  }
  const multiply = (p, n) => (n === 0n ? null : add(multiply(add(p, p), n >> 1n), n & 1n ? p : null));
  return { add, multiply, power, inverse };
}

/** `add` and `multiply` on the points of frumious/msm, whose coordinates are bigints in G1 and pairs in G2. */
function groupLaw(q, uSquared) {
  const law = curveOver(q, uSquared);
  const widen = (p) => (typeof p?.x === "bigint" ? { x: [p.x, 0n], y: [p.y, 0n] } : p);
  const like = (model, p) => (p && typeof model?.x === "bigint" ? { x: p.x[0], y: p.y[0] } : p);
  return {
    ...law,
    add: (p, s) => like(p ?? s, law.add(widen(p), widen(s))),
    multiply: (p, n) => like(p, law.multiply(widen(p), n)),
  };
}

/** The two BLS12 curves follow from their seeds, as in Barreto, Lynn and Scott's construction. */
function bls12(seed, uSquared) {
  const r = seed ** 4n - seed ** 2n + 1n;
  const q = ((seed - 1n) ** 2n * r) / 3n + seed;
  return { q, r, width: 48, ...groupLaw(q, uSquared) };
}

function bn(seed) {
  const r = 36n * seed ** 4n + 36n * seed ** 3n + 18n * seed ** 2n + 6n * seed + 1n;
  const q = r + 6n * seed ** 2n;
  return { q, r, width: 32, ...groupLaw(q, -1n) };
}

export const CURVES = {
  bn128: { family: "bn254", ...bn(4965661367192848881n) },
  bls12381: { family: "bls12-381", ...bls12(-0xd201000000010000n, -1n) },
  bls12377: { family: "bls12-377", ...bls12(0x8508c00000000001n, -5n) },
};

export const littleEndian = (number, width) =>
  Buffer.from(number.toString(16).padStart(2 * width, "0"), "hex").reverse();
export const fromLittleEndian = (bytes) => BigInt(`0x${Buffer.from(bytes).reverse().toString("hex")}`);
