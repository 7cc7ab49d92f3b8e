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
/// The points whose roots are taken together.
const GROUP: usize = 32;

#[inline(never)]
fn odd_lanes<F: PrimeField>(value: &F) -> LaneMask {
    let mut lanes = 0;
    value.to_integers(|lane, integer| lanes |= (integer.bits(0, 1) as LaneMask) << lane);
    lanes
}

/// The square roots that are odd where the flags have this bit. Where there is none, the check of the curve fails.
#[inline(never)]
fn signed_roots<F: PrimeField>(roots: &SquareRoots<F>, squares: &[F], flags: &[u8], bit: u8) -> Vec<F> {
    let mut found = roots.of_all(squares);
    for (root, flags) in found.iter_mut().zip(flags.chunks(F::WIDTH)) {
        let odd: LaneMask = (0..F::WIDTH).map(|lane| LaneMask::from(flags.in_lane(lane) & bit != 0) << lane).sum();
        *root = F::select(odd_lanes(root) ^ odd, &-*root, root);
    }
    found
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
    let mut bases = Bases::with_capacity(bytes.len() / size);
    for (records, first) in bytes.chunks(GROUP * size).zip((0..).step_by(GROUP)) {
        let (mut stored, flags): (_, Vec<_>) =
            (records.to_vec(), records.chunks(size).map(|record| record[size - 1]).collect());
        stored.chunks_mut(size).for_each(|record| record[size - 1] &= !(ODD | ODD_NORM));
        if let Some(index) = stored.chunks(size).position(|record| !Codec::<G>::in_range(record)) {
            return Err((first + index, OUT_OF_RANGE));
        }

        let (mut xs, mut squares, mut norms) = (Vec::new(), Vec::new(), Vec::new());
        for (pack, flags) in stored.chunks(width * size).zip(flags.chunks(width)) {
            let x = codec.coordinate(&|lane| &pack[flags.index_of_lane(lane) * size..], 0);
            let square = (G::plus_a_times(x.square(), G::Base::one) * x + b).reduce_by_call();
            xs.push(x);
            squares.push(square);
            norms.push(square.norm());
        }
        let mut reals = signed_roots(roots, &norms, &flags, if G::Base::DEGREE == 1 { ODD } else { ODD_NORM });
        let mut inverses = Vec::new();
        if G::Base::DEGREE > 1 {
            reals.iter_mut().zip(&squares).for_each(|(norm, square)| *norm = (*norm + square.part(0)) * half);
            reals = signed_roots(roots, &reals, &flags, ODD);
            inverses.clone_from(&reals);
            Prime::<G>::invert_all(&mut inverses);
        }

        for (pack, (x, flags)) in xs.iter().zip(flags.chunks(width)).enumerate() {
            let part = |part| if part == 0 { reals[pack] } else { *squares[pack].part(1) * half * inverses[pack] };
            let (y, first) = (G::Base::from_parts(part), first + pack * width);
            let on_curve = Affine::<G>::on_curve(x, &y, &b);
            if on_curve != G::Base::ALL {
                return Err((first + on_curve.trailing_ones() as usize, OFF_CURVE));
            }
            (0..flags.len()).for_each(|lane| bases.push(first + lane, &Affine { x: x.lane(lane), y: y.lane(lane) }));
        }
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
