pragma circom 2.1.0;

include "bigint.circom";

// base^65537 mod modulus, as in checking an RSA signature.
template Power65537(n, k) {
    signal input base[k], modulus[k];
    signal output out[k];
    signal squares[17][k];
    squares[0] <== base;
    for (var i = 0; i < 16; i++) squares[i + 1] <== MultiplyMod(n, k)(squares[i], squares[i], modulus);
    out <== MultiplyMod(n, k)(squares[16], base, modulus);
}

component main = Power65537(64, 32);
