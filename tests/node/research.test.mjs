// The curve search, and two facts that the TurboPlonk gadget rests on, against PARI/GP.
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { findOrInstall } from "../../scripts/lib/browsers.mjs";
import { capture, findProgram, root } from "../../scripts/lib/shell.mjs";
import { cargo } from "../../scripts/lib/toolchain.mjs";
import { examples } from "../support/manual.mjs";

const BLS12_381 = 0x73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001n;
const BN254 = 0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001n;
const BLS12_377 = 0x12ab655e9a2ca55660b44d1e5c37b00159aa76fed00000010a11800000000001n;

const gpPath = findOrInstall(() => findProgram(["gp"]), ["pari-gp"]);
const isSkipped = !gpPath && !process.env.FRUMIOUS_SKIP_NOTHING;
if (isSkipped) console.warn("Skipped the comparison with PARI/GP: gp is not installed.");

const lines = (text) => text.trim().split("\n");
const gp = (input) => lines(capture(gpPath, ["-q", "-f", "-s", "64M"], { input: `${input}\n`, stdio: "pipe" }));
const search = (...args) => capture(join(root, "target/debug/curve-search"), args.map(String));

/** What `--choose` prints of each curve. */
const chosen = (prime, discriminant) =>
  search(prime, "--choose", discriminant, "--effort", 0)
    .split("\n\n")
    .map((block) => Object.fromEntries(lines(block).map((line) => line.split(/ {2,}/))));

// With the whole workspace's features, so that this is the build that `cargo test` made.
beforeAll(() => cargo(["build", "--quiet", "--workspace", "--bin=curve-search", "--target-dir=target"]), 900_000);

test("the manual shows what the command prints", () => {
  const [{ code }] = examples("console").filter(({ page }) => page === "docs/research.md");
  const sessions = code.split("$ curve-search ").slice(1);
  expect(sessions).toHaveLength(2);
  for (const [command, ...shown] of sessions.map(lines)) {
    const printed = search(...command.split(" "));
    for (const line of shown.filter((line) => line !== "…")) expect(printed).toContain(`${line}\n`);
  }
});

describe.skipIf(isSkipped)("PARI/GP", () => {
  test("finds the same discriminants, and counts the same points on each curve", () => {
    // Small enough to count by a method that knows nothing of complex multiplication.
    const p = 2n ** 61n - 1n;
    const rows = lines(search(p, "--down-to", -500)).slice(1);
    const found = [...new Set(rows.map((row) => Number.parseInt(row)))];
    const isSplit = `isfundamental(-D) && #polrootsmod(polclass(-D), ${p}) && kronecker(-D, ${p}) == 1`;
    expect(found).toEqual(gp(`for(D = 3, 500, if(${isSplit}, print(-D)))`).map(Number));

    const curves = found.flatMap((D) => chosen(p, D).map((curve) => ({ ...curve, D })));
    const counts = curves.map(
      ({ equation, D }) =>
        `f = ${equation.split("=")[1]}; E = ellinit([polcoef(f, 1), polcoef(f, 0)], ${p});
         print(ellcard(E), " ", lift(E.j), " ", lift(subst(polclass(${D}), x, E.j)))`,
    );
    expect(gp(counts.join("\n"))).toEqual(curves.map((curve) => `${curve.order} ${curve["j-invariant"]} 0`));
  });

  test.each([
    ["BLS12-381", BLS12_381, -8],
    ["BLS12-381", BLS12_381, -51],
    ["BN254", BN254, -3],
    ["BLS12-377", BLS12_377, -8],
  ])("confirms the secure curve over the scalar field of %s (%i, %i)", (_, p, D) => {
    const [{ equation, order, subgroup: r, generator, endomorphism, eigenvalue, "GLV basis": basis }] = chosen(p, D);
    const vectors = (text) => text.replaceAll("(", "[").replaceAll(")", "]");
    // Hasse's interval holds only one multiple of so large an r.
    const facts = `f = ${equation.split("=")[1]}; E = ellinit([polcoef(f, 1), polcoef(f, 0)], ${p});
      G = ${vectors(generator)}; B = Mat([${vectors(basis)}]~); lambda = Mod(${eigenvalue}, ${r});
      print(round((${p} + 1) / ${r}) * ${r}); print(isprime(${r}) && ellisoncurve(E, G) && ellmul(E, G, ${r}) == [0]);
      print(${endomorphism.replace("=", "==").replaceAll("psi", "lambda")} && B * [1, lambda]~ == 0 && abs(matdet(B)) == ${r});
      print(norml2(B) == norml2(B~ * qflll(B~)))`;
    expect(gp(facts)).toEqual([order, "1", "1", "1"]);
  });

  test("finds no point of Bandersnatch at which the gadget's table or its split is singular", () => {
    // Each coordinate of a multiple of (x, y), with x and y taken out, is a function of u = y².
    const script = `p = ${BLS12_381}; a = -5;
      d = Mod(0x6389c12633c267cbc66e3bf86be3b6d8cb66677177e54f92b369f2f5188d58e7, p);
      b = Mod(0x52c9f28b828426a561f00d3a63511a882ea712770d9af4d6ee0f014d172510b4, p);
      c = Mod(0x6cc624cf865457c3a97c6efd6c17d1078456abcfff36f4e9515c806cdf650b3d, p);
      xx = (1 - u) / (a - d * u);
      \\\\ psi(P) = (x g / y, h). P + s psi(P) = (x X(s), Y(s) / y).
      g = c * (a - d * u); h = b * (u + b) / (u - b); e = d * xx * g * h;
      X(s) = (h + s * g) / (1 + s * e);
      Y(s) = (u * h - s * a * xx * g) / (1 - s * e);
      \\\\ 2P = (x y x2, y2), and 3P has y y3.
      x2 = 2 / (1 + d * xx * u); y2 = (u - a * xx) / (1 - d * xx * u);
      y3 = (y2 - a * xx * x2) / (1 - d * xx * u * x2 * y2);
      squares(f) = #select(issquare, polrootsmod(lift(numerator(f)), p));
      print([squares(X(1) - 3 * X(-1)), squares(Y(-1) - 9 * Y(1)), squares(1 - 9 * y3)]);
      print(squares(Y(1) - Y(-1)) > 0 && squares(1 - y3) > 0)`;
    // The second line finds the identity, where the two points do agree.
    expect(gp(script)).toEqual(["[0, 0, 0]", "1"]);
  });
});
