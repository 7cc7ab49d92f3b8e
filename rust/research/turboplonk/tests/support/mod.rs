//! A statement about a product, and powers of a `τ` that is no secret.

use ark_ec::{AffineRepr, CurveGroup, ScalarMul};
use ark_ed_on_bls12_381_bandersnatch::EdwardsAffine;
use ark_ff::Field;
use frumious_snark::{
    family::{Bls12_381, G1Point, G2Point},
    kzg::CommitKey,
};
use frumious_testing::to_point;
use frumious_turboplonk::{Circuit, Decomposition, Fr, Method, multiply_with};
use frumious_work::Shard;

/// That the last two public values are the first two, as a point, times a secret scalar.
pub fn statement(point: EdwardsAffine, scalar: Fr, method: Method, decomposition: &Decomposition) -> Circuit {
    let mut circuit = Circuit::default();
    let [x, y, scalar] = [point.x, point.y, scalar].map(|value| circuit.variable(value));
    let product = multiply_with(&mut circuit, [x, y], scalar, method, decomposition);
    [[x, y], product].concat().into_iter().for_each(|coordinate| circuit.publish(coordinate));
    circuit
}

pub fn insecure_powers(count: usize) -> (CommitKey<Bls12_381>, G2Point<Bls12_381>) {
    let tau = Fr::from(0x5eed);
    let exponents: Vec<_> = (0..count as u64).map(|i| tau.pow([i])).collect();
    let powers = G1Point::<Bls12_381>::generator().into_group().batch_mul(&exponents);
    let key = CommitKey::new(powers.iter().map(to_point).collect(), Shard::WHOLE, count);
    (key, (G2Point::<Bls12_381>::generator() * tau).into_affine())
}
