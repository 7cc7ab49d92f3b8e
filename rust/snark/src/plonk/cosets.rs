//! The four sets of `n` points on which the prover takes values: the domain, and three of its cosets.

use frumious_field::{Field, PrimeField, Uint};
use frumious_poly::{Domain, On, bit_reversed, fill_packs, fill_powers};
use frumious_work::Work;

use super::LEAST_SIZE;
use crate::Secret;

/// The domain, then its cosets by `√ω`, `g` and `g·√ω`, where `g` is the non-residue. `Xⁿ` is 1, -1, `gⁿ` and `-gⁿ` there.
pub(super) type Coset = usize;
pub(super) const DOMAIN: Coset = 0;
pub(super) const SHIFTED: [Coset; 3] = [1, 2, 3];

pub(super) type Vector<F> = Secret<<F as Field>::Stored>;

pub(super) struct Cosets<F: PrimeField> {
    pub domain: Domain<F>,
    /// The powers of `g`, from 0 to `n`.
    twist: Vec<F::Stored>,
    /// The first point of each coset.
    pub shifts: [F; 4],
}

impl<F: PrimeField> Cosets<F> {
    pub async fn new(size: usize, non_residue: u64, work: Work<'_>) -> Self {
        let (g, root) = (F::from_u64(non_residue), Domain::<F>::root_of_unity(size.ilog2() + 1, non_residue));
        let mut twist = [F::STORED_ZERO].repeat(size + 1);
        fill_powers(&mut twist, &g, work.part(0.5)).await;
        let domain = Domain::new(size, non_residue, work.part(0.5)).await;
        Self { domain, twist, shifts: [F::one(), root, g, g * root] }
    }

    /// The value of `Xⁿ` on a coset.
    pub fn power(&self, coset: Coset) -> F {
        self.shifts[coset].pow(&Uint([self.domain.size() as u64]))
    }

    /// The transform, which has the shift by `√ω` built in, and whether the coefficients need the powers of `g`.
    fn way(coset: Coset) -> (On, bool) {
        ([On::Domain, On::Coset][coset % 2], coset >= 2)
    }

    /// The values of a polynomial of `n` coefficients, or of [`LEAST_SIZE`] more.
    pub async fn values(&self, coefficients: &[F::Stored], coset: Coset, work: Work<'_>) -> Vector<F> {
        let (size, (on, is_twisted)) = (self.domain.size(), Self::way(coset));
        let (mut folded, power) = (Secret::new(F::STORED_ZERO, coefficients.len() - size), self.power(coset));
        for (i, pack) in (0..).step_by(F::WIDTH).zip(folded.chunks_mut(F::WIDTH)) {
            (F::load(&coefficients[size + i..]) * power + F::load(&coefficients[i..])).reduce().store(pack);
        }
        let mut values = Secret::new(F::STORED_ZERO, size);
        let pack_at = |i: usize| {
            let index = reversed::<F>(i, size);
            let pack = F::gather(|lane| folded.get(index(lane)).unwrap_or(&coefficients[index(lane)]));
            if is_twisted { pack * F::gather(|lane| &self.twist[index(lane)]) } else { pack }
        };
        fill_packs(&mut values, work.part(0.15), &pack_at).await;
        self.domain.evaluate(&mut values, on, work.part(0.85)).await;
        values
    }

    /// The polynomial of degree below `n` that has these values, padded with [`LEAST_SIZE`] zeros.
    pub async fn interpolate(&self, mut values: Vector<F>, coset: Coset, work: Work<'_>) -> Vector<F> {
        let (size, (on, is_twisted)) = (self.domain.size(), Self::way(coset));
        self.domain.interpolate(&mut values, on, work.part(0.85)).await;
        // Read backwards, the table has `gⁿ / gᵏ`.
        let owed = (F::from_u64(size as u64) * F::splat(&self.twist[if is_twisted { size } else { 0 }])).invert();
        let mut coefficients = Secret::new(F::STORED_ZERO, size + LEAST_SIZE);
        let pack_at = |i: usize| {
            let index = reversed::<F>(i, size);
            let pack = F::gather(|lane| &values[index(lane)]) * owed;
            if is_twisted { pack * F::gather(|lane| &self.twist[size - i - lane]) } else { pack }
        };
        fill_packs(&mut coefficients[..size], work.part(0.15), &pack_at).await;
        coefficients
    }
}

/// The bit-reversed index of each lane of the pack at `first`, for one full reversal.
#[inline(always)]
fn reversed<F: Field>(first: usize, size: usize) -> impl Fn(usize) -> usize {
    let (base, step) = (bit_reversed(first, size), size / F::WIDTH);
    move |lane| base + bit_reversed(lane, F::WIDTH) * step
}

/// Adds the first lane of `term` to one element.
#[inline(never)]
pub(super) fn add_to<F: Field>(element: &mut F::Stored, term: &F) {
    *element = (F::splat(element) + term).reduce().lane(0);
}
