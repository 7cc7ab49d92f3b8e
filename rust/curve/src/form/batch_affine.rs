//! Many independent affine additions for one inversion (Montgomery's trick): six multiplications each.
//!
//! Each step of the formula runs over a tile of packs before the next begins. So the cache misses of a tile's points
//! overlap, and the code of one step stays in the processor's cache of decoded instructions, which the whole formula
//! over an extension field outgrows.

use frumious_field::{Denominator, Field, LaneMask, Tail};

use super::{Degenerate, Form, Pair, horner};
use crate::{Affine, Curve, Lattice};

type Prime<C> = <<C as Curve>::Base as Field>::Prime;

/// The packs of a tile.
const TILE: usize = 32;

/// What the forward pass keeps of one pack of pairs.
#[derive(Clone, Copy)]
struct Step<C: Curve> {
    /// That of the slope.
    run: Denominator<C::Base>,
    /// The lanes whose two points have one x.
    same_x: LaneMask,
    /// Those of them whose sum is infinity.
    opposite: LaneMask,
}

impl<C: Curve> Step<C> {
    fn blank() -> Self {
        Self { run: Denominator::default(), same_x: 0, opposite: 0 }
    }
}

/// What the backward pass holds of one pack of a tile.
#[derive(Clone, Copy)]
struct Scratch<F> {
    slope: F,
    left: F,
    right: F,
}

/// Sums that stay affine, so that a base is a sum like any other.
pub struct BatchAffine<C: Curve> {
    steps: Vec<Step<C>>,
    tile: Vec<Scratch<C::Base>>,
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
    const SCRATCH_BYTES: usize =
        size_of::<Step<C>>() * (Self::BATCH / C::Base::WIDTH + 1) + TILE * size_of::<Scratch<C::Base>>();
    const BLANK: Affine<C> = Affine::BLANK;
    const LATTICE: Option<Lattice> = match C::GLV {
        Some(glv) => Some(glv.lattice),
        None => None,
    };

    fn new(batch: usize) -> Self {
        let (packs, zero) = (batch / C::Base::WIDTH, C::Base::zero());
        let scratch = Scratch { slope: zero, left: zero, right: zero };
        Self { steps: [Step::blank()].repeat(packs + 1), tile: [scratch].repeat(packs.min(TILE)) }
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
    fn add(&mut self, _: usize, points: &mut [Affine<C>], pairs: &[Pair]) {
        let width = C::Base::WIDTH;
        assert!(pairs.len().is_multiple_of(width));
        let steps = &mut self.steps[..=pairs.len() / width];
        let tiles = || {
            pairs.chunks(TILE * width).enumerate().map(|(i, pairs)| (pairs, i * TILE..=i * TILE + pairs.len() / width))
        };

        steps[0].run.prefix = Field::one();
        for (pairs, range) in tiles() {
            runs(points, pairs, &mut steps[range.clone()]);
            multiply_up(&mut steps[range]);
        }
        let product = &mut steps[pairs.len() / width].run.prefix;
        *product = product.invert();
        for (pairs, range) in tiles().rev() {
            let (steps, tile) = (&mut steps[range], &mut self.tile[..pairs.len() / width]);
            rises(points, pairs, steps, tile);
            invert_runs(steps, tile);
            tile.iter_mut().for_each(|Scratch { slope, left: rise, right: inverse }| slope.set_product(rise, inverse));
            tile.iter_mut().for_each(|Scratch { slope, left, .. }| left.set_square(slope));
            write_xs(points, pairs, tile);
            tile.iter_mut().for_each(|Scratch { slope, left, right }| left.set_product(slope, right));
            write_ys(points, pairs, tile);
        }
    }

    #[inline(always)]
    fn infinities(&self, pack: usize) -> LaneMask {
        self.steps[pack].opposite
    }
}

#[inline(always)]
fn xs<C: Curve>(points: &[Affine<C>], pack: &[Pair], side: usize) -> C::Base {
    C::Base::gather(|lane| &points[pack[lane][side] as usize].x)
}

#[inline(always)]
fn ys<C: Curve>(points: &[Affine<C>], pack: &[Pair], side: usize) -> C::Base {
    C::Base::gather(|lane| &points[pack[lane][side] as usize].y)
}

#[inline(never)]
fn runs<C: Curve>(points: &[Affine<C>], pairs: &[Pair], steps: &mut [Step<C>]) {
    for (pack, step) in pairs.chunks_exact(C::Base::WIDTH).zip(steps) {
        step.run.conjugate = (xs(points, pack, 1) - xs(points, pack, 0)).conjugate();
        (step.same_x, step.opposite) = (step.run.conjugate.is_zero(), 0);
        if step.same_x != 0 {
            run_of_tangents(points, pack, step);
        }
    }
}

/// Where the line is vertical the denominator becomes 1, to keep zero out of the batch's product.
#[cold]
#[inline(never)]
fn run_of_tangents<C: Curve>(points: &[Affine<C>], pack: &[Pair], step: &mut Step<C>) {
    let twice_y = (ys(points, pack, 0) + ys(points, pack, 1)).conjugate();
    step.opposite = step.same_x & twice_y.is_zero();
    let run = C::Base::select(step.same_x, &twice_y, &step.run.conjugate);
    step.run.conjugate = C::Base::select(step.opposite, &C::Base::one(), &run);
}

/// Extends the prefixes to the last step, which belongs to the next tile.
#[inline(never)]
fn multiply_up<C: Curve>(steps: &mut [Step<C>]) {
    steps.iter_mut().rev().skip(1).for_each(|step| step.run.take_norm());
    for i in 1..steps.len() {
        let [step, next] = &mut steps[i - 1..=i] else { unreachable!() };
        step.run.extend(&mut next.run);
    }
}

/// Leaves each slope's numerator in `left`.
#[inline(never)]
fn rises<C: Curve>(points: &[Affine<C>], pairs: &[Pair], steps: &[Step<C>], tile: &mut [Scratch<C::Base>]) {
    for ((pack, step), scratch) in pairs.chunks_exact(C::Base::WIDTH).zip(steps).zip(tile) {
        scratch.left = ys(points, pack, 1) - ys(points, pack, 0);
        if step.same_x != 0 {
            rise_of_tangents(points, pack, step.same_x, &mut scratch.left);
        }
    }
}

#[cold]
#[inline(never)]
fn rise_of_tangents<C: Curve>(points: &[Affine<C>], pack: &[Pair], same_x: LaneMask, rise: &mut C::Base) {
    let square = xs(points, pack, 0).square();
    *rise = C::Base::select(same_x, &C::plus_a_times((square.double() + square).reduce(), C::Base::one), rise);
}

/// Leaves the inverse of each slope's denominator in `right`. The last step's prefix has been inverted.
#[inline(never)]
fn invert_runs<C: Curve>(steps: &mut [Step<C>], tile: &mut [Scratch<C::Base>]) {
    for (i, Scratch { slope, right, .. }) in tile.iter_mut().enumerate().rev() {
        let [step, next] = &mut steps[i..i + 2] else { unreachable!() };
        step.run.invert(&next.run, right, slope);
    }
}

/// `x₃ = λ² - x₁ - x₂`, from `λ²` in `left`. Leaves `x₁ - x₃` in `right`.
#[inline(never)]
fn write_xs<C: Curve>(points: &mut [Affine<C>], pairs: &[Pair], tile: &mut [Scratch<C::Base>]) {
    for (pack, Scratch { left, right, .. }) in pairs.chunks_exact(C::Base::WIDTH).zip(tile) {
        let x1 = xs(points, pack, 0);
        let x3 = (*left - x1 - xs(points, pack, 1)).reduce();
        *right = x1 - x3;
        x3.scatter(points, |points, lane| &mut points[pack[lane][0] as usize].x);
    }
}

/// `y₃ = λ(x₁ - x₃) - y₁`, from the product in `left`.
#[inline(never)]
fn write_ys<C: Curve>(points: &mut [Affine<C>], pairs: &[Pair], tile: &[Scratch<C::Base>]) {
    for (pack, Scratch { left, .. }) in pairs.chunks_exact(C::Base::WIDTH).zip(tile) {
        let y3 = (*left - ys(points, pack, 0)).reduce();
        y3.scatter(points, |points, lane| &mut points[pack[lane][0] as usize].y);
    }
}
