//! Many bases times one small factor, as fixed-base tables need them.

use frumious_field::{Field, Tail};

use super::{BatchAffine, Degenerate, Edwards, ExtendedJacobian, Form};
use crate::{
    Affine, Curve,
    edwards::{Custom, Maps},
};

/// A form for which tables can be built. Its methods fail only on points outside the subgroup.
pub trait Scalable: Form {
    /// Each base times a `factor` above zero.
    fn times(bases: &[Self::Base], factor: u32) -> Result<Vec<Self::Base>, Degenerate>;
    /// A sum as a base; `None` is infinity.
    fn to_base(sum: Self::Sum) -> Result<Option<Self::Base>, Degenerate>;
}

impl<C: Curve> Scalable for BatchAffine<C> {
    fn times(bases: &[Affine<C>], factor: u32) -> Result<Vec<Affine<C>>, Degenerate> {
        // The non-adjacent form, but for 3, where it would cost a doubling more.
        let (factor, triple) = (u64::from(factor), 3 * u64::from(factor));
        let (plus, minus) = if factor == 3 { (3, 0) } else { ((triple & !factor) >> 1, (factor & !triple) >> 1) };
        let (mut products, mut reached) = (bases.to_vec(), plus.ilog2());
        for bit in (0..reached).rev() {
            let has_digit = (plus | minus) >> bit & 1 == 1;
            if has_digit || bit == 0 {
                double_all(&mut products, reached - bit)?;
                reached = bit;
            }
            if has_digit {
                add_all(&mut products, bases, minus >> bit & 1 == 1)?;
            }
        }
        Ok(products)
    }

    fn to_base(sum: Self::Sum) -> Result<Option<Affine<C>>, Degenerate> {
        Ok(sum)
    }
}

impl<C: Curve> Scalable for ExtendedJacobian<C> {
    fn times(bases: &[Affine<C>], factor: u32) -> Result<Vec<Affine<C>>, Degenerate> {
        BatchAffine::times(bases, factor)
    }

    fn to_base(sum: Self::Sum) -> Result<Option<Affine<C>>, Degenerate> {
        Ok(sum)
    }
}

impl<C: Curve> Scalable for Edwards<C> {
    fn times(bases: &[Custom<C>], factor: u32) -> Result<Vec<Custom<C>>, Degenerate> {
        let maps = Maps::default();
        let affine: Option<Vec<_>> = maps.from_edwards(bases).map_err(|_| Degenerate)?.into_iter().collect();
        maps.to_edwards(&BatchAffine::times(&affine.ok_or(Degenerate)?, factor)?).map_err(|_| Degenerate)
    }

    fn to_base(sum: Self::Sum) -> Result<Option<Custom<C>>, Degenerate> {
        Ok(Maps::default().to_edwards(sum.as_slice()).map_err(|_| Degenerate)?.pop())
    }
}

/// Doubles each point `times` times in Jacobian coordinates, for six multiplications each. Holding `2Y` in place of
/// `Y` takes the small factors out of the formulas.
#[inline(never)]
fn double_all<C: Curve>(points: &mut [Affine<C>], times: u32) -> Result<(), Degenerate> {
    let packs = points.len().div_ceil(C::Base::WIDTH);
    let (mut numerators, mut denominators) = (Vec::with_capacity(packs), Vec::with_capacity(packs));
    for pack in points.chunks(C::Base::WIDTH) {
        let [mut x, y] = Affine::gather(pack);
        let (mut twice_y, mut z) = (y.double().reduce(), C::Base::one());
        for _ in 0..times {
            let (xx, yy) = (x.square(), twice_y.square());
            let (m, s) = (C::plus_a_times((xx.double() + xx).reduce(), || z.square().square()), x * yy);
            (x, z) = ((m.square() - s.double()).reduce(), z * twice_y);
            twice_y = C::Base::sum_of_products(&m.double(), &(s - x), &yy, &-yy);
        }
        if z.is_zero() != 0 {
            return Err(Degenerate);
        }
        numerators.push([x, twice_y]);
        denominators.push(z.double());
    }
    C::Base::invert_all(&mut denominators);
    for ((pack, [x, twice_y]), half_inverse) in points.chunks_mut(C::Base::WIDTH).zip(&numerators).zip(&denominators) {
        let square = half_inverse.double().reduce().square();
        (*x * square).scatter(pack, |pack, lane| &mut pack.in_lane_mut(lane).x);
        (*twice_y * square * half_inverse).scatter(pack, |pack, lane| &mut pack.in_lane_mut(lane).y);
    }
    Ok(())
}

fn add_all<C: Curve>(points: &mut [Affine<C>], addends: &[Affine<C>], negate: bool) -> Result<(), Degenerate> {
    let count = points.len();
    let mut both = points.to_vec();
    both.extend(addends.iter().map(|addend| addend.neg_if(negate)));
    let padded = (0..count.next_multiple_of(C::Base::WIDTH)).map(|i| points.index_of_lane(i));
    let pairs: Vec<_> = padded.map(|i| [i as u32, (count + i) as u32]).collect();
    let mut adder = BatchAffine::<C>::new(pairs.len());
    adder.add(0, &mut both, &pairs);
    points.copy_from_slice(&both[..count]);
    if (0..pairs.len() / C::Base::WIDTH).any(|pack| adder.infinities(pack) != 0) { Err(Degenerate) } else { Ok(()) }
}
