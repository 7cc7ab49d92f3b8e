pragma circom 2.1.0;

// Requires that 2 <= in < 2 + 2^32, so that a product of two cannot wrap around the field.
template Factor() {
    signal input in;
    signal bits[32];
    var sum = 0;
    for (var i = 0; i < 32; i++) {
        bits[i] <-- ((in - 2) >> i) & 1;
        bits[i] * (bits[i] - 1) === 0;
        sum += bits[i] * 2 ** i;
    }
    in === sum + 2;
}

// "I know two factors of this product." The claimant is a public signal, so a copy of the proof serves nobody else.
template Factors() {
    signal input claimant;
    signal input factors[2];
    signal output product;

    for (var i = 0; i < 2; i++) Factor()(factors[i]);
    product <== factors[0] * factors[1];
}

component main {public [claimant]} = Factors();
