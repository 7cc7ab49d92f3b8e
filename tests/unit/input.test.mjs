import fc from "fast-check";
import { expect, test } from "vitest";
import { flattenInput } from "../../ts/witness/input";

const codeOf = (input) => {
  try {
    return flattenInput(input) && "accepted";
  } catch ({ code }) {
    return code;
  }
};

test("a limit is met before any number is read", () => {
  const cases = [
    new Array(2 ** 22 + 1),
    "1".repeat(4097),
    new Array(2 ** 15 + 1).fill("1".repeat(4096)),
    { ["x".repeat(1025)]: 1 },
    Object.fromEntries(Array.from({ length: 2 ** 18 }, (_, i) => [i, 0])),
    Object.fromEntries(Array.from({ length: 2 ** 15 }, (_, i) => [`${i}${".".repeat(1000)}`, 0])),
  ];
  // Were it read, the first signal would be refused as INVALID_INPUT.
  for (const b of cases) expect(codeOf({ a: "no number", b })).toBe("LIMIT_EXCEEDED");
  expect(codeOf({ a: "no number", b: [1] })).toBe("INVALID_INPUT");
});

test("two names overlap exactly when one is a field or an element of the other", () => {
  const name = fc.string({ unit: fc.constantFrom(..."ab.[-0"), minLength: 1, maxLength: 4 });
  const property = fc.property(fc.uniqueArray(name, { maxLength: 6 }), (names) => {
    const overlaps = names.some((whole) =>
      names.some((part) => part.startsWith(`${whole}.`) || part.startsWith(`${whole}[`)),
    );
    expect(codeOf(Object.fromEntries(names.map((each) => [each, 1])))).toBe(overlaps ? "INVALID_INPUT" : "accepted");
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});
