//! The packed points of Bandersnatch and Jubjub. They come and go on the twisted Edwards model, and are summed on the
//! Weierstrass one. The identity is read as `(0, 1)` or as all zeros, and written as all zeros.

use frumious_curve::{Affine, Curve, ScalarInt, form::Degenerate};
use frumious_edwards::{
    EdwardsCurve, Extended, Fq, Group, Models, OnWeierstrass, law::Serial, models::Weierstrass, scalar::magnitude,
};
use frumious_field::{Field, Integer, LaneMask, PrimeField, Tail, Uint};
use frumious_msm::{Bases, Scalar};

use crate::{
    points::{Fault, OFF_CURVE, OUT_OF_RANGE, OUTSIDE_SUBGROUP},
    scalars::{reduce_scalars, reduced},
};

const NUMBER: usize = Uint::<4>::BYTES;

/// Points that are packed on another model than `C`.
pub(crate) trait OtherModel<C: Curve>: Send + Sync {
    /// The bases that each point becomes.
    fn terms_per_point(&self) -> usize;
    /// Checks and converts points. Indices, those of faults too, count terms.
    fn decode(&self, bytes: &[u8]) -> Result<Bases<Affine<C>>, Fault>;
    /// Turns packed scalars into those of their terms.
    fn scalars(&self, bytes: &[u8], scalars: &mut [Scalar<ScalarInt<C>>]);
    /// Fails for a point that has no affine image.
    fn encode(&self, point: &Affine<C>) -> Result<Vec<u8>, Degenerate>;
}

pub(crate) struct Twisted<E: EdwardsCurve> {
    group: Group<Serial<E, Fq>>,
    models: Models<Fq>,
    subgroup_check: bool,
    glv: bool,
}

impl<E: EdwardsCurve> Twisted<E> {
    pub fn new(subgroup_check: bool, glv: bool) -> Self {
        Self { group: Group::default(), models: Models::of::<E>(), subgroup_check, glv: glv && E::GLV.is_some() }
    }

    /// One pack of records. A fault has the index of its lane.
    #[inline(never)]
    fn checked(&self, records: &[[u8; 2 * NUMBER]]) -> Result<Extended<Fq>, Fault> {
        let number = |lane: usize, i: usize| Uint::<4>::from_le_bytes(&records.in_lane(lane)[i * NUMBER..]);
        if let Some(lane) = (0..records.len()).find(|&lane| number(lane, 0).max(number(lane, 1)) >= Fq::MODULUS) {
            return Err((lane, OUT_OF_RANGE));
        }
        let [x, y] = [0, 1].map(|i| Fq::from_integers(|lane| number(lane, i)));
        let y = Fq::select(x.is_zero() & y.is_zero(), &Fq::one(), &y);
        let require = |passed: LaneMask, cause| {
            if passed == Fq::ALL { Ok(()) } else { Err((passed.trailing_ones() as usize, cause)) }
        };
        require(self.group.on_curve(&x, &y), OFF_CURVE)?;
        let points = Extended::from_affine(&x, &y);
        if self.subgroup_check {
            require(self.group.in_subgroup(&points), OUTSIDE_SUBGROUP)?;
        }
        Ok(points)
    }
}

impl<E: EdwardsCurve> OtherModel<OnWeierstrass<E>> for Twisted<E> {
    fn terms_per_point(&self) -> usize {
        1 + usize::from(self.glv)
    }

    fn decode(&self, bytes: &[u8]) -> Result<Bases<Affine<OnWeierstrass<E>>>, Fault> {
        let (records, terms, mut packs) = (bytes.as_chunks().0, self.terms_per_point(), Vec::new());
        for (pack, first) in records.chunks(Fq::WIDTH).zip((0..).step_by(Fq::WIDTH)) {
            let points = self.checked(pack).map_err(|(lane, cause)| ((first + lane) * terms, cause))?;
            packs.push(self.models.edwards_to_weierstrass(&points));
            if self.glv {
                packs.push(self.models.edwards_to_weierstrass(&self.group.endomorphism(&points)));
            }
        }
        let mut inverses: Vec<_> = packs.iter().map(|pack| pack.z).collect();
        Fq::invert_all(&mut inverses);
        for (Weierstrass { x, y, .. }, inverse) in packs.iter_mut().zip(&inverses) {
            (*x, *y) = (*x * inverse, *y * inverse);
        }
        let base = |term: usize| {
            let (point, image) = (term / terms, term % terms);
            let (Weierstrass { x, y, z }, lane) = (&packs[point / Fq::WIDTH * terms + image], point & (Fq::WIDTH - 1));
            (z.is_zero() >> lane & 1 == 0).then(|| Affine { x: x.lane(lane), y: y.lane(lane) })
        };
        Ok((0..records.len() * terms).map(base).collect())
    }

    fn scalars(&self, bytes: &[u8], scalars: &mut [Scalar<Uint<4>>]) {
        let Some(glv) = E::GLV.filter(|_| self.glv) else { return reduce_scalars::<E::Scalar>(bytes, scalars) };
        let order = E::Scalar::MODULUS;
        for (pair, bytes) in scalars.as_chunks_mut().0.iter_mut().zip(bytes.chunks_exact(NUMBER)) {
            *pair = glv.split(&reduced::<E::Scalar>(bytes)).map(|half| {
                Scalar::new(&if half < 0 { order.wrapping_sub(&magnitude(half)) } else { magnitude(half) }, &order)
            });
        }
    }

    fn encode(&self, Affine { x, y }: &Affine<OnWeierstrass<E>>) -> Result<Vec<u8>, Degenerate> {
        let point = self.models.weierstrass_to_edwards(&Weierstrass { x: Fq::splat(x), y: Fq::splat(y), z: Fq::one() });
        if point.z.is_zero() != 0 {
            return Err(Degenerate);
        }
        let coordinates = self.group.to_affine(&point, &Fq::one()).map(|coordinate| coordinate.to_integer());
        Ok(coordinates.iter().flat_map(Integer::le_bytes).collect())
    }
}
