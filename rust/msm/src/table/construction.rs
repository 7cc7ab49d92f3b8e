//! The thesis's pairs of a multiplier set and a bucket set (chapter 4), and the radices for which each holds.

use std::ops::RangeInclusive;

use frumious_field::Integer;

/// A way to write each digit as `±m·b`, plus a carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construction {
    /// Brickell, Gordon, McCurley and Wilson's signed digits: `q/2` buckets.
    Bgmw,
    /// Multipliers 1, 2 and 3: `0.21q` buckets, and more where the top digit is large.
    I,
    /// Multipliers 1 and 2: `q/3` buckets.
    II,
    /// Multipliers 1 and 3: `5q/16` buckets.
    III,
    /// One that is defined outside this crate. Its radix need not be a power of two.
    Other(&'static Rules),
}

/// What defines a [`Construction::Other`].
#[derive(Debug)]
pub struct Rules {
    /// What tells it from every other.
    pub name: &'static str,
    /// See [`Construction::multipliers`]. There are at most four.
    pub multipliers: &'static [u32],
    /// See [`Construction::carries`].
    pub carries: RangeInclusive<i32>,
    /// The size of the bucket set, beside the radix.
    pub density: f64,
    /// Its radix of so many bits.
    pub value: fn(u32) -> Option<u32>,
    /// Gives a radix whose top digit and its carry need no further carry, if need be with another window.
    pub fit: fn(Radix) -> Option<Radix>,
    /// Marks the members of the bucket set, among the numbers up to the radix.
    pub mark: fn(&Radix, &mut [bool]),
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Rules {}

/// A construction with a radix for which it holds, on scalars up to some bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Radix {
    /// The construction.
    pub construction: Construction,
    /// The thesis's `q`.
    pub value: u32,
    /// The digits of a scalar: the thesis's `h`.
    pub windows: usize,
    /// The largest top digit, before any carry.
    pub leading: u32,
}

impl Construction {
    /// The positive multipliers.
    pub fn multipliers(self) -> &'static [u32] {
        match self {
            Self::Bgmw => &[1],
            Self::I => &[1, 2, 3],
            Self::II => &[1, 2],
            Self::III => &[1, 3],
            Self::Other(rules) => rules.multipliers,
        }
    }

    /// What a digit may pass to the next.
    pub fn carries(self) -> RangeInclusive<i32> {
        match self {
            Self::Other(rules) => rules.carries.clone(),
            _ => 0..=1,
        }
    }

    /// The radix of `width` bits for scalars up to `bound`, unless the construction fails there.
    pub fn radix(self, width: u32, bound: &impl Integer) -> Option<Radix> {
        // Property 1 is known only from 2^10 up. Above 2^22 a bucket's number outgrows its bits in a `Recoding`.
        if !(if self == Self::I { 10 } else { 5 }..=22).contains(&width) {
            return None;
        }
        let q = match self {
            Self::Other(rules) => (rules.value)(width)?,
            _ => 1 << width,
        };
        let (mut rest, mut windows) = (*bound, 1);
        while rest >= Integer::from_u64(q.into()) {
            divide(&mut rest, q);
            windows += 1;
        }
        let leading = rest.words()[0] as u32;
        let radix = Radix { construction: self, value: q, windows, leading };
        // The top digit and its carry must need no further carry.
        let holds = match self {
            Self::I => true,
            Self::Bgmw | Self::II => leading < q / 2,
            Self::III => leading < q / 4,
            Self::Other(rules) => return (rules.fit)(radix),
        };
        holds.then_some(radix)
    }
}

impl Radix {
    /// The bucket set, rising from 0.
    pub fn bucket_set(&self) -> Vec<u32> {
        let q = self.value as usize;
        let mut members = vec![false; q + 1];
        let mut include =
            |largest: usize, rule: &dyn Fn(usize) -> bool| (1..=largest).for_each(|i| members[i] |= rule(i));
        match self.construction {
            Construction::Bgmw => include(q / 2, &|_| true),
            Construction::I => {
                let is_good = |i| has_even_exponent(i, 2) == has_even_exponent(i, 3);
                include(q / 2, &is_good);
                // Algorithm 7, which must test the set that it is pruning, though the thesis prints the first one.
                for (multiplier, range) in [(2, q / 4..q / 2), (3, q / 6..q / 4)] {
                    range.for_each(|i| members[q - multiplier * i] &= !members[i]);
                }
                (1..=self.leading as usize + 1).for_each(|i| members[i] |= is_good(i));
            }
            Construction::II => include(q / 2, &|i| has_even_exponent(i, 2)),
            Construction::III => include(q / 2, &|i| match i {
                _ if 12 * i < q => has_even_exponent(i, 3),
                _ => 4 * i <= q || (i + q).is_multiple_of(3),
            }),
            Construction::Other(rules) => (rules.mark)(self, &mut members),
        }
        (0..=self.value).filter(|&i| i == 0 || members[i as usize]).collect()
    }

    /// About the size of the [bucket set](Self::bucket_set), without making it.
    pub(super) fn buckets(&self) -> f64 {
        let q = f64::from(self.value);
        match self.construction {
            Construction::Bgmw => q / 2.0,
            // Seven twelfths of all numbers are good; the first form is a fit to Table 5.1.
            Construction::I => (0.2085 * q + 0.15 * f64::from(self.leading)).max(f64::from(self.leading) * 7.0 / 12.0),
            Construction::II => q / 3.0,
            Construction::III => q * 5.0 / 16.0,
            Construction::Other(rules) => q * rules.density,
        }
    }
}

/// Divides in place, and gives the remainder.
#[inline(never)]
pub(super) fn divide(integer: &mut impl Integer, divisor: u32) -> u32 {
    let (divisor, mut remainder) = (u64::from(divisor), 0);
    for word in integer.words_mut().iter_mut().rev() {
        let high = remainder << 32 | *word >> 32;
        let low = (high % divisor) << 32 | *word & 0xffff_ffff;
        (*word, remainder) = (((high / divisor) << 32) | (low / divisor), low % divisor);
    }
    remainder as u32
}

/// Whether `prime` divides `number` an even number of times.
pub fn has_even_exponent(mut number: usize, prime: usize) -> bool {
    while number.is_multiple_of(prime * prime) {
        number /= prime * prime;
    }
    !number.is_multiple_of(prime)
}
