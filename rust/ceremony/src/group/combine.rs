//! A sparse matrix times a vector of points.

use std::cmp::Reverse;

use frumious_curve::{Curve, ScalarInt, form::BatchAffine};
use frumious_field::Field;
use frumious_formats::ceremony::Point;
use frumious_msm::Slots;
use frumious_work::Work;

use super::{
    digits::{Digits, halves},
    doublings::{self, Doubling, as_power_of_two},
    halving::split,
    integers,
    ladder::{self, Multiple, OVER_SEED, ROWS},
    progression,
};
use crate::rounds::{in_rounds, steps};

/// The terms that share one chain of doublings. More would leave too few rows to a batch.
const ROW: usize = 8;
/// A scalar of more digits gains by [halving](super::halving), if few others share its doublings.
const LONG: usize = 30;

/// One entry of the matrix.
#[derive(Clone, Copy)]
pub struct Term<C: Curve> {
    /// The number of the sum that it belongs to.
    pub output: u32,
    /// The number of its point.
    pub base: u32,
    /// Below the order of the group.
    pub factor: ScalarInt<C>,
}

/// `outputs` sums of points of the subgroup, on this thread. The terms of a sum must come together. A few thousand
/// terms make a good task.
pub async fn combine<C: Curve>(
    points: &[Point<C>],
    terms: &[Term<C>],
    outputs: usize,
    work: Work<'_>,
) -> Vec<Point<C>> {
    let mut sums = Slots::<BatchAffine<C>>::new(outputs, terms.len().saturating_sub(outputs).max(terms.len() / 8));
    let (mut powers, mut multiples, mut rows) = (Vec::new(), Vec::with_capacity(terms.len()), Vec::new());
    for terms in terms.chunk_by(|a, b| a.output == b.output) {
        let (output, start) = (terms[0].output as usize, multiples.len());
        for term in terms {
            let Some(point) = &points[term.base as usize] else { continue };
            if let Some((exponent, is_negative)) = as_power_of_two::<C>(&term.factor) {
                match exponent {
                    0 => sums.add_copy(output, &point.neg_if(is_negative)),
                    _ => powers.push(Doubling { output: term.output, base: term.base, exponent, is_negative }),
                }
                continue;
            }
            let digits = Digits::of(halves::<C>(&term.factor));
            if C::Base::DEGREE == 2 && digits.length > LONG && terms.len() <= ROW / 2 {
                let bases = [term.base, term.base | OVER_SEED].into_iter();
                multiples.extend(bases.zip(split::<C>(&term.factor)).map(|(base, digits)| Multiple { base, digits }));
            } else if digits.length > 0 {
                multiples.push(Multiple { base: term.base, digits });
            }
        }
        multiples[start..].sort_unstable_by_key(|multiple| Reverse(multiple.digits.length));
        rows.extend(steps(start..multiples.len(), ROW).map(|range| (output, range)));
    }
    doublings::evaluate(points, powers, &mut |output, point| sums.add_copy(output, point), work).await;
    // Rows that are alike share a pack, and so leave few lanes idle.
    rows.sort_by_key(|(_, range)| Reverse((range.len(), multiples[range.start].digits.length)));
    for batch in rows.chunks(rows.len().div_ceil(rows.len().div_ceil(ROWS).max(1)).max(1)) {
        let places = || batch.iter().flat_map(|(_, range)| range.clone());
        let mut bases: Vec<_> = places().map(|place| multiples[place].base).collect();
        bases.sort_unstable();
        bases.dedup();
        for place in places() {
            multiples[place].base = bases.partition_point(|&base| base < multiples[place].base) as u32;
        }
        let terms: Vec<_> = batch.iter().map(|(_, range)| &multiples[range.clone()]).collect();
        let results = ladder::sums(points, &bases, &terms, work.part(batch.len() as f64 / rows.len() as f64)).await;
        for ((output, _), result) in batch.iter().zip(&results) {
            result.iter().for_each(|point| sums.add_copy(*output, point));
        }
    }
    work.advance(f64::from(u8::from(rows.is_empty()))).await;
    let mut results = [None].repeat(outputs);
    sums.finish().into_iter().for_each(|(output, sum)| results[output] = Some(sum));
    results
}

/// Point `i` times `first · ratio^(start + i)`, for points of the subgroup. `finish` makes each task's result from its
/// run of products.
pub async fn scale<C: Curve, R: Send>(
    points: &[Point<C>],
    ([first, ratio], start): ([&C::Scalar; 2], usize),
    finish: &(dyn Fn(&[Point<C>]) -> R + Sync),
    work: Work<'_>,
) -> Vec<R> {
    let tasks: Vec<_> = steps(0..points.len(), ROWS).collect();
    let products = in_rounds(&tasks, work, async |range, work| {
        let factors = integers(&progression(first, ratio, start + range.start..start + range.end), range.len());
        let terms: Vec<_> = (0..).zip(factors).map(|(i, factor)| Term { output: i, base: i, factor }).collect();
        finish(&combine(&points[range.clone()], &terms, terms.len(), work).await)
    });
    products.await
}
