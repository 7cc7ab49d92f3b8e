//! Spending a budget on fixed-base tables for the queries of a key.

use frumious_curve::form::{BatchAffine, FormOf, Scalable};
use frumious_msm::table::{Choice, Layout, Method, Planner, spend};
use frumious_work::Work;

use super::ProvingKey;
use crate::{PairingCurve, ProveError};

/// Witnesses tend to be full throughout, or nearly all bits, for which a table does nothing. Nobody knows at load
/// which it will be, while H's scalars are always full.
const CHANCE_OF_DENSE_WITNESS: f64 = 0.5;

/// The tables that a key is to have.
#[derive(Clone, Copy, Debug)]
pub struct TablePlan {
    /// For the queries A, B, C and H. C has one only with H, whose buckets it shares.
    pub layouts: [Option<Layout>; 4],
    /// Their bytes.
    pub bytes: u64,
}

impl<E: PairingCurve, F: FormOf<E::G1> + Scalable> ProvingKey<E, F> {
    /// The tables within `budget` bytes that save the most time.
    pub fn plan_tables(&self, budget: u64, threads: usize) -> TablePlan {
        let planner = Planner { method: Method::Auto, threads };
        let [a, b, c, h] = self.counts();
        let expected =
            |dense: f64, sparse: f64| CHANCE_OF_DENSE_WITNESS * dense + (1.0 - CHANCE_OF_DENSE_WITNESS) * sparse;
        let [mut for_a, mut for_b] = [planner.choices::<F>(&[a]), planner.choices::<BatchAffine<E::G2>>(&[b])];
        for_a.iter_mut().chain(&mut for_b).for_each(|choice| choice.cost = expected(choice.cost, 0.0));

        // Tables for both C and H, then for H alone, which leaves C buckets of its own.
        let mut for_h = planner.choices::<F>(&[c, h]);
        for_h.iter_mut().for_each(|both| both.cost = expected(both.cost, planner.cost::<F>(both.layout, h as f64)));
        let (with_c, c_alone) = (for_h.len(), planner.cost::<F>(None, c as f64));
        let h_alone = planner.choices::<F>(&[h]).into_iter().skip(1);
        for_h.extend(h_alone.map(|alone| Choice { cost: expected(alone.cost + c_alone, alone.cost), ..alone }));

        let (places, _) = spend(&[&for_a, &for_b, &for_h], budget);
        let [a, b, h] = [for_a[places[0]], for_b[places[1]], for_h[places[2]]];
        let c = h.layout.filter(|_| places[2] < with_c);
        TablePlan { layouts: [a.layout, b.layout, c, h.layout], bytes: a.bytes + b.bytes + h.bytes }
    }

    /// Builds the tables, which every later proof uses.
    pub async fn precompute(&self, plan: &TablePlan, work: Work<'_>) -> Result<(), ProveError> {
        let mut costs = self.counts().map(|count| count as f64);
        costs[1] *= super::G2_COST;
        costs.iter_mut().zip(&plan.layouts).for_each(|(cost, layout)| *cost *= f64::from(layout.is_some()));
        for (query, layout) in plan.layouts.iter().enumerate() {
            let (Some(layout), work) = (*layout, work.part(costs[query] / (1.0 + costs.iter().sum::<f64>()))) else {
                continue;
            };
            match [Some(&self.a), None, Some(&self.c), Some(&self.h)][query] {
                Some(bases) => bases.precompute::<F>(layout, work).await?,
                None => self.b.precompute::<BatchAffine<E::G2>>(layout, work).await?,
            }
        }
        Ok(())
    }

    fn counts(&self) -> [usize; 4] {
        [self.a.points().len(), self.b.points().len(), self.c.points().len(), self.h.points().len()]
    }
}
