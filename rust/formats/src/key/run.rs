//! The way through a shard's points of one query.

use std::ops::Range;

use frumious_curve::{Affine, Curve};
use frumious_msm::Bases;
use frumious_work::Work;

use super::{PointFormat, Stripes};
use crate::{
    Error, Source,
    container::{Container, Framing},
    fkey,
};

/// The cursor of its file is at its next point.
pub(super) struct Run<G: Curve> {
    name: &'static str,
    /// Of a packed key: the format, if its points are compressed, and the position of each point that the shard takes.
    compressed: Option<PointFormat<G>>,
    positions: Option<Vec<u32>>,
    /// Among the points that the file stores, from the last stretch to the next.
    unread: Vec<Range<usize>>,
    taken: usize,
    count: usize,
}

pub(super) struct Step<'a> {
    pub bytes: usize,
    /// What a query may allocate at once.
    pub most_bytes: u64,
    /// From a position in the query.
    pub scalar_of: &'a dyn Fn(usize) -> usize,
}

impl<G: Curve> Run<G> {
    /// From the start of the query's section. A point that is not compressed has `size` bytes.
    pub async fn begin<S: Source + ?Sized>(
        file: &mut Container<'_, S>,
        name: &'static str,
        stripes: Stripes,
        size: usize,
    ) -> Result<Self, Error> {
        let (compressed, positions, mut unread) = if file.framing == Framing::Checksummed {
            let query = fkey::begin_query::<G, S>(file, stripes).await?;
            (query.compressed, Some(query.positions), query.stretches)
        } else {
            file.expect_items(stripes.length, size)?;
            (None, None, stripes.ranges())
        };
        let size = compressed.as_ref().map_or(size, |format| format.size);
        file.skip(unread.first().map_or(0, |first| first.start as u64 * size as u64))?;
        unread.reverse();
        Ok(Self { name, compressed, positions, taken: 0, count: unread.iter().map(Range::len).sum(), unread })
    }

    /// Gives whether these points were the last.
    pub async fn read<S: Source + ?Sized>(
        &mut self,
        file: &mut Container<'_, S>,
        plain: &PointFormat<G>,
        bases: &mut Bases<Affine<G>>,
        step: Step<'_>,
        work: Work<'_>,
    ) -> Result<bool, Error> {
        let (format, [last, .., next] | [last @ next]) = (self.compressed.as_ref().unwrap_or(plain), &self.unread[..])
        else {
            return Ok(true);
        };
        if bases.points().is_empty() {
            let most = step.most_bytes / Bases::<Affine<G>>::BYTES_PER_BASE as u64;
            // What an earlier step of only infinities set aside goes first.
            *bases = Bases::with_capacity(0);
            *bases = Bases::with_capacity(most.min((self.count - self.taken) as u64) as usize);
        }
        let (first, size) = (next.start, format.size);
        let end = last.end.min(first + step.bytes / size);
        // The stretches are decoded together, so that their points fill the lanes.
        let (stored, mut own, mut numbers) = (file.take((end - first) * size).await?, Vec::new(), Vec::new());
        while let Some(Range { start, end: stop }) = self.unread.pop_if(|stretch| stretch.start < end) {
            own.extend_from_slice(&stored[(start - first) * size..(stop.min(end) - first) * size]);
            numbers.extend(start..stop.min(end));
            self.unread.extend((end < stop).then_some(end..stop));
        }
        file.skip(self.unread.last().map_or(0, |next| (next.start - end) as u64 * size as u64))?;

        let position = |i: usize| self.positions.as_ref().map_or(numbers[i], |all| all[self.taken + i] as usize);
        let (decoder, share) = (format.decoder(), work.part(numbers.len() as f64 / self.count as f64));
        let decoded = decoder.append(&own, bases, &|i| (step.scalar_of)(position(i)), share).await;
        decoded
            .map_err(|(i, cause)| file.format.corrupt(format_args!("point {} of {} {cause}", numbers[i], self.name)))?;
        self.taken += numbers.len();
        Ok(self.unread.is_empty())
    }
}
