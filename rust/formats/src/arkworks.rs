//! ark-groth16's proving keys, proofs and verifying keys.
//!
//! A proving key has no header. It is `α₁ β₂ γ₂ δ₂`, the input bases, `β₁ δ₁`, then the queries A, B in G1, B, H and
//! C; each run is a 64-bit count and its points. So the circuit gives the sizes, and the file's length tells whether
//! points are compressed and which basis H has.

use std::marker::PhantomData;

use ark_ec::short_weierstrass::SWCurveConfig;
use ark_ff::{FftField, PrimeField};
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize, Compress, Validate};
use frumious_curve::{Affine, Curve};
use frumious_msm::Bases;
use frumious_snark::{
    PairingCurve,
    family::{ArkPoint, ArkScalar, from_ark},
    groth16::{Basis, Duties, Proof, ProvingKey, Shape, VerifyingKey},
};
use frumious_work::{Shard, Work};

use crate::{
    Code, Error, Source,
    container::{Container, Format},
    key::{KeyFile, Offsets},
    points::{Decoder, Fault, OFF_CURVE},
    r1cs::R1csFile,
};

const FORMAT: Format = Format {
    magic: "",
    latest_version: 0,
    noun: "arkworks proving key",
    remedy: "Download or generate it again.",
    code: Code::InvalidKey,
    is_secret: false,
};

/// A proving key whose layout has been checked against its circuit.
pub struct ArkworksFile<'a, E, S: ?Sized> {
    key: KeyFile<'a, S>,
    circuit: R1csFile<'a, S>,
    compress: Compress,
    curve: PhantomData<E>,
}

/// The offsets of a key, the place and the value of each count, and the length of the file.
fn layout<E: PairingCurve>(shape: &Shape, compress: Compress, basis: Basis) -> (Offsets, Vec<(u64, usize)>, u64) {
    let (g1, g2) = (E::ArkG1::serialized_size(compress) as u64, E::ArkG2::serialized_size(compress) as u64);
    let (mut counts, mut end) = (Vec::new(), g1 + 3 * g2);
    let mut run = |gap: u64, count: usize, size: u64| {
        counts.push((end + gap, count));
        let start = end + gap + 8;
        end = start + count as u64 * size;
        start
    };
    let (inputs, a) = (run(0, shape.public + 1, g1), run(2 * g1, shape.signals, g1));
    run(0, shape.signals, g1);
    let (b, h) = (run(0, shape.signals, g2), run(0, shape.domain - usize::from(basis == Basis::Monomial), g1));
    let c = run(0, shape.signals - shape.public - 1, g1);
    (Offsets { alpha: 0, beta: g1, gamma: g1 + g2, delta: g1 + 2 * g2, inputs, a, b, c, h }, counts, end)
}

fn decode<C: Curve, A: SWCurveConfig>(bytes: &[u8], compress: Compress) -> Result<Bases<Affine<C>>, Fault> {
    let points = bytes.chunks_exact(A::serialized_size(compress)).enumerate().map(|(index, record)| {
        match ArkPoint::<A>::deserialize_with_mode(record, compress, Validate::No) {
            Ok(point) if point.is_on_curve() => Ok(from_ark(&point)),
            Ok(_) => Err((index, OFF_CURVE)),
            Err(_) => Err((index, "encodes no point of the curve")),
        }
    });
    points.collect()
}

impl<'a, E: PairingCurve, S: Source + ?Sized> ArkworksFile<'a, E, S> {
    /// Finds the layout. It reads keys of arkworks' own reduction and of ark-circom's, compressed or not.
    pub async fn open(source: &'a S, circuit: R1csFile<'a, S>) -> Result<Self, Error> {
        let (shape, mut file) = (circuit.shape::<E::Fr>()?, Container::whole(source, &FORMAT));
        let mismatch = || {
            let message = format!(
                "This is no arkworks proving key for the circuit, which is on {} and has {} signals, {} of them public: \
                 its {} bytes do not fit. It is truncated, or made for another circuit or curve. Take the key and the \
                 .r1cs from one build.",
                E::NAME,
                shape.signals,
                shape.public,
                source.size()
            );
            Error::new(Code::InvalidKey, message)
        };
        let kinds = [Compress::No, Compress::Yes]
            .map(|compress| [Basis::Monomial, Basis::Lagrange].map(|basis| (compress, basis)));
        let fits = |&(compress, basis): &(Compress, Basis)| layout::<E>(&shape, compress, basis).2 == source.size();
        let (compress, basis) = kinds.into_iter().flatten().find(fits).ok_or_else(mismatch)?;
        let (offsets, counts, _) = layout::<E>(&shape, compress, basis);
        for (offset, count) in counts {
            file.seek(offset);
            if file.u64().await? != count as u64 {
                return Err(mismatch());
            }
        }
        let non_residue = ArkScalar::<E>::GENERATOR.into_bigint().as_ref()[0];
        let key = KeyFile { file, offsets, shape, basis, non_residue, entries: circuit.entries_with_inputs() };
        Ok(Self { key, circuit, compress, curve: PhantomData })
    }

    /// Reads one shard of the key. Every base is checked to be on its curve.
    pub async fn read(mut self, shard: Shard, work: Work<'_>) -> Result<ProvingKey<E>, Error> {
        self.key.reserve::<E>(shard, work.threads())?;
        let (mut matrices, compress) = (None, self.compress);
        if shard.has_chain() {
            matrices = Some(self.circuit.matrices(2, self.key.shape.domain, work.part(0.1)).await?);
        }
        let g1 = Decoder {
            size: E::ArkG1::serialized_size(compress),
            decode: &|bytes| decode::<_, E::ArkG1>(bytes, compress),
        };
        let g2 = Decoder {
            size: E::ArkG2::serialized_size(compress),
            decode: &|bytes| decode::<_, E::ArkG2>(bytes, compress),
        };
        self.key.read(&(g1, g2), shard, matrices, work.part(0.9)).await
    }
}

fn serialize(value: &impl CanonicalSerialize, compressed: bool) -> Vec<u8> {
    let mut bytes = Vec::new();
    value
        .serialize_with_mode(&mut bytes, if compressed { Compress::Yes } else { Compress::No })
        .expect("a vector takes any write");
    bytes
}

/// An `ark_groth16::Proof`.
pub fn encode_proof<E: PairingCurve>(proof: &Proof<E>, compressed: bool) -> Vec<u8> {
    serialize(&(proof.a, proof.b, proof.c), compressed)
}

/// An `ark_groth16::VerifyingKey`.
pub fn encode_verifying_key<E: PairingCurve>(key: &VerifyingKey<E>, compressed: bool) -> Vec<u8> {
    serialize(&(key.alpha, key.beta, key.gamma, key.delta, key.inputs.clone()), compressed)
}
