//! Extended Jacobian coordinates, for chains of dependent operations. The formulas are Sutherland's, as the
//! Explicit-Formulas Database lists them: `add-2008-s`, `madd-2008-s` and `dbl-2008-s-1`.

use frumious_field::{Field, LaneMask, Tail};

use crate::{Affine, Curve};

/// A pack of points `(x/zz, y/zzz)`, with `zz³ = zzz²`. Infinity has `zz = 0`.
#[derive(Clone, Copy)]
pub struct Xyzz<C: Curve> {
    pub(crate) x: C::Base,
    pub(crate) y: C::Base,
    pub(crate) zz: C::Base,
    pub(crate) zzz: C::Base,
}

impl<C: Curve> Xyzz<C> {
    /// Infinity, in every lane.
    pub fn infinity() -> Self {
        let zero = C::Base::zero();
        Self { x: zero, y: zero, zz: zero, zzz: zero }
    }

    /// The points `(x, y)`.
    #[inline(always)]
    pub fn from_affine(x: &C::Base, y: &C::Base) -> Self {
        Self { x: *x, y: *y, zz: C::Base::one(), zzz: C::Base::one() }
    }

    /// `2 · self`. Infinity and points of order two give `zz = 0` with no branch.
    #[inline(never)]
    pub fn double(&self) -> Self {
        let u = self.y.double().reduce_by_call();
        let v = u.square();
        let (w, s, xx) = (u * v, self.x * v, self.x.square());
        let m = C::plus_a_times((xx.double() + xx).reduce_by_call(), || self.zz.square());
        let x = (m.square() - s.double()).reduce_by_call();
        let y = C::Base::sum_of_products(&m, &(s - x), &w, &-self.y);
        Self { x, y, zz: v * self.zz, zzz: w * self.zzz }
    }

    /// `self + (x, y)`, for any `self`.
    #[inline(never)]
    pub fn add_affine(&self, x: &C::Base, y: &C::Base) -> Self {
        let (mut sum, same_y) = self.chord(&(*x * self.zz), &(*y * self.zzz));
        if sum.zz.is_zero() != 0 {
            self.mend(&Self::from_affine(x, y), same_y, &mut sum);
        }
        sum
    }

    /// `self + other`, for any two points.
    #[inline(never)]
    pub fn add(&self, other: &Self) -> Self {
        let (x, y) = (self.x * other.zz, self.y * other.zzz);
        let scaled = Self { x, y, zz: self.zz * other.zz, zzz: self.zzz * other.zzz };
        let (mut sum, same_y) = scaled.chord(&(other.x * self.zz), &(other.y * self.zzz));
        if sum.zz.is_zero() != 0 {
            self.mend(other, same_y, &mut sum);
        }
        sum
    }

    /// Doubles so many times, and then adds each lane's point, if it has one.
    #[inline(never)]
    pub(crate) fn double_and_add(&mut self, doublings: usize, points: &[Option<&Affine<C>>]) {
        if self.zz.is_zero() != C::Base::ALL {
            (0..doublings).for_each(|_| *self = self.double());
        }
        let Some(any) = points.iter().find_map(|point| *point) else { return };
        let at = |lane: usize| points.in_lane(lane).unwrap_or(any);
        let sum = self.add_affine(&C::Base::gather(|lane| &at(lane).x), &C::Base::gather(|lane| &at(lane).y));
        self.replace(
            (0..C::Base::WIDTH).map(|lane| LaneMask::from(points.in_lane(lane).is_some()) << lane).sum(),
            &sum,
        );
    }

    /// The sum with the point `(x, y)` over `self`'s denominators, and the lanes in which the two have one `y`.
    /// It is infinity wherever they have one `x`, or a denominator is zero.
    #[inline(always)]
    fn chord(&self, x: &C::Base, y: &C::Base) -> (Self, LaneMask) {
        let (p, r) = ((*x - self.x).reduce_by_call(), (*y - self.y).reduce_by_call());
        let pp = p.square();
        let (ppp, q) = (p * pp, self.x * pp);
        let x3 = ((r.square() - ppp).reduce_by_call() - q.double()).reduce_by_call();
        let y3 = C::Base::sum_of_products(&r, &(q - x3), &ppp, &-self.y);
        (Self { x: x3, y: y3, zz: self.zz * pp, zzz: self.zzz * ppp }, r.is_zero())
    }

    /// Corrects a chord in the lanes where the points are equal, or one is infinity.
    #[cold]
    #[inline(never)]
    fn mend(&self, other: &Self, same_y: LaneMask, sum: &mut Self) {
        sum.replace(sum.zz.is_zero() & same_y, &self.double());
        sum.replace(self.zz.is_zero(), other);
        sum.replace(other.zz.is_zero(), self);
    }

    #[inline(never)]
    fn replace(&mut self, mask: LaneMask, by: &Self) {
        for (old, new) in [(&mut self.x, &by.x), (&mut self.y, &by.y), (&mut self.zz, &by.zz), (&mut self.zzz, &by.zzz)]
        {
            *old = C::Base::select(mask, new, old);
        }
    }

    /// The lanes in which `self` is `(x, y)`.
    pub fn equals_affine(&self, x: &C::Base, y: &C::Base) -> LaneMask {
        (*x * self.zz - self.x).is_zero() & (*y * self.zzz - self.y).is_zero() & !self.zz.is_zero()
    }

    /// The point in one lane.
    #[inline(never)]
    pub fn to_affine(&self, lane: usize) -> Option<Affine<C>> {
        if self.zz.is_zero() >> lane & 1 == 1 {
            return None;
        }
        let (x, y) = self.divided(&self.zzz.invert());
        Some(Affine { x: x.lane(lane), y: y.lane(lane) })
    }

    /// The affine coordinates, given `1/zzz`.
    #[inline(always)]
    pub(crate) fn divided(&self, inverse: &C::Base) -> (C::Base, C::Base) {
        (self.x * (self.zz * inverse).square(), self.y * inverse)
    }
}
