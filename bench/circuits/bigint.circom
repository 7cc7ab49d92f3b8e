pragma circom 2.1.0;

// Integers as k limbs of n bits, in the manner of signature circuits: functions work out each quotient and remainder
// by long division, in arrays of a fixed size, and constraints check the result. For timing only: nobody has audited it.
include "circomlib/circuits/bitify.circom";

// The k + l limbs of a product.
function bigProduct(n, k, l, a, b) {
    var out[70];
    for (var i = 0; i < k; i++) {
        for (var j = 0; j < l; j++) out[i + j] += a[i] * b[j];
    }
    for (var i = 0; i < k + l - 1; i++) {
        out[i + 1] += out[i] \ (2 ** n);
        out[i] = out[i] % (2 ** n);
    }
    return out;
}

function bigLess(k, a, b) {
    for (var i = k - 1; i >= 0; i--) {
        if (a[i] != b[i]) return a[i] < b[i];
    }
    return 0;
}

function bigSum(n, k, a, b) {
    var out[70];
    for (var i = 0; i < k; i++) {
        var sum = out[i] + a[i] + b[i];
        out[i] = sum % (1 << n);
        out[i + 1] = sum >> n;
    }
    return out;
}

// For a >= b.
function bigDifference(n, k, a, b) {
    var out[70];
    var borrow = 0;
    for (var i = 0; i < k; i++) {
        out[i] = a[i] - b[i] - borrow;
        borrow = out[i] < 0;
        if (borrow) out[i] += 1 << n;
    }
    return out;
}

// The quotient and remainder of 2k limbs by k, where the divisor has its top bit set and the quotient fits k limbs.
function bigDivision(n, k, a, b) {
    var out[2][70];
    var rest[70];
    for (var i = 0; i < k; i++) rest[i] = a[k + i];
    for (var place = k - 1; place >= 0; place--) {
        for (var i = k; i > 0; i--) rest[i] = rest[i - 1];
        rest[0] = a[place];
        var digit[70];
        digit[0] = (rest[k] * (1 << n) + rest[k - 1]) \ b[k - 1];
        if (digit[0] > (1 << n) - 1) digit[0] = (1 << n) - 1;
        var multiple[70] = bigProduct(n, k, 1, b, digit);
        // The estimate is at most 2 too large.
        for (var i = 0; i < 2; i++) {
            if (bigLess(k + 1, rest, multiple)) {
                digit[0]--;
                multiple = bigDifference(n, k + 1, multiple, b);
            }
        }
        rest = bigDifference(n, k + 1, rest, multiple);
        out[0][place] = digit[0];
    }
    out[1] = rest;
    return out;
}

function productMod(n, k, a, b, m) {
    var product[70] = bigProduct(n, k, k, a, b);
    var division[2][70] = bigDivision(n, k, product, m);
    return division[1];
}

function differenceMod(n, k, a, b, m) {
    var minuend[70] = a;
    if (bigLess(k, a, b)) minuend = bigSum(n, k, a, m);
    return bigDifference(n, k + 1, minuend, b);
}

// By Fermat's little theorem, for a prime m.
function inverseMod(n, k, a, m) {
    var exponent[70] = m;
    exponent[0] -= 2;
    var out[70];
    out[0] = 1;
    for (var bit = n * k - 1; bit >= 0; bit--) {
        out = productMod(n, k, out, out, m);
        if ((exponent[bit \ n] >> (bit % n)) & 1) out = productMod(n, k, out, a, m);
    }
    return out;
}

template Limbs(n, k) {
    signal input in[k];
    for (var i = 0; i < k; i++) _ <== Num2Bits(n)(in[i]);
}

// The 2k - 1 columns of a product, uncarried, checked as polynomials at as many points.
template Columns(k) {
    signal input a[k], b[k];
    signal output out[2 * k - 1];
    var columns[2 * k - 1];
    for (var i = 0; i < k; i++) {
        for (var j = 0; j < k; j++) columns[i + j] += a[i] * b[j];
    }
    for (var i = 0; i < 2 * k - 1; i++) out[i] <-- columns[i];
    for (var x = 0; x < 2 * k - 1; x++) {
        var at[3];
        for (var i = 0; i < 2 * k - 1; i++) {
            if (i < k) {
                at[0] += a[i] * x ** i;
                at[1] += b[i] * x ** i;
            }
            at[2] += out[i] * x ** i;
        }
        at[0] * at[1] === at[2];
    }
}

// Signed columns, each below 2^(2n + 7) in size, carry to zero.
template CarryToZero(n, length) {
    signal input in[length];
    signal carry[length];
    for (var i = 0; i < length; i++) {
        var column = in[i];
        if (i > 0) column += carry[i - 1];
        carry[i] <-- column / (1 << n);
        column === carry[i] * (1 << n);
        _ <== Num2Bits(n + 9)(carry[i] + (1 << (n + 8)));
    }
    carry[length - 1] === 0;
}

template MultiplyMod(n, k) {
    signal input a[k], b[k], m[k];
    signal output out[k];
    signal quotient[k];
    var wide[3][70];
    for (var i = 0; i < k; i++) {
        wide[0][i] = a[i];
        wide[1][i] = b[i];
        wide[2][i] = m[i];
    }
    var product[70] = bigProduct(n, k, k, wide[0], wide[1]);
    var division[2][70] = bigDivision(n, k, product, wide[2]);
    for (var i = 0; i < k; i++) {
        quotient[i] <-- division[0][i];
        out[i] <-- division[1][i];
    }
    Limbs(n, k)(quotient);
    Limbs(n, k)(out);
    signal left[2 * k - 1] <== Columns(k)(a, b);
    signal right[2 * k - 1] <== Columns(k)(quotient, m);
    component zero = CarryToZero(n, 2 * k - 1);
    for (var i = 0; i < 2 * k - 1; i++) {
        var difference = left[i] - right[i];
        if (i < k) difference -= out[i];
        zero.in[i] <== difference;
    }
}
