//! Fixed-base tables: Luo, Fu and Gong, "Speeding Up Multi-Scalar Multiplication over Fixed Points Towards Efficient
//! zkSNARKs", as Luo's thesis extends it.
//!
//! A scalar is written in radix `q` with digits `±m·b`, for `m` in a small set of multipliers and `b` in a bucket set.
//! A table holds `m·q^j·P` for every `stride`-th window `j`, and the windows between take bucket sets of their own.
//! A stride of one is the thesis's Framework I, and a stride of all the windows is its Framework II.

mod arrivals;
mod construction;
mod planner;
mod recoding;
mod sum;

use std::pin::Pin;

pub use construction::{Construction, Radix, Rules, has_even_exponent};
use frumious_curve::form::{Degenerate, Scalable, Summand};
use frumious_field::{Integer, PrimeField};
use frumious_work::Work;
pub use planner::{Choice, Framework, Layout, Method, Planner, best_within, spend};
pub use recoding::{Digit, Recoding};
pub(crate) use sum::TASK_BUCKETS;

use crate::{Bases, Query, Scalar, Sum, bases::terms, plan};

/// The most bases of a block. Their table stays addressable in the bits that an arrival has for it.
const BLOCK: usize = 1024;

pub(crate) struct Table<B: Summand> {
    layout: Layout,
    recoding: Recoding,
    block_size: usize,
    /// For each `block_size` bases: by window, then by multiplier, then by base.
    blocks: Vec<Vec<B>>,
    /// Only a table leads to that code, so a program that builds none is linked without it.
    summer: Summer<B>,
}

type Summer<B> = for<'a> fn(
    &'a [(&'a Bases<B>, &'a [Scalar<<<B as Summand>::Scalar as PrimeField>::Int>])],
    Work<'a>,
) -> Pin<Box<dyn Future<Output = Option<Result<<B as Summand>::Sum, Degenerate>>> + 'a>>;

fn summer<F: Scalable>() -> Summer<F::Base> {
    |queries, work| {
        Box::pin(async move { Some(sum::sum::<F>(queries, &useful::<F>(queries, work.threads())?, work).await) })
    }
}

/// The sum of the queries, if they have tables that serve.
pub(crate) async fn sum<F: Scalable>(queries: &[Query<'_, F>], work: Work<'_>) -> Option<Sum<F>> {
    (queries.first()?.0.table()?.summer)(queries, work).await
}

impl<B: Summand> Table<B> {
    pub async fn new<F: Scalable<Base = B>>(bases: &[B], layout: Layout, work: Work<'_>) -> Result<Self, Degenerate> {
        let recoding = Recoding::new(layout.radix);
        let block_size = bases.len().div_ceil(2 * work.threads()).clamp(BLOCK / 16, BLOCK);
        let blocks = work.map(bases.chunks(block_size), async |some| {
            block::<F>(some, &layout, work.part(some.len() as f64 / bases.len() as f64)).await
        });
        let blocks = blocks.await.into_iter().collect::<Result<_, _>>()?;
        Ok(Self { layout, recoding, block_size, blocks, summer: summer::<F>() })
    }

    pub fn bytes(&self) -> u64 {
        let blocks = self.blocks.iter().map(|block| (block.capacity() * size_of::<B>() + size_of::<Vec<B>>()) as u64);
        blocks.sum::<u64>() + self.recoding.bytes()
    }
}

/// A table's many buckets do not pay for a few long scalars among short ones.
fn useful<'a, F: Scalable>(queries: &[Query<'a, F>], threads: usize) -> Option<Vec<&'a Table<F::Base>>> {
    let tables: Vec<_> = queries.iter().map(|(bases, _)| bases.table()).collect::<Option<_>>()?;
    let layout = tables.first()?.layout;
    if layout.is_optional {
        let bits: u64 = terms::<F>(queries).map(|(_, scalar)| u64::from(scalar.bit_length())).sum();
        let full = (bits as f64 / f64::from(F::Scalar::MODULUS.bit_length() - 2)).max(1.0);
        if layout.cost::<F>(full, threads) > plan::cost::<F>(full, threads) {
            return None;
        }
    }
    tables.iter().all(|table| table.layout == layout).then_some(tables)
}

async fn block<F: Scalable>(bases: &[F::Base], layout: &Layout, work: Work<'_>) -> Result<Vec<F::Base>, Degenerate> {
    let mut block = Vec::with_capacity(bases.len() * layout.points_per_base());
    let (mut powers, steps) = (bases.to_vec(), (layout.rows() - 1) * layout.stride + 1);
    for window in 0..steps {
        if window > 0 {
            powers = F::times(&powers, layout.radix.value)?;
        }
        if window % layout.stride == 0 {
            for &multiplier in layout.radix.construction.multipliers() {
                block.extend_from_slice(&F::times(&powers, multiplier)?);
            }
        }
        work.advance(1.0 / steps as f64).await;
    }
    Ok(block)
}
