pragma circom 2.2.0;

bus Point() {
    signal x;
    signal y;
}

// Each input has its own weight, so that two which change places change the result.
template Weigh() {
    input Point() p;
    input Point() q[2];
    signal output out;
    out <== p.x * (p.y + 10 * q[0].x + 100 * q[0].y + 1000 * q[1].x + 10000 * q[1].y);
}

component main = Weigh();
