//! Modular inversion by the division steps of Bernstein and Yang, "Fast constant-time gcd computation and modular
//! inversion", in variable time. Limbs have 30 bits, so that every product fits WebAssembly's 64.

use crate::Integer;

const BITS: u32 = 30;
const MASK: i64 = (1 << BITS) - 1;
/// Enough for 768 bits, a sign and the growth of the cofactors.
const MAX_LIMBS: usize = 27;

/// A signed integer. Every limb but the top one in use is in `[0, 2^30)`.
type Limbs = [i32; MAX_LIMBS];
/// Maps `(f, g)` to `2^30` times their values 30 steps later. The entries of a row sum to at most `2^30` in size.
type Transition = [[i64; 2]; 2];

/// Takes 30 division steps on the low words of `f`, which is odd, and `g`.
#[inline(always)]
fn division_steps(delta: &mut i32, mut f: i32, mut g: i32) -> Transition {
    let (mut f_row, mut g_row, mut left) = ([1i32, 0], [0i32, 1], BITS);
    loop {
        let halvings = (g | 1 << left).trailing_zeros();
        (g, left) = (g >> halvings, left - halvings);
        f_row = [f_row[0] << halvings, f_row[1] << halvings];
        *delta += halvings as i32;
        if left == 0 {
            return [f_row.map(i64::from), g_row.map(i64::from)];
        }
        if *delta > 0 {
            (*delta, f, g) = (-*delta, g, f.wrapping_neg());
            (f_row, g_row) = (g_row, [-f_row[0], -f_row[1]]);
        }
        // The next 1 - delta steps cannot swap, so up to six are taken at once: f·(2 - f²) is 1/f mod 64.
        let steps = left.min((1 - *delta) as u32).min(6);
        let multiple = g.wrapping_mul(f).wrapping_mul(f.wrapping_mul(f).wrapping_sub(2)) & ((1 << steps) - 1);
        g = g.wrapping_add(multiple.wrapping_mul(f));
        g_row = [g_row[0] + multiple * f_row[0], g_row[1] + multiple * f_row[1]];
    }
}

/// Replaces `pair` by `(transition · pair + multiples · modulus) / 2^30`, which must be exact.
#[inline(always)]
fn apply(transition: &Transition, pair: &mut [Limbs; 2], multiples: [i64; 2], modulus: &[i32]) {
    let mut carries = [0i64; 2];
    for i in 0..modulus.len() {
        let (x, y) = (i64::from(pair[0][i]), i64::from(pair[1][i]));
        for row in 0..2 {
            let sum =
                carries[row] + transition[row][0] * x + transition[row][1] * y + multiples[row] * i64::from(modulus[i]);
            if i > 0 {
                pair[row][i - 1] = (sum & MASK) as i32;
            }
            carries[row] = sum >> BITS;
        }
    }
    for row in 0..2 {
        pair[row][modulus.len() - 1] = carries[row] as i32;
    }
}

/// `sign · x + multiple · modulus`.
fn combine(x: &mut Limbs, sign: i32, multiple: i32, modulus: &[i32]) {
    let mut carry = 0i64;
    for i in 0..modulus.len() {
        let sum = carry + i64::from(sign * x[i]) + i64::from(multiple * modulus[i]);
        (x[i], carry) = (if i + 1 < modulus.len() { sum & MASK } else { sum } as i32, sum >> BITS);
    }
}

/// `1 / value mod modulus`, for an odd prime modulus and `0 < value < modulus`.
pub(crate) fn invert<I: Integer>(value: &I, modulus: &I) -> I {
    let length = const { (8 * I::BYTES + 2).div_ceil(BITS as usize) };
    let split = |integer: &I| {
        let mut limbs = [0; MAX_LIMBS];
        (0..length).for_each(|i| limbs[i] = integer.bits(BITS * i as u32, BITS) as i32);
        limbs
    };
    let mut remainders = [split(modulus), split(value)];
    let modulus = &split(modulus)[..length];
    let low_inverse = crate::Uint([modulus[0] as u64]).word_inverse() as i64;
    // Each remainder is its cofactor times `value`. Cofactors stay in (-2·modulus, modulus).
    let mut cofactors = [split(&I::ZERO), split(&I::from_u64(1))];
    let mut delta = 1;
    while remainders[1][..length].iter().any(|&limb| limb != 0) {
        let transition = division_steps(&mut delta, remainders[0][0], remainders[1][0]);
        apply(&transition, &mut remainders, [0; 2], modulus);
        // Lift negative cofactors by the modulus, then take away the multiple that clears the low limb.
        let negative = [0, 1].map(|row| i64::from(cofactors[row][length - 1] < 0));
        let multiples = transition.map(|[u, v]| {
            let lift = u * negative[0] + v * negative[1];
            let low = u * i64::from(cofactors[0][0]) + v * i64::from(cofactors[1][0]);
            lift - (low.wrapping_mul(low_inverse).wrapping_add(lift) & MASK)
        });
        apply(&transition, &mut cofactors, multiples, modulus);
    }

    // The first remainder is now the gcd, 1 or -1.
    let inverse = &mut cofactors[0];
    let lift = i32::from(inverse[length - 1] < 0);
    combine(inverse, 1, lift, modulus);
    combine(inverse, if remainders[0][length - 1] < 0 { -1 } else { 1 }, 0, modulus);
    let lift = i32::from(inverse[length - 1] < 0);
    combine(inverse, 1, lift, modulus);

    let mut integer = I::ZERO;
    for (i, word) in integer.words_mut().iter_mut().enumerate() {
        let (first, shift) = (64 * i / BITS as usize, 64 * i % BITS as usize);
        let limbs = inverse[first..length].iter().take(4).rev();
        *word = (limbs.fold(0u128, |high, &limb| high << BITS | limb as u128) >> shift) as u64;
    }
    integer
}
