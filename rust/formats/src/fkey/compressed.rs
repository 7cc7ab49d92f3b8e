//! A finite point as its `x`, stored as in a `.zkey`, under two flags in the top bits of the last byte.
//!
//! In G2, `y = y₀ + y₁u` has the norm `n = y₀² + K·y₁²`, whose square is the norm of `y²`. Then `y₀²` is `(n + a₀) / 2`
//! and `y₁` is `a₁ / 2y₀`, where `y² = a₀ + a₁u`. Knowing the sign of `n` saves a third square root.

use frumious_curve::{Affine, Curve};
use frumious_field::{Field, Integer, LaneMask, PrimeField, SquareRoots, Tail};
use frumious_msm::Bases;

use crate::{
    key::PointFormat,
    points::{Codec, Fault, OFF_CURVE, OUT_OF_RANGE, Prime, point_size},
};

/// Whether `y₀` is odd, and in G2 whether `n` is.
const ODD: u8 = 0x80;
const ODD_NORM: u8 = 0x40;

#[inline(never)]
fn odd_lanes<F: PrimeField>(value: &F) -> LaneMask {
    let mut lanes = 0;
    value.to_integers(|lane, integer| lanes |= (integer.bits(0, 1) as LaneMask) << lane);
    lanes
}

/// The square root that is odd in these lanes. Where there is none, the check of the curve fails.
#[inline(never)]
fn root<F: PrimeField>(roots: &SquareRoots<F>, square: &F, odd: LaneMask) -> F {
    let (root, _) = roots.of(&square.reduce());
    F::select(odd_lanes(&root) ^ odd, &-root, &root).reduce()
}

pub(super) fn format<G: Curve>() -> PointFormat<G> {
    let (codec, roots) = (Codec::<G>::montgomery(), SquareRoots::default());
    let half = Prime::<G>::from_u64(2).invert();
    PointFormat { size: point_size::<G>() / 2, decode: Box::new(move |bytes| decode(&codec, &roots, &half, bytes)) }
}

#[inline(never)]
fn decode<G: Curve>(
    codec: &Codec<G>,
    roots: &SquareRoots<Prime<G>>,
    half: &Prime<G>,
    bytes: &[u8],
) -> Result<Bases<Affine<G>>, Fault> {
    let (size, width, b) = (point_size::<G>() / 2, G::Base::WIDTH, G::b());
    let (mut bases, mut stored) = (Bases::with_capacity(bytes.len() / size), Vec::with_capacity(width * size));
    for (pack, first) in bytes.chunks(width * size).zip((0..).step_by(width)) {
        let flags: Vec<_> = pack.chunks(size).map(|record| record[size - 1]).collect();
        let lanes_with =
            |flag: u8| (0..width).map(|lane| LaneMask::from(flags.in_lane(lane) & flag != 0) << lane).sum();
        pack.clone_into(&mut stored);
        stored.chunks_mut(size).for_each(|record| record[size - 1] &= !(ODD | ODD_NORM));
        if let Some(index) = stored.chunks(size).position(|record| !Codec::<G>::in_range(record)) {
            return Err((first + index, OUT_OF_RANGE));
        }

        let x = codec.coordinate(&|lane| &stored[flags.index_of_lane(lane) * size..], 0);
        let square = (G::plus_a_times(x.square(), G::Base::one) * x + b).reduce();
        let y = if G::Base::DEGREE == 1 {
            G::Base::from_parts(|_| root(roots, square.part(0), lanes_with(ODD)))
        } else {
            let norm = root(roots, &square.norm(), lanes_with(ODD_NORM));
            let real = root(roots, &((norm + square.part(0)) * half), lanes_with(ODD));
            let mut inverse = [real];
            Prime::<G>::invert_all(&mut inverse);
            G::Base::from_parts(|part| if part == 0 { real } else { *square.part(1) * half * inverse[0] })
        };
        let on_curve = Affine::<G>::on_curve(&x, &y, &b);
        if on_curve != G::Base::ALL {
            return Err((first + on_curve.trailing_ones() as usize, OFF_CURVE));
        }
        (0..flags.len()).for_each(|lane| bases.push(first + lane, &Affine { x: x.lane(lane), y: y.lane(lane) }));
    }
    Ok(bases)
}

/// Appends the points of `bases`, which were decoded from `records`. Fails with one that has `y₀ = 0` in G2: no setup
/// gives such a point, but by a chance of one in the field's size.
#[inline(never)]
pub(super) fn encode<G: Curve>(bases: &Bases<Affine<G>>, records: &[u8], bytes: &mut Vec<u8>) -> Result<(), Fault> {
    let size = point_size::<G>();
    for (pack, first) in bases.points().chunks(G::Base::WIDTH).zip((0..).step_by(G::Base::WIDTH)) {
        let [_, y] = Affine::gather(pack);
        let (odd, zero) = (odd_lanes(y.part(0)), y.part(0).is_zero());
        let odd_norm = if G::Base::DEGREE == 1 { 0 } else { odd_lanes(&y.norm()) };
        for (lane, index) in (0..pack.len()).map(|lane| (lane, bases.index(first + lane))) {
            if G::Base::DEGREE > 1 && zero >> lane & 1 == 1 {
                return Err((index, "has no compressed form"));
            }
            bytes.extend_from_slice(&records[index * size..][..size / 2]);
            let last = bytes.len() - 1;
            bytes[last] |= (odd >> lane & 1) as u8 * ODD + (odd_norm >> lane & 1) as u8 * ODD_NORM;
        }
    }
    Ok(())
}
