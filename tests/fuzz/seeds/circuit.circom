pragma circom 2.1.0;

// The circuit of the other seeds. Its sums give a PLONK key some additions.
template Seed() {
    signal input a;
    signal input b;
    signal output out;
    signal product <== (a + 2 * b) * (b - 3);
    out <== (product + a) * (product + 5 * b + 1);
}

component main { public [a] } = Seed();
