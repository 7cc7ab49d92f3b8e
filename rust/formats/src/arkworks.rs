//! ark-groth16's proving keys, proofs and verifying keys.
//!
//! A proving key has no header. It is `α₁ β₂ γ₂ δ₂`, the input bases, `β₁ δ₁`, then the queries A, B in G1, B, H and
//! C; each run is a 64-bit count and its points. So the circuit gives the sizes, and the file's length tells whether
//! points are compressed and which basis H has.

use std::ops::Range;

use ark_ec::short_weierstrass::SWCurveConfig;
use ark_ff::{FftField, PrimeField};
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize, Compress, Validate};
use frumious_curve::{Affine, Curve};
use frumious_msm::Bases;
use frumious_snark::{
    PairingCurve,
    family::{ArkPoint, ArkScalar, from_ark},
    groth16::{Basis, Proof, ProvingKey, Shape, VerifyingKey},
};
use frumious_work::{Shard, Work};

use crate::{
    Code, Error, Source,
    container::{Container, Format},
    key::{Keeping, KeyFile, PointFormat},
    points::{Fault, OFF_CURVE},
    r1cs::R1csFile,
    zkey::{A, B, C, H, INPUTS},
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
pub struct ArkworksFile<'a, E: PairingCurve, S: ?Sized> {
    key: KeyFile<'a, E, S>,
    circuit: R1csFile<'a, S>,
}

/// A run of points: the section that it would be in a `.zkey`, its count, which stands before it, and its bytes.
type Run = (u32, usize, Range<u64>);

/// The runs of a key, of which the last ends the file.
fn layout<E: PairingCurve>(shape: &Shape, compress: Compress, basis: Basis) -> [Run; 6] {
    let (g1, g2) = (E::ArkG1::serialized_size(compress) as u64, E::ArkG2::serialized_size(compress) as u64);
    let mut end = g1 + 3 * g2;
    let mut run = |section: u32, gap: u64, count: usize, size: u64| {
        let start = end + gap + 8;
        end = start + count as u64 * size;
        (section, count, start..end)
    };
    [
        run(INPUTS, 0, shape.public + 1, g1),
        run(A, 2 * g1, shape.signals, g1),
        run(0, 0, shape.signals, g1),
        run(B, 0, shape.signals, g2),
        run(H, 0, shape.domain - usize::from(basis == Basis::Monomial), g1),
        run(C, 0, shape.signals - shape.public - 1, g1),
    ]
}

fn point_format<C: Curve, A: SWCurveConfig>(compress: Compress) -> PointFormat<C> {
    PointFormat { size: A::serialized_size(compress), decode: Box::new(move |bytes| decode::<C, A>(bytes, compress)) }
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
        let fits =
            |&(compress, basis): &(Compress, Basis)| layout::<E>(&shape, compress, basis)[5].2.end == source.size();
        let (compress, basis) = kinds.into_iter().flatten().find(fits).ok_or_else(mismatch)?;
        for (section, count, bytes) in layout::<E>(&shape, compress, basis) {
            file.seek(bytes.start - 8);
            if file.u64().await? != count as u64 {
                return Err(mismatch());
            }
            file.add_section(section, bytes);
        }
        let (g1, g2) = (point_format::<_, E::ArkG1>(compress), point_format::<_, E::ArkG2>(compress));
        let header = [0, g1.size, g1.size + g2.size, g1.size + 2 * g2.size].map(|offset| offset as u64);
        let non_residue = ArkScalar::<E>::GENERATOR.into_bigint().as_ref()[0];
        Ok(Self { key: KeyFile { file, shape, basis, non_residue, header, g1, g2 }, circuit })
    }

    /// Reads one shard of a key that is to be kept. Every base is checked to be on its curve.
    pub async fn read(self, shard: Shard, keeping: Keeping, work: Work<'_>) -> Result<ProvingKey<E>, Error> {
        let Self { key, mut circuit } = self;
        let (domain, entries) = (key.shape.domain, circuit.entries_with_inputs());
        let (mut reader, mut key) = key.begin(shard, keeping, work).await?;
        reader.reserve_for_matrices(entries, 0)?;
        reader.take_matrices(&mut key, circuit.matrices(2, domain, shard, work.part(0.0)).await?)?;
        reader.read_rest(&mut key, work).await?;
        Ok(key)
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
