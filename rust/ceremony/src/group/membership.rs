//! Subgroup membership of many points, for a few additions each.

use frumious_curve::{Affine, Curve, SubgroupTest, form::BatchAffine};
use frumious_field::Field;
use frumious_formats::{Error, ceremony::Point};
use frumious_msm::Slots;
use frumious_work::Work;

const BUCKETS: usize = 32;
const TRIALS: usize = 13;
/// The points between two pauses.
const STRIDE: usize = 16;

async fn each_passes<C: Curve>(points: &[Affine<C>], work: Work<'_>) -> bool {
    let test = SubgroupTest::<C>::default();
    for some in points.chunks(STRIDE) {
        if !some.chunks(C::Base::WIDTH).map(Affine::gather).all(|[x, y]| test.passes(&x, &y) == C::Base::ALL) {
            return false;
        }
        work.advance(some.len() as f64 / points.len() as f64).await;
    }
    true
}

/// Whether points of the curve are all in the subgroup. It wrongly says so at most once in 2^65 calls.
///
/// A random combination would not do, since cofactors have factors as small as 3. So each trial throws the points into
/// buckets at random, and tests the buckets' sums. Wherever the others fell, a bad point has at most one bucket in which
/// it goes unseen.
pub async fn are_in_subgroup<C: Curve>(points: &[Point<C>], work: Work<'_>) -> Result<bool, Error> {
    if C::SUBGROUP_TEST.is_none() {
        work.advance(1.0).await;
        return Ok(true);
    }
    let few = points.len() <= BUCKETS * TRIALS;
    let mut buckets = vec![0; if few { 0 } else { TRIALS * points.len() }];
    getrandom::fill(&mut buckets)?;
    let outcomes = work.map(0..TRIALS, async |trial| {
        let suspects: Vec<_> = if few {
            points.iter().skip(trial).step_by(TRIALS).flatten().copied().collect()
        } else {
            let mut sums = Slots::<BatchAffine<C>>::new(BUCKETS, points.len());
            for (point, &bucket) in points.iter().zip(&buckets[trial * points.len()..]) {
                point.iter().for_each(|point| sums.add_copy(usize::from(bucket) % BUCKETS, point));
            }
            sums.finish().into_iter().map(|(_, sum)| sum).collect()
        };
        each_passes(&suspects, work.part(1.0 / TRIALS as f64)).await
    });
    Ok(!outcomes.await.contains(&false))
}
