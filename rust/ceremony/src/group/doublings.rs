//! Multiples by powers of two. A constraint that sums bits has hundreds on one point, which one chain serves.

use std::{cmp::Reverse, collections::HashMap};

use frumious_curve::{Affine, Curve, ScalarInt};
use frumious_field::{Field, Integer, PrimeField};
use frumious_formats::ceremony::Point;
use frumious_work::Work;

use super::batch::{Adder, Pack};

/// A term whose factor is `±2^exponent`.
pub struct Doubling {
    pub output: u32,
    pub base: u32,
    pub exponent: u32,
    pub is_negative: bool,
}

/// The exponent and the sign of a factor that has that form.
pub fn as_power_of_two<C: Curve>(factor: &ScalarInt<C>) -> Option<(u32, bool)> {
    let signed = [(*factor, false), (C::Scalar::MODULUS.wrapping_sub(factor), true)];
    let has_one_bit = |value: &ScalarInt<C>| value.words().iter().map(|word| word.count_ones()).sum::<u32>() == 1;
    signed.into_iter().find(|(value, _)| has_one_bit(value)).map(|(value, sign)| (value.bit_length() - 1, sign))
}

/// Hands the value of each term to `put`, with the number of its output. Their points must be finite.
pub async fn evaluate<C: Curve>(
    points: &[Point<C>],
    mut terms: Vec<Doubling>,
    put: &mut impl FnMut(usize, &Affine<C>),
    work: Work<'_>,
) {
    // The longest chains come first, so those that go on are always a prefix.
    terms.sort_by_key(|term| Reverse(term.exponent));
    let (mut places, mut starts) = (HashMap::<_, _, foldhash::fast::RandomState>::default(), Vec::new());
    let mut lengths = Vec::new();
    for term in &mut terms {
        term.base = *places.entry(term.base).or_insert_with(|| {
            starts.push(points[term.base as usize]);
            lengths.push(term.exponent);
            starts.len() as u32 - 1
        });
    }
    let (mut chains, mut reached) = (Pack::load_all(&starts), 0);
    let mut adder = Adder::new(chains.len());
    for term in terms.iter().rev() {
        while reached < term.exponent {
            let going_on = lengths.partition_point(|&length| length > reached);
            adder.double(&mut chains[..going_on.div_ceil(C::Base::WIDTH)]);
            reached += 1;
            work.advance(0.0).await;
        }
        let (pack, lane) = (&chains[term.base as usize / C::Base::WIDTH], term.base as usize % C::Base::WIDTH);
        put(term.output as usize, &Affine { x: pack.x.lane(lane), y: pack.y.lane(lane) }.neg_if(term.is_negative));
    }
}
