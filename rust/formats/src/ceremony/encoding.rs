//! Points as files hold them, and as a ceremony hashes them.

use ark_ec::short_weierstrass::SWCurveConfig;
use frumious_curve::{Affine, Curve};
use frumious_field::{Field, Integer, PrimeField, Tail};
use frumious_snark::family::{ArkPoint, from_ark};

use crate::points::{Codec, Fault, Int, Prime, point_size};

/// A point, or `None` for infinity.
pub type Point<C> = Option<Affine<C>>;

/// Converts runs of points. Infinity is all zeros in either encoding.
pub struct PointCodec<C: Curve> {
    montgomery: Codec<C>,
    ordinary: Codec<C>,
}

impl<C: Curve> Default for PointCodec<C> {
    fn default() -> Self {
        Self { montgomery: Codec::montgomery(), ordinary: Codec::ordinary() }
    }
}

impl<C: Curve> PointCodec<C> {
    /// The bytes of one point.
    pub const SIZE: usize = point_size::<C>();

    /// Fills `points` from a file's bytes. It checks range and curve but not the subgroup, and fails with the index of
    /// a bad point and what is wrong with it.
    #[inline(never)]
    pub fn decode(&self, bytes: &[u8], points: &mut [Point<C>]) -> Result<(), Fault> {
        points.fill(None);
        self.montgomery.decode(bytes)?.iter().for_each(|(index, point)| points[index] = Some(point.neg_if(false)));
        Ok(())
    }

    /// As a file holds them: little-endian, in Montgomery form.
    pub fn stored(&self, points: &[Point<C>]) -> Vec<u8> {
        encode(&self.montgomery, points)
    }

    /// As they are hashed: big-endian, from the highest coefficient of each coordinate.
    pub fn uncompressed(&self, points: &[Point<C>]) -> Vec<u8> {
        let mut bytes = encode(&self.ordinary, points);
        bytes.chunks_mut(Self::SIZE / 2).for_each(<[u8]>::reverse);
        bytes
    }

    /// [`stored`](Self::stored), for one point of arkworks.
    pub fn stored_one<A: SWCurveConfig>(&self, point: &ArkPoint<A>) -> Vec<u8> {
        self.stored(&[from_ark(point)])
    }

    /// [`uncompressed`](Self::uncompressed), for one point of arkworks.
    pub fn uncompressed_one<A: SWCurveConfig>(&self, point: &ArkPoint<A>) -> Vec<u8> {
        self.uncompressed(&[from_ark(point)])
    }
}

#[inline(never)]
fn encode<C: Curve>(codec: &Codec<C>, points: &[Point<C>]) -> Vec<u8> {
    let (mut bytes, blank) = (vec![0; points.len() * point_size::<C>()], Affine::BLANK);
    for (pack, bytes) in points.chunks(C::Base::WIDTH).zip(bytes.chunks_mut(C::Base::WIDTH * point_size::<C>())) {
        let at = |lane: usize| pack.in_lane(lane).as_ref().unwrap_or(&blank);
        let start = |lane: usize| pack.index_of_lane(lane) * point_size::<C>();
        codec.write_coordinate(&C::Base::gather(|lane| &at(lane).x), 0, bytes, start);
        codec.write_coordinate(&C::Base::gather(|lane| &at(lane).y), 1, bytes, start);
    }
    bytes
}

/// Finite points, from their [uncompressed](PointCodec::uncompressed) bytes: `x`, with its top bit set if `y > -y`.
pub fn compressed<C: Curve>(uncompressed: &[u8]) -> Vec<u8> {
    let mut half: Vec<u8> = Prime::<C>::MODULUS.shr(1).le_bytes().collect();
    half.reverse();
    let mut bytes = Vec::with_capacity(uncompressed.len() / 2);
    for point in uncompressed.chunks(point_size::<C>()) {
        let (x, y) = point.split_at(point.len() / 2);
        let leading = y.chunks(Int::<C>::BYTES).find(|part| part.iter().any(|&byte| byte != 0));
        bytes.push(x[0] | u8::from(leading.is_some_and(|part| *part > *half)) << 7);
        bytes.extend_from_slice(&x[1..]);
    }
    bytes
}
