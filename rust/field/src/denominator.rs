//! Montgomery's trick a step at a time, for callers that keep their own values beside each denominator.

use crate::Field;

/// One of a row of packs that share an inversion. In an extension the trick runs on their norms, which costs less.
#[derive(Clone, Copy)]
pub struct Denominator<F: Field> {
    /// The conjugate of the pack to invert, which is zero in no lane. It may weigh 2.
    pub conjugate: F,
    /// Its norm, unless it is its own.
    norm: F::Prime,
    /// The product of the norms before this one. The way back turns it into its inverse.
    pub prefix: F::Prime,
}

impl<F: Field> Default for Denominator<F> {
    fn default() -> Self {
        Self { conjugate: F::one(), norm: Field::one(), prefix: Field::one() }
    }
}

impl<F: Field> Denominator<F> {
    /// Must come before [`extend`](Self::extend).
    #[inline(always)]
    pub fn take_norm(&mut self) {
        if F::DEGREE > 1 {
            self.norm = self.conjugate.norm();
        }
    }

    /// Sets the prefix of the next.
    #[inline(always)]
    pub fn extend(&self, next: &mut Self) {
        next.prefix.set_product(&self.prefix, if F::DEGREE > 1 { &self.norm } else { self.conjugate.part(0) });
    }

    /// The way back, once the prefix of the next has been inverted. It overwrites `spare`.
    #[inline(always)]
    pub fn invert(&mut self, next: &Self, inverse: &mut F, spare: &mut F) {
        if F::DEGREE == 1 {
            inverse.part_mut(0).set_product(&next.prefix, &self.prefix);
            return self.prefix.set_product(&next.prefix, self.conjugate.part(0));
        }
        let inverse_norm = spare.part_mut(0);
        inverse_norm.set_product(&next.prefix, &self.prefix);
        self.prefix.set_product(&next.prefix, &self.norm);
        (0..F::DEGREE).for_each(|part| inverse.part_mut(part).set_product(self.conjugate.part(part), inverse_norm));
    }
}
