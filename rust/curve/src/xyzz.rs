//! Extended Jacobian coordinates, for chains of dependent operations. The formulas are Sutherland's, as the
//! Explicit-Formulas Database lists them: `madd-2008-s` and `dbl-2008-s-1`.

use frumious_field::{Field, LaneMask};

use crate::{Affine, Curve};

/// A pack of points `(x/zz, y/zzz)`, with `zz³ = zzz²`. Infinity has `zz = 0`.
#[derive(Clone, Copy)]
pub struct Xyzz<C: Curve> {
    x: C::Base,
    y: C::Base,
    zz: C::Base,
    zzz: C::Base,
}

impl<C: Curve> Xyzz<C> {
    /// Infinity, in every lane.
    pub fn infinity() -> Self {
        let zero = C::Base::zero();
        Self { x: zero, y: zero, zz: zero, zzz: zero }
    }

    /// `2 · self`. Infinity and points of order two give `zz = 0` with no branch.
    #[inline(never)]
    pub fn double(&self) -> Self {
        let u = self.y.double().reduce();
        let v = u.square();
        let (w, s, xx) = (u.mul(&v), self.x.mul(&v), self.x.square());
        let m = xx.double().add(&xx).reduce();
        let x = m.square().sub(&s.double()).reduce();
        let y = C::Base::sum_of_products(&m, &s.sub(&x), &w, &self.y.neg());
        Self { x, y, zz: v.mul(&self.zz), zzz: w.mul(&self.zzz) }
    }

    /// `self + (x, y)`, for any `self` and finite `(x, y)`.
    #[inline(never)]
    pub fn add_affine(&self, x: &C::Base, y: &C::Base) -> Self {
        let p = x.mul(&self.zz).sub(&self.x).reduce();
        let r = y.mul(&self.zzz).sub(&self.y).reduce();
        let pp = p.square();
        let (ppp, q) = (p.mul(&pp), self.x.mul(&pp));
        let x3 = r.square().sub(&ppp).reduce().sub(&q.double()).reduce();
        let y3 = C::Base::sum_of_products(&r, &q.sub(&x3), &ppp, &self.y.neg());
        let sum = Self { x: x3, y: y3, zz: self.zz.mul(&pp), zzz: self.zzz.mul(&ppp) };
        match sum.zz.is_zero() {
            0 => sum,
            // Where the points are opposite, `sum` is already infinity.
            failed => {
                let addend = Self { x: *x, y: *y, zz: C::Base::one(), zzz: C::Base::one() };
                Self::select(self.zz.is_zero(), &addend, &Self::select(failed & r.is_zero(), &self.double(), &sum))
            }
        }
    }

    #[inline(never)]
    fn select(mask: LaneMask, chosen: &Self, other: &Self) -> Self {
        let select = |coordinate: fn(&Self) -> &C::Base| C::Base::select(mask, coordinate(chosen), coordinate(other));
        Self { x: select(|p| &p.x), y: select(|p| &p.y), zz: select(|p| &p.zz), zzz: select(|p| &p.zzz) }
    }

    /// The point in one lane.
    pub fn to_affine(&self, lane: usize) -> Option<Affine<C>> {
        if self.zz.is_zero() >> lane & 1 == 1 {
            return None;
        }
        let inverse = self.zz.mul(&self.zzz).invert();
        Some(Affine {
            x: self.x.mul(&self.zzz).mul(&inverse).lane(lane),
            y: self.y.mul(&self.zz).mul(&inverse).lane(lane),
        })
    }
}
