//! The two ways to make coefficients small again. `generator/proof.rs` proves their bounds.

use core::hint::black_box;

use crate::{
    Constants,
    product::Wide,
    word::{Word, array},
};

/// `G′` and `G`, in the forms that the internal reduction reads.
pub struct Tables<const N: usize> {
    /// Column `j` of `G′` for Horner's rule: step `i` adds coefficient `order[i][j]` and multiplies by `ratios[i][j]`.
    /// That works in place, and so saves a copy for each product. The order makes each entry a multiple of the next.
    order: [[usize; N]; N],
    ratios: [[i64; N]; N],
    /// If not zero, `2^guard_bits > N`, and a word has that many bits to spare above `ρ`.
    guard_bits: u32,
    /// `G·2^guard_bits`.
    basis: [[i64; N]; N],
}

impl<const N: usize> Tables<N> {
    pub const fn new<T: Word>(constants: &Constants<T::Scalar, N>) -> Self {
        let (entries, needed) = (&constants.minus_inverse, N.ilog2() + 1);
        let guard_bits = if T::WIDTH == 1 && (constants.rho + 1).ilog2() + needed < T::BITS - 1 { needed } else { 0 };
        let mut tables = Self { order: [[0; N]; N], ratios: [[0; N]; N], guard_bits, basis: constants.basis };
        let mut j = 0;
        while j < N {
            let (mut twos, mut step, mut next) = (0, N, 1);
            while step > 0 {
                let mut i = 0;
                while i < N {
                    if entries[i][j].trailing_zeros() == twos {
                        step -= 1;
                        (tables.order[step][j], tables.ratios[step][j]) = (i, ratio(entries[i][j], next));
                        tables.basis[i][j] <<= guard_bits;
                        next = entries[i][j];
                    }
                    i += 1;
                }
                twos += 1;
            }
            j += 1;
        }
        tables
    }
}

/// `a / b mod 2^64`, where `a` has at least as many factors of two as `b`.
const fn ratio(a: i64, b: i64) -> i64 {
    if a == 0 {
        return 0;
    }
    let (odd, mut inverse) = (b >> b.trailing_zeros(), 1i64);
    while odd.wrapping_mul(inverse) != 1 {
        inverse = inverse.wrapping_mul(2i64.wrapping_sub(odd.wrapping_mul(inverse)));
    }
    (a >> b.trailing_zeros()).wrapping_mul(inverse)
}

/// `sums + row·matrix`.
#[inline(always)]
pub fn add_row<T: Word, const N: usize>(
    mut sums: Wide<T, N>,
    row: &[T; N],
    matrix: &[[impl Copy + Into<i64>; N]; N],
) -> Wide<T, N> {
    unrolled!(j < N => unrolled!(i < N => sums[j] = T::add_product(sums[j], T::splat(matrix[i][j].into()), row[i])));
    sums
}

/// The internal reduction, Algorithm 1: adds the zero `Q·G` that makes each coefficient a multiple of `φ`, and divides.
/// `Q` is signed. The bounds need that, though the paper does not say so.
#[inline(always)]
pub fn reduce_internally<T: Word, const N: usize>(c: Wide<T, N>, tables: &Tables<N>) -> [T; N] {
    // A constant from memory is an operand of the multiplication. One that the compiler knows takes instructions.
    let Tables { ratios, basis, .. } = black_box(tables);
    let mut quotient = [T::splat(0); N];
    unrolled!(i < N => unrolled!(j < N => {
        quotient[j] = quotient[j].add(T::low(c[tables.order[i][j]])).mul(T::splat(ratios[i][j]));
    }));
    if tables.guard_bits == 0 {
        let sums = add_row(c, &quotient, basis);
        return array(|j| T::high(sums[j]));
    }
    // The N + 1 low words of a column sum to a multiple of φ, and so carry at most N. With the column scaled by more
    // than that, its high words alone round up to the right result.
    let (guard, mask) = (tables.guard_bits, (1 << tables.guard_bits) - 1);
    array(
        #[inline(always)]
        |j| {
            // `shr` keeps the sign, and the low word of C has none.
            let top_bits = T::low(c[j]).shr(T::BITS - guard).and(T::splat(mask));
            let mut sum = top_bits.add(T::splat(N as i64));
            unrolled!(i < N => sum = sum.add_high_product(T::splat(basis[i][j]), quotient[i]));
            sum.shr(guard).add(T::high(c[j]))
        },
    )
}

/// The exact reduction, which keeps the value: takes away a nearby zero, found by Babai's rounding. That costs two
/// thirds of a product, and a polynomial that stands for zero becomes the zero polynomial.
#[inline(always)]
pub fn reduce_exactly<T: Word, const N: usize>(a: &[T; N], constants: &Constants<T::Scalar, N>) -> [T; N] {
    let scaled = add_row([T::splat_wide(1 << (T::BITS - 1)); N], a, &constants.rounded_inverse);
    let mut rest = *a;
    unrolled!(j < N => unrolled!(i < N => {
        rest[j] = rest[j].sub(T::high(scaled[i]).mul(T::splat(constants.basis[i][j])));
    }));
    rest
}
