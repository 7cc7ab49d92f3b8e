//! Many independent affine additions for one inversion (Montgomery's trick): six multiplications each.

use frumious_field::{Field, LaneMask, Tail};

use super::{Degenerate, Form, horner};
use crate::{Affine, Curve, Lattice};

type Prime<C> = <<C as Curve>::Base as Field>::Prime;

/// What the forward pass keeps of one pack of pairs.
#[derive(Clone, Copy)]
struct Step<C: Curve> {
    /// The norm of the slope's denominator.
    norm: Prime<C>,
    /// The product of the norms before this one.
    prefix: Prime<C>,
    /// The lanes whose two points have one x.
    same_x: LaneMask,
    /// Those of them whose sum is infinity.
    opposite: LaneMask,
}

/// Sums that stay affine, so that a base is a sum like any other.
pub struct BatchAffine<C: Curve> {
    steps: Vec<Step<C>>,
}

impl<C: Curve> Form for BatchAffine<C> {
    type Scalar = C::Scalar;
    type Sum = Option<Affine<C>>;
    type Base = Affine<C>;
    type Point = Affine<C>;

    const WIDTH: usize = C::Base::WIDTH;
    /// More would push the batch out of the second-level cache.
    const BATCH: usize = 1024;
    const KINDS: usize = 1;
    const SCRATCH_BYTES: usize = size_of::<Step<C>>() * (Self::BATCH / C::Base::WIDTH + 1);
    const BLANK: Affine<C> = Affine::BLANK;
    const LATTICE: Option<Lattice> = match C::GLV {
        Some(glv) => Some(glv.lattice),
        None => None,
    };

    fn new(batch: usize) -> Self {
        Self { steps: Vec::with_capacity(batch / C::Base::WIDTH + 1) }
    }

    #[inline(always)]
    fn from_base(base: &Affine<C>, negate: bool) -> Affine<C> {
        base.neg_if(negate)
    }

    #[inline(always)]
    fn copy(point: &Affine<C>) -> Affine<C> {
        point.neg_if(false)
    }

    #[inline(always)]
    fn is_base(_: &Affine<C>) -> bool {
        false
    }

    #[inline(never)]
    fn multiply_by_lambda(points: &mut [Affine<C>], places: &[u32]) {
        let beta = Prime::<C>::from_hex(&[C::GLV.expect("the curve has a lattice").beta]);
        for pack in places.chunks(C::Base::WIDTH) {
            let place = |lane: usize| *pack.in_lane(lane) as usize;
            let x = C::Base::gather(|lane| &points[place(lane)].x);
            C::Base::from_parts(|i| *x.part(i) * beta).scatter(points, |points, lane| &mut points[place(lane)].x);
        }
    }

    fn total(bits: &[usize], points: &[Affine<C>]) -> Result<Self::Sum, Degenerate> {
        Ok(horner(bits, &points.iter().copied().map(Some).collect::<Vec<_>>()))
    }

    #[inline(never)]
    fn add(&mut self, _: usize, pairs: &mut [[Affine<C>; 2]]) {
        let width = C::Base::WIDTH;
        assert!(pairs.len().is_multiple_of(width));
        if self.steps.len() <= pairs.len() / width {
            let one = Prime::<C>::one();
            self.steps.resize(pairs.len() / width + 1, Step { norm: one, prefix: one, same_x: 0, opposite: 0 });
        }
        let steps = &mut self.steps[..=pairs.len() / width];

        for (i, pack) in pairs.chunks_exact(width).enumerate() {
            let [step, next] = &mut steps[i..i + 2] else { unreachable!() };
            let run = xs(pack, 1) - xs(pack, 0);
            (step.same_x, step.opposite) = (run.is_zero(), 0);
            if step.same_x == 0 {
                step.norm = run.norm();
            } else {
                let (_, run, opposite) = slope_with_tangents(pack, step.same_x);
                (step.norm, step.opposite) = (run.norm(), opposite);
            }
            next.prefix = step.prefix * step.norm;
        }

        let mut inverse = steps[steps.len() - 1].prefix.invert();
        for (pack, step) in pairs.chunks_exact_mut(width).zip(steps).rev() {
            let inverse_norm = inverse * step.prefix;
            inverse = inverse * step.norm;
            // Coordinates are gathered where they are used: V8 would hold their raw rows on the stack across the calls.
            let slope = if step.same_x == 0 {
                (ys(pack, 1) - ys(pack, 0)).divide(&(xs(pack, 1) - xs(pack, 0)), &inverse_norm)
            } else {
                let (rise, run, _) = slope_with_tangents(pack, step.same_x);
                rise.divide(&run, &inverse_norm)
            };
            let (square, x1) = (slope.square(), xs(pack, 0));
            let x3 = (square - x1 - xs(pack, 1)).reduce();
            x3.scatter(pack, |pack, lane| &mut pack[lane][0].x);
            let y3 = (slope * (x1 - x3) - ys(pack, 0)).reduce();
            y3.scatter(pack, |pack, lane| &mut pack[lane][0].y);
        }
    }

    #[inline(always)]
    fn is_infinity(&self, pair: usize) -> bool {
        self.steps[pair / C::Base::WIDTH].opposite >> (pair % C::Base::WIDTH) & 1 == 1
    }
}

#[inline(always)]
fn xs<C: Curve>(pack: &[[Affine<C>; 2]], side: usize) -> C::Base {
    C::Base::gather(|lane| &pack[lane][side].x)
}

#[inline(always)]
fn ys<C: Curve>(pack: &[[Affine<C>; 2]], side: usize) -> C::Base {
    C::Base::gather(|lane| &pack[lane][side].y)
}

/// The slope as a fraction, taking the tangent in the lanes of `same_x`; and the lanes where the line is vertical.
/// There the denominator is 1, to keep zero out of the batch's product.
#[cold]
#[inline(never)]
fn slope_with_tangents<C: Curve>(pack: &[[Affine<C>; 2]], same_x: LaneMask) -> (C::Base, C::Base, LaneMask) {
    let (x1, y1, y2) = (xs(pack, 0), ys(pack, 0), ys(pack, 1));
    let (square, twice_y) = (x1.square(), y1 + y2);
    let opposite = same_x & twice_y.is_zero();
    let tangent = C::plus_a_times((square.double() + square).reduce(), C::Base::one);
    let rise = C::Base::select(same_x, &tangent, &(y2 - y1));
    let run = C::Base::select(same_x, &twice_y, &(xs(pack, 1) - x1));
    (rise, C::Base::select(opposite, &C::Base::one(), &run), opposite)
}
