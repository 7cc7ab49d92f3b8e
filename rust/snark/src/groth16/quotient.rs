//! From a witness to the scalars of the H query.
//!
//! The values of `a`, `b` and `c` on the domain are each taken to the odd coset (a *chain*), and combined there. Shards
//! share that work evenly, by the rows and the columns of a [grid](Area::whole), and regroup after each [`Stage`].

use std::ops::Range;

use frumious_field::{PrimeField, Tail};
use frumious_msm::Scalar;
use frumious_poly::{Along, Area, Domain, On, Slab, Transform, for_chunks};
use frumious_work::{Shard, Work};

use crate::{Matrices, Secret, Witness};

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
    /// This shard's entries of the matrices A and B: any, so long as each is in one shard.
    pub matrices: Option<Matrices<F>>,
    /// The domain.
    pub domain: Option<Domain<F>>,
}

/// How far the chains have come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// `a` and `b` on the domain, as a term from each shard.
    Evaluated,
    /// `a`, `b` and `c`, with their columns interpolated.
    ColumnsInterpolated,
    /// The same, with their rows interpolated and then evaluated.
    RowsEvaluated,
    /// `a·b - c` on the coset.
    Combined,
}

/// What one shard holds of the chains.
pub struct Chains<F: PrimeField> {
    /// How far they have come.
    pub stage: Stage,
    /// One for each vector of the stage.
    pub slabs: Vec<Slab<F>>,
}

impl<F: PrimeField> Chains<F> {
    /// Takes what it needs of a shard's slab number `index`, or of a part of that.
    pub fn join(&mut self, index: usize, area: &Area, values: &[F::Stored]) {
        self.slabs[index].merge(area, values, self.stage == Stage::Evaluated);
    }
}

impl Basis {
    /// The range of H's scalars that a shard gets.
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
    fn domain(&self) -> &Domain<F> {
        self.domain.as_ref().expect("a key keeps its domain until it has H's scalars")
    }

    /// What a shard needs of a stage, to go on.
    pub fn area(&self, stage: Stage, shard: Shard) -> Area {
        let whole = Area::whole(self.size);
        match stage {
            Stage::Evaluated | Stage::RowsEvaluated => Area { columns: shard.even(whole.columns.len()), ..whole },
            Stage::ColumnsInterpolated => Area { rows: shard.even(whole.rows.len()), ..whole },
            Stage::Combined => whole.around(&self.basis.range(shard, self.size)),
        }
    }

    /// The first stage.
    pub async fn evaluate(&self, witness: &Witness<F>, shard: Shard, work: Work<'_>) -> Chains<F> {
        let (matrices, whole) = (self.matrices.as_ref().expect("the matrices are read first"), Area::whole(self.size));
        let slabs = work.phase("constraints").map(0..2, async |matrix| {
            let rows = matrices.used_rows(matrix);
            let mut slab = Slab::new(if shard.count == 1 { whole.clone() } else { whole.around(rows) });
            let first = slab.area.rows.start * whole.columns.len();
            matrices.apply(matrix, witness, (&mut slab.values, first), work.part(0.05)).await;
            slab
        });
        Chains { stage: Stage::Evaluated, slabs: slabs.await }
    }

    /// Moves a shard's chains to [the area that it needs](Self::area). It must then [join](Chains::join) the others'.
    pub fn regroup(&self, Chains { stage, slabs }: Chains<F>, shard: Shard) -> Chains<F> {
        let mut regrouped = Chains { stage, slabs: Vec::with_capacity(3) };
        for (index, Slab { area, values }) in slabs.into_iter().enumerate() {
            regrouped.slabs.push(Slab::new(self.area(stage, shard)));
            regrouped.join(index, &area, &values);
        }
        regrouped
    }

    /// Takes joined chains to their next stage. `work` stands for all the stages.
    pub async fn advance(&self, Chains { stage, slabs }: &mut Chains<F>, work: Work<'_>) {
        let (inverse, forward) =
            (Transform { inverse: true, on: On::Domain }, Transform { inverse: false, on: On::Coset });
        let columns = Along::Columns(slabs[0].area.columns.clone());
        let (transforms, along, next) = match stage {
            Stage::Evaluated => (&[inverse][..], columns, Stage::ColumnsInterpolated),
            Stage::ColumnsInterpolated => (&[inverse, forward][..], Along::Rows, Stage::RowsEvaluated),
            Stage::RowsEvaluated | Stage::Combined => (&[forward][..], columns, Stage::Combined),
        };
        if let [a, b] = &slabs[..] {
            let mut c = Slab::new(a.area.clone());
            let product = |i: usize, _: &[F::Stored]| F::load(&a.values[i..]) * F::load(&b.values[i..]);
            fill(&mut c.values, work.phase("constraints").part(0.03), product).await;
            slabs.push(c);
        }
        let each = work.phase("ntt").map(slabs.iter_mut(), async |slab| {
            for &transform in transforms {
                self.domain().transform(&mut slab.values, transform, along.clone(), work.part(0.135)).await;
            }
        });
        each.await;
        if let (Stage::Combined, [a, b, c]) = (next, &mut slabs[..]) {
            self.combine(&mut a.values, &b.values, &c.values, work.phase("quotient").part(0.06)).await;
            slabs.truncate(1);
        }
        *stage = next;
    }

    /// The witness came in divided by the radix, and scalars go out as residues: that leaves one radix owed. So is the
    /// `n` of each interpolation. On the coset, the vanishing polynomial is -2.
    async fn combine(&self, a: &mut [F::Stored], b: &[F::Stored], c: &[F::Stored], work: Work<'_>) {
        let inverse_size = F::from_u64(self.size as u64).invert();
        let mut linear = inverse_size * F::radix();
        if self.basis == Basis::Monomial {
            linear = linear * inverse_size * -F::from_u64(2).invert();
        }
        let (quadratic, minus_linear) = (linear * inverse_size, -linear);
        let combined = |i: usize, a: &[F::Stored]| {
            F::sum_of_products(&(F::load(a) * F::load(&b[i..])), &quadratic, &F::load(&c[i..]), &minus_linear)
        };
        fill(a, work, combined).await;
    }

    /// Every stage, in a whole key.
    pub(super) async fn chains(&self, witness: &Witness<F>, work: Work<'_>) -> Chains<F> {
        let mut chains = self.evaluate(witness, Shard::WHOLE, work).await;
        while chains.stage != Stage::Combined {
            self.advance(&mut chains, work).await;
        }
        chains
    }

    /// A shard's [range](Basis::range) of H's scalars, from joined chains at their last stage.
    pub(super) async fn scalars(&self, mut chains: Chains<F>, shard: Shard, work: Work<'_>) -> Secret<Scalar<F::Int>> {
        let (Slab { area, values }, work) = (&mut chains.slabs[0], work.phase("quotient").part(0.5));
        if self.basis == Basis::Monomial {
            self.domain().interpolate(values, On::Coset, work).await;
        }
        let range = self.basis.range(shard, self.size);
        scalars_of_residues::<F>(&values[range.start % area.columns.len()..][..range.len()], work).await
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
