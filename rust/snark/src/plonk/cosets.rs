//! The sets of `n` points on which the prover takes values: the domain, and one of its cosets for each wire.

use std::borrow::Borrow;

use frumious_field::{Field, PrimeField, Uint};
use frumious_poly::{Domain, On, bit_reversed, fill_packs, fill_powers};
use frumious_work::Work;

use super::LEAST_SIZE;
use crate::Secret;

/// The domain, then its cosets by `√ω`, `g`, `g·√ω`, `g²` and so on, where `g` is the non-residue. `Xⁿ` is 1, -1, `gⁿ`,
/// `-gⁿ` and `g²ⁿ` there.
pub(super) type Coset = usize;
pub(super) const DOMAIN: Coset = 0;

pub(super) type Vector<F> = Secret<<F as Field>::Stored>;

pub(super) struct Cosets<F: PrimeField> {
    pub domain: Domain<F>,
    /// The powers from 0 to `n` of `g`, of `g²` and so on.
    twists: Vec<Vec<F::Stored>>,
    /// The first point of each coset.
    pub shifts: Vec<F>,
}

impl<F: PrimeField> Cosets<F> {
    /// The domain, and at least `count` other cosets.
    pub async fn new(size: usize, count: usize, non_residue: u64, work: Work<'_>) -> Self {
        let (g, root) = (F::from_u64(non_residue), Domain::<F>::root_of_unity(size.ilog2() + 1, non_residue));
        let (mut shifts, mut twists) = (vec![F::one(), root], Vec::new());
        while shifts.len() <= count {
            let (ratio, mut twist) = (shifts[shifts.len() - 2] * g, [F::STORED_ZERO].repeat(size + 1));
            fill_powers(&mut twist, &ratio, work.part(0.0)).await;
            shifts.extend([ratio, ratio * root]);
            twists.push(twist);
        }
        Self { domain: Domain::new(size, non_residue, work).await, twists, shifts }
    }

    /// The value of `Xⁿ` on a coset.
    pub fn power(&self, coset: Coset) -> F {
        self.shifts[coset].pow(&Uint([self.domain.size() as u64]))
    }

    /// The transform, which has the shift by `√ω` built in, and the powers that the coefficients still need.
    fn way(&self, coset: Coset) -> (On, Option<&[F::Stored]>) {
        ([On::Domain, On::Coset][coset % 2], (coset >= 2).then(|| &self.twists[coset / 2 - 1][..]))
    }

    /// The values of a polynomial of `n` coefficients, or of [`LEAST_SIZE`] more.
    pub async fn values(&self, coefficients: &[F::Stored], coset: Coset, work: Work<'_>) -> Vector<F> {
        let (size, (on, twist)) = (self.domain.size(), self.way(coset));
        let (mut folded, power) = (Secret::new(F::STORED_ZERO, coefficients.len() - size), self.power(coset));
        for (i, pack) in (0..).step_by(F::WIDTH).zip(folded.chunks_mut(F::WIDTH)) {
            (F::load(&coefficients[size + i..]) * power + F::load(&coefficients[i..])).reduce().store(pack);
        }
        let mut values = Secret::new(F::STORED_ZERO, size);
        let pack_at = |i: usize| {
            let index = reversed::<F>(i, size);
            let pack = F::gather(|lane| folded.get(index(lane)).unwrap_or(&coefficients[index(lane)]));
            if let Some(twist) = twist { pack * F::gather(|lane| &twist[index(lane)]) } else { pack }
        };
        fill_packs(&mut values, work.part(0.15), &pack_at).await;
        self.domain.evaluate(&mut values, on, work.part(0.85)).await;
        values
    }

    /// The polynomial of degree below `n` that has these values, padded with [`LEAST_SIZE`] zeros.
    pub async fn interpolate(&self, mut values: Vector<F>, coset: Coset, work: Work<'_>) -> Vector<F> {
        let (size, (on, twist)) = (self.domain.size(), self.way(coset));
        self.domain.interpolate(&mut values, on, work.part(0.85)).await;
        // Read backwards, the table has `gⁿ / gᵏ`.
        let owed = (F::from_u64(size as u64) * twist.map_or(F::one(), |twist| F::splat(&twist[size]))).invert();
        let mut coefficients = Secret::new(F::STORED_ZERO, size + LEAST_SIZE);
        let pack_at = |i: usize| {
            let index = reversed::<F>(i, size);
            let pack = F::gather(|lane| &values[index(lane)]) * owed;
            if let Some(twist) = twist { pack * F::gather(|lane| &twist[size - i - lane]) } else { pack }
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

/// A sum of polynomials, each times a factor, as `length` coefficients. Every length is a multiple of the width.
pub(super) async fn combination<F: Field>(terms: &[(&[F::Stored], F)], length: usize, work: Work<'_>) -> Vector<F> {
    let pack_at = |i: usize| {
        let (mut reaching, mut sum) = (terms.iter().filter(|(coefficients, _)| i < coefficients.len()), F::zero());
        while let Some((first, factor)) = reaching.next() {
            let first = F::load(&first[i..]);
            let products = match reaching.next() {
                Some((second, other)) => F::sum_of_products(&first, factor, &F::load(&second[i..]), other),
                None => first * factor,
            };
            sum = (sum + products).reduce();
        }
        sum
    };
    let mut sum = Secret::new(F::STORED_ZERO, length);
    fill_packs(&mut sum, work, &pack_at).await;
    sum
}

/// The vectors as slices.
pub(super) fn slices<'a, T: Copy + 'a>(vectors: &'a [impl Borrow<Secret<T>>]) -> Vec<&'a [T]> {
    vectors.iter().map(|vector| &**vector.borrow()).collect()
}

/// Adds the first lane of `term` to one element.
#[inline(never)]
pub(super) fn add_to<F: Field>(element: &mut F::Stored, term: &F) {
    *element = (F::splat(element) + term).reduce().lane(0);
}
