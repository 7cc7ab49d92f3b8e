//! Buckets in extended Jacobian coordinates: ten multiplications to add a base, and no inversion.

use std::marker::PhantomData;

use frumious_field::{Field, LaneMask, Tail};

use super::{Degenerate, Form, Pair, Wide, horner, wide};
use crate::{Affine, Curve, Xyzz};

/// Sums as [`Xyzz`] points.
pub struct ExtendedJacobian<C> {
    /// A bit for each pair of the last batch.
    infinite: LaneMask,
    curve: PhantomData<C>,
}

#[inline(always)]
fn gather<'a, C: Curve>(at: impl Fn(usize) -> &'a Wide<C> + Copy, are_bases: bool) -> Xyzz<C> {
    let (x, y) = (Wide::gather(at, 0), Wide::gather(at, 1));
    if are_bases { Xyzz::from_affine(&x, &y) } else { Xyzz { x, y, zz: Wide::gather(at, 2), zzz: Wide::gather(at, 3) } }
}

impl<C: Curve> Form for ExtendedJacobian<C> {
    type Scalar = C::Scalar;
    type Sum = Option<Affine<C>>;
    type Base = Affine<C>;
    type Point = Wide<C>;

    const WIDTH: usize = C::Base::WIDTH;
    const BATCH: usize = wide::BATCH;
    const KINDS: usize = 3;
    const SCRATCH_BYTES: usize = 0;
    const BLANK: Wide<C> = Wide::BLANK;

    fn new(_: usize) -> Self {
        Self { infinite: 0, curve: PhantomData }
    }

    #[inline(always)]
    fn from_base(base: &Affine<C>, negate: bool) -> Wide<C> {
        let Affine { x, y } = base.neg_if(negate);
        Wide::base(x, y, C::Base::STORED_ZERO)
    }

    #[inline(always)]
    fn copy(point: &Wide<C>) -> Wide<C> {
        point.copy()
    }

    #[inline(always)]
    fn is_base(point: &Wide<C>) -> bool {
        point.is_base
    }

    #[inline(never)]
    fn add(&mut self, kind: usize, points: &mut [Wide<C>], pairs: &[Pair]) {
        self.infinite = 0;
        for (i, pack) in pairs.chunks_exact(C::Base::WIDTH).enumerate() {
            let (first, second) = (gather(|lane| &points[pack[lane][0] as usize], kind == 2), |lane: usize| {
                &points[pack[lane][1] as usize]
            });
            let sum = match kind {
                0 => first.add(&gather(second, false)),
                _ => first.add_affine(&Wide::gather(second, 0), &Wide::gather(second, 1)),
            };
            self.infinite |= sum.zz.is_zero() << (i * C::Base::WIDTH);
            Wide::scatter([&sum.x, &sum.y, &sum.zz, &sum.zzz], points, pack);
        }
    }

    #[inline(always)]
    fn infinities(&self, pack: usize) -> LaneMask {
        self.infinite >> (pack * C::Base::WIDTH) & C::Base::ALL
    }

    fn total(bits: &[usize], points: &[Wide<C>]) -> Result<Self::Sum, Degenerate> {
        let packs = points.chunks(C::Base::WIDTH).map(|pack| {
            let at = |lane: usize| pack.in_lane(lane);
            let bases = Wide::base_lanes(at);
            let Xyzz { x, y, zz, zzz } = gather(at, false);
            let [zz, zzz] = [zz, zzz].map(|denominator| C::Base::select(bases, &C::Base::one(), &denominator));
            Xyzz::<C> { x, y, zz, zzz }
        });
        let packs: Vec<_> = packs.collect();
        let mut inverses: Vec<_> = packs.iter().map(|pack| pack.zzz).collect();
        C::Base::invert_all(&mut inverses);
        let affine = packs.iter().zip(&inverses).flat_map(|(pack, inverse)| {
            let (x, y) = pack.divided(inverse);
            (0..C::Base::WIDTH).map(move |lane| Some(Affine { x: x.lane(lane), y: y.lane(lane) }))
        });
        Ok(horner(bits, &affine.take(points.len()).collect::<Vec<_>>()))
    }
}
