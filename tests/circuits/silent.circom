pragma circom 2.1.0;

// It has no public signal.
template Silent() {
    signal input a;
    signal input b;
    a * b === 12;
}

component main = Silent();
