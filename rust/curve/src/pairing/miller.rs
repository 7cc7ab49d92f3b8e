//! Miller loops, in the homogeneous coordinates of Costello, Lange and Naehrig, "Faster Pairing Computations on Curves
//! with High-Degree Twists". A line may be off by a factor from a subfield, which the final exponentiation removes.

use frumious_field::{Field, LaneMask};

use super::{
    Series, Twist,
    element::Element,
    tower::{Fp2, Fp6, Fp12, times_xi},
};
use crate::{Affine, Curve, subgroup::signed_digits};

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
    /// The lanes that have a pair of their own. In the others `P` is `(0, 0)`, so a line is a constant.
    used: LaneMask,
}

impl<T: Twist> Walk<T> {
    #[inline(never)]
    fn new<G: Curve<Base = Prime<T>>>(pack: &[(Affine<G>, Affine<T>)]) -> Self {
        let used = (1 << pack.len()) - 1;
        let [x, y] = Affine::gather(&pack.iter().map(|pair| pair.0).collect::<Vec<_>>());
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

    /// Adds a point to the multiple, and gives their chord. In the subgroup the two are never equal or opposite.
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
pub(super) fn loops<T: Twist, G: Curve<Base = Prime<T>>>(pairs: &[(Affine<G>, Affine<T>)]) -> Fp12<T> {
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
    if T::SERIES == Series::Bn {
        // Two more lines, through π(Q) and -π²(Q).
        let gamma = Element(T::Base::from_hex(T::FROBENIUS));
        let (x_factor, y_factor) = (gamma.square(), &gamma.square() * &gamma);
        for walk in &mut walks {
            let [mut x, mut y] = walk.q.clone();
            for _ in 0..2 {
                (x, y) = (&x.conjugate() * &x_factor, &y.conjugate() * &y_factor);
                let chord = walk.add(&x, &y);
                (f, y) = (walk.apply(&f, &chord), -&y);
            }
        }
    }
    f
}
