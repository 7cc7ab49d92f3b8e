//! Miller loops, in the homogeneous coordinates of Costello, Lange and Naehrig, "Faster Pairing Computations on Curves
//! with High-Degree Twists". A line may be off by a factor from a subfield, which the final exponentiation removes.
//!
//! A loop also tests its `Q`, by where it ends. On a BLS12 curve that is at `[|z|]Q`, as in the [`SubgroupTest`]. On a
//! BN curve it is at `-ψ³(Q)` only in the subgroup, since the norm of `6z + 2 + ψ - ψ² + ψ³` is prime to the cofactor.

use frumious_field::{Field, LaneMask};

use super::{
    Pair, Series, Twist,
    element::Element,
    tower::{Fp2, Fp6, Fp12, times_xi},
};
use crate::{Affine, Curve, SubgroupTest, subgroup::signed_digits};

type Prime<T> = <<T as Curve>::Base as Field>::Prime;

/// The line `y_factor·y - x_factor·x + constant` on the twist.
struct Line<T: Twist> {
    y_factor: Fp2<T>,
    x_factor: Fp2<T>,
    constant: Fp2<T>,
}

/// A pack of pairs `(P, Q)`, and the multiple of `Q` that the loop has reached.
struct Walk<T: Twist> {
    /// `-x` and `y` of `P`.
    p: [Prime<T>; 2],
    q: [Fp2<T>; 2],
    multiple: [Fp2<T>; 3],
    /// The lanes that have a finite `P` of their own. In the others `P` is `(0, 0)`, so a line is a constant.
    used: LaneMask,
}

impl<T: Twist> Walk<T> {
    #[inline(never)]
    fn new<G: Curve<Base = Prime<T>>>(pack: &[Pair<G, T>]) -> Self {
        let used = pack.iter().rev().fold(0, |used, (p, _)| used << 1 | LaneMask::from(p.is_some()));
        let [x, y] = Affine::gather(&pack.iter().map(|(p, _)| p.unwrap_or(Affine::BLANK)).collect::<Vec<_>>());
        let p = [-x, y].map(|coordinate| Prime::<T>::select(used, &coordinate, &Field::zero()));
        let (xs, ys): (Vec<_>, Vec<_>) = pack.iter().map(|(_, Affine { x, y })| (x, y)).unzip();
        let q = [Element::load(&xs), Element::load(&ys)];
        Self { p, multiple: [q[0].clone(), q[1].clone(), Element::from_bit(true)], q, used }
    }

    /// Doubles the multiple, and gives its tangent.
    #[inline(never)]
    fn double(&mut self, three_b: &Fp2<T>) -> Line<T> {
        let [x, y, z] = &self.multiple;
        let (yy, zz) = (y.square(), z.square());
        let (e, h) = (&zz * three_b, (y + z).square().minus_both(&yy, &zz));
        let f = e.times(3);
        let (x_factor, x3) = (x.square().times(3), &(x * y).times(2) * &(&yy - &f));
        self.multiple = [x3, &(&yy + &f).square() - &e.square().times(12), &yy.times(4) * &h];
        Line { y_factor: h, x_factor, constant: &yy - &e }
    }

    /// Adds a point to the multiple, and gives their chord. Only outside the subgroup can the two be equal or
    /// opposite, and `z` then stays zero.
    #[inline(never)]
    fn add(&mut self, x2: &Fp2<T>, y2: &Fp2<T>) -> Line<T> {
        let [x, y, z] = &self.multiple;
        let (rise, run) = (y - &(y2 * z), x - &(x2 * z));
        let square = run.square();
        let (cube, g) = (&run * &square, x * &square);
        let h = (&cube + &(z * &rise.square())).minus_both(&g, &g);
        self.multiple = [&run * &h, &(&rise * &(&g - &h)) - &(&cube * y), z * &cube];
        Line { constant: &(&rise * x2) - &(&run * y2), y_factor: run, x_factor: rise }
    }

    /// Whether `Q` is on the curve and the multiple is this point, in every lane.
    fn ends_at(&self, [x2, y2]: &[Fp2<T>; 2]) -> bool {
        let ([x, y, z], on_curve) = (&self.multiple, Affine::<T>::on_curve(&self.q[0].0, &self.q[1].0, &T::b()));
        on_curve & (x - &(x2 * z)).0.is_zero() & (y - &(y2 * z)).0.is_zero() & !z.0.is_zero() == T::Base::ALL
    }

    /// `f` times a line at `P`.
    #[inline(never)]
    fn apply(&self, Fp12([f0, f1]): &Fp12<T>, line: &Line<T>) -> Fp12<T> {
        let (x, y) = (line.x_factor.scaled(&self.p[0]), line.y_factor.scaled(&self.p[1]));
        let constant = Element::select(self.used, &line.constant, &Element::from_bit(true));
        if T::DIVIDES {
            // y + x·w + constant·w³
            let both = (f0 + f1).times_linear(&(&y + &x), &constant);
            Fp12::from_products(&f0.scaled(&y), &f1.times_linear(&x, &constant), &both)
        } else {
            // constant + x·w² + y·w³
            let (Fp6([h0, h1, h2]), both) = (f1.scaled(&y), (f0 + f1).times_linear(&constant, &(&x + &y)));
            Fp12::from_products(&f0.times_linear(&constant, &x), &Fp6([times_xi::<T>(&h2), h0, h1]), &both)
        }
    }
}

/// In each lane, the product of the Miller loops of that lane's pairs. It leaves out the sign of the seed.
/// It is `None` unless each `Q` is in the subgroup.
pub(super) fn loops<T: Twist, G: Curve<Base = Prime<T>>>(pairs: &[Pair<G, T>]) -> Option<Fp12<T>> {
    let mut walks: Vec<_> = pairs.chunks(T::Base::WIDTH).map(Walk::new).collect();
    let (mut f, three_b) = (Fp12::one(), Element(T::b()).times(3));
    let length = if T::SERIES == Series::Bn { 6 * T::SEED + 2 } else { T::SEED };
    for digit in signed_digits(length.unsigned_abs()) {
        f = f.square();
        for walk in &mut walks {
            let tangent = walk.double(&three_b);
            f = walk.apply(&f, &tangent);
            if digit != 0 {
                let [x, y] = &walk.q.clone();
                let chord = walk.add(x, &if digit < 0 { -y } else { y.clone() });
                f = walk.apply(&f, &chord);
            }
        }
    }
    let test = SubgroupTest::<T>::default();
    let psi = |[x, y]: &[Fp2<T>; 2]| test.image([&x.0, &y.0]).map(Element);
    for walk in &mut walks {
        let mut end = psi(&walk.q);
        if T::SERIES == Series::Bn {
            // Two more lines, through ψ(Q) and -ψ²(Q).
            for negate in [true, false] {
                let chord = walk.add(&end[0], &end[1]);
                (f, end) = (walk.apply(&f, &chord), psi(&end));
                if negate {
                    end[1] = -&end[1];
                }
            }
        }
        if !walk.ends_at(&end) {
            return None;
        }
    }
    Some(f)
}
