//! The proofs of one polynomial on many cosets at once: Feist and Khovratovich, "Fast amortized KZG proofs".
//!
//! Let a coset be the roots of `Xˡ - c`, and write `f = Σ Xʲ·fⱼ(Xˡ)`, where each `fⱼ` has `m` coefficients. The quotient's
//! commitment is then `Σ hᵦ·cᵇ`, with `hᵦ = Σⱼ Σₐ fⱼ[a + b + 1]·[τ^(la + j)]`. For each `j` that is a correlation, which a
//! transform of size `2m` makes a product: `2m` sums of `l` fixed points in all.
//!
//! Half of the cosets make up the domain of `f`. For one of those, the sum is `m` times the commitment to the values of `f`
//! there and zeros elsewhere. So its bases are points of the Lagrange basis, and need no transform.

use ark_ff::Field as _;
use frumious_field::{Field, PrimeField, Tail};
use frumious_msm::{
    Scalar,
    small::{SmallSums, products},
};
use frumious_poly::{Domain, On, bit_reversed};
use frumious_work::Work;

use super::transform::{Point, transform};
use crate::{
    PairingCurve,
    family::{ArkScalar, FrInt, FrStored, G1Point, integer_from_ark, scalar_to_ark, to_ark},
};

/// What proves polynomials of `l·m` coefficients on the `2m` cosets whose `c` is a root of unity of that order.
pub struct CosetProver<E: PairingCurve> {
    /// Of the sizes `m` and `l·m`.
    domains: [Domain<E::Fr>; 2],
    /// Of order `2m`.
    root: ArkScalar<E>,
    /// For an odd `k`, sum `k` is over the bases `Σₐ root^(-ak)·[τ^(la + j)]`.
    table: SmallSums<E::G1>,
}

impl<E: PairingCurve> CosetProver<E> {
    /// An upper bound on the bytes that it holds, and that it takes to build or to use.
    pub fn bytes(powers: usize, coset_size: usize, threads: usize) -> u64 {
        let points = (10 * powers * size_of::<Point<E>>()) as u64;
        SmallSums::<E::G1>::bytes(2 * powers / coset_size, coset_size) + points + ((threads as u64) << 21)
    }

    /// From the powers of `τ` and its Lagrange basis, all in the subgroup. The roots of unity are powers of `non_residue`.
    pub async fn new(
        powers: &[Point<E>],
        lagrange: &[Point<E>],
        coset_size: usize,
        non_residue: u64,
        work: Work<'_>,
    ) -> Self {
        let m = powers.len() / coset_size;
        let root = scalar_to_ark::<E>(&Domain::root_of_unity(m.ilog2() + 1, non_residue));
        let inverse = root.pow([2 * m as u64 - 1]);
        let twist = |a: usize| Scalar::new(&integer_from_ark(&inverse.pow([a as u64])), &E::Fr::MODULUS);
        let twists: Vec<_> = (0..m).flat_map(|a| [twist(a)].repeat(coset_size)).collect();
        let twisted = products(powers, &twists, work.part(0.25)).await;
        let odd = transform::<E>(twisted, coset_size, inverse.square(), work.part(0.45)).await;

        let mut bases = Vec::with_capacity(2 * powers.len());
        for (k, odd) in odd.chunks(coset_size).enumerate() {
            bases.extend(lagrange[k..].iter().step_by(m).chain(odd));
        }
        let table = SmallSums::new(&bases, coset_size, work.part(0.3)).await;
        let domain = async |size: usize| Domain::new(size, non_residue, work.part(0.0)).await;
        Self { domains: [domain(m).await, domain(powers.len()).await], root, table }
    }

    /// The scalar of each base, over the `2m` that the inverse transform of the sums leaves.
    async fn scalars(&self, reversed: &[FrStored<E>], work: Work<'_>) -> Vec<Scalar<FrInt<E>>> {
        let [short, long] = &self.domains;
        let (m, coset_size) = (short.size(), long.size() / short.size());
        let mut scalars = [Scalar::ZERO].repeat(2 * reversed.len());
        let mut values = reversed.to_vec();
        long.evaluate(&mut values, On::Domain, work).await;
        let half = E::Fr::from_u64(2).invert();
        put_scalars(&values, &half, &mut |i, scalar| scalars[2 * (i % m) * coset_size + i / m] = scalar);

        // In bit-reversed order, the coefficients of each `fⱼ` lie together.
        let owed = E::Fr::from_u64(2 * m as u64).invert();
        for (chunk, part) in reversed.chunks(m).enumerate() {
            let (mut values, j) = (part.to_vec(), bit_reversed(chunk, coset_size));
            short.evaluate(&mut values, On::Coset, work).await;
            put_scalars(&values, &owed, &mut |k, scalar| scalars[(2 * k + 1) * coset_size + j] = scalar);
        }
        scalars
    }

    /// Proof `k` is for `c = rootᵏ`. The coefficients are bit-reversed, and as many as there were powers.
    pub async fn prove(&self, reversed: &[FrStored<E>], work: Work<'_>) -> Vec<G1Point<E>> {
        let m = self.domains[0].size();
        let sums = self.table.sums(&self.scalars(reversed, work.part(0.0)).await, work.part(0.7)).await;
        let correlation = transform::<E>(sums, 1, self.root.pow([2 * m as u64 - 1]), work.part(0.15)).await;
        let h = [&correlation[1..m], &[None].repeat(m + 1)].concat();
        transform::<E>(h, 1, self.root, work.part(0.15)).await.iter().map(|proof| to_ark(proof.as_ref())).collect()
    }
}

/// Hands `put` each value times `factor`, with its index.
#[inline(never)]
fn put_scalars<F: PrimeField>(values: &[F::Stored], factor: &F, put: &mut dyn FnMut(usize, Scalar<F::Int>)) {
    for (pack, first) in values.chunks(F::WIDTH).zip((0..).step_by(F::WIDTH)) {
        let products = F::load(pack) * factor;
        products.to_integers(|lane, value| put(first + pack.index_of_lane(lane), Scalar::new(&value, &F::MODULUS)));
    }
}
