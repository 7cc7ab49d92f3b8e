//! Doubling and adding a batch of affine points that stay in packs, for one inversion (Montgomery's trick).

use frumious_curve::{Affine, Curve};
use frumious_field::{
    Field, LaneMask, Tail,
    factor::{Quotients, quotients},
};
use frumious_formats::ceremony::Point;

/// A point in each lane. The coordinates of infinity mean nothing.
#[derive(Clone, Copy)]
pub struct Pack<C: Curve> {
    pub x: C::Base,
    pub y: C::Base,
    pub infinite: LaneMask,
}

impl<C: Curve> Pack<C> {
    pub fn infinity() -> Self {
        Self { x: C::Base::zero(), y: C::Base::zero(), infinite: C::Base::ALL }
    }

    /// Packs some points.
    #[inline(never)]
    pub fn load_all(points: &[Point<C>]) -> Vec<Self> {
        let blank = Affine::BLANK;
        let load = |pack: &[Point<C>]| {
            let finite = |lane: usize| pack.in_lane(lane).as_ref().unwrap_or(&blank);
            let infinite = (0..C::Base::WIDTH).map(|lane| LaneMask::from(pack.in_lane(lane).is_none()) << lane);
            let (x, y) = (C::Base::gather(|lane| &finite(lane).x), C::Base::gather(|lane| &finite(lane).y));
            Self { x, y, infinite: infinite.sum() }
        };
        points.chunks(C::Base::WIDTH).map(load).collect()
    }

    /// The first `count` points of some packs.
    #[inline(never)]
    pub fn store_all(packs: &[Self], count: usize) -> Vec<Point<C>> {
        let mut points = [Some(Affine::BLANK)].repeat(packs.len() * C::Base::WIDTH);
        for (pack, points) in packs.iter().zip(points.chunks_mut(C::Base::WIDTH)) {
            pack.x.scatter(points, |points, lane| &mut points[lane].as_mut().expect("it is blank").x);
            pack.y.scatter(points, |points, lane| &mut points[lane].as_mut().expect("it is blank").y);
            (0..C::Base::WIDTH).filter(|lane| pack.infinite >> lane & 1 == 1).for_each(|lane| points[lane] = None);
        }
        points.truncate(count);
        points
    }
}

/// The packs whose slopes are worked on together, an operation at a time.
const TILE: usize = 16;

/// A pack that needs a slope.
#[derive(Clone, Copy)]
struct Step {
    pack: usize,
    /// The lanes of an addition whose two points are finite, with one x.
    same_x: LaneMask,
    /// Those of them whose sum is infinity.
    vertical: LaneMask,
}

/// Scratch space for batches. Packs that are infinity in every lane cost nothing. The curve must have `a = 0` and no
/// point of order two, as both groups of both ceremony curves do.
pub struct Adder<C: Curve> {
    slopes: Box<dyn Quotients<C::Base>>,
    steps: Vec<Step>,
    /// What goes to the slopes or has come from them.
    tile: Vec<C::Base>,
}

impl<C: Curve> Adder<C> {
    /// For batches of up to `packs` packs.
    pub fn new(packs: usize) -> Self {
        const { assert!(C::A.is_none()) };
        Self { slopes: quotients(packs, TILE), steps: Vec::with_capacity(packs), tile: [C::Base::zero()].repeat(TILE) }
    }

    /// Doubles each point, for seven multiplications.
    #[inline(never)]
    pub fn double(&mut self, points: &mut [Pack<C>]) {
        let finite = points.iter().enumerate().filter(|(_, point)| point.infinite != C::Base::ALL);
        self.steps.extend(finite.map(|(pack, _)| Step { pack, same_x: 0, vertical: 0 }));
        self.invert_runs(|step, run| {
            let point = &points[step.pack];
            *run = C::Base::select(point.infinite, &C::Base::one(), &point.y.double()).conjugate();
        });
        self.follow_slopes(points, None);
    }

    /// Adds each addend to its sum, for six multiplications. Equal and opposite points are ordinary input.
    #[inline(never)]
    pub fn add(&mut self, sums: &mut [Pack<C>], addends: &[Pack<C>]) {
        let pairs = sums.iter_mut().zip(addends).enumerate();
        for (pack, (sum, addend)) in pairs.filter(|(_, (_, addend))| addend.infinite != C::Base::ALL) {
            if sum.infinite == C::Base::ALL {
                *sum = *addend;
            } else {
                self.steps.push(Step { pack, same_x: 0, vertical: 0 });
            }
        }
        self.invert_runs(|step, run| {
            let (p, q) = (&sums[step.pack], &addends[step.pack]);
            *run = (q.x - p.x).conjugate();
            step.same_x = run.is_zero() & !(p.infinite | q.infinite);
            if step.same_x | p.infinite | q.infinite != 0 {
                mend_run(p, q, step, run);
            }
        });
        self.follow_slopes(sums, Some(addends));
    }

    /// Makes each sum `2S + Q`, and leaves the addends meaningless. An addition costs less than a doubling.
    pub fn double_and_add(&mut self, sums: &mut [Pack<C>], addends: &mut [Pack<C>]) {
        self.add(addends, sums);
        self.add(sums, addends);
    }

    /// `write_run` gives the conjugate of a step's denominator, which is zero in no lane.
    fn invert_runs(&mut self, mut write_run: impl FnMut(&mut Step, &mut C::Base)) {
        for (steps, first) in self.steps.chunks_mut(TILE).zip((0..).step_by(TILE)) {
            each(steps, &mut self.tile, &mut write_run);
            self.slopes.set_divisors(first, &self.tile[..steps.len()]);
        }
        if !self.steps.is_empty() {
            self.slopes.invert(self.steps.len());
        }
    }

    /// Adds to each step's point the other one of its line, which is itself by default.
    #[inline(never)]
    fn follow_slopes(&mut self, points: &mut [Pack<C>], others: Option<&[Pack<C>]>) {
        for (steps, first) in self.steps.chunks_mut(TILE).zip((0..).step_by(TILE)) {
            let tile = &mut self.tile[..steps.len()];
            each(steps, tile, |step, rise| match (&points[step.pack], others) {
                (p, None) => tangent_rise(p, rise),
                (p, Some(others)) => {
                    *rise = others[step.pack].y - p.y;
                    if step.same_x != 0 {
                        mend_rise(p, step, rise);
                    }
                }
            });
            self.slopes.divide_and_square(first, tile);
            each(steps, tile, |step, value| {
                let (p, q) = (&mut points[step.pack], others.map(|others| &others[step.pack]));
                let x = (*value - p.x - q.map_or(&p.x, |q| &q.x)).reduce();
                *value = p.x - x;
                p.x = q.map_or(x, |q| unless_infinite(&x, (&p.x, p.infinite), (&q.x, q.infinite)));
            });
            self.slopes.multiply(tile);
            each(steps, tile, |step, product| {
                let (p, q) = (&mut points[step.pack], others.map(|others| &others[step.pack]));
                let y = (*product - p.y).reduce();
                p.y = q.map_or(y, |q| unless_infinite(&y, (&p.y, p.infinite), (&q.y, q.infinite)));
                p.infinite = q.map_or(p.infinite, |q| p.infinite & q.infinite | step.vertical);
            });
        }
        self.steps.clear();
    }
}

#[inline(never)]
fn each<F>(steps: &mut [Step], tile: &mut [F], mut visit: impl FnMut(&mut Step, &mut F)) {
    steps.iter_mut().zip(tile).for_each(|(step, value)| visit(step, value));
}

/// A coordinate of a sum, or that of one point in the lanes where the other is infinity.
#[inline(always)]
fn unless_infinite<F: Field>(sum: &F, (of_p, no_p): (&F, LaneMask), (of_q, no_q): (&F, LaneMask)) -> F {
    F::select(no_q, of_p, &F::select(no_p, of_q, sum))
}

#[inline(always)]
fn tangent_rise<C: Curve>(point: &Pack<C>, rise: &mut C::Base) {
    rise.set_square(&point.x);
    *rise = (rise.double() + *rise).reduce();
}

/// Puts the tangent's denominator in the lanes of `same_x`; and 1 where there is no slope, to keep zero out of the
/// batch's product.
#[inline(never)]
fn mend_run<C: Curve>(p: &Pack<C>, q: &Pack<C>, step: &mut Step, run: &mut C::Base) {
    *run = C::Base::select(step.same_x, &(p.y + q.y).conjugate(), run);
    step.vertical = step.same_x & run.is_zero();
    *run = C::Base::select(step.vertical | p.infinite | q.infinite, &C::Base::one(), run);
}

#[cold]
#[inline(never)]
fn mend_rise<C: Curve>(point: &Pack<C>, step: &Step, rise: &mut C::Base) {
    let mut of_tangent = C::Base::zero();
    tangent_rise(point, &mut of_tangent);
    *rise = C::Base::select(step.same_x, &of_tangent, rise);
}

/// `[a + b, a - b]` for each pair of points.
#[inline(never)]
pub fn sums_and_differences<C: Curve>(a: &[Point<C>], b: &[Point<C>]) -> [Vec<Point<C>>; 2] {
    let (mut results, mut addends) = (Pack::load_all(a).repeat(2), Pack::load_all(b).repeat(2));
    let half = results.len() / 2;
    addends[half..].iter_mut().for_each(|pack| pack.y = -pack.y);
    Adder::new(results.len()).add(&mut results, &addends);
    [&results[..half], &results[half..]].map(|packs| Pack::store_all(packs, a.len()))
}
