//! From a witness to the scalars of the H query.

use std::ops::Range;

use frumious_field::{PrimeField, Tail};
use frumious_msm::Scalar;
use frumious_poly::{Domain, On, for_chunks};
use frumious_work::{Shard, Work};

use super::Duties;
use crate::{Matrices, Secret, Witness};

/// `n` times the polynomials `a`, `b` and `c` on the odd coset, or a range of that. Any may be empty.
pub type Chains<F> = [Secret<<F as frumious_field::Field>::Stored>; 3];

/// What the bases of H are multiples of. Makers of keys differ in this.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// The odd Lagrange polynomials of the doubled domain, as in snarkjs. The scalars are `a·b - c` on the odd coset.
    Lagrange,
    /// The vanishing polynomial times the powers of `τ`, as in arkworks. The scalars are the coefficients of the
    /// quotient, in bit-reversed order; that takes one more transform, of the whole vector.
    Monomial,
}

/// One shard's way from a witness to H's scalars. There is no C matrix: on the domain, `c` is taken to be `a·b`.
pub struct Quotient<F: PrimeField> {
    /// The basis of H.
    pub basis: Basis,
    /// The size of the domain.
    pub size: usize,
    /// The matrices A and B, in a shard that computes a chain.
    pub matrices: Option<Matrices<F>>,
    /// The domain, in a shard that [needs it](Basis::needs_domain).
    pub domain: Option<Domain<F>>,
}

impl Basis {
    /// Whether a shard transforms anything.
    pub fn needs_domain(self, shard: Shard) -> bool {
        self == Self::Monomial || shard.has_chain()
    }

    /// The range of each chain that a shard needs, and of H's scalars that it gets.
    pub fn range(self, shard: Shard, size: usize) -> Range<usize> {
        match self {
            Self::Lagrange => shard.even(size),
            Self::Monomial => 0..size,
        }
    }
}

/// Sets each pack of `output` to a function of its index and its old elements.
pub(super) async fn fill<F: PrimeField>(
    output: &mut [F::Stored],
    work: Work<'_>,
    pack_at: impl Fn(usize, &[F::Stored]) -> F + Sync,
) {
    let fill_chunk = |start: usize, chunk: &mut [F::Stored]| {
        for (pack, i) in chunk.chunks_mut(F::WIDTH).zip((start..).step_by(F::WIDTH)) {
            pack_at(i, pack).store(pack);
        }
    };
    for_chunks(output, work, &fill_chunk).await;
}

impl<F: PrimeField> Quotient<F> {
    /// The chains that are `wanted`. Each is independent of the others.
    pub(super) async fn chains(&self, witness: &Witness<F>, wanted: [bool; 3], work: Work<'_>) -> Chains<F> {
        let vector = |needed: bool| Secret::new(F::STORED_ZERO, if needed { self.size } else { 0 });
        let (Some(matrices), Some(domain)) = (&self.matrices, &self.domain) else { return [false; 3].map(vector) };

        let signals = witness.elements(work.phase("constraints").part(0.03)).await;
        let mut chains = [wanted[0] || wanted[2], wanted[1] || wanted[2], wanted[2]].map(vector);
        let [a, b, c] = &mut chains;
        let needed = [(0, &mut *a), (1, &mut *b)].into_iter().filter(|(_, rows)| !rows.is_empty());
        work.map(needed, async |(matrix, rows)| matrices.apply(matrix, &signals, rows, work.part(0.05)).await).await;
        drop(signals);
        fill(c, work.part(0.03), |i, _| F::load(&a[i..]) * F::load(&b[i..])).await;
        chains.iter_mut().zip(wanted).filter(|(_, own)| !own).for_each(|(chain, _)| *chain = vector(false));

        let each = work.phase("ntt").part(0.42 / wanted.into_iter().filter(|&own| own).count() as f64);
        let transforms = work.map(chains.iter_mut().filter(|values| !values.is_empty()), async |values| {
            domain.interpolate(values, On::Domain, each).await;
            domain.evaluate(values, On::Coset, each).await;
        });
        transforms.await;
        chains
    }

    /// H's scalars, from [a range](Basis::range) of all three chains.
    pub(super) async fn scalars(&self, [mut a, b, c]: Chains<F>, work: Work<'_>) -> Secret<Scalar<F::Int>> {
        let (work, inverse_size) = (work.phase("quotient").part(0.3), F::from_u64(self.size as u64).invert());
        // Every factor that is owed goes out with the radix. On the coset, the vanishing polynomial is -2.
        let mut linear = inverse_size * F::inverse_radix();
        if self.basis == Basis::Monomial {
            linear = linear * inverse_size * -F::from_u64(2).invert();
        }
        let (quadratic, minus_linear) = (linear * inverse_size, -linear);
        let combined = |i: usize, a: &[F::Stored]| {
            F::sum_of_products(&(F::load(a) * F::load(&b[i..])), &quadratic, &F::load(&c[i..]), &minus_linear)
        };
        fill(&mut a, work, combined).await;
        drop((b, c));
        if let (Basis::Monomial, Some(domain)) = (self.basis, &self.domain) {
            domain.interpolate(&mut a, On::Coset, work).await;
        }
        scalars_of_residues::<F>(&a, work).await
    }
}

/// The [residue](PrimeField::to_residues) of each element, as a scalar.
pub(super) async fn scalars_of_residues<F: PrimeField>(
    elements: &[F::Stored],
    work: Work<'_>,
) -> Secret<Scalar<F::Int>> {
    let mut scalars = Secret::new(Scalar::ZERO, elements.len());
    let convert = |start: usize, chunk: &mut [Scalar<F::Int>]| {
        for (pack, i) in chunk.chunks_mut(F::WIDTH).zip((start..).step_by(F::WIDTH)) {
            F::load(&elements[i..])
                .to_residues(|lane, value| *pack.in_lane_mut(lane) = Scalar::new(&value, &F::MODULUS));
        }
    };
    for_chunks(&mut scalars, work, &convert).await;
    scalars
}
