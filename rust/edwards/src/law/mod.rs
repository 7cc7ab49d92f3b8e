//! The addition law, in the extended coordinates of Hisil, Wong, Carter and Dawson, "Twisted Edwards Curves Revisited".
//!
//! Each formula first finds its result as two fractions, `x = E/G` and `y = H/F`, and then multiplies them out.
//! Equal points, opposite points and the identity need no branch.

#[cfg(all(target_family = "wasm", target_feature = "simd128"))]
mod parallel;
mod serial;

use frumious_field::Field;
#[cfg(all(target_family = "wasm", target_feature = "simd128"))]
pub use parallel::Parallel;
pub use serial::Serial;

use crate::{Coefficient, EdwardsCurve, Fq};

/// The fastest law of this target, for one point at a time.
pub type Best<C> = cfg_select! {
    all(target_family = "wasm", target_feature = "simd128") => { Parallel<C, Fq> }
    _ => { Serial<C, Fq> }
};

/// A pack of points `(x/z, y/z)`, with `t = xy/z`. Each coordinate has weight 1.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "the coordinates are named above")]
pub struct Extended<F> {
    pub x: F,
    pub y: F,
    pub z: F,
    pub t: F,
}

impl<F: Field> Extended<F> {
    /// The points `(x, y)`.
    pub fn from_affine(x: &F, y: &F) -> Self {
        Self { x: *x, y: *y, z: F::one(), t: *x * y }
    }

    /// The points `(e/g, h/f)`. Accepts weight 2.
    #[inline]
    pub(crate) fn from_fractions([e, g]: [&F; 2], [h, f]: [&F; 2]) -> Self {
        Self { x: *e * f, y: *g * h, z: *f * g, t: *e * h }
    }
}

/// What may be done with a result. A doubling does not read `t`, so the step before it need not find it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Next {
    /// It will only be doubled.
    Double,
    /// It is a whole point.
    Anything,
}

/// The operations that scalar multiplication is made of. None of them branches on a value.
pub trait Law: Default {
    /// The curve.
    type Curve: EdwardsCurve;
    /// The field of the coordinates.
    type Field: Field;
    /// A point, or one in each lane.
    type Point: Copy;
    /// A point that is ready to be added.
    type Addend: Copy;
    /// The same law on the curve's [twin](crate::isogeny). A curve with `a = -1` is its own.
    type Twin: Law<Curve = Self::Curve, Field = Self::Field, Point = Self::Point>;

    /// A law that takes one point at a time reads the first lane.
    fn from_extended(point: &Extended<Self::Field>) -> Self::Point;
    /// A law that takes one point at a time fills every lane with it.
    fn to_extended(point: &Self::Point) -> Extended<Self::Field>;
    /// Doubles in place.
    fn double(&self, point: &mut Self::Point, next: Next);
    /// Adds in place.
    fn add(&self, point: &mut Self::Point, addend: &Self::Addend, next: Next);
    /// Prepares a point to be added, with one multiplication.
    fn addend(&self, point: &Self::Point) -> Self::Addend;
    /// `-addend`.
    fn negate(addend: &Self::Addend) -> Self::Addend;
    /// `chosen` if every bit of `mask` is set, and `other` if none is. It reads both.
    fn select(mask: u32, chosen: &Self::Addend, other: &Self::Addend) -> Self::Addend;
    /// Up to four independent products, of values as [`to_extended`](Self::to_extended) gives them. Any further results
    /// mean nothing. Accepts weight 2.
    fn products<const N: usize>(pairs: [[&Self::Field; 2]; N]) -> [Self::Field; 4];

    /// `(0, 1)`.
    fn identity() -> Self::Point {
        let (zero, one) = (Self::Field::zero(), Self::Field::one());
        Self::from_extended(&Extended { x: zero, y: one, z: one, t: zero })
    }

    /// `point + addend`.
    fn plus(&self, point: &Self::Point, addend: &Self::Addend) -> Self::Point {
        let mut sum = *point;
        self.add(&mut sum, addend, Next::Anything);
        sum
    }

    /// `2 · point`.
    fn twice(&self, point: &Self::Point) -> Self::Point {
        let mut twice = *point;
        self.double(&mut twice, Next::Anything);
        twice
    }
}

/// The `a` and `d` of a curve, or of its twin.
const fn equation<C: EdwardsCurve>(twin: bool) -> (Coefficient, &'static str) {
    match C::GLV {
        Some(glv) if twin => (Coefficient::MinusOne, glv.twin_d),
        _ => (C::A, C::D),
    }
}

/// `5 · value`, with weight 1.
#[inline(always)]
pub(crate) fn times_five<F: Field>(value: &F) -> F {
    (value.double().reduce().double() + value).reduce()
}

/// The points that the digits of a window stand for, but for their signs.
pub(crate) type Table<L> = [<L as Law>::Addend; 8];

/// The first `count` of `point`, `3·point`, … `15·point`.
#[inline(never)]
pub(crate) fn odd_multiples<L: Law>(law: &L, point: &L::Point, count: usize) -> Table<L> {
    let (mut multiple, step) = (*point, law.addend(&law.twice(point)));
    let mut table = [law.addend(point); 8];
    for entry in &mut table[1..count] {
        law.add(&mut multiple, &step, Next::Anything);
        *entry = law.addend(&multiple);
    }
    table
}
