/**
 * An input of Semaphore's circuit: the holder of `secret` is the second leaf of a tree of this depth,
 * and signs `message` within `scope`. An app gets the path from its group's Merkle tree.
 */
export function semaphoreInput(depth) {
  return {
    secret: "1234567890123456789",
    merkleProofLength: depth,
    merkleProofIndex: 1,
    merkleProofSiblings: Array.from({ length: depth }, (_, level) => String(7n ** 80n + BigInt(level))),
    message: "42",
    scope: "7",
  };
}
