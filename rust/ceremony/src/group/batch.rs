//! Doubling and adding a batch of affine points that stay in packs, for one inversion (Montgomery's trick).

use frumious_curve::{Affine, Curve};
use frumious_field::{Denominator, Field, LaneMask, PrimeField, Tail};
use frumious_formats::ceremony::Point;

pub type Prime<C> = <<C as Curve>::Base as Field>::Prime;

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

/// The packs whose slopes are worked on together, an operation at a time. They stay in the first-level cache.
const TILE: usize = 8;

/// What the forward pass keeps of one pack.
#[derive(Clone, Copy)]
struct Step<C: Curve> {
    /// That of the slope.
    run: Denominator<C::Base>,
    pack: usize,
    /// The lanes whose two points are finite, with one x.
    same_x: LaneMask,
    /// Whether every lane takes the plain formulas.
    is_plain: bool,
}

/// Where the products of one pack of a tile are written, so that they are never copied.
#[derive(Clone, Copy)]
struct Scratch<F> {
    slope: F,
    left: F,
    /// At first, the inverse of the slope's denominator.
    right: F,
}

/// The steps of a tile, each with its scratch space.
struct Tile<'a, C: Curve>(&'a [Step<C>], &'a mut [Scratch<C::Base>]);

impl<C: Curve> Tile<'_, C> {
    /// Calls `each` with the number of each pack that takes the plain formulas.
    #[inline(never)]
    fn plain(&mut self, mut each: impl FnMut(usize, &mut Scratch<C::Base>)) {
        let plain = self.0.iter().zip(&mut *self.1).filter(|(step, _)| step.is_plain);
        plain.for_each(|(step, scratch)| each(step.pack, scratch));
    }

    /// Finishes the additions of all other packs.
    fn add_the_rest(&self, sums: &mut [Pack<C>], addends: &[Pack<C>]) {
        for (step, scratch) in self.0.iter().zip(&*self.1).filter(|(step, _)| !step.is_plain) {
            add_any(&mut sums[step.pack], &addends[step.pack], step.same_x, &scratch.right);
        }
    }

    /// From the slopes' numerators in `left`: the slopes, and their squares in `left`.
    fn slopes(&mut self) {
        self.plain(|_, Scratch { slope, left, right }| slope.set_product(left, right));
        self.square_slopes();
    }

    fn square_slopes(&mut self) {
        self.plain(|_, Scratch { slope, left, .. }| left.set_square(slope));
    }

    /// From the slopes and their squares, adds to each point the other one of its line, which is itself by default.
    fn follow(&mut self, points: &mut [Pack<C>], others: Option<&[Pack<C>]>) {
        self.plain(|pack, Scratch { left, right, .. }| {
            let point = &mut points[pack];
            let x = (*left - point.x - others.map_or(&point.x, |others| &others[pack].x)).reduce();
            (*right, point.x) = (point.x - x, x);
        });
        self.plain(|_, Scratch { slope, left, right }| left.set_product(slope, right));
        self.plain(|pack, Scratch { left, .. }| points[pack].y = (*left - points[pack].y).reduce());
    }
}

/// Scratch space for batches. Packs that are infinity in every lane cost nothing. The curve must have `a = 0` and no
/// point of order two, as both groups of both ceremony curves do.
pub struct Adder<C: Curve> {
    steps: Vec<Step<C>>,
    /// The steps of this batch.
    used: usize,
    scratch: Vec<Scratch<C::Base>>,
    three_halves: Prime<C>,
}

impl<C: Curve> Adder<C> {
    /// For batches of up to `packs` packs.
    pub fn new(packs: usize) -> Self {
        const { assert!(C::A.is_none()) };
        let zero = C::Base::zero();
        Self {
            steps: [Step { run: Denominator::default(), pack: 0, same_x: 0, is_plain: true }].repeat(packs + 1),
            used: 0,
            scratch: [Scratch { slope: zero, left: zero, right: zero }].repeat(TILE),
            three_halves: Prime::<C>::from_u64(3) * Prime::<C>::from_u64(2).invert(),
        }
    }

    /// Doubles each point, for seven multiplications.
    #[inline(never)]
    pub fn double(&mut self, points: &mut [Pack<C>]) {
        for (pack, point) in points.iter().enumerate().filter(|(_, point)| point.infinite != C::Base::ALL) {
            let step = &mut self.steps[self.used];
            step.run.conjugate = point.y.conjugate().copied();
            if point.infinite != 0 {
                step.run.conjugate = C::Base::select(point.infinite, &C::Base::one(), &step.run.conjugate);
            }
            (step.pack, step.is_plain, self.used) = (pack, true, self.used + 1);
        }
        // The slope is 3x²/2y. Its constant goes into the one inverse, from which every other inherits it.
        self.invert_runs(Some(self.three_halves), &mut |mut tile| {
            tile.plain(|pack, Scratch { left, .. }| left.set_square(&points[pack].x));
            tile.slopes();
            tile.follow(points, None);
        });
    }

    /// Adds each addend to its sum, for six multiplications. Equal and opposite points are ordinary input.
    #[inline(never)]
    pub fn add(&mut self, sums: &mut [Pack<C>], addends: &[Pack<C>]) {
        self.find_runs(sums, addends);
        self.invert_runs(None, &mut |mut tile| {
            tile.plain(|pack, Scratch { left, .. }| *left = addends[pack].y - sums[pack].y);
            tile.slopes();
            tile.follow(sums, Some(addends));
            tile.add_the_rest(sums, addends);
        });
    }

    /// Makes each sum `2S + Q`, for eleven multiplications, and leaves the addends meaningless. It is `(Q + S) + S`,
    /// whose second slope follows from the first, so that `Q + S` needs no `y` (Eisenträger, Lauter and Montgomery,
    /// "Fast elliptic curve arithmetic and improved Weil pairing evaluation").
    #[inline(never)]
    pub fn double_and_add(&mut self, sums: &mut [Pack<C>], addends: &mut [Pack<C>]) {
        // A pack whose second addition is plain holds its first slope in place of y.
        let mut holds_slope = vec![false; sums.len()];
        self.find_runs(addends, sums);
        self.invert_runs(None, &mut |mut tile| {
            tile.plain(|pack, Scratch { left, .. }| *left = sums[pack].y - addends[pack].y);
            tile.plain(|pack, Scratch { left, right, .. }| addends[pack].y.set_product(left, right));
            tile.plain(|pack, Scratch { left, .. }| left.set_square(&addends[pack].y));
            tile.plain(|pack, Scratch { left, .. }| {
                let (sum, middle) = (&sums[pack], &mut addends[pack]);
                middle.x = (*left - sum.x - middle.x).reduce();
                holds_slope[pack] = (middle.x - sum.x).is_zero() == 0;
                if !holds_slope[pack] {
                    middle.y = (middle.y * (sum.x - middle.x) - sum.y).reduce();
                }
            });
            tile.add_the_rest(addends, sums);
        });
        self.find_runs(sums, addends);
        self.steps[..self.used].iter_mut().for_each(|step| step.is_plain = holds_slope[step.pack]);
        self.invert_runs(None, &mut |mut tile| {
            tile.plain(|pack, Scratch { left, right, .. }| left.set_product(&sums[pack].y, right));
            tile.plain(|pack, Scratch { slope, left, .. }| *slope = (-(left.double() + addends[pack].y)).reduce());
            tile.square_slopes();
            tile.follow(sums, Some(addends));
            tile.add_the_rest(sums, addends);
        });
    }

    /// Settles the packs of an addition that need no slope, and records a step for each other one.
    #[inline(never)]
    fn find_runs(&mut self, sums: &mut [Pack<C>], addends: &[Pack<C>]) {
        for (pack, (sum, addend)) in sums.iter_mut().zip(addends).enumerate() {
            if addend.infinite == C::Base::ALL {
                continue;
            }
            if sum.infinite == C::Base::ALL {
                *sum = *addend;
                continue;
            }
            let (step, absent) = (&mut self.steps[self.used], sum.infinite | addend.infinite);
            step.run.conjugate = (addend.x - sum.x).conjugate();
            step.same_x = step.run.conjugate.is_zero() & !absent;
            (step.pack, step.is_plain, self.used) = (pack, step.same_x | absent == 0, self.used + 1);
            if !step.is_plain {
                step.run.conjugate = any_run(sum, addend, step.same_x).0.conjugate();
            }
        }
    }

    /// Inverts the steps' denominators, each times a factor, and hands them to `finish` a tile at a time.
    #[inline(never)]
    fn invert_runs(&mut self, factor: Option<Prime<C>>, finish: &mut dyn FnMut(Tile<'_, C>)) {
        let used = std::mem::take(&mut self.used);
        if used == 0 {
            return;
        }
        self.steps[0].run.prefix = Field::one();
        for index in 0..used {
            let [step, next] = &mut self.steps[index..index + 2] else { unreachable!() };
            step.run.take_norm();
            step.run.extend(&mut next.run);
        }
        let inverse = self.steps[used].run.prefix.invert();
        self.steps[used].run.prefix = factor.map_or(inverse, |factor| inverse * factor);
        for start in (0..used).step_by(TILE).rev() {
            let end = used.min(start + TILE);
            for (index, Scratch { slope, right, .. }) in (start..end).zip(&mut self.scratch).rev() {
                let [step, next] = &mut self.steps[index..index + 2] else { unreachable!() };
                step.run.invert(&next.run, right, slope);
            }
            finish(Tile(&self.steps[start..end], &mut self.scratch));
        }
    }
}

/// The slope's denominator, which is the tangent's in the lanes of `same_x`; and the lanes where the line is vertical.
/// Where there is no slope it is 1, to keep zero out of the batch's product.
#[inline(never)]
fn any_run<C: Curve>(p: &Pack<C>, q: &Pack<C>, same_x: LaneMask) -> (C::Base, LaneMask) {
    let run = C::Base::select(same_x, &(p.y + q.y), &(q.x - p.x));
    let vertical = same_x & run.is_zero();
    (C::Base::select(vertical | p.infinite | q.infinite, &C::Base::one(), &run), vertical)
}

/// The backward step of an addition, for a pack in which some lane has no chord.
#[inline(never)]
fn add_any<C: Curve>(p: &mut Pack<C>, q: &Pack<C>, same_x: LaneMask, inverse_run: &C::Base) {
    let (vertical, mut rise) = (any_run(p, q, same_x).1, q.y - p.y);
    if same_x != 0 {
        let square = p.x.square();
        rise = C::Base::select(same_x, &(square.double() + square).reduce(), &rise);
    }
    let slope = rise * inverse_run;
    let x = (slope.square() - p.x - q.x).reduce();
    let y = (slope * (p.x - x) - p.y).reduce();
    let choose = |sum: &C::Base, of_p: &C::Base, of_q: &C::Base| {
        C::Base::select(q.infinite, of_p, &C::Base::select(p.infinite, of_q, sum))
    };
    *p = Pack { x: choose(&x, &p.x, &q.x), y: choose(&y, &p.y, &q.y), infinite: p.infinite & q.infinite | vertical };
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
