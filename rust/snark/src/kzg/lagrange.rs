//! Polynomials by their values on a domain, as in EIP-4844. The bases are then the Lagrange polynomials at `τ`.

use frumious_field::{PrimeField, Uint};
use frumious_poly::{Domain, sum_of_lanes};

/// A point, with the work done that no polynomial changes.
pub struct Opening<'a, F: PrimeField> {
    domain: &'a Domain<F>,
    point: F,
    /// `1 / (ωⁱ - point)`, or zero where there is no inverse.
    inverses: Vec<F>,
    /// The `i` for which `ωⁱ` is the point.
    place: Option<usize>,
}

impl<'a, F: PrimeField> Opening<'a, F> {
    /// An opening at `point`, which is the same in every lane.
    #[inline(never)]
    pub fn new(domain: &'a Domain<F>, point: F) -> Self {
        let mut inverses: Vec<_> = (0..domain.size()).step_by(F::WIDTH).map(|i| domain.elements(i) - point).collect();
        let zeros = inverses.iter().map(F::is_zero).enumerate().find(|(_, lanes)| *lanes != 0);
        F::invert_all(&mut inverses);
        let place = zeros.map(|(pack, lanes)| pack * F::WIDTH + lanes.trailing_zeros() as usize);
        Self { domain, point, inverses, place }
    }

    /// The sum of `ωⁱ` times each term, given a pack at a time.
    #[inline(never)]
    fn weighted_sum(&self, terms: &dyn Fn(usize) -> F) -> F {
        let packs = (0..self.domain.size()).step_by(F::WIDTH);
        sum_of_lanes(&packs.fold(F::zero(), |sum, i| (sum + terms(i) * self.domain.elements(i)).reduce()))
    }

    /// The value at the point, by the barycentric formula.
    pub fn value(&self, values: &[F::Stored]) -> F {
        if let Some(place) = self.place {
            return F::splat(&values[place]);
        }
        let size = self.domain.size() as u64;
        let sum = self.weighted_sum(&|i| F::load(&values[i..]) * self.inverses[i / F::WIDTH]);
        sum * (F::one() - self.point.pow(&Uint([size]))) * F::from_u64(size).invert()
    }

    /// Replaces the values of `f` by those of `(f - value) / (X - point)`.
    #[inline(never)]
    pub fn divide(&self, values: &mut [F::Stored], value: &F) {
        for (pack, inverse) in values.chunks_mut(F::WIDTH).zip(&self.inverses) {
            ((F::load(pack) - value) * inverse).store(pack);
        }
        if let Some(place) = self.place {
            // The quotient's top coefficient, the sum of `ωⁱ·qᵢ / n`, is zero. That fixes its one missing value.
            let others = self.weighted_sum(&|i| F::load(&values[i..]));
            values[place] = (-others * self.point.invert()).lane(0);
        }
    }
}
