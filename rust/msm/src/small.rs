//! Many small MSMs at once, each over bases of its own, by the [table](crate::table) of Brickell, Gordon, McCurley and
//! Wilson. One alone would leave batches nearly empty, so neighbours share their batches, with a bucket set each.

use frumious_curve::{
    Affine, Curve, ScalarInt,
    form::{BatchAffine, Form, Scalable},
};
use frumious_field::Integer;
use frumious_work::Work;

use crate::{
    STRIDE, Scalar,
    bucket_sum::{BitSums, BucketSet, bit_sums},
    scalar::{Part, Window},
    slots::Slots,
};

/// The bases of one task. With their buckets they fit the second-level cache.
const BLOCK: usize = 512;
/// For one base alone, this window balances the cost of its rows against that of its buckets.
const SINGLE_WINDOW: u32 = 5;
/// A scalar of no more bits is left whole.
const SHORT: u32 = 120;

/// A point, or infinity.
pub type Point<C> = Option<Affine<C>>;

/// The multiples of the bases of some sums.
struct Block<C: Curve> {
    window: u32,
    /// The place of each finite base.
    places: Vec<usize>,
    /// Row `j` has those bases times `2^(window·j)`.
    rows: Vec<Vec<Affine<C>>>,
}

impl<C: Curve> Block<C> {
    /// For halves of up to `bits` bits.
    async fn new(bases: &[Point<C>], window: u32, bits: u32, work: Work<'_>) -> Self {
        let (places, first) = bases.iter().enumerate().filter_map(|(place, base)| Some((place, (*base)?))).unzip();
        let (mut rows, count): (Vec<Vec<_>>, _) = (vec![first], (bits + 1).div_ceil(window));
        for j in 1..count as usize {
            rows.push(BatchAffine::times(&rows[j - 1], 1 << window).expect("the bases are in the subgroup"));
            work.advance(1.0 / f64::from(count - 1)).await;
        }
        Self { window, places, rows }
    }

    /// For each `length` neighbours, the sums that count `2^bit` times, at the index `window·sum + bit`.
    async fn bit_sums(
        &self,
        halves: &[Scalar<ScalarInt<C>>],
        length: usize,
        work: Work<'_>,
    ) -> BitSums<BatchAffine<C>> {
        let (window, count, per_set) = (self.window, halves.len() / length, 1 << (self.window - 1));
        let mut buckets = Slots::new(count * per_set, 2 * self.rows.len() * self.places.len());
        let terms: Vec<_> =
            self.places.iter().map(|&place| (&halves[place], (place / length * per_set) as i32)).collect();
        for (is_high, part) in [(true, Part::HIGH), (false, Part::LOW)] {
            for (row, j) in self.rows.iter().zip(0..) {
                fill(&mut buckets, row, &terms, part, Window { start: j * window, width: window });
                if (j as usize + 1).is_multiple_of(STRIDE / BLOCK) {
                    work.advance(0.0).await;
                }
            }
            if is_high {
                buckets.multiply_by_lambda();
            }
        }
        let set =
            |i: usize| BucketSet { slots: i * per_set..(i + 1) * per_set, weights: None, shift: i * window as usize };
        bit_sums(buckets, &(0..count).map(set).collect::<Vec<_>>(), work).await
    }
}

/// Each term is a scalar, and the first slot of its sum.
#[inline(never)]
fn fill<C: Curve>(
    buckets: &mut Slots<BatchAffine<C>>,
    row: &[Affine<C>],
    terms: &[(&Scalar<ScalarInt<C>>, i32)],
    part: Part,
    window: Window,
) {
    buckets.add_bases(row.iter().zip(terms), |(base, (scalar, first_slot))| {
        let digit = scalar.digit(part, window);
        (digit + digit.signum() * first_slot, base)
    });
}

fn split<C: Curve>(scalars: &[Scalar<ScalarInt<C>>]) -> Vec<Scalar<ScalarInt<C>>> {
    let (mut halves, lattice) = (scalars.to_vec(), const { BatchAffine::<C>::LATTICE.expect("the curve has a map") });
    Scalar::split_all(&mut halves, &lattice, SHORT);
    halves
}

/// Horner's rule on the bit sums of `count` sums, all in step.
#[inline(never)]
fn totals<C: Curve>(bit_sums: &BitSums<BatchAffine<C>>, count: usize, window: usize) -> Vec<Point<C>> {
    let mut slots = Slots::<BatchAffine<C>>::new(count, 2 * count);
    for bit in (0..window).rev() {
        slots.drain();
        let so_far: Vec<_> = slots.sums(0..count).map(|(slot, sum)| (slot, *sum)).collect();
        let own = bit_sums.iter().filter(|(index, _)| index % window == bit);
        own.for_each(|(index, sum)| slots.add_copy(index / window, sum));
        so_far.iter().for_each(|(slot, sum)| slots.add_copy(*slot, sum));
    }
    slots.into_points()
}

/// A table for many sums of one length over fixed bases.
pub struct SmallSums<C: Curve> {
    blocks: Vec<Block<C>>,
    length: usize,
    window: u32,
}

impl<C: Curve> SmallSums<C> {
    /// The window that takes the fewest additions: one for each digit of each half, and two for each bucket.
    fn window(length: usize) -> u32 {
        let additions = |&window: &u32| 2 * length as u32 * (Part::LOW.bits + 1).div_ceil(window) + (1 << window);
        (2..=12).min_by_key(additions).expect("there are windows")
    }

    /// The bytes of the table for `count` sums.
    pub fn bytes(count: usize, length: usize) -> u64 {
        let rows = (Part::LOW.bits + 1).div_ceil(Self::window(length)) as usize;
        (count * length * (rows * size_of::<Affine<C>>() + size_of::<usize>())) as u64
    }

    /// Each `length` neighbours are the bases of one sum. They are in the subgroup, and `length` divides 512.
    pub async fn new(bases: &[Point<C>], length: usize, work: Work<'_>) -> Self {
        assert!(BLOCK.is_multiple_of(length) && bases.len().is_multiple_of(length));
        let (window, each) = (Self::window(length), work.part(1.0 / bases.len().div_ceil(BLOCK) as f64));
        let blocks = work.map(bases.chunks(BLOCK), async |bases| Block::new(bases, window, Part::LOW.bits, each).await);
        Self { blocks: blocks.await, length, window }
    }

    /// The sums, for one scalar for each base. Their time depends on the scalars.
    pub async fn sums(&self, scalars: &[Scalar<ScalarInt<C>>], work: Work<'_>) -> Vec<Point<C>> {
        let (Self { blocks, length, .. }, window) = (self, self.window as usize);
        let tasks = work.map(blocks.iter().zip(scalars.chunks(BLOCK)), async |(block, scalars)| {
            let sums = block.bit_sums(&split::<C>(scalars), *length, work).await;
            work.advance(1.0 / blocks.len() as f64).await;
            sums
        });
        let mut all = Vec::new();
        for (block, sums) in tasks.await.into_iter().enumerate() {
            all.extend(sums.into_iter().map(|(index, sum)| (block * BLOCK / length * window + index, sum)));
        }
        totals(&all, scalars.len() / length, window)
    }
}

/// Each point of the subgroup times its scalar: sums of one term, from a table that serves once.
pub async fn products<C: Curve>(
    points: &[Point<C>],
    scalars: &[Scalar<ScalarInt<C>>],
    work: Work<'_>,
) -> Vec<Point<C>> {
    let (halves, tasks) = (split::<C>(scalars), points.len().div_ceil(BLOCK / 4).next_multiple_of(work.threads()));
    // Fewer points would not pay for a task's inversions.
    let size = points.len().div_ceil(tasks.max(1)).max(8);
    let products = work.map(points.chunks(size).zip(halves.chunks(size)), async |(some, halves)| {
        let lengths = halves.iter().flat_map(|half| [Part::HIGH, Part::LOW].map(|part| half.magnitude_in(part)));
        let bits = lengths.map(|magnitude| magnitude.bit_length()).max().unwrap_or(0);
        let block = Block::new(some, SINGLE_WINDOW, bits, work.part(some.len() as f64 / points.len() as f64)).await;
        totals(&block.bit_sums(halves, 1, work).await, some.len(), SINGLE_WINDOW as usize)
    });
    products.await.concat()
}
