//! For the suite `turboplonk`: proves a product with and without GLV in turn, and prints a line of JSON for each proof.

#[path = "../tests/support/mod.rs"]
mod support;

use std::time::Instant;

use ark_ec::{AffineRepr, CurveGroup};
use ark_ed_on_bls12_381_bandersnatch::{EdwardsAffine, Fr as Scalar};
use ark_ff::UniformRand;
use frumious_testing::rng;
use frumious_turboplonk::{Blinders, Fr, Method};
use num_bigint::BigUint;
use support::{insecure_powers, statement};

fn main() {
    let rounds = std::env::args().nth(1).and_then(|text| text.parse().ok()).expect("give the number of rounds");
    let (point, methods) = (EdwardsAffine::generator(), [Method::Glv, Method::Plain]);
    let build = |scalar: Fr, method: Method| statement(point, scalar, method, &method.decompose(scalar));
    let shapes = methods.map(|method| build(1.into(), method));
    let (powers, tau) = insecure_powers(shapes[0].powers().max(shapes[1].powers()));
    let keys = shapes.map(|shape| frumious_work::run(async |work| shape.keys(&powers, tau, work).await).unwrap());
    for round in 0..rounds {
        let scalar = Scalar::rand(&mut rng(round));
        let product = (point * scalar).into_affine();
        for (method, key) in methods.into_iter().zip(&keys) {
            let start = Instant::now();
            let circuit = build(BigUint::from(scalar).into(), method);
            let (witness, blinders, built) = (circuit.witness(), Blinders::random().unwrap(), start.elapsed());
            let proof = frumious_work::run(async |work| key.prove(&powers, &witness, &blinders, false, work).await);
            let proved = start.elapsed();
            assert!(key.verifier.verify(&[point.x, point.y, product.x, product.y], &proof.unwrap()));
            let times = [built, proved - built, start.elapsed() - proved].map(|time| time.as_secs_f64() * 1e3);
            let (gates, size) = (circuit.rows.len(), circuit.size());
            println!(r#"{{"method": "{method:?}", "gates": {gates}, "size": {size}, "times": {times:?}}}"#);
        }
    }
}
