//! Gallant, Lambert and Vanstone, "Faster Point Multiplication on Elliptic Curves with Efficient Endomorphisms".
//! On `y² = x³ + b` the map `(x, y) → (βx, y)` multiplies the subgroup by a cube root of unity `λ`.

use frumious_field::Uint;

/// A curve's map, and the lattice that splits scalars for it.
#[derive(Clone, Copy)]
pub struct Glv {
    /// The cube root of unity that belongs to the lattice's `λ`, in the prime field.
    pub beta: &'static str,
    /// The lattice.
    pub lattice: Lattice,
}

/// The pairs `(a, b)` with `a + bλ = 0`, for an order `r = u² + uw + w²` and `λ = u/w`.
/// Its basis is `(u, -w)` and `(w, u + w)`.
#[derive(Clone, Copy)]
pub struct Lattice {
    u: u128,
    w: u128,
    /// `2^288·(u + w) / r` and `2^288·w / r`.
    reciprocals: [[u64; 3]; 2],
}

impl Lattice {
    /// For an `order` of 253 to 255 bits, and `w` far below `u`.
    pub const fn new(u: u128, w: u128, order: &Uint<4>) -> Self {
        let lattice = Self { u, w, reciprocals: [reciprocal(u + w, order), reciprocal(w, order)] };
        assert!(lattice.bound() >> 127 == 0, "a half and its sign must fit 128 bits");
        lattice
    }

    /// No half is larger. Each rounding is within `1/2 + 2^-29` of the exact quotient.
    pub const fn bound(&self) -> u128 {
        self.u / 2 + self.w + (self.u >> 28)
    }

    /// `[k₁, k₂]` with `k₁ + k₂λ = k`, for the four words of a `k` below the order: Babai's rounding.
    #[inline(always)]
    pub fn split(&self, k: &[u64]) -> [i128; 2] {
        let [c1, c2] = [rounded(k, &self.reciprocals[0]), rounded(k, &self.reciprocals[1])];
        // The halves are short, so they can be computed modulo 2^128.
        let low = u128::from(k[0]) | u128::from(k[1]) << 64;
        let first = low.wrapping_sub(low_product(c1, self.u)).wrapping_sub(low_product(c2, self.w));
        [first as i128, low_product(c1, self.w).wrapping_sub(low_product(c2, self.u + self.w)) as i128]
    }
}

/// WebAssembly has no such instruction, and the call that stands in for it would be most of a split's time.
#[inline(always)]
fn wide_product(a: u64, b: u64) -> u128 {
    if !cfg!(target_family = "wasm") {
        return u128::from(a) * u128::from(b);
    }
    let [a0, a1, b0, b1] = [a & 0xffff_ffff, a >> 32, b & 0xffff_ffff, b >> 32];
    let first = a1 * b0 + ((a0 * b0) >> 32);
    let second = a0 * b1 + (first & 0xffff_ffff);
    u128::from(a1 * b1 + (first >> 32) + (second >> 32)) << 64 | u128::from(a.wrapping_mul(b))
}

/// `a·b mod 2^128`.
#[inline(always)]
fn low_product(a: u128, b: u128) -> u128 {
    let cross = ((a >> 64) as u64).wrapping_mul(b as u64).wrapping_add((a as u64).wrapping_mul((b >> 64) as u64));
    wide_product(a as u64, b as u64).wrapping_add(u128::from(cross) << 64)
}

/// `k·g / 2^288`, to the nearest integer. It leaves out the products of words that weigh less than `2^192`.
#[inline(always)]
fn rounded(k: &[u64], g: &[u64; 3]) -> u128 {
    let product = |i: usize, j: usize| wide_product(k[i], g[j]);
    let (at_256, carry) = product(2, 2).overflowing_add(product(3, 1));
    let below = (product(1, 2) >> 64) + (product(2, 1) >> 64) + (product(3, 0) >> 64) + (1 << 31);
    let (at_256, more) = at_256.overflowing_add(below);
    (at_256 >> 32) + (product(3, 2) << 32) + ((u128::from(carry) + u128::from(more)) << 96)
}

/// `2^288·value / order`, by long division.
const fn reciprocal(value: u128, order: &Uint<4>) -> [u64; 3] {
    let (mut rest, mut quotient, mut bit) = (Uint([value as u64, (value >> 64) as u64, 0, 0]), Uint([0; 3]), 288);
    while bit > 0 {
        bit -= 1;
        rest = rest.overflowing_add(&rest).0;
        let (less, borrow) = rest.overflowing_sub(order);
        if !borrow {
            rest = less;
            quotient.deposit(bit, 1);
        }
    }
    quotient.0
}
