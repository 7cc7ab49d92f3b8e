//! The pairing-friendly curves, as this project's groups and as arkworks', and the conversions between the two.

use ark_ec::{
    AffineRepr,
    pairing::Pairing,
    short_weierstrass::{self, SWCurveConfig},
};
use ark_ff::Field as _;
use frumious_curve::{
    Affine, Curve, ScalarInt, SubgroupTest,
    form::BatchAffine,
    pairing::{Target, Twist},
};
use frumious_field::{Field, Integer, PrimeField};
use frumious_msm::{Bases, Scalar, msm};
use frumious_work::{Control, block_on};

use crate::Secret;

/// Two groups with a pairing.
pub trait PairingCurve: Copy + Send + Sync + 'static {
    /// The name, as snarkjs spells it.
    const NAME: &str;
    /// The least non-residue of the scalar field. The roots of unity of a `.zkey` are its powers.
    const NON_RESIDUE: u64;

    /// The base field.
    type Fq: PrimeField;
    /// The scalar field.
    type Fr: PrimeField;
    /// The first group.
    type G1: Curve<Base = Self::Fq, Scalar = Self::Fr>;
    /// The second group.
    type G2: Twist<Base: Field<Prime = Self::Fq>, Scalar = Self::Fr>;
    /// The first group in arkworks.
    type ArkG1: SWCurveConfig<ScalarField = ArkScalar<Self>>;
    /// The second group in arkworks.
    type ArkG2: SWCurveConfig<ScalarField = ArkScalar<Self>>;
    /// The pairing in arkworks, for its types. [`pairing_product`] computes it.
    type Pairing: Pairing<G1Affine = G1Point<Self>, G2Affine = G2Point<Self>>;
}

/// A point in arkworks.
pub type ArkPoint<A> = short_weierstrass::Affine<A>;
/// A point of G1 in arkworks.
pub type G1Point<E> = ArkPoint<<E as PairingCurve>::ArkG1>;
/// A point of G2 in arkworks.
pub type G2Point<E> = ArkPoint<<E as PairingCurve>::ArkG2>;
/// A scalar in arkworks.
pub type ArkScalar<E> = <<E as PairingCurve>::Pairing as Pairing>::ScalarField;
/// A value of the pairing in arkworks.
pub type ArkTarget<E> = <<E as PairingCurve>::Pairing as Pairing>::TargetField;
/// The integer of a scalar.
pub type FrInt<E> = <<E as PairingCurve>::Fr as PrimeField>::Int;
/// A scalar at rest.
pub type FrStored<E> = <<E as PairingCurve>::Fr as Field>::Stored;

/// Declares each [`PairingCurve`] from a module of `frumious_curve` and a crate of arkworks.
macro_rules! pairing_curves {
    ($($(#[$doc:meta])* $curve:ident, $name:literal, $non_residue:literal, $ours:ident, $ark:ident;)*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug)]
            pub struct $curve;

            impl PairingCurve for $curve {
                const NAME: &str = $name;
                const NON_RESIDUE: u64 = $non_residue;

                type Fq = frumious_curve::$ours::Fq;
                type Fr = frumious_curve::$ours::Fr;
                type G1 = frumious_curve::$ours::G1;
                type G2 = frumious_curve::$ours::G2;
                type ArkG1 = $ark::g1::Config;
                type ArkG2 = $ark::g2::Config;
                type Pairing = $ark::$curve;
            }
        )*

        /// The [name](PairingCurve::NAME) of each curve, and the words of its two primes: that of its coordinates, then
        /// that of its scalars.
        pub const CURVES: &[(&str, [&[u64]; 2])] =
            &[$(($name, [&<$curve as PairingCurve>::Fq::MODULUS.0, &<$curve as PairingCurve>::Fr::MODULUS.0])),*];
    };
}

pairing_curves! {
    /// BN254.
    Bn254, "bn128", 5, bn254, ark_bn254;
    /// BLS12-381.
    Bls12_381, "bls12381", 5, bls12_381, ark_bls12_381;
    /// BLS12-377.
    Bls12_377, "bls12377", 11, bls12_377, ark_bls12_377;
}

/// An integer as an element of an arkworks prime field, if it is below the modulus.
pub fn ark_from_integer<A: ark_ff::PrimeField>(integer: &impl Integer) -> Option<A> {
    let mut big = A::BigInt::default();
    big.as_mut().copy_from_slice(integer.words());
    A::from_bigint(big)
}

/// An element of an arkworks prime field, as an integer.
pub fn integer_from_ark<I: Integer>(element: &impl ark_ff::PrimeField) -> I {
    let mut integer = I::ZERO;
    integer.words_mut().copy_from_slice(element.into_bigint().as_ref());
    integer
}

/// A scalar of arkworks, in every lane.
#[inline(never)]
pub fn scalar_from_ark<E: PairingCurve>(scalar: ArkScalar<E>) -> E::Fr {
    E::Fr::from_integer(&integer_from_ark(&scalar))
}

/// The first lane, as a scalar of arkworks.
#[inline(never)]
pub fn scalar_to_ark<E: PairingCurve>(pack: &E::Fr) -> ArkScalar<E> {
    ark_from_integer(&pack.to_integer()).expect("both sides have one field")
}

/// An element of arkworks, from its coefficients over one of our fields.
fn element_to_ark<F: Field, A: ark_ff::Field>(coefficients: &[F::Stored]) -> A {
    let part = |i: usize| ark_from_integer(&F::splat(&coefficients[i / F::DEGREE]).part(i % F::DEGREE).to_integer());
    A::from_base_prime_field_elems((0..coefficients.len() * F::DEGREE).filter_map(part))
        .expect("both sides have one field")
}

/// One of our points in arkworks.
pub fn to_ark<C: Curve, A: SWCurveConfig>(point: Option<&Affine<C>>) -> ArkPoint<A> {
    let coordinate = |stored| element_to_ark::<C::Base, _>(&[stored]);
    point.map_or(ArkPoint::identity(), |point| ArkPoint::new_unchecked(coordinate(point.x), coordinate(point.y)))
}

/// A point of arkworks as one of ours.
pub fn from_ark<C: Curve, A: SWCurveConfig>(point: &ArkPoint<A>) -> Option<Affine<C>> {
    let coordinate = |element: A::BaseField| {
        let parts: Vec<_> = element.to_base_prime_field_elements().collect();
        C::Base::from_parts(|i| PrimeField::from_integer(&integer_from_ark(&parts[i]))).lane(0)
    };
    point.xy().map(|(x, y)| Affine { x: coordinate(x), y: coordinate(y) })
}

/// Whether each point is on its curve and in the subgroup of prime order.
#[inline(never)]
pub fn are_valid<C: Curve, A: SWCurveConfig>(points: &[ArkPoint<A>]) -> bool {
    let (finite, b, test) =
        (points.iter().filter_map(from_ark::<C, A>).collect::<Vec<_>>(), C::b(), SubgroupTest::<C>::default());
    finite.chunks(C::Base::WIDTH).all(|pack| {
        let [x, y] = Affine::gather(pack);
        Affine::<C>::on_curve(&x, &y, &b) == C::Base::ALL && test.passes(&x, &y) == C::Base::ALL
    })
}

/// The product of the pairings. Each point of G1 must be [valid](are_valid); if one of G2 is not, it gives zero.
#[inline(never)]
pub fn pairing_product<E: PairingCurve>(pairs: &[(G1Point<E>, G2Point<E>)]) -> Target<E::G2> {
    let finite = pairs.iter().filter_map(|(p, q)| Some((from_ark::<E::G1, _>(p), from_ark(q)?)));
    Target::product(&finite.collect::<Vec<_>>()).unwrap_or(Target::ZERO)
}

/// A value of the pairing, in arkworks.
pub fn target_to_ark<E: PairingCurve>(value: &Target<E::G2>) -> ArkTarget<E> {
    element_to_ark::<<E::G2 as Curve>::Base, _>(&value.0)
}

/// The sum of a few points, which may be secret.
#[inline(never)]
pub(crate) fn total<C: Curve, A: SWCurveConfig>(points: &[ArkPoint<A>]) -> ArkPoint<A> {
    combine::<C, A>(points, &|_| ScalarInt::<C>::from_u64(1))
}

/// The sum of a few points, each times a scalar below the order. The scalars may be secret.
#[inline(never)]
pub(crate) fn combine<C: Curve, A: SWCurveConfig>(
    points: &[ArkPoint<A>],
    factor: &dyn Fn(usize) -> ScalarInt<C>,
) -> ArkPoint<A> {
    let bases: Bases<_> = points.iter().map(from_ark::<C, A>).collect();
    let mut scalars = Secret::new(Scalar::ZERO, points.len());
    scalars.iter_mut().enumerate().for_each(|(i, scalar)| *scalar = Scalar::new(&factor(i), &C::Scalar::MODULUS));
    let sum = block_on(msm::<BatchAffine<C>>(bases.terms(&scalars), Control::new(1).work()));
    to_ark(sum.expect("affine sums cannot fail").as_ref())
}
