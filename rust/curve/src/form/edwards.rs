//! Buckets on the Edwards model: seven multiplications to add a base, no inversion, and no special case.
//!
//! The law is `add-2008-hwcd-3` of Hisil, Wong, Carter and Dawson, "Twisted Edwards Curves Revisited". Outside the
//! subgroup it can give `(0:0:0:0)`. That value absorbs whatever is added to it, so one check at the end finds it.

use frumious_field::{Field, LaneMask, Tail};

use super::{Degenerate, Form, Pair, Wide, horner, wide};
use crate::{
    Affine, Curve,
    edwards::{Custom, Maps, Projective},
};

/// A sum is `(X, Y, T, Z)`, with `T = XY/Z`. A base keeps its [`Custom`] coordinates.
pub struct Edwards<C: Curve> {
    twice_d: C::Base,
}

impl<C: Curve> Form for Edwards<C> {
    type Scalar = C::Scalar;
    type Sum = Option<Affine<C>>;
    type Base = Custom<C>;
    type Point = Wide<C>;

    const WIDTH: usize = C::Base::WIDTH;
    const BATCH: usize = wide::BATCH;
    const KINDS: usize = 3;
    const SCRATCH_BYTES: usize = 0;
    const BLANK: Wide<C> = Wide::BLANK;

    fn new(_: usize) -> Self {
        Self { twice_d: Maps::<C>::default().twice_d }
    }

    #[inline(always)]
    fn from_base(base: &Custom<C>, negate: bool) -> Wide<C> {
        let (pair, signed) = ([&base.difference, &base.sum], C::Base::stored_neg_if);
        let (first, second) = (pair[usize::from(negate)], pair[usize::from(!negate)]);
        Wide::base(signed(first, false), signed(second, false), signed(&base.product, negate))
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
        for pack in pairs.chunks_exact(C::Base::WIDTH) {
            let (left, right) =
                (|lane: usize| &points[pack[lane][0] as usize], |lane: usize| &points[pack[lane][1] as usize]);
            let (x1, y1) = (Wide::gather(left, 0), Wide::gather(left, 1));
            let (x2, y2, t2) = (Wide::gather(right, 0), Wide::gather(right, 1), Wide::gather(right, 2));
            let (a, b, c, z) = match kind {
                0 => {
                    let (c, z) = (Wide::gather(left, 2) * t2, Wide::gather(left, 3) * Wide::gather(right, 3));
                    ((y1 - x1) * (y2 - x2), (y1 + x1) * (y2 + x2), c * self.twice_d, z)
                }
                1 => ((y1 - x1) * x2, (y1 + x1) * y2, Wide::gather(left, 2) * t2, Wide::gather(left, 3)),
                // The first base, scaled by 4, has Z = 4 and T = (2x)(2y).
                _ => {
                    let four_times = |value: &C::Base| value.double().reduce().double();
                    let (t1, z) = ((y1 - x1) * (y1 + x1), four_times(&C::Base::one()).reduce());
                    (four_times(&x1) * x2, four_times(&y1) * y2, t1 * t2, z)
                }
            };
            let d = z.double().reduce();
            let ((h, e), (g, f)) = (b.butterfly(&a), d.butterfly(&c));
            Wide::scatter([&(e * f), &(g * h), &(e * h), &(f * g)], points, pack);
        }
    }

    #[inline(always)]
    fn infinities(&self, _: usize) -> LaneMask {
        0
    }

    fn total(bits: &[usize], points: &[Wide<C>]) -> Result<Self::Sum, Degenerate> {
        let packs = points.chunks(C::Base::WIDTH).map(|pack| {
            let at = |lane: usize| pack.in_lane(lane);
            let bases = Wide::base_lanes(at);
            let (first, second) = (Wide::gather(at, 0), Wide::gather(at, 1));
            let choose = |of_base: C::Base, of_sum: C::Base| C::Base::select(bases, &of_base.reduce(), &of_sum);
            let (x, y) = (choose(second - first, first), choose(second + first, second));
            let z = choose(C::Base::one().double(), Wide::gather(at, 3));
            if z.is_zero() == 0 { Ok(Projective { x, y, z }) } else { Err(Degenerate) }
        });
        Ok(horner(bits, &Maps::default().to_weierstrass(&packs.collect::<Result<Vec<_>, _>>()?, points.len())))
    }
}
