//! The packed points of the MSM library: little-endian, in ordinary form.

use frumious_curve::{
    Affine, Curve,
    edwards::{Custom, Maps},
    form::{Degenerate, Summand},
};
use frumious_edwards::{EdwardsCurve, OnWeierstrass};
use frumious_field::{Field, Tail};
use frumious_msm::Bases;
use frumious_work::Work;

use crate::{
    Code, Error, Source,
    container::{Container, Format},
    points::{Codec, Decode, Decoder, Fault, OFF_CURVE, OUT_OF_RANGE, in_subgroup, point_size},
    scalars::{Scalars, read_scalars, read_terms},
    twisted::{OtherModel, Twisted},
};

pub(crate) const FORMAT: Format = Format {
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
    subgroup_check: bool,
    maps: Option<Maps<C>>,
    /// Whether the input is `(y - x, y + x, 2d·xy)` on the Edwards model, and not `(x, y)`.
    edwards_input: bool,
    /// The index of the first point, for messages.
    first: usize,
    /// The model of the packed points, where it is not that of the sums.
    model: Option<Box<dyn OtherModel<C>>>,
}

/// The refusal of the Edwards form, for a group that has none.
pub fn no_edwards_form() -> Error {
    let message = "This group has no Edwards form: only bls12-377/g1 and jubjub do. Use \"auto\", \"affine\" or \"xyzz\", and plain points.";
    Error::new(Code::InvalidArgument, message)
}

/// The refusal of points that were not checked, once `sign` has shown one to be outside the subgroup.
pub fn outside_subgroup(sign: &str) -> Error {
    let message = format!("{sign}, so a point is outside the subgroup. Load with subgroupCheck to find it.");
    Error::new(Code::InvalidPoint, message)
}

impl<C: Curve> Packed<C> {
    /// A reader that checks range and curve, and the subgroup if `subgroup_check` is set.
    pub fn new(subgroup_check: bool, edwards_input: bool, first: usize) -> Result<Self, Error> {
        let maps = if const { C::EDWARDS.is_some() } { Some(Maps::default()) } else { None };
        if edwards_input && maps.is_none() {
            return Err(no_edwards_form());
        }
        Ok(Self { codec: Codec::ordinary(), subgroup_check, maps, edwards_input, first, model: None })
    }

    fn model(&self) -> Option<&dyn OtherModel<C>> {
        // Only curves with a linear term have another model. The test keeps its code out of the others' modules.
        self.model.as_deref().filter(|_| const { C::A.is_some() })
    }

    /// The bases that [`read`](Self::read) makes of each point, and the scalars that go with them.
    pub fn terms_per_point(&self) -> usize {
        self.model().map_or(1, OtherModel::terms_per_point)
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
            let [u, v, w] = [0, 1, 2].map(|i| self.codec.coordinate(&|lane| *pack.in_lane(lane), i));
            triples.extend((0..pack.len()).map(|i| Custom {
                difference: u.lane(i),
                sum: v.lane(i),
                product: w.lane(i),
            }));
        }
        Ok(maps.from_edwards(&triples).map_err(|index| (index, OFF_CURVE))?.into_iter().collect())
    }

    fn decode(&self, bytes: &[u8]) -> Result<Bases<Affine<C>>, Fault> {
        if let Some(model) = self.model() {
            return model.decode(bytes);
        }
        let bases = match &self.maps {
            Some(maps) if const { C::EDWARDS.is_some() } && self.edwards_input => self.decode_edwards(maps, bytes)?,
            _ => self.codec.decode(bytes)?,
        };
        // On the Weierstrass model, whose law is complete.
        if self.subgroup_check { in_subgroup(bases) } else { Ok(bases) }
    }

    async fn read_with<B: Summand, S: Source + ?Sized>(
        &self,
        source: &S,
        decode: &Decode<'_, B>,
        work: Work<'_>,
    ) -> Result<Bases<B>, Error> {
        // The decoder numbers terms, so it takes a point of two terms for two records. Its pieces are of even length.
        let terms = self.terms_per_point();
        let (decoder, range) = (Decoder { size: self.input_size() / terms, decode }, 0..terms * self.count(source)?);
        let bases = decoder.read_or_fault(&mut Container::whole(source, &FORMAT), range, &|i| i, work).await?;
        bases.map_err(|(index, cause)| {
            let point = self.first + index / terms;
            let message = format!("Point {point} {cause}. Check the group, and the order of the coordinates.");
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

    /// Reads one scalar for each of `count` points, and gives one for each term.
    pub async fn read_scalars(&self, source: &(impl Source + ?Sized), count: usize) -> Result<Scalars<C>, Error> {
        match self.model() {
            Some(model) => {
                read_terms::<C>(source, count, model.terms_per_point(), &|from, to| model.scalars(from, to)).await
            }
            None => read_scalars::<C>(source, count).await,
        }
    }

    /// The result of an MSM. It fails only after a point that was outside the subgroup.
    pub fn encode_sum(&self, sum: Result<Option<Affine<C>>, Degenerate>) -> Result<Vec<u8>, Error> {
        let encoded = sum.and_then(|sum| match (self.model(), sum) {
            (Some(model), Some(point)) => model.encode(&point),
            _ => Ok(self.encode(&[sum].into_iter().collect(), 1)),
        });
        encoded.map_err(|_| outside_subgroup("The Edwards law gave Z = 0"))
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
            for i in 0..3 {
                let value = C::Base::gather(|lane| {
                    let Custom { difference, sum, product } = pack.in_lane(lane);
                    [difference, sum, product][i]
                });
                self.codec.write_coordinate(&value, i, &mut bytes, |lane| {
                    bases.index(first + pack.index_of_lane(lane)) * 3 * width
                });
            }
        }
        bytes
    }
}

impl<E: EdwardsCurve> Packed<OnWeierstrass<E>> {
    /// As [`new`](Self::new), for points that are packed on their twisted Edwards model. With `glv`, on a curve that
    /// has the endomorphism, each point gives two terms with scalars of half the length.
    pub fn twisted(subgroup_check: bool, glv: bool, first: usize) -> Result<Self, Error> {
        Ok(Self { model: Some(Box::new(Twisted::<E>::new(subgroup_check, glv))), ..Self::new(false, false, first)? })
    }
}
