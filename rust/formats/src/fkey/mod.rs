//! `.fkey`: a Groth16 key with only what proving reads, in the order of use. `docs/packed-keys.md` has the layout.

mod compressed;
pub(crate) mod entries;
mod write;

use std::ops::Range;

use frumious_curve::Curve;
pub use write::pack;

use crate::{
    Code, Error, PIECE, Source,
    container::{Container, Format},
    key::{PointFormat, Stripes},
    points::point_size,
};

pub(crate) const FORMAT: Format = Format {
    magic: "fkey",
    latest_version: 1,
    noun: "packed key",
    remedy: "Download or pack it again.",
    code: Code::InvalidKey,
    is_secret: false,
};

/// A shard's finite points of a query.
pub(crate) struct Query<G: Curve> {
    /// Their format, if it is the compressed one.
    pub compressed: Option<PointFormat<G>>,
    /// Where each lies in the query.
    pub positions: Vec<u32>,
    /// Where they lie among the points that are stored.
    pub stretches: Vec<Range<usize>>,
}

/// Reads the start of a query: the size of one point, and a bit for each that says whether it is finite.
pub(crate) async fn begin_query<G: Curve, S: Source + ?Sized>(
    file: &mut Container<'_, S>,
    stripes: Stripes,
) -> Result<Query<G>, Error> {
    let size = file.u32().await? as usize;
    if size != point_size::<G>() && size != point_size::<G>() / 2 {
        return Err(FORMAT.corrupt(format_args!("it claims points of {size} bytes")));
    }
    let (length, mut ranges) = (stripes.length, stripes.ranges().into_iter().peekable());
    let (mut positions, mut stretches, mut finite) = (Vec::new(), Vec::<Range<usize>>::new(), 0);
    for first in (0..length).step_by(8 * PIECE) {
        let bits = file.take((length - first).div_ceil(8).min(PIECE)).await?;
        for position in (first..length.min(first + 8 * PIECE)).filter(|i| bits[(i - first) / 8] >> (i % 8) & 1 == 1) {
            while ranges.next_if(|range| range.end <= position).is_some() {}
            if ranges.peek().is_some_and(|range| range.start <= position) {
                positions.push(position as u32);
                match stretches.last_mut() {
                    Some(last) if last.end == finite => last.end += 1,
                    _ => stretches.push(finite..finite + 1),
                }
            }
            finite += 1;
        }
    }
    file.expect_items(finite, size)?;
    Ok(Query { compressed: (size < point_size::<G>()).then(compressed::format), positions, stretches })
}
