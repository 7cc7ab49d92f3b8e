//! One element in 64-bit words, always fully reduced: the kernel of native builds.
//!
//! [`cios`] holds the algorithms, once. Under them lie the [`Chains`] of one instruction set. On x86-64, release
//! builds inline each product: a call returns its words through memory, where a wide copy of them stalls the processor.

mod chains;
mod cios;

use core::marker::PhantomData;

pub use chains::Portable;
use chains::{Chains, choose};
use cios::has_room;

use super::{Kernel, unrolled};
use crate::{Integer, LaneMask, Modulus, Uint};

cfg_select! {
    all(any(target_arch = "x86_64", target_arch = "aarch64"), not(feature = "portable")) => {
        mod assembly;
        use assembly::Assembly as Native;
    }
    _ => {
        use Portable as Native;
    }
}

/// The instructions that products use on this processor: `x86-64`, `arm64` or `portable`.
pub fn instructions() -> &'static str {
    Native::detect();
    Native::detected().map_or(Portable::NAME, |_| Native::NAME)
}

/// A residue below the modulus, with radix `2^(64·W)`. It uses assembly where there is some, unless `C` is
/// [`Portable`].
#[derive(Clone, Copy)]
pub struct Words<M, const W: usize, C = Native>(Uint<W>, PhantomData<(M, C)>);

impl<M: Modulus<W>, const W: usize, C: Chains> Words<M, W, C> {
    /// Whether a product needs no carry word, and a sum no carry bit.
    const SPARE_BIT: bool = has_room(&M::P, 2);
    /// Whether a square, or a sum of two products, needs no carry word.
    const THIRD_ROW: bool = has_room(&M::P, 3);

    #[inline(always)]
    const fn new(residue: Uint<W>) -> Self {
        Self(residue, PhantomData)
    }

    /// The product by plain CIOS, in portable code. [`Kernel::mul`] takes it only for a modulus without a spare bit.
    #[cfg_attr(all(target_arch = "x86_64", not(debug_assertions), not(feature = "portable")), inline(always))]
    pub fn mul_with_carries(&self, other: &Self) -> Self {
        Self::new(cios::mul::<M, W>(&self.0, &other.0))
    }

    /// The first product of the process, and every one on a processor that lacks the instructions.
    #[inline(always)]
    fn mul_undetected(a: Uint<W>, b: Uint<W>) -> Self {
        #[cold]
        #[inline(never)]
        fn fallback<M: Modulus<W>, const W: usize, C: Chains>(a: Uint<W>, b: Uint<W>) -> Uint<W> {
            C::detect();
            cios::products_no_carry::<M, W, 1, _>(Portable, [[&a, &b]])
        }
        // Word by word, or the fast path would have to return through the same memory.
        let (product, mut words) = (fallback::<M, W, C>(a, b), [0; W]);
        unrolled!(j < W => words[j] = product.0[j]);
        Self::new(Uint(words))
    }
}

impl<M: Modulus<W>, const W: usize, C: Chains> Kernel for Words<M, W, C> {
    type Int = Uint<W>;
    type Stored = Self;
    type Fused = crate::Fp<Self>;

    const WIDTH: usize = 1;
    const MODULUS: Uint<W> = M::P;
    const STORED_ZERO: Self = Self::new(Uint::ZERO);
    const ONE: Self = Self::new(M::P.power_of_two(64 * W as u32));
    const RADIX: Self = Self::new(M::P.power_of_two(128 * W as u32));

    #[inline(always)]
    fn gather<'a>(at: impl Fn(usize) -> &'a Self) -> Self {
        *at(0)
    }

    #[inline(always)]
    fn scatter<T: ?Sized>(&self, to: &mut T, at: impl Fn(&mut T, usize) -> &mut Self) {
        *at(to, 0) = *self;
    }

    #[inline(always)]
    fn stored_neg_if(element: &Self, negate: bool) -> Self {
        Self::select(negate.into(), &element.neg(), element)
    }

    #[inline(always)]
    fn from_residues(at: impl Fn(usize) -> Uint<W>) -> Self {
        Self::new(at(0))
    }

    #[inline(always)]
    fn to_residues(&self, mut put: impl FnMut(usize, Uint<W>)) {
        put(0, self.0);
    }

    #[inline(always)]
    fn add(&self, other: &Self) -> Self {
        Self::new(if Self::SPARE_BIT {
            C::add::<M, W>(self.0, other.0)
        } else {
            chains::reduce_once::<M, W>(chains::sum(self.0, &other.0))
        })
    }

    #[inline(always)]
    fn sub(&self, other: &Self) -> Self {
        Self::new(C::sub::<M, W>(self.0, other.0))
    }

    #[inline(always)]
    fn butterfly(&self, other: &Self) -> (Self, Self) {
        if Self::SPARE_BIT {
            let (sum, difference) = C::butterfly::<M, W>(self.0, other.0);
            (Self::new(sum), Self::new(difference))
        } else {
            (self.add(other), self.sub(other))
        }
    }

    #[inline(always)]
    fn neg(&self) -> Self {
        Self::STORED_ZERO.sub(self)
    }

    #[inline(always)]
    fn reduce(&self) -> Self {
        *self
    }

    #[cfg_attr(all(target_arch = "x86_64", not(debug_assertions), not(feature = "portable")), inline(always))]
    fn mul(&self, other: &Self) -> Self {
        if !Self::SPARE_BIT {
            return self.mul_with_carries(other);
        }
        match C::detected() {
            Some(chains) => Self::new(cios::products_no_carry::<M, W, 1, C>(chains, [[&self.0, &other.0]])),
            None => Self::mul_undetected(self.0, other.0),
        }
    }

    #[cfg_attr(all(target_arch = "x86_64", not(debug_assertions), not(feature = "portable")), inline(always))]
    fn square(&self) -> Self {
        if !Self::THIRD_ROW {
            return self.mul(self);
        }
        match C::detected() {
            Some(chains) => Self::new(cios::square_no_carry::<M, W, C>(chains, &self.0)),
            None => Self::mul_undetected(self.0, self.0),
        }
    }

    #[inline]
    fn sum_of_products(a: &Self, b: &Self, c: &Self, d: &Self) -> Self {
        if !Self::THIRD_ROW {
            return a.mul(b).add(&c.mul(d));
        }
        match C::detected() {
            Some(chains) => Self::new(cios::products_no_carry::<M, W, 2, C>(chains, [[&a.0, &b.0], [&c.0, &d.0]])),
            None => Self::mul_undetected(a.0, b.0).add(&Self::mul_undetected(c.0, d.0)),
        }
    }

    /// Four products and two reductions have as many rows as Karatsuba's three of each, and no additions between.
    #[inline(always)]
    fn complex_product([a0, a1]: [&Self; 2], [b0, b1]: [&Self; 2], [c0, c1]: [&mut Self; 2]) {
        (*c0, *c1) = (Self::sum_of_products(a0, b0, &a1.neg(), b1), Self::sum_of_products(a0, b1, a1, b0));
    }

    #[inline(always)]
    fn is_zero(&self) -> LaneMask {
        let mut any = 0;
        unrolled!(j < W => any |= self.0.0[j]);
        (any == 0).into()
    }

    #[inline(always)]
    fn select(mask: LaneMask, chosen: &Self, other: &Self) -> Self {
        Self::new(choose(mask & 1 == 1, &chosen.0, other.0))
    }
}
