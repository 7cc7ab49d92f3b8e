pragma circom 2.1.0;

// Compiled for each curve. Its domain of 32 is large enough for two choices of roots of unity to differ.
template Chain(n) {
    signal input seed;
    signal output out;
    signal x[n];
    x[0] <== seed * seed;
    for (var i = 1; i < n; i++) x[i] <== (x[i - 1] + i) * (x[i - 1] + seed);
    out <== x[n - 1];
}

component main {public [seed]} = Chain(20);
