//! Keys, proofs and signals as they cross to JavaScript. Nothing is stored in this form.
//!
//! A number is little-endian, in ordinary form. A point is x then y, each from its lowest coefficient, or all zeros
//! for infinity. The decoders check that numbers are in range, and leave curves and subgroups to the verifier.

use ark_ec::{AffineRepr, short_weierstrass::SWCurveConfig};
use ark_ff::{BigInteger, Field, PrimeField, Zero};
use frumious_field::Integer;
use frumious_snark::{
    PairingCurve,
    family::ArkPoint,
    groth16::{Proof, Verifier, VerifyingKey},
    plonk,
};

/// Appends a field element.
pub fn write_element(bytes: &mut Vec<u8>, element: &impl Field) {
    element.to_base_prime_field_elements().for_each(|part| bytes.extend(part.into_bigint().to_bytes_le()));
}

/// Appends a point.
pub fn write_point<A: SWCurveConfig>(bytes: &mut Vec<u8>, point: &ArkPoint<A>) {
    let (x, y) = point.xy().unwrap_or_default();
    write_element(bytes, &x);
    write_element(bytes, &y);
}

fn take_element<F: Field>(bytes: &mut &[u8]) -> Option<F> {
    let parts = (0..F::extension_degree()).map(|_| {
        let mut integer = <F::BasePrimeField as PrimeField>::BigInt::default();
        for word in integer.as_mut() {
            *word = u64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?);
        }
        F::BasePrimeField::from_bigint(integer)
    });
    F::from_base_prime_field_elems(parts.collect::<Option<Vec<_>>>()?)
}

/// Takes one point from the front of `bytes`.
pub fn take_point<A: SWCurveConfig>(bytes: &mut &[u8]) -> Option<ArkPoint<A>> {
    let (x, y): (A::BaseField, A::BaseField) = (take_element(bytes)?, take_element(bytes)?);
    Some(if x.is_zero() && y.is_zero() { ArkPoint::identity() } else { ArkPoint::new_unchecked(x, y) })
}

/// `A`, `B`, `C`.
pub fn encode_proof<E: PairingCurve>(proof: &Proof<E>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_point(&mut bytes, &proof.a);
    write_point(&mut bytes, &proof.b);
    write_point(&mut bytes, &proof.c);
    bytes
}

/// Takes one proof from the front of `bytes`.
pub fn take_proof<E: PairingCurve>(bytes: &mut &[u8]) -> Option<Proof<E>> {
    Some(Proof { a: take_point(bytes)?, b: take_point(bytes)?, c: take_point(bytes)? })
}

/// The number of public signals in four bytes; `α`, `β`, `γ`, `δ`, `e(α, β)`, and the input bases.
pub fn encode_verifier<E: PairingCurve>(verifier: &Verifier<E>) -> Vec<u8> {
    let key = verifier.key();
    let mut bytes = (key.inputs.len() as u32 - 1).to_le_bytes().to_vec();
    write_point(&mut bytes, &key.alpha);
    [key.beta, key.gamma, key.delta].iter().for_each(|point| write_point(&mut bytes, point));
    write_element(&mut bytes, &verifier.alpha_beta());
    key.inputs.iter().for_each(|point| write_point(&mut bytes, point));
    bytes
}

/// `α`, `β`, `γ`, `δ`, and the input bases.
pub fn decode_verifying_key<E: PairingCurve>(mut bytes: &[u8]) -> Option<VerifyingKey<E>> {
    let bytes = &mut bytes;
    let (alpha, beta, gamma, delta) = (take_point(bytes)?, take_point(bytes)?, take_point(bytes)?, take_point(bytes)?);
    let inputs = std::iter::from_fn(|| (!bytes.is_empty()).then(|| take_point(bytes))).collect::<Option<_>>()?;
    Some(VerifyingKey { alpha, beta, gamma, delta, inputs })
}

fn take_all<T: Default, const N: usize>(bytes: &mut &[u8], take: fn(&mut &[u8]) -> Option<T>) -> Option<[T; N]> {
    let mut items = std::array::from_fn(|_| T::default());
    items.iter_mut().try_for_each(|item| take(bytes).map(|taken| *item = taken)).map(|()| items)
}

/// The nine points, then the six values.
pub fn encode_plonk_proof<E: PairingCurve>(proof: &plonk::Proof<E>) -> Vec<u8> {
    let mut bytes = Vec::new();
    proof.points.iter().for_each(|point| write_point(&mut bytes, point));
    proof.values.iter().for_each(|value| write_element(&mut bytes, value));
    bytes
}

/// The reverse of [`encode_plonk_proof`].
pub fn decode_plonk_proof<E: PairingCurve>(mut bytes: &[u8]) -> Option<plonk::Proof<E>> {
    let proof = plonk::Proof { points: take_all(&mut bytes, take_point)?, values: take_all(&mut bytes, take_element)? };
    bytes.is_empty().then_some(proof)
}

/// The number of public signals and the logarithm of the domain's size, in four bytes each; `k₁`, `k₂`, the eight
/// commitments, `τ` in G2, and `ω`.
pub fn encode_plonk_verifier<E: PairingCurve>(verifier: &plonk::Verifier<E>) -> Vec<u8> {
    let key = verifier.key();
    let mut bytes = [key.public as u32, key.log_size].map(u32::to_le_bytes).concat();
    key.shifts.iter().for_each(|shift| write_element(&mut bytes, shift));
    key.fixed.iter().for_each(|point| write_point(&mut bytes, point));
    write_point(&mut bytes, &key.tau);
    write_element(&mut bytes, &verifier.root());
    bytes
}

/// As from [`encode_plonk_verifier`], without `ω`.
pub fn decode_plonk_key<E: PairingCurve>(mut bytes: &[u8]) -> Option<plonk::VerifyingKey<E>> {
    let bytes = &mut bytes;
    let [public, log_size] = take_all(bytes, |bytes| Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?)))?;
    let (shifts, fixed) = (take_all(bytes, take_element)?, take_all(bytes, take_point)?);
    Some(plonk::VerifyingKey { public: public as usize, log_size, shifts, fixed, tau: take_point(bytes)? })
}

/// Field elements, end to end.
pub fn decode_elements<F: Field>(mut bytes: &[u8]) -> Option<Vec<F>> {
    std::iter::from_fn(|| (!bytes.is_empty()).then(|| take_element(&mut bytes))).collect()
}

/// Integers, end to end.
pub fn encode_integers(integers: &[impl Integer]) -> Vec<u8> {
    integers.iter().flat_map(Integer::le_bytes).collect()
}

/// The reverse of [`encode_integers`].
pub fn decode_integers<I: Integer>(bytes: &[u8]) -> Option<Vec<I>> {
    bytes.len().is_multiple_of(I::BYTES).then(|| bytes.chunks_exact(I::BYTES).map(I::from_le_bytes).collect())
}
