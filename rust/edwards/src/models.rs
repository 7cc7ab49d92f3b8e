//! The Montgomery and Weierstrass models, and the maps between the three. All are projective, so that a caller can
//! share one inversion among many points.
//!
//! ```text
//! Weierstrass  Y² = X³ + aX + b
//! Montgomery   B·v² = u³ + A·u² + u     u = B(X + shift),  v = B·Y
//! Edwards                               x = κ·u/v,  y = (u - 1)/(u + 1)
//! ```

use core::marker::PhantomData;

use frumious_curve::{Curve, EdwardsModel, Endomorphism};
use frumious_field::Field;

use crate::{Coefficient, EdwardsCurve, Extended, Fq};

/// The constants of the module's formulas, in hexadecimal.
#[derive(Clone, Copy)]
pub struct Constants {
    /// `A` and `B`.
    pub montgomery: [&'static str; 2],
    /// `a` and `b`.
    pub weierstrass: [&'static str; 2],
    /// `-A/3B`.
    pub shift: &'static str,
    /// `1/B`.
    pub inverse_b: &'static str,
    /// `κ`.
    pub kappa: &'static str,
}

/// A pack of points `(u/w, v/w)`. Infinity has `w = 0`.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "the coordinates are named above")]
pub struct Montgomery<F> {
    pub u: F,
    pub v: F,
    pub w: F,
}

/// A pack of points `(x/z, y/z)`. Infinity has `z = 0`.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "the coordinates are named above")]
pub struct Weierstrass<F> {
    pub x: F,
    pub y: F,
    pub z: F,
}

/// The maps of one curve.
pub struct Models<F> {
    shift: F,
    inverse_b: F,
    kappa: F,
}

impl<F: Field> Models<F> {
    /// The maps of `C`.
    pub fn of<C: EdwardsCurve>() -> Self {
        let Constants { shift, inverse_b, kappa, .. } = C::MODELS;
        let [shift, inverse_b, kappa] = [shift, inverse_b, kappa].map(|hex| F::from_hex(&[hex]));
        Self { shift, inverse_b, kappa }
    }

    /// `u = (1 + y)/(1 - y)` and `v = κu/x`, for finite points. `(0, -1)` goes to `(0, 0)`.
    pub fn edwards_to_montgomery(&self, Extended { x, y, z, .. }: &Extended<F>) -> Montgomery<F> {
        let sum = *z + y;
        let w = F::select(sum.is_zero(), &F::one(), &((*z - y) * x));
        Montgomery { u: sum * x, v: self.kappa * sum * z, w }
    }

    /// The reverse. It gives `z = 0` for the points that lie at infinity on the Edwards model, which are outside the
    /// subgroup.
    pub fn montgomery_to_edwards(&self, Montgomery { u, v, w }: &Montgomery<F>) -> Extended<F> {
        // x is 0 at (0, 0), and at infinity, where also y is 1.
        let (one, infinity) = (F::one(), w.is_zero());
        let (v, u_or_one) = (F::select(u.is_zero(), &one, v), F::select(infinity, &one, u));
        Extended::from_fractions([&(self.kappa * u), &v], [&(u_or_one - w), &(u_or_one + w)])
    }

    /// A change of coordinates, with no exception.
    pub fn montgomery_to_weierstrass(&self, Montgomery { u, v, w }: &Montgomery<F>) -> Weierstrass<F> {
        Weierstrass { x: F::sum_of_products(u, &self.inverse_b, &-*w, &self.shift), y: *v * self.inverse_b, z: *w }
    }

    /// The reverse.
    pub fn weierstrass_to_montgomery(&self, Weierstrass { x, y, z }: &Weierstrass<F>) -> Montgomery<F> {
        Montgomery { u: (*x + *z * self.shift).reduce(), v: *y, w: *z * self.inverse_b }
    }

    /// By way of the Montgomery model.
    pub fn edwards_to_weierstrass(&self, point: &Extended<F>) -> Weierstrass<F> {
        self.montgomery_to_weierstrass(&self.edwards_to_montgomery(point))
    }

    /// By way of the Montgomery model.
    pub fn weierstrass_to_edwards(&self, point: &Weierstrass<F>) -> Extended<F> {
        self.montgomery_to_edwards(&self.weierstrass_to_montgomery(point))
    }
}

/// A curve on its Weierstrass model, where batched affine addition is the cheapest there is.
#[derive(Clone, Copy, Debug)]
pub struct OnWeierstrass<C>(PhantomData<C>);

impl<C: EdwardsCurve> Curve for OnWeierstrass<C> {
    type Base = Fq;
    type Scalar = C::Scalar;

    const A: Option<&[&str]> = Some(&[C::MODELS.weierstrass[0]]);
    const B: &[&str] = &[C::MODELS.weierstrass[1]];
    /// Points come from the Edwards model, and are tested there: see [`Group::in_subgroup`](crate::Group::in_subgroup).
    const SUBGROUP_TEST: Option<Endomorphism> = None;
    const EDWARDS: Option<EdwardsModel> = match (C::A, C::MODELS) {
        (Coefficient::MinusOne, Constants { shift, inverse_b, kappa, .. }) => {
            Some(EdwardsModel { shift, s: inverse_b, f: kappa, d: C::D })
        }
        (Coefficient::MinusFive, _) => None,
    };
}
