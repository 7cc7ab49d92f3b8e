//! One element in 64-bit words, always fully reduced: the kernel of native builds.

use core::marker::PhantomData;

use super::{Kernel, cios};
use crate::{Integer, LaneMask, Modulus, Uint};

/// A residue below the modulus, with radix `2^(64·W)`.
#[derive(Clone, Copy)]
pub struct Words<M, const W: usize>(Uint<W>, PhantomData<M>);

/// Chooses by masks: a branch here would be mispredicted half the time.
#[inline(always)]
fn choose<const W: usize>(condition: bool, chosen: &Uint<W>, other: &Uint<W>) -> Uint<W> {
    Uint(core::array::from_fn(|i| core::hint::select_unpredictable(condition, chosen.0[i], other.0[i])))
}

impl<M: Modulus<W>, const W: usize> Words<M, W> {
    /// Reduces a value below `2p`, whose bit above the top word is `carry`.
    #[inline(always)]
    fn below_modulus(value: Uint<W>, carry: bool) -> Self {
        let (reduced, borrow) = value.overflowing_sub(&M::P);
        Self(choose(borrow && !carry, &value, &reduced), PhantomData)
    }
}

impl<M: Modulus<W>, const W: usize> Kernel for Words<M, W> {
    type Int = Uint<W>;
    type Stored = Self;

    const WIDTH: usize = 1;
    const MODULUS: Uint<W> = M::P;
    const STORED_ZERO: Self = Self(Uint::ZERO, PhantomData);
    const ONE: Self = Self(M::P.power_of_two(64 * W as u32), PhantomData);
    const RADIX: Self = Self(M::P.power_of_two(128 * W as u32), PhantomData);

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
        Self(at(0), PhantomData)
    }

    #[inline(always)]
    fn to_residues(&self, mut put: impl FnMut(usize, Uint<W>)) {
        put(0, self.0);
    }

    #[inline(always)]
    fn add(&self, other: &Self) -> Self {
        let (sum, carry) = self.0.overflowing_add(&other.0);
        Self::below_modulus(sum, carry && const { !cios::allows_no_carry_mul(&M::P) })
    }

    #[inline(always)]
    fn sub(&self, other: &Self) -> Self {
        let (difference, borrow) = self.0.overflowing_sub(&other.0);
        Self(difference.overflowing_add(&choose(borrow, &M::P, &Uint::ZERO)).0, PhantomData)
    }

    #[inline(always)]
    fn neg(&self) -> Self {
        Self::STORED_ZERO.sub(self)
    }

    #[inline(always)]
    fn reduce(&self) -> Self {
        *self
    }

    #[inline]
    fn mul(&self, other: &Self) -> Self {
        if const { cios::allows_no_carry_mul(&M::P) } {
            Self::below_modulus(cios::mul_no_carry::<M, W>(&self.0, &other.0), false)
        } else {
            let (product, carry) = cios::mul::<M, W>(&self.0, &other.0);
            Self::below_modulus(product, carry)
        }
    }

    #[inline]
    fn square(&self) -> Self {
        if const { cios::allows_no_carry_square(&M::P) } {
            Self::below_modulus(cios::square_no_carry::<M, W>(&self.0), false)
        } else {
            self.mul(self)
        }
    }

    #[inline(always)]
    fn is_zero(&self) -> LaneMask {
        (self.0.0.iter().fold(0, |any, word| any | word) == 0).into()
    }

    #[inline(always)]
    fn select(mask: LaneMask, chosen: &Self, other: &Self) -> Self {
        Self(choose(mask & 1 == 1, &chosen.0, &other.0), PhantomData)
    }
}
