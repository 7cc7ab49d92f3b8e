//! The arithmetic under a prime field. This module alone knows which kernel a target uses.

mod words;

pub use words::{Portable, Words, instructions};

use crate::{Fp, Integer, LaneMask, factor::Factor};

/// Repeats a statement for each index below a constant bound. LLVM leaves such loops rolled, and with them every
/// limb in memory.
macro_rules! unrolled {
    ($i:ident < $bound:expr => $body:expr) => {
        $crate::kernel::unrolled!($i, $bound, $body;
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27)
    };
    ($i:ident, $bound:expr, $body:expr; $($index:literal)*) => {{
        const { assert!($bound <= 28) };
        $(if const { $index < $bound } {
            let $i: usize = $index;
            $body;
        })*
    }};
}
pub(crate) use unrolled;

cfg_select! {
    all(target_family = "wasm", target_feature = "simd128", not(feature = "kernel-words")) => {
        mod simd128;
        pub use simd128::Lanes;

        /// The fastest kernel of this target, for a modulus of `W` words, `N` [`limbs`] and `L` [`doubles`].
        pub type Best<M, const W: usize, const N: usize, const L: usize> = Lanes<M, W, N, L>;
        /// The name of [`Best`].
        pub const NAME: &str = "simd128";

        /// [`NAME`], and whether this host also multiplies [fused](crate::PrimeField::Fused).
        pub fn name() -> &'static str {
            #[cfg(target_feature = "relaxed-simd")]
            if simd128::fused::is_fastest() {
                return "simd128+fma";
            }
            NAME
        }
    }
    _ => {
        /// The fastest kernel of this target, for a modulus of `W` words, `N` [`limbs`] and `L` [`doubles`].
        pub type Best<M, const W: usize, const N: usize, const L: usize> = Words<M, W>;
        /// The name of [`Best`].
        pub const NAME: &str = "words";

        /// [`NAME`]: no host multiplies it [fused](crate::PrimeField::Fused).
        pub fn name() -> &'static str {
            NAME
        }
    }
}

/// The bits by which the radix of a reduced-radix kernel exceeds the modulus, so that products need no subtraction.
const SPARE_BITS: u32 = 6;

/// The limbs that a reduced-radix kernel needs for a modulus of `bits` bits.
pub const fn limbs(bits: u32) -> usize {
    (bits + SPARE_BITS).div_ceil(29) as usize
}

/// The doubles that hold such a modulus and a sign, at up to 51 bits each.
pub const fn doubles(bits: u32) -> usize {
    (bits + 1).div_ceil(51) as usize
}

/// A pack of residues in Montgomery form. The methods are those of [`Field`](crate::Field) and
/// [`PrimeField`](crate::PrimeField), and may rely on the weights stated there.
#[expect(missing_docs, reason = "documented on the traits that it mirrors")]
pub trait Kernel: Copy + Send + Sync + 'static {
    type Int: Integer;
    type Stored: Copy + Send + Sync + 'static;
    type Fused: Factor<Fp<Self>>;

    const WIDTH: usize;
    const MODULUS: Self::Int;
    const STORED_ZERO: Self::Stored;
    const ONE: Self::Stored;
    const RADIX: Self::Stored;

    fn gather<'a>(at: impl Fn(usize) -> &'a Self::Stored) -> Self;
    fn scatter<T: ?Sized>(&self, to: &mut T, at: impl Fn(&mut T, usize) -> &mut Self::Stored);
    fn stored_neg_if(element: &Self::Stored, negate: bool) -> Self::Stored;
    fn from_residues(at: impl Fn(usize) -> Self::Int) -> Self;
    fn to_residues(&self, put: impl FnMut(usize, Self::Int));

    fn add(&self, other: &Self) -> Self;
    fn sub(&self, other: &Self) -> Self;
    fn neg(&self) -> Self;
    fn reduce(&self) -> Self;
    fn mul(&self, other: &Self) -> Self;
    fn square(&self) -> Self;
    fn is_zero(&self) -> LaneMask;
    fn select(mask: LaneMask, chosen: &Self, other: &Self) -> Self;

    #[inline(always)]
    fn fuses() -> bool {
        false
    }

    #[inline(always)]
    fn reduce_by_call(&self) -> Self {
        self.reduce()
    }

    #[inline(always)]
    fn set_product(&mut self, a: &Self, b: &Self) {
        *self = a.mul(b);
    }

    #[inline(always)]
    fn set_square(&mut self, a: &Self) {
        *self = a.square();
    }

    #[inline(always)]
    fn butterfly(&self, other: &Self) -> (Self, Self) {
        (self.add(other), self.sub(other))
    }

    #[inline(always)]
    fn sum_of_products(a: &Self, b: &Self, c: &Self, d: &Self) -> Self {
        a.mul(b).add(&c.mul(d)).reduce()
    }

    /// Karatsuba's three multiplications.
    #[inline(always)]
    fn complex_product([a0, a1]: [&Self; 2], [b0, b1]: [&Self; 2], [c0, c1]: [&mut Self; 2]) {
        let (real, imaginary) = (a0.mul(b0), a1.mul(b1));
        let both = a0.add(a1).reduce().mul(&b0.add(b1).reduce());
        (*c0, *c1) = (real.sub(&imaginary).reduce(), both.sub(&real).sub(&imaginary).reduce());
    }
}
