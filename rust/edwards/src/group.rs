//! The group of a curve, on a law.

use std::sync::OnceLock;

use frumious_field::{Field, LaneMask, SquareRoots, Uint};

use crate::{
    Coefficient, EdwardsCurve, Extended, Law,
    isogeny::{Isogenies, ROUND_TRIP_DOUBLINGS},
    scalar,
};

/// The subgroup of prime order. Methods take its points only, unless they say otherwise.
pub struct Group<L: Law> {
    /// The law.
    pub law: L,
    pub(crate) twin: L::Twin,
    isogenies: Option<Isogenies<L::Field>>,
    /// The curve's `a` and `d`.
    pub(crate) coefficients: [L::Field; 2],
    /// Made for the first point that is decoded.
    pub(crate) square_roots: OnceLock<SquareRoots<L::Field>>,
}

impl<L: Law> Default for Group<L> {
    fn default() -> Self {
        let minus_a = if L::Curve::A == Coefficient::MinusOne { "1" } else { "5" };
        Self {
            law: L::default(),
            twin: L::Twin::default(),
            isogenies: L::Curve::GLV.as_ref().map(Isogenies::new),
            coefficients: [-L::Field::from_hex(&[minus_a]), L::Field::from_hex(&[L::Curve::D])],
            square_roots: OnceLock::new(),
        }
    }
}

impl<L: Law> Group<L> {
    /// The point `(x, y)`, unchecked.
    pub fn point(&self, x: &L::Field, y: &L::Field) -> L::Point {
        L::from_extended(&Extended::from_affine(x, y))
    }

    /// `(0, 1)`.
    pub fn identity(&self) -> L::Point {
        L::identity()
    }

    /// [`EdwardsCurve::GENERATOR`].
    pub fn generator(&self) -> L::Point {
        let [x, y] = L::Curve::GENERATOR.map(|hex| L::Field::from_hex(&[hex]));
        self.point(&x, &y)
    }

    /// `first + second`.
    pub fn add(&self, first: &L::Point, second: &L::Point) -> L::Point {
        self.law.plus(first, &self.law.addend(second))
    }

    /// `-point`.
    pub fn negate(&self, point: &L::Point) -> L::Point {
        let Extended { x, y, z, t } = L::to_extended(point);
        L::from_extended(&Extended { x: -x, y, z, t: -t })
    }

    /// Whether the points are equal, in every lane.
    pub fn equals(&self, first: &L::Point, second: &L::Point) -> bool {
        let (p, q) = (L::to_extended(first), L::to_extended(second));
        let agree = |of_p: &L::Field, of_q: &L::Field| (*of_p * q.z - *of_q * p.z).is_zero();
        agree(&p.x, &q.x) & agree(&p.y, &q.y) == L::Field::ALL
    }

    /// The lanes in which any `(x, y)` is on the curve.
    pub fn on_curve(&self, x: &L::Field, y: &L::Field) -> LaneMask {
        let ([a, d], xx, yy) = (&self.coefficients, x.square(), y.square());
        ((*a - *d * yy) * xx + yy - L::Field::one()).is_zero()
    }

    /// `x` and `y`. Inversion takes a time that depends on its operand, and the `z` of a product tells of the scalar.
    /// So this inverts `z · blinder`: for a secret, give a random element other than zero.
    pub fn to_affine(&self, point: &L::Point, blinder: &L::Field) -> [L::Field; 2] {
        let Extended { x, y, z, .. } = L::to_extended(point);
        let inverse = (z * blinder).invert() * blinder;
        [x * inverse, y * inverse]
    }

    /// `ψ` of any point of a curve that [has it](EdwardsCurve::GLV).
    pub fn endomorphism(&self, point: &L::Point) -> L::Point {
        self.isogenies().expect("the curve has the endomorphism").endomorphism::<L>(point)
    }

    fn isogenies(&self) -> Option<&Isogenies<L::Field>> {
        self.isogenies.as_ref().filter(|_| const { L::Curve::GLV.is_some() })
    }

    pub(crate) fn onto_twin(&self, point: &L::Point) -> L::Point {
        self.isogenies().map_or(*point, |isogenies| isogenies.there::<L>(point))
    }

    pub(crate) fn off_twin(&self, point: &L::Point) -> L::Point {
        self.isogenies().map_or(*point, |isogenies| isogenies.back::<L>(point))
    }

    /// What to multiply by on the twin, for a product by `scalar` on the curve. It is below `r`.
    pub(crate) fn twin_scalar(scalar: &Uint<4>) -> Uint<4> {
        let halvings = if const { L::Curve::GLV.is_some() } { ROUND_TRIP_DOUBLINGS } else { 0 };
        (0..halvings).fold(scalar::reduce::<L::Curve>(scalar), |scalar, _| scalar::halve::<L::Curve>(&scalar))
    }
}
