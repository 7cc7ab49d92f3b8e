// For circom 0.5. product = a * a * b[1][2], and b[0][0] must be a bit.
template Square() {
    signal input in;
    signal output out;
    out <== in * in;
}

template Legacy() {
    signal input a;
    signal private input b[2][3];
    signal output product;

    component square = Square();
    square.in <== a;
    log(square.out);
    b[0][0] * (b[0][0] - 1) === 0;
    product <== square.out * b[1][2];
}

component main = Legacy();
