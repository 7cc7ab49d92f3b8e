//! From a witness to the scalars of the H query.

use frumious_field::PrimeField;
use frumious_msm::Scalar;
use frumious_poly::{Domain, for_chunks};
use frumious_work::Work;

use crate::{Matrices, Secret, Witness};

/// The polynomials `a`, `b` and `c` on a coset, in a form that only their [`Quotient`] reads. Any may be empty.
pub type Chains<F> = [Secret<<F as frumious_field::Field>::Stored>; 3];

/// The step from a witness to H's scalars. Makers of keys differ in basis, matrices and root of unity.
#[expect(async_fn_in_trait, reason = "a future is polled on the thread that makes it, so it need not be Send")]
pub trait Quotient<F: PrimeField>: Sync {
    /// The chains that are `wanted`. Each is independent of the others.
    async fn chains(&self, witness: &Witness<F>, wanted: [bool; 3], work: Work<'_>) -> Chains<F>;

    /// H's scalars for a range, from that range of all three chains.
    async fn scalars(&self, chains: Chains<F>, work: Work<'_>) -> Secret<Scalar<F::Int>>;
}

/// snarkjs's way. H's bases are the odd Lagrange polynomials of the doubled domain, so its scalars are `a·b - c` on
/// the odd coset, with no division. There is no C matrix: on the domain, `c` is taken to be `a·b`.
pub struct OddCoset<F: PrimeField> {
    size: usize,
    /// The matrices A and B, and the domain. A shard that computes no chain has none.
    tables: Option<(Matrices<F>, Domain<F>)>,
}

impl<F: PrimeField> OddCoset<F> {
    /// For a domain of `size` elements.
    pub fn new(size: usize, tables: Option<(Matrices<F>, Domain<F>)>) -> Self {
        Self { size, tables }
    }
}

impl<F: PrimeField> Quotient<F> for OddCoset<F> {
    async fn chains(&self, witness: &Witness<F>, wanted: [bool; 3], work: Work<'_>) -> Chains<F> {
        let vector = |needed: bool| Secret::new(F::STORED_ZERO, if needed { self.size } else { 0 });
        let Some((matrices, domain)) = &self.tables else { return [false; 3].map(vector) };

        let signals = witness.elements(work.phase("constraints").part(0.03)).await;
        let rows = async |matrix: usize| {
            let mut rows = vector(wanted[matrix] || wanted[2]);
            if !rows.is_empty() {
                matrices.apply(matrix, &signals, &mut rows, work.part(0.05)).await;
            }
            rows
        };
        let (a, b) = work.join(async || rows(0).await, async || rows(1).await).await;
        drop(signals);
        let mut c = vector(wanted[2]);
        let multiply = |start: usize, chunk: &mut [F::Stored]| {
            for (pack, i) in chunk.chunks_mut(F::WIDTH).zip((start..).step_by(F::WIDTH)) {
                F::load(&a[i..]).mul(&F::load(&b[i..])).store(pack);
            }
        };
        for_chunks(&mut c, work.part(0.03), &multiply).await;

        let mut chains =
            [(a, wanted[0]), (b, wanted[1]), (c, wanted[2])].map(|(v, own)| if own { v } else { vector(false) });
        let each = work.phase("ntt").part(0.42 / wanted.into_iter().filter(|&own| own).count() as f64);
        let transforms = work.map(chains.iter_mut().filter(|values| !values.is_empty()), async |values| {
            domain.interpolate(values, each).await;
            domain.evaluate_on_coset(values, each).await;
        });
        transforms.await;
        chains
    }

    async fn scalars(&self, [a, b, c]: Chains<F>, work: Work<'_>) -> Secret<Scalar<F::Int>> {
        // Each chain is `size` times too large. That factor goes out with the radix, in the one conversion.
        let inverse_size = F::from_u64(self.size as u64).invert();
        let linear = inverse_size.mul(&F::inverse_radix());
        let (quadratic, minus_linear) = (linear.mul(&inverse_size), linear.neg());
        let mut scalars = Secret::new(Scalar::ZERO, a.len());
        let combine = |start: usize, chunk: &mut [Scalar<F::Int>]| {
            for (pack, i) in chunk.chunks_mut(F::WIDTH).zip((start..).step_by(F::WIDTH)) {
                let product = F::load(&a[i..]).mul(&F::load(&b[i..]));
                F::sum_of_products(&product, &quadratic, &F::load(&c[i..]), &minus_linear).to_residues(
                    |lane, value| {
                        if let Some(scalar) = pack.get_mut(lane) {
                            *scalar = Scalar::new(&value, &F::MODULUS);
                        }
                    },
                );
            }
        };
        for_chunks(&mut scalars, work.phase("quotient"), &combine).await;
        scalars
    }
}
