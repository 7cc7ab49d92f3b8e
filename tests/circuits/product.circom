pragma circom 2.1.0;

template Bit() {
    signal input in;
    in * (in - 1) === 0;
}

// product = a * (the sum of b). `flag` must be a bit.
template Product() {
    signal input a;
    signal input b[2][3];
    signal input flag;
    signal output product;

    Bit()(flag);
    var sum = 0;
    for (var i = 0; i < 2; i++) for (var j = 0; j < 3; j++) sum += b[i][j];
    log("the sum is", sum);
    product <== a * sum;
}

component main {public [a]} = Product();
