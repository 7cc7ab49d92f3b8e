//! Runs of affine points: x then y, each from its lowest coefficient, little-endian, and all zeros for infinity.

use std::ops::Range;

use ark_ec::short_weierstrass::SWCurveConfig;
use frumious_curve::{Affine, Curve, SubgroupTest, form::Summand};
use frumious_field::{Field, Integer, PrimeField, Tail};
use frumious_msm::Bases;
use frumious_snark::family::{ArkPoint, to_ark};
use frumious_work::Work;

use crate::{Error, Source, container::Container};

pub(crate) type Prime<C> = <<C as Curve>::Base as Field>::Prime;
pub(crate) type Int<C> = <Prime<C> as PrimeField>::Int;

/// The index of a bad point, and what is wrong with it.
pub(crate) type Fault = (usize, &'static str);
pub(crate) const OUT_OF_RANGE: &str = "has a coordinate at or above the modulus";
pub(crate) const OFF_CURVE: &str = "is not on the curve";
pub(crate) const OUTSIDE_SUBGROUP: &str = "is outside the subgroup";

/// The points of one task: a few milliseconds, even with a subgroup check.
const TASK: usize = 128;

/// The bytes of one point.
pub(crate) const fn point_size<C: Curve>() -> usize {
    2 * C::Base::DEGREE * Int::<C>::BYTES
}

/// The Montgomery radix of snarkjs's files: `2^(8·width)`.
pub(crate) fn file_radix<F: PrimeField>() -> F {
    F::from_u64(256).pow(&F::Int::from_u64(F::Int::BYTES as u64))
}

/// Passes on bases that are all in the subgroup.
#[inline(never)]
pub(crate) fn in_subgroup<C: Curve>(bases: Bases<Affine<C>>) -> Result<Bases<Affine<C>>, Fault> {
    let test = SubgroupTest::<C>::default();
    for (pack, first) in bases.points().chunks(C::Base::WIDTH).zip((0..).step_by(C::Base::WIDTH)) {
        let [x, y] = Affine::gather(pack);
        let members = test.passes(&x, &y);
        if members != C::Base::ALL {
            return Err((bases.index(first + members.trailing_ones() as usize), OUTSIDE_SUBGROUP));
        }
    }
    Ok(bases)
}

/// `count` points in arkworks, of which `bases` are the finite ones.
pub(crate) fn ark_points<C: Curve, A: SWCurveConfig>(bases: &Bases<Affine<C>>, count: usize) -> Vec<ArkPoint<A>> {
    let mut points = vec![ArkPoint::identity(); count];
    bases.iter().for_each(|(index, point)| points[index] = to_ark(Some(point)));
    points
}

/// Reads the points `range` of a run in one of snarkjs's files, counted from the cursor, and numbers them from 0.
pub(crate) async fn read_run<C: Curve, S: Source + ?Sized>(
    file: &mut Container<'_, S>,
    name: &str,
    range: Range<usize>,
    subgroup_check: bool,
    work: Work<'_>,
) -> Result<Bases<Affine<C>>, Error> {
    let (codec, start) = (Codec::<C>::montgomery(), range.start);
    let decode = |bytes: &[u8]| codec.decode(bytes).and_then(if subgroup_check { in_subgroup } else { Ok });
    Decoder { size: point_size::<C>(), decode: &decode }.read(file, name, range, &|i| i - start, work).await
}

/// Decodes some points, and numbers them from 0.
pub(crate) type Decode<'a, B> = dyn Fn(&[u8]) -> Result<Bases<B>, Fault> + Sync + 'a;

/// A way to read points of one size.
pub(crate) struct Decoder<'a, B: Summand> {
    pub size: usize,
    pub decode: &'a Decode<'a, B>,
}

impl<B: Summand> Decoder<'_, B> {
    /// Reads the points `range` of the run `name`, counted from the cursor. `scalar_of` gives the index of each one's
    /// scalar.
    pub async fn read<S: Source + ?Sized>(
        &self,
        file: &mut Container<'_, S>,
        name: &str,
        range: Range<usize>,
        scalar_of: &dyn Fn(usize) -> usize,
        work: Work<'_>,
    ) -> Result<Bases<B>, Error> {
        let bases = self.read_or_fault(file, range, scalar_of, work).await?;
        bases.map_err(|(index, cause)| file.format.corrupt(format_args!("point {index} of {name} {cause}")))
    }

    /// [`read`](Self::read), for a caller that words a bad point's refusal itself.
    pub async fn read_or_fault<S: Source + ?Sized>(
        &self,
        file: &mut Container<'_, S>,
        range: Range<usize>,
        scalar_of: &dyn Fn(usize) -> usize,
        work: Work<'_>,
    ) -> Result<Result<Bases<B>, Fault>, Error> {
        file.skip(range.start as u64 * self.size as u64)?;
        let (mut bases, mut next) = (Bases::with_capacity(range.len()), range.start);
        while next < range.end {
            let piece = file.take_items(range.end - next, self.size).await?;
            let share = work.part((piece.len() / self.size) as f64 / range.len() as f64);
            if let Err((index, cause)) = self.append(piece, &mut bases, &|i| scalar_of(next + i), share).await {
                return Ok(Err((next + index, cause)));
            }
            next += piece.len() / self.size;
        }
        Ok(Ok(bases))
    }

    /// Decodes some points, which `scalar_of` and a fault number from 0.
    pub async fn append(
        &self,
        points: &[u8],
        bases: &mut Bases<B>,
        scalar_of: &dyn Fn(usize) -> usize,
        work: Work<'_>,
    ) -> Result<(), Fault> {
        let tasks = work.map(points.chunks(TASK * self.size), async |bytes| {
            work.advance(bytes.len() as f64 / points.len() as f64).await;
            (self.decode)(bytes)
        });
        for (decoded, first) in tasks.await.into_iter().zip((0..).step_by(TASK)) {
            bases.append(&decoded.map_err(|(index, cause)| (first + index, cause))?, |index| scalar_of(first + index));
        }
        Ok(())
    }
}

/// Coordinates that are stored times a constant.
pub(crate) struct Codec<C: Curve> {
    /// From a stored residue to its element, and back.
    inward: Prime<C>,
    outward: Prime<C>,
    b: C::Base,
}

impl<C: Curve> Codec<C> {
    fn scaled(scale: &Prime<C>) -> Self {
        let outward = *scale * Prime::<C>::inverse_radix();
        Self { inward: outward.invert(), outward, b: C::b() }
    }

    /// As snarkjs stores them.
    pub fn montgomery() -> Self {
        Self::scaled(&file_radix())
    }

    pub fn ordinary() -> Self {
        Self::scaled(&Prime::<C>::one())
    }

    /// One coordinate of the record that `at` gives for each lane, which is known to be in range.
    #[inline(never)]
    pub fn coordinate<'a>(&self, at: &dyn Fn(usize) -> &'a [u8], coordinate: usize) -> C::Base {
        C::Base::from_parts(|part| {
            let start = (coordinate * C::Base::DEGREE + part) * Int::<C>::BYTES;
            Prime::<C>::from_residues(|lane| Int::<C>::from_le_bytes(&at(lane)[start..])) * self.inward
        })
    }

    /// Writes one coordinate of the record that `start` gives for each lane.
    pub fn write_coordinate(
        &self,
        value: &C::Base,
        coordinate: usize,
        bytes: &mut [u8],
        start: impl Fn(usize) -> usize,
    ) {
        for part in 0..C::Base::DEGREE {
            (*value.part(part) * self.outward).to_residues(|lane, integer| {
                integer.write_le_bytes(
                    &mut bytes[start(lane) + (coordinate * C::Base::DEGREE + part) * Int::<C>::BYTES..],
                );
            });
        }
    }

    /// Whether every number of a record is below the modulus.
    #[inline(always)]
    pub fn in_range(record: &[u8]) -> bool {
        record.chunks_exact(Int::<C>::BYTES).all(|number| Int::<C>::from_le_bytes(number) < Prime::<C>::MODULUS)
    }

    /// Checks range and curve, but not the subgroup.
    #[inline(never)]
    pub fn decode(&self, bytes: &[u8]) -> Result<Bases<Affine<C>>, Fault> {
        let size = point_size::<C>();
        let mut bases = Bases::with_capacity(bytes.len() / size);
        for (index, record) in bytes.chunks_exact(size).enumerate() {
            if !Self::in_range(record) {
                return Err((index, OUT_OF_RANGE));
            }
            if record.as_chunks().0.iter().any(|word| u64::from_ne_bytes(*word) != 0) {
                bases.push(index, &Affine::BLANK);
            }
        }
        let (points, indices) = bases.points_mut();
        for (pack, indices) in points.chunks_mut(C::Base::WIDTH).zip(indices.chunks(C::Base::WIDTH)) {
            let record = |lane: usize| &bytes[*indices.in_lane(lane) as usize * size..];
            let (x, y) = (self.coordinate(&record, 0), self.coordinate(&record, 1));
            let on_curve = Affine::<C>::on_curve(&x, &y, &self.b);
            if on_curve != C::Base::ALL {
                return Err((indices[on_curve.trailing_ones() as usize] as usize, OFF_CURVE));
            }
            x.scatter(pack, |pack, lane| &mut pack.in_lane_mut(lane).x);
            y.scatter(pack, |pack, lane| &mut pack.in_lane_mut(lane).y);
        }
        Ok(bases)
    }

    /// `count` points, of which `bases` are the finite ones.
    #[inline(never)]
    pub fn encode(&self, bases: &Bases<Affine<C>>, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count * point_size::<C>()];
        for (pack, first) in bases.points().chunks(C::Base::WIDTH).zip((0..).step_by(C::Base::WIDTH)) {
            let start = |lane: usize| bases.index(first + pack.index_of_lane(lane)) * point_size::<C>();
            for (coordinate, value) in Affine::gather(pack).iter().enumerate() {
                self.write_coordinate(value, coordinate, &mut bytes, start);
            }
        }
        bytes
    }
}
