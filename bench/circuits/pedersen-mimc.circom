pragma circom 2.0.0;

include "circomlib/circuits/bitify.circom";
include "circomlib/circuits/mimcsponge.circom";
include "circomlib/circuits/pedersen.circom";

// A Pedersen commitment to two secrets, as a leaf of a Merkle tree of MiMC hashes.
template Membership(depth) {
    signal input secrets[2];
    signal input siblings[depth];
    signal input index;
    signal output root;

    component commitment = Pedersen(496);
    component bits[2];
    for (var i = 0; i < 2; i++) {
        bits[i] = Num2Bits(248);
        bits[i].in <== secrets[i];
        for (var j = 0; j < 248; j++) commitment.in[248 * i + j] <== bits[i].out[j];
    }

    component sides = Num2Bits(depth);
    sides.in <== index;
    component hashes[depth];
    signal nodes[depth + 1];
    nodes[0] <== commitment.out[0];
    for (var i = 0; i < depth; i++) {
        hashes[i] = MiMCSponge(2, 220, 1);
        hashes[i].k <== 0;
        hashes[i].ins[0] <== nodes[i] + sides.out[i] * (siblings[i] - nodes[i]);
        hashes[i].ins[1] <== nodes[i] + siblings[i] - hashes[i].ins[0];
        nodes[i + 1] <== hashes[i].outs[0];
    }
    root <== nodes[depth];
}

component main = Membership(20);
