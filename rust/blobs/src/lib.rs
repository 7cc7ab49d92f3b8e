//! The KZG functions of Ethereum, on the encodings of [`frumious_formats::eip4844`]: [`Blobs`] has those of EIP-4844,
//! which are challenges around [`frumious_snark::kzg::lagrange`], and [`Cells`] those of EIP-7594.

mod cells;

use ark_ec::AffineRepr;
use ark_ff::{Field as _, PrimeField as _};
pub use cells::{CellBatch, Cells};
use frumious_curve::bls12_381::Fr;
use frumious_field::Field;
use frumious_formats::{
    Error, Source,
    eip4844::{
        BLOB_BYTES, ELEMENTS, POINT_BYTES, SetupFile, decode_blob, decode_element, decode_points, encode_element,
        encode_point,
    },
};
use frumious_poly::Domain;
use frumious_snark::{
    family::{ArkScalar, Bls12_381, G1Point, scalar_from_ark, scalar_to_ark},
    kzg::{Claim, Committer, Verifier, lagrange::Opening},
};
use frumious_work::Work;
use sha2::{Digest, Sha256};

type E = Bls12_381;

/// The EIP's roots of unity are powers of this, where those of snarkjs are powers of 5.
const PRIMITIVE_ROOT: u64 = 7;

fn to_challenge(hash: Sha256) -> ArkScalar<E> {
    ArkScalar::<E>::from_be_bytes_mod_order(&hash.finalize())
}

/// Where a blob's proof opens it.
fn challenge(blob: &[u8], commitment: &[u8]) -> ArkScalar<E> {
    let hash = Sha256::new_with_prefix("FSBLOBVERIFY_V1_").chain_update((ELEMENTS as u128).to_be_bytes());
    to_challenge(hash.chain_update(blob).chain_update(commitment))
}

/// The functions of EIP-4844. Each argument must have its right length; all else about it is checked.
pub struct Blobs {
    domain: Domain<Fr>,
    verifier: Verifier<E>,
}

impl Blobs {
    /// Reads the setup's points in G2.
    pub async fn new(setup: &SetupFile, work: Work<'_>) -> Result<Self, Error> {
        Ok(Self { verifier: setup.read_verifier(1)?, domain: Domain::new(ELEMENTS, PRIMITIVE_ROOT, work).await })
    }

    /// Refuses a key that does not commit the constant 1 to the generator, as one in another basis does not.
    pub async fn check_basis(committer: &dyn Committer<E>, work: Work<'_>) -> Result<(), Error> {
        let ones = [Fr::one().lane(0)].repeat(ELEMENTS);
        if committer.commit(&[&ones], work).await[0] == G1Point::<E>::generator() {
            return Ok(());
        }
        Err(SetupFile::corrupt("its first 4096 points are no Lagrange basis"))
    }

    /// `blob_to_kzg_commitment`.
    pub async fn commit(committer: &dyn Committer<E>, blob: &[u8], work: Work<'_>) -> Result<Vec<u8>, Error> {
        Ok(encode_point(&committer.commit(&[&decode_blob(blob, "the blob")?], work).await[0]))
    }

    async fn open(
        &self,
        committer: &dyn Committer<E>,
        blob: &[u8],
        point: ArkScalar<E>,
        work: Work<'_>,
    ) -> Result<Vec<u8>, Error> {
        let (mut values, opening) =
            (decode_blob(blob, "the blob")?, Opening::new(&self.domain, scalar_from_ark::<E>(point)));
        let value = opening.value(&values);
        opening.divide(&mut values, &value);
        let proof = encode_point(&committer.commit(&[&values], work).await[0]);
        Ok([proof, encode_element(scalar_to_ark::<E>(&value))].concat())
    }

    /// `compute_kzg_proof`: the proof, then the value.
    pub async fn prove_at(
        &self,
        committer: &dyn Committer<E>,
        blob: &[u8],
        z: &[u8],
        work: Work<'_>,
    ) -> Result<Vec<u8>, Error> {
        self.open(committer, blob, decode_element(z, "z")?, work).await
    }

    /// `compute_blob_kzg_proof`: the proof, then the value.
    pub async fn prove(
        &self,
        committer: &dyn Committer<E>,
        blob: &[u8],
        commitment: &[u8],
        work: Work<'_>,
    ) -> Result<Vec<u8>, Error> {
        decode_points(commitment, &|_| "The commitment".into())?;
        self.open(committer, blob, challenge(blob, commitment), work).await
    }

    /// `verify_kzg_proof`, with the commitment and the proof end to end.
    pub fn verify_at(&self, pair: &[u8], z: &[u8], y: &[u8]) -> Result<bool, Error> {
        let (pair, one) = (decode_points(pair, &|i| ["The commitment", "The proof"][i].into())?, ArkScalar::<E>::ONE);
        let claim = Claim {
            commitment: vec![(pair[0], one)],
            point: decode_element(z, "z")?,
            value: decode_element(y, "y")?,
            proof: pair[1],
        };
        Ok(self.verifier.verify(&[claim], one))
    }

    /// `verify_blob_kzg_proof_batch`, from the blobs end to end, and a commitment and a proof for each.
    pub async fn verify(&self, blobs: &(impl Source + ?Sized), pairs: &[u8], work: Work<'_>) -> Result<bool, Error> {
        let count = pairs.len() / (2 * POINT_BYTES);
        let mut hash = Sha256::new_with_prefix("RCKZGBATCH___V1_");
        [ELEMENTS, count].iter().for_each(|&number| hash.update((number as u64).to_be_bytes()));
        let mut claims = Vec::with_capacity(count);
        for (index, pair) in pairs.chunks_exact(2 * POINT_BYTES).enumerate() {
            let name = if count == 1 { "the blob".into() } else { format!("blob {index}") };
            let (commitment, proof) = pair.split_at(POINT_BYTES);
            let pair = decode_points(pair, &|i| format!("The {} of {name}", ["commitment", "proof"][i]))?;
            let blob = blobs.read(index as u64 * BLOB_BYTES as u64, BLOB_BYTES).await?;
            let point = challenge(&blob, commitment);
            let value = scalar_to_ark::<E>(
                &Opening::new(&self.domain, scalar_from_ark::<E>(point)).value(&decode_blob(&blob, &name)?),
            );
            let [z, y] = [point, value].map(encode_element);
            [commitment, &z, &y, proof].iter().for_each(|part| hash.update(part));
            claims.push(Claim { commitment: vec![(pair[0], ArkScalar::<E>::ONE)], point, value, proof: pair[1] });
            work.advance(1.0 / count as f64).await;
        }
        Ok(self.verifier.verify(&claims, to_challenge(hash)))
    }
}
