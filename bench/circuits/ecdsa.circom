pragma circom 2.1.0;

include "bigint.circom";

// Steps of a scalar multiplication on a 256-bit curve y² = x³ + b, as in checking an ECDSA signature.
// As there, most of the time goes into the hint for each slope, an inverse modulo the curve's prime.

// Adds q to p, or doubles p. Products are constrained, and differences are only hinted.
template Step(n, k, doubles) {
    signal input p[2][k], q[2][k], m[k];
    signal output out[2][k];
    var prime[70], a[2][70], b[2][70], three[70];
    for (var i = 0; i < k; i++) {
        prime[i] = m[i];
        for (var j = 0; j < 2; j++) {
            a[j][i] = p[j][i];
            b[j][i] = q[j][i];
        }
    }
    three[0] = 3;
    var rise[70], run[70], zero[70];
    if (doubles) {
        rise = productMod(n, k, a[0], a[0], prime);
        rise = productMod(n, k, rise, three, prime);
        run = differenceMod(n, k, zero, a[1], prime);
        run = differenceMod(n, k, a[1], run, prime);
    } else {
        rise = differenceMod(n, k, b[1], a[1], prime);
        run = differenceMod(n, k, b[0], a[0], prime);
    }
    var slope[70] = inverseMod(n, k, run, prime);
    slope = productMod(n, k, slope, rise, prime);
    var x[70] = productMod(n, k, slope, slope, prime);
    x = differenceMod(n, k, x, a[0], prime);
    x = differenceMod(n, k, x, b[0], prime);
    var back[70] = differenceMod(n, k, a[0], x, prime);
    var y[70] = productMod(n, k, slope, back, prime);
    y = differenceMod(n, k, y, a[1], prime);

    signal hints[3][k];
    for (var i = 0; i < k; i++) {
        hints[0][i] <-- slope[i];
        hints[1][i] <-- run[i];
        hints[2][i] <-- back[i];
        out[0][i] <-- x[i];
        out[1][i] <-- y[i];
    }
    for (var i = 0; i < 3; i++) _ <== MultiplyMod(n, k)(hints[0], hints[i], m);
    for (var j = 0; j < 2; j++) Limbs(n, k)(out[j]);
}

// The multiple of a point by the scalar whose binary digits are a 1 and then `bits`.
template Ladder(n, k, steps) {
    signal input point[2][k], prime[k], bits[steps];
    signal output out[2][k];
    signal partial[steps + 1][2][k], twice[steps][2][k], more[steps][2][k];
    partial[0] <== point;
    for (var s = 0; s < steps; s++) {
        twice[s] <== Step(n, k, 1)(partial[s], partial[s], prime);
        more[s] <== Step(n, k, 0)(twice[s], point, prime);
        for (var j = 0; j < 2; j++) {
            for (var i = 0; i < k; i++) partial[s + 1][j][i] <== twice[s][j][i] + bits[s] * (more[s][j][i] - twice[s][j][i]);
        }
    }
    out <== partial[steps];
}

component main = Ladder(64, 4, 2);
