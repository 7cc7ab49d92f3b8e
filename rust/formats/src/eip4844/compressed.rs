//! Points of G1 in 48 bytes, as Zcash defined them: `x`, big-endian, under three flags.

use ark_ec::AffineRepr;
use ark_ff::{BigInteger, PrimeField as _};
use frumious_curve::{
    Affine, Curve,
    bls12_381::{Fq, G1},
};
use frumious_field::{Field, Integer, PrimeField, SquareRoots, Tail};
use frumious_msm::Bases;
use frumious_snark::family::{Bls12_381, G1Point};

use crate::points::{Fault, OFF_CURVE, OUT_OF_RANGE, in_subgroup};

/// The bytes of a commitment or a proof.
pub const POINT_BYTES: usize = 48;

const COMPRESSED: u8 = 0x80;
const INFINITY: u8 = 0x40;
/// Set for the larger of the two `y`.
const LARGER: u8 = 0x20;

type Int = <Fq as PrimeField>::Int;

/// A commitment or a proof.
pub fn encode(point: &G1Point<Bls12_381>) -> Vec<u8> {
    let (x, y) = point.xy().unwrap_or_default();
    let mut bytes = x.into_bigint().to_bytes_be();
    bytes[0] |= COMPRESSED | if point.is_zero() { INFINITY } else { u8::from(y > -y) * LARGER };
    bytes
}

/// `x`, and whether `y` is the larger; or `None` for infinity.
fn parse(mut record: [u8; POINT_BYTES]) -> Result<Option<(Int, bool)>, &'static str> {
    let flags = record[0] & (COMPRESSED | INFINITY | LARGER);
    record[0] ^= flags;
    record.reverse();
    let x = Int::from_le_bytes(&record);
    match (flags & COMPRESSED != 0, flags & INFINITY != 0, flags & LARGER != 0) {
        (false, ..) => Err("lacks the flag of a compressed point"),
        (_, true, false) if x == Int::ZERO => Ok(None),
        (_, true, _) => Err("has the flag of infinity, and other bits too"),
        _ if x >= Fq::MODULUS => Err(OUT_OF_RANGE),
        (.., larger) => Ok(Some((x, larger))),
    }
}

/// Checks the encoding, the curve and the subgroup.
pub(super) fn decode(bytes: &[u8]) -> Result<Bases<Affine<G1>>, Fault> {
    in_subgroup(decode_unchecked(bytes)?)
}

/// [`decode`] without the check of the subgroup, which is three quarters of its time.
#[inline(never)]
pub(super) fn decode_unchecked(bytes: &[u8]) -> Result<Bases<Affine<G1>>, Fault> {
    let mut finite = Vec::new();
    for (index, record) in bytes.as_chunks().0.iter().enumerate() {
        finite.extend(parse(*record).map_err(|cause| (index, cause))?.map(|(x, larger)| (index, x, larger)));
    }
    let (mut bases, b, half) = (Bases::with_capacity(finite.len()), G1::b(), Fq::MODULUS.shr(1));
    let roots = SquareRoots::default();
    for pack in finite.chunks(Fq::WIDTH) {
        let x = Fq::from_integers(|lane| pack.in_lane(lane).1);
        let ((y, on_curve), mut is_larger) = (roots.of(&(x.square() * x + b).reduce()), 0);
        if on_curve != Fq::ALL {
            return Err((pack[on_curve.trailing_ones() as usize].0, OFF_CURVE));
        }
        y.to_integers(|lane, y| is_larger |= u32::from(y > half) << lane);
        for (lane, &(index, _, larger)) in pack.iter().enumerate() {
            let point = Affine::<G1> { x: x.lane(lane), y: y.lane(lane) };
            bases.push(index, &point.neg_if(larger != (is_larger >> lane & 1 == 1)));
        }
    }
    Ok(bases)
}
