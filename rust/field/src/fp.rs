//! A prime field on any kernel: the weight rules and the inversion, written once.

use crate::{
    Field, LaneMask, PrimeField, count,
    inverse::invert,
    kernel::Kernel,
    operators::operators,
    weight::{LIMIT, Weight},
};

/// A pack of prime-field elements.
#[derive(Clone, Copy)]
pub struct Fp<K> {
    pack: K,
    weight: Weight,
}

impl<K: Kernel> Fp<K> {
    #[inline(always)]
    fn reduced(pack: K) -> Self {
        Self { pack, weight: Weight::ONE }
    }

    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub(crate) fn weighing_at_most(&self, limit: u8) -> &K {
        self.weight.at_most(limit);
        &self.pack
    }

    /// The place for a value of weight 1.
    #[inline(always)]
    fn overwritten(&mut self) -> &mut K {
        self.weight = Weight::ONE;
        &mut self.pack
    }

    /// The place for a value of weight 2.
    #[cfg(target_feature = "relaxed-simd")]
    #[inline(always)]
    pub(crate) fn overwritten_with_weight_two(&mut self) -> &mut K {
        self.weight = Weight::ONE.plus(Weight::ONE);
        &mut self.pack
    }

    /// Inverts lanes that are not zero and are equal within each group of `span`, with one inversion of an integer.
    #[inline(never)]
    fn invert_groups(&self, span: usize) -> Self {
        if span == K::WIDTH {
            // The residue of x is x·R. Its inverse is the residue of 1/(x·R²).
            let mut residue = K::MODULUS;
            self.to_residues(|_, each| residue = each);
            let inverse = invert(&residue, &K::MODULUS);
            return Self::from_residues(|_| inverse) * Self::radix().square();
        }
        let mut lanes = [K::STORED_ZERO; LaneMask::BITS as usize];
        self.store(&mut lanes[..K::WIDTH]);
        let partner = Self::gather(|lane| &lanes[lane ^ span]);
        self.mul(&partner).invert_groups(2 * span).mul(&partner)
    }
}

operators!([K: Kernel] Fp<K>, |a, b| {
    +: Self { weight: a.weight.plus(b.weight), pack: a.pack.add(&b.pack) },
    -: Self { weight: a.weight.plus(b.weight), pack: a.pack.sub(&b.pack) },
    neg: Self { weight: a.weight, pack: a.pack.neg() },
});

impl<K: Kernel> Field for Fp<K> {
    const WIDTH: usize = K::WIDTH;
    const DEGREE: usize = 1;
    const K: u32 = 0;
    const STORED_ZERO: K::Stored = K::STORED_ZERO;

    type Stored = K::Stored;
    type Prime = Self;

    #[inline(always)]
    fn one() -> Self {
        Self::splat(&K::ONE)
    }

    #[inline(always)]
    fn gather<'a>(at: impl Fn(usize) -> &'a K::Stored) -> Self {
        Self::reduced(K::gather(at))
    }

    #[inline(always)]
    fn scatter<T: ?Sized>(&self, to: &mut T, at: impl Fn(&mut T, usize) -> &mut K::Stored) {
        self.weighing_at_most(1).scatter(to, at);
    }

    #[inline(always)]
    fn stored_neg_if(element: &K::Stored, negate: bool) -> K::Stored {
        K::stored_neg_if(element, negate)
    }

    #[inline(always)]
    fn from_parts(mut part: impl FnMut(usize) -> Self) -> Self {
        part(0)
    }

    #[inline(always)]
    fn part(&self, _: usize) -> &Self {
        self
    }

    #[inline(always)]
    fn part_mut(&mut self, _: usize) -> &mut Self {
        self
    }

    #[inline(always)]
    fn butterfly(&self, other: &Self) -> (Self, Self) {
        let (weight, (sum, difference)) = (self.weight.plus(other.weight), self.pack.butterfly(&other.pack));
        (Self { weight, pack: sum }, Self { weight, pack: difference })
    }

    #[inline(always)]
    fn conjugate(&self) -> Self {
        *self
    }

    #[inline(always)]
    fn reduce(&self) -> Self {
        Self::reduced(self.weighing_at_most(LIMIT).reduce())
    }

    #[inline(always)]
    fn reduce_by_call(&self) -> Self {
        Self::reduced(self.weighing_at_most(LIMIT).reduce_by_call())
    }

    #[inline(always)]
    fn mul(&self, other: &Self) -> Self {
        count::add(K::WIDTH, K::WIDTH);
        Self::reduced(self.weighing_at_most(2).mul(other.weighing_at_most(2)))
    }

    #[inline(always)]
    fn square(&self) -> Self {
        count::add(K::WIDTH, K::WIDTH);
        Self::reduced(self.weighing_at_most(1).square())
    }

    #[inline(always)]
    fn set_product(&mut self, a: &Self, b: &Self) {
        count::add(K::WIDTH, K::WIDTH);
        self.overwritten().set_product(a.weighing_at_most(2), b.weighing_at_most(2));
    }

    #[inline(always)]
    fn set_square(&mut self, a: &Self) {
        count::add(K::WIDTH, K::WIDTH);
        self.overwritten().set_square(a.weighing_at_most(1));
    }

    #[inline(always)]
    fn sum_of_products(a: &Self, b: &Self, c: &Self, d: &Self) -> Self {
        count::add(2 * K::WIDTH, K::WIDTH);
        a.weight.max(b.weight).max(c.weight).max(d.weight).at_most(2);
        Self::reduced(K::sum_of_products(&a.pack, &b.pack, &c.pack, &d.pack))
    }

    #[inline(always)]
    fn is_zero(&self) -> LaneMask {
        self.pack.is_zero()
    }

    #[inline(always)]
    fn select(mask: LaneMask, chosen: &Self, other: &Self) -> Self {
        Self { weight: chosen.weight.max(other.weight), pack: K::select(mask, &chosen.pack, &other.pack) }
    }

    #[inline(always)]
    fn norm(&self) -> Self {
        *self
    }

    #[inline(never)]
    fn invert(&self) -> Self {
        let zeros = self.is_zero();
        let inverse = Self::select(zeros, &Self::one(), &self.reduce_by_call()).invert_groups(1);
        Self::select(zeros, &Self::zero(), &inverse)
    }
}

impl<K: crate::Shuffle> crate::Shuffle for Fp<K> {
    #[inline(always)]
    fn shuffle<const A: usize, const B: usize, const C: usize, const D: usize>(&self, other: &Self) -> Self {
        Self { weight: self.weight.max(other.weight), pack: self.pack.shuffle::<A, B, C, D>(&other.pack) }
    }
}

impl<K: Kernel> PrimeField for Fp<K> {
    type Int = K::Int;
    const MODULUS: K::Int = K::MODULUS;
    type Fused = K::Fused;

    #[inline(always)]
    fn fuses() -> bool {
        K::fuses()
    }

    #[inline(always)]
    fn from_residues(at: impl Fn(usize) -> K::Int) -> Self {
        Self::reduced(K::from_residues(at))
    }

    #[inline(always)]
    fn to_residues(&self, put: impl FnMut(usize, K::Int)) {
        self.weighing_at_most(1).to_residues(put);
    }

    #[inline(always)]
    fn radix() -> Self {
        Self::splat(&K::RADIX)
    }

    #[inline(always)]
    fn complex_product(a: [&Self; 2], b: [&Self; 2], product: [&mut Self; 2]) {
        count::add(3 * K::WIDTH, 2 * K::WIDTH);
        a[0].weight.max(a[1].weight).max(b[0].weight).max(b[1].weight).at_most(2);
        let [real, imaginary] = product;
        K::complex_product(
            [&a[0].pack, &a[1].pack],
            [&b[0].pack, &b[1].pack],
            [real.overwritten(), imaginary.overwritten()],
        );
    }
}
