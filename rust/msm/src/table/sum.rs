//! An MSM from tables: the thesis's Algorithms 5 and 6.

use std::{mem::MaybeUninit, ops::Range};

use frumious_curve::form::{Form, Scalable};
use frumious_field::{Field, PrimeField, Secret};
use frumious_work::Work;

use super::{
    Layout, Table,
    arrivals::{self, Arrivals, BUCKET_BITS, Bins},
};
use crate::{
    Int, Query, STRIDE, Scalar, Sum,
    bucket_sum::{BitSums, BucketSet, bit_sums, total},
    msm,
    plan::part_of,
    scalar::Part,
    slots::Slots,
};

/// The most buckets of a task. It aims for half as many, which fit the second-level cache.
pub(crate) const TASK_BUCKETS: usize = 1 << BUCKET_BITS;
/// A scalar of no more bits is below the bound of any lattice.
const SHORT: u32 = 120;
/// Where the radix is no power of two, the bits of each set's sums are numbered this far apart.
const SET_BITS: usize = 32;

/// A block of a table, and its arrivals: those of the high halves, if any, and then the others.
struct Block<'a, B> {
    points: &'a [B],
    arrivals: Vec<Arrivals>,
}

struct Task {
    bins: Range<usize>,
    blocks: Range<usize>,
    arrivals: usize,
}

/// The queries have these tables, which share one layout, and so their buckets.
pub(super) async fn sum<F: Scalable>(queries: &[Query<'_, F>], tables: &[&Table<F::Base>], work: Work<'_>) -> Sum<F> {
    let Table { layout, recoding, .. } = tables[0];
    let per_set = recoding.buckets().len() - 1;
    let buckets = per_set * layout.stride;
    let bits = (buckets / (16 * work.threads()).max(128)).max(1).ilog2().min(BUCKET_BITS - 2);
    let bins = Bins { per_set, buckets, bits };

    let mut pieces = Vec::new();
    for (query, table) in queries.iter().zip(tables) {
        let indices = query.0.indices().chunks(table.block_size);
        pieces.extend(table.blocks.iter().zip(indices).map(|(points, indices)| (points, indices, query.1)));
    }
    let blocks = work.map(pieces, async |(points, indices, scalars)| {
        let mut copies = Secret::new(Scalar::ZERO, indices.len());
        for (copy, &index) in copies.iter_mut().zip(indices) {
            *copy = *scalars.get(index as usize).unwrap_or(&Scalar::ZERO);
        }
        let mut parts = &[Scalar::<Int<F>>::WHOLE][..];
        if let (Some(lattice), true) = (const { &F::LATTICE }, layout.glv) {
            Scalar::split_all(&mut copies, lattice, SHORT);
            parts = &[Part::HIGH, Part::LOW];
        }
        let arrivals = parts.iter().map(|&part| Arrivals::new(&copies, part, layout, recoding, bins)).collect();
        work.advance(0.0).await;
        Block { points, arrivals }
    });
    let blocks = blocks.await;

    let mut loads = vec![0; bins.count()];
    for arrivals in blocks.iter().flat_map(|block| &block.arrivals) {
        loads.iter_mut().enumerate().for_each(|(bin, load)| *load += arrivals.in_bins(bin..bin + 1).len());
    }
    let (tasks, all) = (tasks(&loads, bins, blocks.len(), work.threads()), loads.iter().sum::<usize>());
    if tasks.is_empty() {
        work.advance(1.0).await;
    }
    let sums = work.map(&tasks, async |task| {
        run::<F>(task, &blocks, tables[0], bins, work.part(task.arrivals as f64 / all as f64)).await
    });
    let sums = sums.await;
    if layout.radix.value.is_power_of_two() { total::<F>(&sums) } else { weigh_sets::<F>(&sums, layout, work).await }
}

/// Ranges of bins of about equal cost, a multiple of the threads in number. A crowded bin is split by blocks.
#[inline(never)]
fn tasks(loads: &[usize], bins: Bins, blocks: usize, threads: usize) -> Vec<Task> {
    let cost = |load: usize| (load + load.min(1 << bins.bits)) as f64;
    let total: f64 = loads.iter().map(|&load| cost(load)).sum();
    let rounds = (2 * bins.buckets).div_ceil(TASK_BUCKETS * threads);
    // A task's last additions come in small batches, so it needs some work to be worth them.
    let share = total / (rounds * threads).min((total as usize).div_ceil(2048).max(1)) as f64;
    let (mut tasks, mut start, mut arrivals, mut spent) = (Vec::new(), 0, 0, 0.0);
    for (bin, &load) in loads.iter().enumerate() {
        (arrivals, spent) = (arrivals + load, spent + cost(load));
        let is_due = spent + loads.get(bin + 1).map_or(f64::INFINITY, |&next| cost(next) / 2.0) >= share;
        if is_due || (bin + 1 - start) << bins.bits == TASK_BUCKETS {
            let parts = if arrivals == 0 { 0 } else { ((spent / share).round() as usize).clamp(1, blocks) };
            tasks.extend((0..parts).map(|part| Task {
                bins: start..bin + 1,
                blocks: part_of(&(0..blocks), part, parts),
                arrivals: arrivals / parts,
            }));
            // What one task falls short by, the next makes up.
            spent = if is_due && parts == 1 { spent - share } else { 0.0 };
            (start, arrivals) = (bin + 1, 0);
        }
    }
    tasks
}

async fn run<F: Form>(
    task: &Task,
    blocks: &[Block<'_, F::Base>],
    Table { layout, recoding, .. }: &Table<F::Base>,
    bins: Bins,
    work: Work<'_>,
) -> BitSums<F> {
    let (first, end) = (task.bins.start << bins.bits, (task.bins.end << bins.bits).min(bins.buckets));
    let (blocks, mut buckets) = (&blocks[task.blocks.clone()], Slots::<F>::new(end - first, task.arrivals));
    let parts = || blocks.iter().flat_map(|block| &block.arrivals);
    let all: usize = parts().map(|arrivals| arrivals.in_bins(task.bins.clone()).len()).sum();
    let mut unreported = 0;
    for part in 0..=usize::from(layout.glv) {
        if part == 1 {
            buckets.multiply_by_lambda();
        }
        for block in blocks {
            for some in block.arrivals[part].in_bins(task.bins.clone()).chunks(STRIDE) {
                fill(&mut buckets, block.points, some, first);
                unreported += some.len();
                if unreported >= STRIDE {
                    work.advance(std::mem::take(&mut unreported) as f64 / all as f64).await;
                }
            }
        }
    }
    work.advance(unreported as f64 / all.max(1) as f64).await;

    let step = if layout.radix.value.is_power_of_two() { layout.radix.value.ilog2() as usize } else { SET_BITS };
    let sets = (first / bins.per_set..end.div_ceil(bins.per_set)).map(|set| {
        let (start, stop) = ((set * bins.per_set).max(first), ((set + 1) * bins.per_set).min(end));
        let weights = &recoding.buckets()[1 + start - set * bins.per_set..][..stop - start];
        BucketSet { slots: start - first..stop - first, weights: Some(weights), shift: set * step }
    });
    bit_sums(buckets, &sets.collect::<Vec<_>>(), work).await
}

#[inline(never)]
fn fill<F: Form>(buckets: &mut Slots<F>, points: &[F::Base], arrivals: &[u32], first: usize) {
    for some in arrivals.chunks(64) {
        some.iter().for_each(|&arrival| touch(&points[arrivals::position(arrival)]));
        buckets.add_bases(some.iter(), |&arrival| {
            let slot = arrivals::slot(arrival, first) as i32 + 1;
            (if arrivals::is_negative(arrival) { -slot } else { slot }, &points[arrivals::position(arrival)])
        });
    }
}

/// Reads a byte of each cache line of a point. WebAssembly has no prefetch, but in a loop that does nothing else the
/// misses overlap.
#[inline(always)]
#[expect(unsafe_code, reason = "a read whose value is not used must be volatile")]
fn touch<B>(point: &B) {
    let bytes = std::ptr::from_ref(point).cast::<MaybeUninit<u8>>();
    // SAFETY: the offset is inside the point, and `MaybeUninit` may hold padding.
    let read = |offset: usize| _ = (offset < size_of::<B>()).then(|| unsafe { bytes.add(offset).read_volatile() });
    read(0);
    read(64);
    read(128);
    read(192);
    read(size_of::<B>().wrapping_sub(1));
}

/// The sum of each set's total times its power of the radix.
async fn weigh_sets<F: Scalable>(sums: &[BitSums<F>], layout: &Layout, work: Work<'_>) -> Sum<F> {
    let (mut terms, mut power) = (Vec::new(), F::Scalar::one());
    for set in 0..layout.stride {
        let own = sums.iter().flatten().filter(|(bit, _)| bit / SET_BITS == set);
        let sum = total::<F>(&[own.map(|(bit, sum)| (bit % SET_BITS, *sum)).collect()])?;
        terms.extend(F::to_base(sum)?.map(|base| (base, Scalar::new(&power.to_integer(), &F::Scalar::MODULUS))));
        power = power * F::Scalar::from_u64(layout.radix.value.into());
    }
    msm::<F>(terms.iter().map(|(base, scalar)| (base, scalar)), work.part(0.0)).await
}
