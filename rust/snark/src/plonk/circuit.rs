//! From a witness to the values on the wires.

use frumious_field::{PrimeField, Tail};
use frumious_poly::fill_packs;
use frumious_work::Work;

use super::{Gate, Standard};
use crate::{Secret, Witness};

/// The additions between two pauses.
const STRIDE: usize = 1 << 12;

/// The signals that a key appends to a witness. Each is `f₁·w[s₁] + f₂·w[s₂]`, of earlier ones.
pub struct Additions<F: PrimeField> {
    /// `s₁` and `s₂`.
    pub sources: Vec<[u32; 2]>,
    /// Each `f₁`, and each `f₂`.
    pub factors: [Vec<F::Stored>; 2],
}

/// What a key says about its circuit.
pub struct Circuit<F: PrimeField, G: Gate = Standard> {
    /// The values of a witness, the constant 1 included.
    pub signals: usize,
    /// The signals that follow them.
    pub additions: Additions<F>,
    /// For each wire, its signal in each row that is used.
    pub wires: G::Wires<Vec<u32>>,
    /// The coefficients of the [fixed polynomials](Gate::FIXED), as many of each as there are rows.
    pub fixed: G::Fixed<Vec<F::Stored>>,
}

impl<F: PrimeField> Additions<F> {
    /// Computes additions `start..end`. Neighbours share a pack, unless one needs the other's result.
    #[inline(never)]
    fn apply(&self, values: &mut [F::Stored], signals: usize, mut start: usize, end: usize) {
        while start < end {
            let (known, unknown) = values.split_at_mut(signals + start);
            let is_ready = |sources: &&[u32; 2]| sources.iter().all(|&source| (source as usize) < known.len());
            let count = self.sources[start..end].iter().take(F::WIDTH).take_while(is_ready).count();
            let source =
                |side: usize| F::gather(|lane| &known[self.sources[start..start + count].in_lane(lane)[side] as usize]);
            let factor = |side: usize| F::load(&self.factors[side][start..start + count]);
            F::sum_of_products(&factor(0), &source(0), &factor(1), &source(1)).store(&mut unknown[..count]);
            start += count;
        }
    }
}

impl<F: PrimeField, G: Gate> Circuit<F, G> {
    /// The number of rows.
    pub fn size(&self) -> usize {
        self.fixed.as_ref()[0].len()
    }

    /// The value of each wire in each row.
    pub(super) async fn wire_values(&self, witness: &Witness<F>, work: Work<'_>) -> Vec<Secret<F::Stored>> {
        let (signals, added) = (self.signals, self.additions.sources.len());
        assert_eq!(witness.scalars().len(), signals);
        let mut values = Secret::new(F::STORED_ZERO, signals + added);
        // Signal 0 stays zero: constants are in the gates, and it stands on the wires that a gate does not use.
        let convert = |i: usize| F::from_integers(|lane| witness.get((1 + i + lane).min(signals - 1)));
        fill_packs(&mut values[1..signals], work.part(0.3), &convert).await;
        for start in (0..added).step_by(STRIDE) {
            self.additions.apply(&mut values, signals, start, added.min(start + STRIDE));
            work.advance(0.0).await;
        }
        let wires = work.map(self.wires.as_ref(), async |wire| {
            let mut rows = Secret::new(F::STORED_ZERO, self.size());
            let pack_at = |i: usize| F::gather(|lane| &values[wire.get(i + lane).map_or(0, |&signal| signal as usize)]);
            fill_packs(&mut rows, work.part(0.7 / G::WIRES as f64), &pack_at).await;
            rows
        });
        wires.await
    }
}
