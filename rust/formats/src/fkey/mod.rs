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
    key::PointFormat,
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

/// Reads the start of a query of `length` points: the size of one, and a bit for each that says whether it is finite.
/// Gives their format if it is the compressed one, and the finite positions in `range`, with the cursor at the first.
pub(crate) async fn begin_query<G: Curve, S: Source + ?Sized>(
    file: &mut Container<'_, S>,
    length: usize,
    range: Range<usize>,
) -> Result<(Option<PointFormat<G>>, Vec<u32>), Error> {
    let size = file.u32().await? as usize;
    if size != point_size::<G>() && size != point_size::<G>() / 2 {
        return Err(FORMAT.corrupt(format_args!("it claims points of {size} bytes")));
    }
    let (mut positions, mut before, mut finite) = (Vec::new(), 0, 0);
    for first in (0..length).step_by(8 * PIECE) {
        let bits = file.take((length - first).div_ceil(8).min(PIECE)).await?;
        for position in (first..length.min(first + 8 * PIECE)).filter(|i| bits[(i - first) / 8] >> (i % 8) & 1 == 1) {
            (finite, before) = (finite + 1, before + u64::from(position < range.start));
            positions.extend(range.contains(&position).then_some(position as u32));
        }
    }
    file.expect_items(finite, size)?;
    file.skip(before * size as u64)?;
    Ok(((size < point_size::<G>()).then(compressed::format), positions))
}
