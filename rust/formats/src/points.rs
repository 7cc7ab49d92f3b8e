//! Points as snarkjs stores them: affine, in Montgomery form with a radix of their own width, and zeros for infinity.

use std::ops::Range;

use frumious_curve::{Affine, Curve};
use frumious_field::{Field, Integer, PrimeField};
use frumious_work::Work;

use crate::{Error, Source, container::Container};

type Prime<C> = <<C as Curve>::Base as Field>::Prime;
type Int<C> = <Prime<C> as PrimeField>::Int;

/// The points of one task.
const TASK: usize = 2048;

/// The bytes of one point.
pub(crate) const fn point_size<C: Curve>() -> usize {
    2 * C::Base::DEGREE * Int::<C>::BYTES
}

/// The Montgomery radix of a file: `2^(8·width)`.
pub(crate) fn file_radix<F: PrimeField>() -> F {
    F::from_u64(256).pow(&F::Int::from_u64(F::Int::BYTES as u64))
}

/// Reads the points `range`, counted from the cursor, and hands each finite one to `put` with its index.
/// Each is checked to be on its curve, but not to be in the subgroup.
pub(crate) async fn read_points<C: Curve, S: Source + ?Sized>(
    file: &mut Container<'_, S>,
    name: &str,
    range: Range<usize>,
    work: Work<'_>,
    put: &mut dyn FnMut(usize, &Affine<C>),
) -> Result<(), Error> {
    let (size, format) = (point_size::<C>(), file.format);
    let decoder = Decoder::<C> { factor: Prime::<C>::radix().mul(&file_radix::<Prime<C>>().invert()), b: C::b() };
    file.skip(range.start as u64 * size as u64)?;
    let mut next = range.start;
    while next < range.end {
        let piece = file.take_items(range.end - next, size).await?;
        let tasks = piece.chunks(TASK * size).zip((next..).step_by(TASK));
        for points in work.map(tasks, async |(bytes, first)| decoder.decode(bytes, first)).await {
            let points =
                points.map_err(|(index, fault)| format.corrupt(format_args!("point {index} of {name} {fault}")))?;
            points.iter().for_each(|(index, point)| put(*index, point));
        }
        next += piece.len() / size;
        work.advance((piece.len() / size) as f64 / range.len() as f64).await;
    }
    Ok(())
}

struct Decoder<C: Curve> {
    /// Takes a residue of the file to its element.
    factor: Prime<C>,
    b: C::Base,
}

/// The index of a bad point, and what is wrong with it.
type Fault = (usize, &'static str);

impl<C: Curve> Decoder<C> {
    #[inline(never)]
    fn decode(&self, bytes: &[u8], first: usize) -> Result<Vec<(usize, Affine<C>)>, Fault> {
        let size = point_size::<C>();
        let number = |index: usize, part: usize| {
            Int::<C>::from_le_bytes(&bytes[(index - first) * size + part * Int::<C>::BYTES..])
        };
        let mut points = Vec::with_capacity(bytes.len() / size);
        for index in first..first + bytes.len() / size {
            let mut numbers = (0..2 * C::Base::DEGREE).map(|part| number(index, part));
            if numbers.clone().any(|number| number >= Prime::<C>::MODULUS) {
                return Err((index, "has a coordinate at or above the modulus"));
            }
            if numbers.any(|number| number.bit_length() > 0) {
                points.push((index, Affine::BLANK));
            }
        }
        for pack in points.chunks_mut(C::Base::WIDTH) {
            let last = pack.len() - 1;
            let [x, y] = [0, C::Base::DEGREE].map(|start| {
                C::Base::from_parts(|part| {
                    Prime::<C>::from_residues(|lane| number(pack[lane.min(last)].0, start + part)).mul(&self.factor)
                })
            });
            let on_curve = Affine::<C>::on_curve(&x, &y, &self.b);
            if on_curve != C::Base::ALL {
                return Err((pack[on_curve.trailing_ones() as usize].0, "is not on the curve"));
            }
            x.scatter(pack, |pack, lane| &mut pack[lane.min(last)].1.x);
            y.scatter(pack, |pack, lane| &mut pack[lane.min(last)].1.y);
        }
        Ok(points)
    }
}
