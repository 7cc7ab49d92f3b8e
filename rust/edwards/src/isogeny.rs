//! The isogenies of Bandersnatch on the Edwards model: `ψ`, and the way to its *twin* and back.
//!
//! The fast formulas need `a = -1`, and so a point of order 4, which Bandersnatch lacks. The nearest curves that have
//! one lie three 2-isogenies away. Multiplication runs on one of them, the twin, whose law is also complete: that
//! saves a product in each addition, and the trip costs about as much as six doublings.
//!
//! Each way has three steps. The first and the last are the 4-isogeny of Hamburg, "Twisting Edwards curves with
//! isogenies", from `(a, d)` to `(-a, d - a)`: `(x, y) ↦ (2xy/(y² - ax²), (y² + ax²)/(2 - y² - ax²))`. Between them, a
//! change of model puts another point of order 2 at `(0, -1)`, so that the second isogeny does not undo the first. On
//! the Montgomery line that is `u ↦ (u - e)/s`, where `e` is that point and `s² = e² - 1`. On the twin's side, `y ↦ 1/y`
//! swaps `a` and `d`, and `x` is scaled to make `a = -1`. There and back is multiplication by 16.

use frumious_field::Field;

use crate::{Extended, Glv, Law, law::times_five};

/// The constants of one way, in hexadecimal.
#[derive(Clone, Copy)]
pub struct Way {
    /// The `a` of the isogeny on the twin's side, and the factor of `xy` in it: 2, times the scaling of `x`.
    pub isogeny: [&'static str; 2],
    /// `e`, `e + s` and `e - s`.
    pub model: [&'static str; 3],
}

/// There and back multiplies by 2 to this power.
pub(crate) const ROUND_TRIP_DOUBLINGS: u32 = 4;

/// The maps of a curve with [`Glv`]. Those to and from the twin are for points of the subgroup.
pub(crate) struct Isogenies<F> {
    /// `b`, `b²` and `c`.
    endomorphism: [F; 3],
    there: ([F; 2], [F; 3]),
    back: ([F; 2], [F; 3]),
}

/// The point `(e/g, h/(2z - h))`.
struct Image<F> {
    e: F,
    g: F,
    h: F,
    z: F,
}

/// What takes `x²` and `xy` to `ax²` and to the numerator of `x`.
enum Factors<'a, F> {
    MinusFive,
    Five,
    Any(&'a [F; 2]),
}

/// Hamburg's isogeny of `(x/z, y/z)`.
#[inline(always)]
fn hop<L: Law>([x, y, z]: [&L::Field; 3], factors: Factors<L::Field>) -> Image<L::Field> {
    let [xx, yy, zz, xy] = L::products([[x, x], [y, y], [z, z], [x, y]]);
    let (axx, e) = match factors {
        Factors::MinusFive => (-times_five(&xx), xy.double()),
        Factors::Five => (times_five(&xx), xy.double()),
        Factors::Any([a, factor]) => {
            let [axx, e, ..] = L::products([[&xx, a], [&xy, factor]]);
            (axx, e)
        }
    };
    Image { e, g: yy - axx, h: yy + axx, z: zz }
}

/// The change of model, as `X`, `Y` and `Z`. The Montgomery coordinate is `z/(z - h)`.
#[inline(always)]
fn remodel<L: Law>(Image { e, g, h, z }: &Image<L::Field>, [root, plus, minus]: &[L::Field; 3]) -> [L::Field; 4] {
    let w = (*z - h).reduce();
    let [shift, of_h, of_f, _] = L::products([[&w, root], [&w, plus], [&w, minus]]);
    let ([e, g, ..], h, f) = (L::products([[e, &(*z - shift)], [g, z]]), *z - of_h, *z - of_f);
    L::products([[&e, &f], [&g, &h], [&f, &g]])
}

/// The point `(e/g, h/f)`.
#[inline(always)]
fn from_fractions<L: Law>([e, g]: [&L::Field; 2], [h, f]: [&L::Field; 2]) -> L::Point {
    let [x, y, z, t] = L::products([[e, f], [g, h], [f, g], [e, h]]);
    L::from_extended(&Extended { x, y, z, t })
}

impl<F: Field> Image<F> {
    #[inline(always)]
    fn f(&self) -> F {
        (self.z - self.h).reduce() + self.z
    }
}

impl<F: Field> Isogenies<F> {
    pub fn new(glv: &Glv) -> Self {
        let element = |hex| F::from_hex(&[hex]);
        let ([b, c], way) = (glv.map.map(element), |way: Way| (way.isogeny.map(element), way.model.map(element)));
        Self { endomorphism: [b, b.square(), c], there: way(glv.to_twin), back: way(glv.from_twin) }
    }

    /// `ψ`, for any point of the curve.
    #[inline(never)]
    pub fn endomorphism<L: Law<Field = F>>(&self, point: &L::Point) -> L::Point {
        let (Extended { x, y, z, .. }, [b, bb, c]) = (&L::to_extended(point), &self.endomorphism);
        let [yy, zz, xy, _] = L::products([[y, y], [z, z], [x, y]]);
        let [e, byy, bzz, bbzz] = L::products([[c, &(zz - yy)], [b, &yy], [b, &zz], [bb, &zz]]);
        // At (0, ±1) the first fraction is 0/0, and stands for 0.
        from_fractions::<L>([&e, &F::select(xy.is_zero(), &F::one(), &xy)], [&(byy + bbzz), &(yy - bzz)])
    }

    #[inline(never)]
    pub fn there<L: Law<Field = F>>(&self, point: &L::Point) -> L::Point {
        let (Extended { x, y, z, .. }, (factors, model)) = (&L::to_extended(point), &self.there);
        let [x, y, z, _] = &remodel::<L>(&hop::<L>([x, y, z], Factors::MinusFive), model);
        let image = hop::<L>([x, y, z], Factors::Any(factors));
        from_fractions::<L>([&image.e, &image.g], [&image.f(), &image.h])
    }

    #[inline(never)]
    pub fn back<L: Law<Field = F>>(&self, point: &L::Point) -> L::Point {
        let (Extended { y, z, t, .. }, (factors, model)) = (&L::to_extended(point), &self.back);
        let [x, y, z, _] = &remodel::<L>(&hop::<L>([t, z, y], Factors::Any(factors)), model);
        let image = hop::<L>([x, y, z], Factors::Five);
        from_fractions::<L>([&image.e, &image.g], [&image.h, &image.f()])
    }
}
