//! The packed points and scalars of the MSM library: little-endian, in ordinary form.

use frumious_curve::{
    Affine, Curve, ScalarInt, SubgroupTest,
    edwards::{Custom, Maps},
};
use frumious_field::{Field, Integer, PrimeField};
use frumious_msm::{Bases, Scalar};
use frumious_snark::Secret;
use frumious_work::Work;

use crate::{
    Code, Error, Source,
    container::{Container, Format},
    points::{Codec, Decode, Decoder, Fault, OFF_CURVE, OUT_OF_RANGE, point_size},
};

const FORMAT: Format = Format {
    magic: "",
    latest_version: 0,
    noun: "input",
    remedy: "Pack it again.",
    code: Code::InvalidArgument,
    is_secret: true,
};

/// Scalars are numbered in 32 bits.
const MAX_POINTS: u64 = 1 << 30;

/// Reads and writes the points of one group.
pub struct Packed<C: Curve> {
    codec: Codec<C>,
    subgroup: Option<SubgroupTest<C>>,
    maps: Option<Maps<C>>,
    /// Whether the input is `(y - x, y + x, 2d·xy)` on the Edwards model, and not `(x, y)`.
    edwards_input: bool,
    /// The index of the first point, for messages.
    first: usize,
}

/// The refusal of the Edwards form, for a group that has none.
pub fn no_edwards_form() -> Error {
    let message = "This group has no Edwards form: only bls12-377/g1 does. Use \"auto\", \"affine\" or \"xyzz\", and plain points.";
    Error::new(Code::InvalidArgument, message)
}

impl<C: Curve> Packed<C> {
    /// A reader that checks range and curve, and the subgroup if `subgroup_check` is set.
    pub fn new(subgroup_check: bool, edwards_input: bool, first: usize) -> Result<Self, Error> {
        let maps = if const { C::EDWARDS.is_some() } { Some(Maps::default()) } else { None };
        if edwards_input && maps.is_none() {
            return Err(no_edwards_form());
        }
        Ok(Self {
            codec: Codec::ordinary(),
            subgroup: subgroup_check.then(SubgroupTest::default),
            maps,
            edwards_input,
            first,
        })
    }

    fn input_size(&self) -> usize {
        point_size::<C>() / 2 * if self.edwards_input { 3 } else { 2 }
    }

    /// The number of points in an input.
    pub fn count(&self, source: &(impl Source + ?Sized)) -> Result<usize, Error> {
        let (bytes, size) = (source.size(), self.input_size() as u64);
        if !bytes.is_multiple_of(size) {
            let message =
                format!("The points take {bytes} bytes, but a point of this group takes {size}. Check the group.");
            return Err(Error::new(Code::InvalidArgument, message));
        }
        if bytes / size > MAX_POINTS {
            return Err(Error::new(
                Code::LimitExceeded,
                "There are more than 2^30 points, which is the limit. Split them.",
            ));
        }
        Ok((bytes / size) as usize)
    }

    fn decode_edwards(&self, maps: &Maps<C>, bytes: &[u8]) -> Result<Bases<Affine<C>>, Fault> {
        let records: Vec<_> = bytes.chunks_exact(self.input_size()).collect();
        if let Some(index) = records.iter().position(|record| !Codec::<C>::in_range(record)) {
            return Err((index, OUT_OF_RANGE));
        }
        let mut triples = Vec::with_capacity(records.len());
        for pack in records.chunks(C::Base::WIDTH) {
            let [u, v, w] = [0, 1, 2].map(|i| self.codec.coordinate(&|lane| pack[lane.min(pack.len() - 1)], i));
            triples.extend((0..pack.len()).map(|i| Custom {
                difference: u.lane(i),
                sum: v.lane(i),
                product: w.lane(i),
            }));
        }
        Ok(maps.from_edwards(&triples).map_err(|index| (index, OFF_CURVE))?.into_iter().collect())
    }

    fn decode(&self, bytes: &[u8]) -> Result<Bases<Affine<C>>, Fault> {
        let bases = match &self.maps {
            Some(maps) if const { C::EDWARDS.is_some() } && self.edwards_input => self.decode_edwards(maps, bytes)?,
            _ => self.codec.decode(bytes)?,
        };
        // On the Weierstrass model, whose law is complete.
        let Some(test) = &self.subgroup else { return Ok(bases) };
        for (pack, first) in bases.points().chunks(C::Base::WIDTH).zip((0..).step_by(C::Base::WIDTH)) {
            let [x, y] = Affine::gather(pack);
            let members = test.passes(&x, &y);
            if members != C::Base::ALL {
                return Err((bases.index(first + members.trailing_ones() as usize), "is outside the subgroup"));
            }
        }
        Ok(bases)
    }

    async fn read_with<B: Copy + Send, S: Source + ?Sized>(
        &self,
        source: &S,
        decode: &Decode<'_, B>,
        work: Work<'_>,
    ) -> Result<Bases<B>, Error> {
        let decoder = Decoder { size: self.input_size(), decode };
        let bases = decoder.read(&mut Container::whole(source, &FORMAT), 0..self.count(source)?, &|i| i, work).await?;
        bases.map_err(|(index, cause)| {
            let message =
                format!("Point {} {cause}. Check the group, and the order of the coordinates.", self.first + index);
            Error::new(Code::InvalidPoint, message)
        })
    }

    /// Reads points.
    pub async fn read(&self, source: &(impl Source + ?Sized), work: Work<'_>) -> Result<Bases<Affine<C>>, Error> {
        self.read_with(source, &|bytes| self.decode(bytes), work).await
    }

    /// Reads points onto the Edwards model.
    pub async fn read_edwards(
        &self,
        source: &(impl Source + ?Sized),
        work: Work<'_>,
    ) -> Result<Bases<Custom<C>>, Error> {
        let maps = self.maps.as_ref().ok_or_else(no_edwards_form)?;
        let exceptional = |index| (index, "has order 2 or 4, so it is outside the subgroup and has no Edwards form");
        self.read_with(source, &|bytes| self.decode(bytes)?.to_edwards(maps).map_err(exceptional), work).await
    }

    /// `count` points, of which `bases` are the finite ones.
    pub fn encode(&self, bases: &Bases<Affine<C>>, count: usize) -> Vec<u8> {
        self.codec.encode(bases, count)
    }

    /// [`encode`](Self::encode) for the Edwards model, where the identity is `(1, 1, 0)`.
    pub fn encode_edwards(&self, bases: &Bases<Custom<C>>, count: usize) -> Vec<u8> {
        let width = point_size::<C>() / 2;
        let mut identity = vec![0; 3 * width];
        (identity[0], identity[width]) = (1, 1);
        let mut bytes = identity.repeat(count);
        for (pack, first) in bases.points().chunks(C::Base::WIDTH).zip((0..).step_by(C::Base::WIDTH)) {
            let last = pack.len() - 1;
            for i in 0..3 {
                let value = C::Base::gather(|lane| {
                    let Custom { difference, sum, product } = &pack[lane.min(last)];
                    [difference, sum, product][i]
                });
                self.codec
                    .write_coordinate(&value, i, &mut bytes, |lane| bases.index(first + lane.min(last)) * 3 * width);
            }
        }
        bytes
    }
}

/// Reads one scalar for each of `count` points, modulo the order of the group.
pub async fn read_scalars<C: Curve>(
    source: &(impl Source + ?Sized),
    count: usize,
) -> Result<Secret<Scalar<ScalarInt<C>>>, Error> {
    let (bytes, size) = (source.size(), ScalarInt::<C>::BYTES);
    if bytes != count as u64 * size as u64 {
        let message =
            format!("There are {count} points, but {bytes} bytes of scalars. Give {size} bytes for each point.");
        return Err(Error::new(Code::InvalidArgument, message));
    }
    let (mut file, mut scalars) = (Container::whole(source, &FORMAT), Secret::new(Scalar::ZERO, count));
    for scalars in scalars.chunks_mut(crate::PIECE / size) {
        reduce_scalars::<C::Scalar>(file.take(scalars.len() * size).await?, scalars);
    }
    Ok(scalars)
}

#[inline(never)]
fn reduce_scalars<F: PrimeField>(bytes: &[u8], scalars: &mut [Scalar<F::Int>]) {
    for (scalar, mut value) in scalars.iter_mut().zip(bytes.chunks_exact(F::Int::BYTES).map(F::Int::from_le_bytes)) {
        // Every order is within a few bits of the width.
        while value >= F::MODULUS {
            value = value.wrapping_sub(&F::MODULUS);
        }
        *scalar = Scalar::new(&value, &F::MODULUS);
    }
}
