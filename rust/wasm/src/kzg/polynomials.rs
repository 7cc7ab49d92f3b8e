//! KZG on polynomials by their coefficients. Scalars and points cross in their [plain] form.

use std::sync::Arc;

use frumious_formats::{
    Code, Error, plain,
    ptau::{PtauFile, read_polynomial},
};
use frumious_snark::{
    PairingCurve,
    family::{ArkScalar, G1Point, are_valid},
    kzg::monomial,
};
use wasm_bindgen::prelude::*;

use super::{Committer, leader::lead, loaded};
use crate::{
    Curve,
    host::{HostFile, HostPeers},
    job::Job,
};

fn scalars(bytes: &[u8]) -> Vec<ArkScalar<Curve>> {
    plain::decode_elements(bytes).expect("the caller checks the range")
}

fn point(mut bytes: &[u8], name: &str) -> Result<G1Point<Curve>, Error> {
    let point = plain::take_point(&mut bytes).expect("the caller checks the range");
    if are_valid::<<Curve as PairingCurve>::G1, _>(&[point]) {
        return Ok(point);
    }
    let cause = if point.is_on_curve() { "is outside the subgroup" } else { "is not on the curve" };
    Err(Error::new(Code::InvalidPoint, format!("The {name} {cause}. Check that it was made on this setup's curve.")))
}

#[wasm_bindgen]
impl Committer {
    /// Reads a `.ptau`, and reserves the memory of every later job. Gives the limits that hold, in four bytes each.
    #[wasm_bindgen(js_name = loadPtau)]
    pub fn load_ptau(&self, file: HostFile, max_degree: Option<u32>, max_points: Option<u32>) -> Job {
        let (state, shard) = (self.state.clone(), self.shard);
        Job::new(self.threads, async move |job| {
            let (source, work) = (job.open(file), job.control.work());
            let [degree, points] = [max_degree, max_points].map(|limit| limit.map(|limit| limit as usize));
            let mut file = PtauFile::open(&source, degree, points).await?;
            file.reserve(shard, work.threads())?;
            if shard.index == 0 {
                let powers = file.read_powers(work.part(0.0)).await?;
                state.powers.get_or_init(|| powers);
            }
            let key = file.read_key(shard, work).await?;
            state.key.get_or_init(|| Arc::new(key));
            Ok([file.length - 1, file.points].map(|limit| (limit as u32).to_le_bytes()).concat())
        })
    }

    /// Reads coefficients. Gives the commitment.
    #[wasm_bindgen(js_name = commitPolynomial)]
    pub fn commit_polynomial(&self, file: HostFile, peers: HostPeers) -> Job {
        let key = loaded(&self.state.key).clone();
        Job::new(self.threads, async move |job| {
            let (coefficients, mut bytes) = (read_polynomial::<Curve>(&job.open(file), key.length).await?, Vec::new());
            let sums =
                lead(job, &peers, key, async move |committer, work| committer.commit(&[&coefficients], work).await);
            plain::write_point(&mut bytes, &sums.await[0]);
            Ok(bytes)
        })
    }

    /// Reads coefficients. Gives the proof, then the value at each of the distinct points.
    #[wasm_bindgen(js_name = openPolynomial)]
    pub fn open_polynomial(&self, file: HostFile, points: &[u8], peers: HostPeers) -> Job {
        let (key, points) = (loaded(&self.state.key).clone(), scalars(points));
        Job::new(self.threads, async move |job| {
            let mut coefficients = read_polynomial::<Curve>(&job.open(file), key.length).await?;
            let opening = lead(job, &peers, key, async move |committer, work| {
                monomial::open(committer, &mut coefficients, &points, work).await
            });
            let ((values, proof), mut bytes) = (opening.await, Vec::new());
            plain::write_point(&mut bytes, &proof);
            values.iter().for_each(|value| plain::write_element(&mut bytes, value));
            Ok(bytes)
        })
    }

    /// Gives one byte: whether the proof holds for the values at the distinct points.
    #[wasm_bindgen(js_name = verifyOpening)]
    pub fn verify_opening(&self, commitment: Vec<u8>, points: &[u8], values: &[u8], proof: Vec<u8>) -> Job {
        let (state, points, values) = (self.state.clone(), scalars(points), scalars(values));
        Job::new(1, async move |job| {
            let (commitment, proof) = (point(&commitment, "commitment")?, point(&proof, "proof")?);
            let holds = loaded(&state.powers).verify(commitment, &points, &values, proof, job.control.work()).await;
            Ok(vec![holds.into()])
        })
    }
}
