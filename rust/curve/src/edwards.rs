//! The twisted Edwards model `-x² + y² = 1 + d·x²y²` of a curve such as `Y² = X³ + 1`, after Botrel and El Housni,
//! "Faster Montgomery multiplication and Multi-Scalar-Multiplication for SNARKs".
//!
//! ```text
//! there:  n = X + shift,  x = f·n/Y,  y = (n - s)/(n + s)
//! back:   n = s(1 + y)/(1 - y),  X = n - shift,  Y = f·n/x
//! ```

use frumious_field::{Field, LaneMask, Tail};

use crate::{Affine, Coordinate, Curve};

/// The constants of the model, in hexadecimal. Their values below are those for `Y² = X³ + 1`.
#[derive(Clone, Copy)]
pub struct EdwardsModel {
    /// 1: `(-shift, 0)` has order 2.
    pub shift: &'static str,
    /// `√3`.
    pub s: &'static str,
    /// `√(3 - 2s)`.
    pub f: &'static str,
    /// `7 + 4s`. It is a square, so the addition law is complete only within the subgroup.
    pub d: &'static str,
}

/// A base in the paper's custom coordinates.
#[derive(Clone, Copy)]
pub struct Custom<C: Curve> {
    /// `y - x`.
    pub difference: Coordinate<C>,
    /// `y + x`.
    pub sum: Coordinate<C>,
    /// `2d·x·y`.
    pub product: Coordinate<C>,
}

/// The maps between the two models, for a curve that [has both](Curve::EDWARDS). Each call inverts once.
pub struct Maps<C: Curve> {
    shift: C::Base,
    s: C::Base,
    f: C::Base,
    pub(crate) twice_d: C::Base,
}

impl<C: Curve> Default for Maps<C> {
    fn default() -> Self {
        let EdwardsModel { shift, s, f, d } = C::EDWARDS.expect("the curve has an Edwards model");
        let [shift, s, f, d] = [shift, s, f, d].map(|hex| C::Base::from_hex(&[hex]));
        Self { shift, s, f, twice_d: d.double().reduce() }
    }
}

/// A pack of points `(x/z, y/z)`.
pub(crate) struct Projective<C: Curve> {
    pub x: C::Base,
    pub y: C::Base,
    pub z: C::Base,
}

/// The index of the first lane in `mask`, in pack number `pack`.
fn first_of<F: Field>(mask: LaneMask, pack: usize) -> Result<(), usize> {
    if mask == 0 { Ok(()) } else { Err(pack * F::WIDTH + mask.trailing_zeros() as usize) }
}

impl<C: Curve> Maps<C> {
    /// Converts points of the curve. Fails with the index of one of order 2 or 4 that the map leaves out.
    pub fn to_edwards(&self, points: &[Affine<C>]) -> Result<Vec<Custom<C>>, usize> {
        let parts = |pack: &[Affine<C>]| {
            let [x, y] = Affine::gather(pack);
            let shifted = (x + self.shift).reduce();
            (shifted, shifted + self.s, y)
        };
        let mut inverses = Vec::with_capacity(points.len().div_ceil(C::Base::WIDTH));
        for (i, pack) in points.chunks(C::Base::WIDTH).enumerate() {
            let (_, raised, y) = parts(pack);
            inverses.push(raised * y);
            first_of::<C::Base>(inverses[i].is_zero(), i)?;
        }
        C::Base::invert_all(&mut inverses);

        let zero = C::Base::STORED_ZERO;
        let mut bases = vec![Custom { difference: zero, sum: zero, product: zero }; points.len()];
        let packs = points.chunks(C::Base::WIDTH).zip(bases.chunks_mut(C::Base::WIDTH));
        for ((pack, bases), inverse) in packs.zip(&inverses) {
            let (shifted, raised, y) = parts(pack);
            let (x, y) = (self.f * shifted * (raised * inverse), (shifted - self.s) * (y * inverse));
            (y - x).reduce().scatter(bases, |bases, lane| &mut bases.in_lane_mut(lane).difference);
            (y + x).reduce().scatter(bases, |bases, lane| &mut bases.in_lane_mut(lane).sum);
            (x * y * self.twice_d).scatter(bases, |bases, lane| &mut bases.in_lane_mut(lane).product);
        }
        Ok(bases)
    }

    /// Converts back. Fails with the index of a triple that is no point of the model.
    pub fn from_edwards(&self, bases: &[Custom<C>]) -> Result<Vec<Option<Affine<C>>>, usize> {
        let two = C::Base::one().double().reduce();
        let mut packs = Vec::with_capacity(bases.len().div_ceil(C::Base::WIDTH));
        for (i, pack) in bases.chunks(C::Base::WIDTH).enumerate() {
            let at = |lane: usize| pack.in_lane(lane);
            let (difference, sum) =
                (C::Base::gather(|lane| &at(lane).difference), C::Base::gather(|lane| &at(lane).sum));
            let product = C::Base::gather(|lane| &at(lane).product);
            // With x and y doubled: 4·product = 2d·xy, and 8(y² - x² - 1) = product·xy.
            let (x, y) = ((sum - difference).reduce(), (sum + difference).reduce());
            let (xy, four) = (x * y, two.square());
            let consistent = (product * four - xy * self.twice_d).is_zero();
            let on_curve = ((difference * sum - C::Base::one()) * four.double() - product * xy).is_zero();
            first_of::<C::Base>(!(consistent & on_curve) & C::Base::ALL, i)?;
            packs.push(Projective { x, y, z: two });
        }
        Ok(self.to_weierstrass(&packs, bases.len()))
    }

    /// The first `count` points of some packs in which no `z` is zero.
    pub(crate) fn to_weierstrass(&self, packs: &[Projective<C>], count: usize) -> Vec<Option<Affine<C>>> {
        let mut inverses: Vec<_> = packs.iter().map(|Projective { x, y, z }| (*z - y) * x).collect();
        C::Base::invert_all(&mut inverses);
        let points = packs.iter().zip(&inverses).flat_map(|(Projective { x, y, z }, inverse)| {
            // Where x is 0 the inverse is too. That gives (-shift, 0), which is right for y = -1; y = 1 is the identity.
            let (n_over_x, identity) = (self.s * (*z + y) * inverse, (*z - y).is_zero());
            let (x, y) = ((n_over_x * x - self.shift).reduce(), self.f * n_over_x * z);
            (0..C::Base::WIDTH).map(move |i| (identity >> i & 1 == 0).then(|| Affine { x: x.lane(i), y: y.lane(i) }))
        });
        points.take(count).collect()
    }
}
