//! Which points of a query a shard takes.

use std::ops::Range;

use frumious_snark::groth16::{Basis, Shape};
use frumious_work::Shard;

/// The mean width of a stripe. It is no whole number, so that stripes seldom keep step with a pattern in the circuit.
const WIDTH: f64 = 7.39;
/// With stripes every shard reads the whole query. This bounds the points that they read together.
const MOST_READ: usize = 1 << 17;
/// The first shard has this many signals fewer, which leaves it the time to blind A and B while the others still sum.
const RELIEF: f64 = 135.0;

/// Nobody knows at load what each signal will cost, but neighbours are alike. So the shards take narrow stripes in
/// turn, which gives them equal work. In a long query, and in H, whose scalars are all alike, each has one range.
#[derive(Clone, Copy)]
pub(crate) struct Stripes {
    pub length: usize,
    is_narrow: bool,
    shard: Shard,
}

impl Stripes {
    /// In the queries A, B, C and H.
    pub fn of(shape: Shape, basis: Basis, shard: Shard) -> [Self; 4] {
        let lengths = super::lengths(shape, basis);
        let is_narrow = shard.count > 1 && shape.signals <= MOST_READ / shard.count;
        std::array::from_fn(|query| Self { length: lengths[query], is_narrow: is_narrow && query < 3, shard })
    }

    /// Those that are not empty, in order.
    pub fn ranges(self) -> Vec<Range<usize>> {
        let Self { length, is_narrow, shard } = self;
        let (count, mut ranges) = (shard.count as f64, Vec::new());
        let relief = (RELIEF * count / length as f64).min(0.5);
        let edge = |turn: usize, index: usize| {
            let within = (index as f64 - relief).max(0.0) / (count - relief);
            length.min(((turn as f64 + within) * WIDTH * count) as usize)
        };
        if is_narrow {
            let turns = (0..).take_while(|&turn| edge(turn, 0) < length);
            ranges.extend(turns.map(|turn| edge(turn, shard.index)..edge(turn, shard.index + 1)));
        } else {
            ranges.push(shard.even(length));
        }
        ranges.retain(|range| !range.is_empty());
        ranges
    }

    /// An upper bound on the points in them. Rounding may add one to each stripe.
    pub fn most(self) -> usize {
        let share = self.length as f64 / (self.shard.count as f64 - 0.5);
        if self.is_narrow {
            (share * (1.0 + 1.0 / WIDTH) + 2.0 * WIDTH) as usize
        } else {
            self.shard.even(self.length).len()
        }
    }
}

#[cfg(test)]
mod tests {
    use frumious_testing::test;

    use super::*;

    #[test]
    fn each_point_falls_to_one_shard() {
        for (signals, count) in
            [2, 3, 100, 9418, 1 << 16, 70_001].into_iter().flat_map(|n| [1, 2, 3, 8, 64].map(|c| (n, c)))
        {
            let shape = Shape { signals, public: 1, domain: signals.next_power_of_two() };
            for query in 0..4 {
                let of = |index| Stripes::of(shape, Basis::Monomial, Shard { index, count })[query];
                assert!((0..count).all(|index| of(index).ranges().into_iter().flatten().count() <= of(index).most()));
                let mut points: Vec<_> = (0..count).flat_map(|index| of(index).ranges()).flatten().collect();
                points.sort_unstable();
                assert!(points.into_iter().eq(0..of(0).length), "{signals} signals in {count} shards");
            }
        }
    }
}
