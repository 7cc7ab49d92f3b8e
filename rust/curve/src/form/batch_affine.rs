//! Many independent affine additions for one inversion (Montgomery's trick): six multiplications each.
//!
//! Each step of the formula runs over a tile of packs before the next begins. So the cache misses of a tile's points
//! overlap, and the code of one step stays in the processor's cache of decoded instructions, which the whole formula
//! over an extension field outgrows.

use frumious_field::{
    Field, LaneMask, Tail,
    factor::{Quotients, quotients, quotients_bytes},
};

use super::{Degenerate, Form, Pair, horner};
use crate::{Affine, Curve, Lattice};

type Prime<C> = <<C as Curve>::Base as Field>::Prime;

/// The packs of a tile.
const TILE: usize = 32;

/// The lanes of a pack of pairs that have no chord.
#[derive(Clone, Copy, Default)]
struct Exceptions {
    /// Those whose two points have one x.
    same_x: LaneMask,
    /// Those of them whose sum is infinity.
    opposite: LaneMask,
}

/// Sums that stay affine, so that a base is a sum like any other.
pub struct BatchAffine<C: Curve> {
    slopes: Box<dyn Quotients<C::Base>>,
    exceptions: Vec<Exceptions>,
    /// What goes to the slopes or has come from them.
    tile: Vec<C::Base>,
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
    const SCRATCH_BYTES: usize = quotients_bytes::<C::Base>(Self::BATCH / Self::WIDTH, TILE)
        + Self::BATCH / Self::WIDTH * size_of::<Exceptions>()
        + TILE * size_of::<C::Base>();
    const BLANK: Affine<C> = Affine::BLANK;
    const LATTICE: Option<Lattice> = match C::GLV {
        Some(glv) => Some(glv.lattice),
        None => None,
    };

    fn new(batch: usize) -> Self {
        let (packs, tile) = (batch / Self::WIDTH, TILE.min(batch / Self::WIDTH));
        Self {
            slopes: quotients(packs, tile),
            exceptions: vec![Exceptions::default(); packs],
            tile: [C::Base::zero()].repeat(tile),
        }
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
        let tiles = || pairs.chunks(TILE * width).enumerate().map(|(index, pairs)| (index * TILE, pairs));
        for (first, pairs) in tiles() {
            let tile = &mut self.tile[..pairs.len() / width];
            runs(points, pairs, &mut self.exceptions[first..], tile);
            self.slopes.set_divisors(first, tile);
        }
        self.slopes.invert(pairs.len() / width);
        for (first, pairs) in tiles() {
            let tile = &mut self.tile[..pairs.len() / width];
            rises(points, pairs, &self.exceptions[first..], tile);
            self.slopes.divide_and_square(first, tile);
            write_xs(points, pairs, tile);
            self.slopes.multiply(tile);
            write_ys(points, pairs, tile);
        }
    }

    #[inline(always)]
    fn infinities(&self, pack: usize) -> LaneMask {
        self.exceptions[pack].opposite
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

/// The conjugates of the slopes' denominators.
#[inline(never)]
fn runs<C: Curve>(points: &[Affine<C>], pairs: &[Pair], exceptions: &mut [Exceptions], tile: &mut [C::Base]) {
    for ((pack, exceptions), run) in pairs.chunks_exact(C::Base::WIDTH).zip(exceptions).zip(tile) {
        *run = (xs(points, pack, 1) - xs(points, pack, 0)).conjugate();
        *exceptions = Exceptions { same_x: run.is_zero(), opposite: 0 };
        if exceptions.same_x != 0 {
            run_of_tangents(points, pack, exceptions, run);
        }
    }
}

/// Where the line is vertical the denominator becomes 1, to keep zero out of the batch's product.
#[cold]
#[inline(never)]
fn run_of_tangents<C: Curve>(points: &[Affine<C>], pack: &[Pair], exceptions: &mut Exceptions, run: &mut C::Base) {
    let twice_y = (ys(points, pack, 0) + ys(points, pack, 1)).conjugate();
    exceptions.opposite = exceptions.same_x & twice_y.is_zero();
    *run = C::Base::select(exceptions.opposite, &C::Base::one(), &C::Base::select(exceptions.same_x, &twice_y, run));
}

/// The slopes' numerators.
#[inline(never)]
fn rises<C: Curve>(points: &[Affine<C>], pairs: &[Pair], exceptions: &[Exceptions], tile: &mut [C::Base]) {
    for ((pack, exceptions), rise) in pairs.chunks_exact(C::Base::WIDTH).zip(exceptions).zip(tile) {
        *rise = ys(points, pack, 1) - ys(points, pack, 0);
        if exceptions.same_x != 0 {
            rise_of_tangents(points, pack, exceptions.same_x, rise);
        }
    }
}

#[cold]
#[inline(never)]
fn rise_of_tangents<C: Curve>(points: &[Affine<C>], pack: &[Pair], same_x: LaneMask, rise: &mut C::Base) {
    let square = xs(points, pack, 0).square();
    *rise = C::Base::select(same_x, &C::plus_a_times((square.double() + square).reduce_by_call(), C::Base::one), rise);
}

/// `x₃ = λ² - x₁ - x₂`, from `λ²`, which it replaces by `x₁ - x₃`.
#[inline(never)]
fn write_xs<C: Curve>(points: &mut [Affine<C>], pairs: &[Pair], tile: &mut [C::Base]) {
    for (pack, value) in pairs.chunks_exact(C::Base::WIDTH).zip(tile) {
        let x1 = xs(points, pack, 0);
        let x3 = (*value - x1 - xs(points, pack, 1)).reduce();
        *value = x1 - x3;
        x3.scatter(points, |points, lane| &mut points[pack[lane][0] as usize].x);
    }
}

/// `y₃ = λ(x₁ - x₃) - y₁`, from the product.
#[inline(never)]
fn write_ys<C: Curve>(points: &mut [Affine<C>], pairs: &[Pair], tile: &[C::Base]) {
    for (pack, product) in pairs.chunks_exact(C::Base::WIDTH).zip(tile) {
        let y3 = (*product - ys(points, pack, 0)).reduce();
        y3.scatter(points, |points, lane| &mut points[pack[lane][0] as usize].y);
    }
}
