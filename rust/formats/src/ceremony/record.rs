//! The record that a `.ptau` or a `.zkey` keeps of its contributions.

use ark_ec::short_weierstrass::SWCurveConfig;
use frumious_curve::Curve;
use frumious_snark::{
    PairingCurve,
    family::{ArkPoint, G1Point, G2Point, to_ark},
};

use super::PointCodec;
use crate::output::words;

/// A BLAKE2b digest.
pub type Hash = [u8; 64];
/// The bytes of [`PowersContribution::response_state`].
pub const RESPONSE_STATE: usize = 216;

/// A public value that stands in for a contributor's randomness.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Beacon {
    /// From 1 to 255 bytes.
    pub value: Vec<u8>,
    /// It is hashed `2^log_iterations` times.
    pub log_iterations: u8,
}

/// What a contribution says of itself. No hash covers it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// Up to 255 bytes, meant as UTF-8.
    pub name: Vec<u8>,
    /// Its beacon, if it is one.
    pub beacon: Option<Beacon>,
}

/// A proof that a contributor knows a secret `x`.
#[derive(Clone, Copy)]
pub struct Knowledge<E: PairingCurve> {
    /// A random point, and `x` times it.
    pub in_g1: [G1Point<E>; 2],
    /// `x` times a point that is hashed from the transcript.
    pub in_g2: G2Point<E>,
}

/// The points that settle the powers after a contribution.
#[derive(Clone, Copy)]
pub struct Milestone<E: PairingCurve> {
    /// `τ`, in each group.
    pub tau: (G1Point<E>, G2Point<E>),
    /// `α`.
    pub alpha: G1Point<E>,
    /// `β`, in each group.
    pub beta: (G1Point<E>, G2Point<E>),
}

/// One contribution to the powers of `τ`.
pub struct PowersContribution<E: PairingCurve> {
    /// Where it left them.
    pub after: Milestone<E>,
    /// For its factors of `τ`, `α` and `β`.
    pub proofs: [Knowledge<E>; 3],
    /// The state of the hash of its response, before the proofs.
    pub response_state: [u8; RESPONSE_STATE],
    /// The hash of that response and of all the new points.
    pub next_challenge: Hash,
    /// Its name and beacon.
    pub label: Label,
}

/// One contribution to a key's `δ`.
pub struct KeyContribution<E: PairingCurve> {
    /// Where it left `δ`.
    pub delta: G1Point<E>,
    /// For its factor.
    pub proof: Knowledge<E>,
    /// The hash of the record before it, and of the proof's points in G1.
    pub transcript: Hash,
    /// Its name and beacon.
    pub label: Label,
}

/// The contributions of a `.ptau`, from the first.
pub struct PowersRecord<E: PairingCurve>(pub Vec<PowersContribution<E>>);

/// The record of a `.zkey`.
pub struct KeyRecord<E: PairingCurve> {
    /// The hash of the key before any contribution.
    pub circuit_hash: Hash,
    /// From the first.
    pub contributions: Vec<KeyContribution<E>>,
}

/// The tags of a label's parts, in their order.
const NAME: u8 = 1;
const ITERATIONS: u8 = 2;
const BEACON: u8 = 3;

impl Label {
    fn encode(&self) -> Vec<u8> {
        let counted = |tag: u8, bytes: &[u8]| {
            [&[tag, u8::try_from(bytes.len()).expect("a label's parts are short")], bytes].concat()
        };
        let mut parts = if self.name.is_empty() { Vec::new() } else { counted(NAME, &self.name) };
        if let Some(Beacon { value, log_iterations }) = &self.beacon {
            parts.extend([ITERATIONS, *log_iterations].into_iter().chain(counted(BEACON, value)));
        }
        [words(&[self.beacon.is_some().into(), parts.len()]), parts].concat()
    }

    fn decode(kind: u32, parts: &[u8]) -> Option<Self> {
        let (name, rest) = match parts {
            [NAME, length, rest @ ..] => rest.split_at_checked(usize::from(*length))?,
            _ => (&[][..], parts),
        };
        let beacon = match (kind, rest) {
            (0, []) => None,
            (1, [ITERATIONS, log, BEACON, length, value @ ..]) if value.len() == usize::from(*length) => {
                Some(Beacon { value: value.to_vec(), log_iterations: *log })
            }
            _ => return None,
        };
        Some(Self { name: name.to_vec(), beacon })
    }
}

/// A cursor in a record. Its errors complete a sentence about what is being read.
pub(super) struct Fields<'a, E: PairingCurve> {
    rest: &'a [u8],
    pub g1: PointCodec<E::G1>,
    pub g2: PointCodec<E::G2>,
}

fn take<'a>(rest: &mut &'a [u8], length: usize) -> Result<&'a [u8], String> {
    rest.split_off(..length).ok_or_else(|| "ends too early".into())
}

fn take_point<C: Curve, A: SWCurveConfig>(rest: &mut &[u8], codec: &PointCodec<C>) -> Result<ArkPoint<A>, String> {
    let (bytes, mut point) = (take(rest, PointCodec::<C>::SIZE)?, [None]);
    codec.decode(bytes, &mut point).map_err(|(_, cause)| format!("has a point that {cause}"))?;
    Ok(to_ark(point[0].as_ref()))
}

impl<'a, E: PairingCurve> Fields<'a, E> {
    /// The bytes of a point of each group.
    pub const PAIR: usize = PointCodec::<E::G1>::SIZE + PointCodec::<E::G2>::SIZE;

    pub fn of(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, g1: PointCodec::default(), g2: PointCodec::default() }
    }

    pub fn g1(&mut self) -> Result<G1Point<E>, String> {
        take_point(&mut self.rest, &self.g1)
    }

    pub fn g2(&mut self) -> Result<G2Point<E>, String> {
        take_point(&mut self.rest, &self.g2)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], String> {
        Ok(take(&mut self.rest, N)?.try_into().expect("it has that length"))
    }

    fn label(&mut self) -> Result<Label, String> {
        let (kind, length) = (u32::from_le_bytes(self.array()?), u32::from_le_bytes(self.array()?));
        Label::decode(kind, take(&mut self.rest, length as usize)?).ok_or_else(|| "has a garbled name or beacon".into())
    }

    /// A count, and then that many contributions, with nothing after them.
    fn contributions<T>(mut self, one: impl Fn(&mut Self) -> Result<T, String>) -> Result<Vec<T>, String> {
        let count = u32::from_le_bytes(self.array().map_err(|cause| format!("its record {cause}"))?);
        let read = |number| one(&mut self).map_err(|cause| format!("contribution {number} {cause}"));
        let all = (1..=count).map(read).collect::<Result<_, _>>()?;
        if self.rest.is_empty() { Ok(all) } else { Err(format!("its record goes on after {count} contributions")) }
    }
}

impl<E: PairingCurve> PowersRecord<E> {
    /// Its section.
    pub const SECTION: u32 = 7;

    pub(super) fn decode(bytes: &[u8]) -> Result<Self, String> {
        let contributions = Fields::<E>::of(bytes).contributions(|fields| {
            let (tau, alpha, beta) = ((fields.g1()?, fields.g2()?), fields.g1()?, (fields.g1()?, fields.g2()?));
            let mut proofs = [Knowledge { in_g1: Default::default(), in_g2: Default::default() }; 3];
            for proof in &mut proofs {
                proof.in_g1 = [fields.g1()?, fields.g1()?];
            }
            for proof in &mut proofs {
                proof.in_g2 = fields.g2()?;
            }
            let (response_state, next_challenge, label) = (fields.array()?, fields.array()?, fields.label()?);
            Ok(PowersContribution {
                after: Milestone { tau, alpha, beta },
                proofs,
                response_state,
                next_challenge,
                label,
            })
        });
        contributions.map(Self)
    }

    /// The body of its section.
    pub fn encode(&self) -> Vec<u8> {
        let (fields, mut parts) = (Fields::<E>::of(&[]), vec![words(&[self.0.len()])]);
        let (g1, g2) = (|point| fields.g1.stored_one(point), |point| fields.g2.stored_one(point));
        for PowersContribution { after, proofs, response_state, next_challenge, label } in &self.0 {
            parts.extend([g1(&after.tau.0), g2(&after.tau.1), g1(&after.alpha), g1(&after.beta.0), g2(&after.beta.1)]);
            parts.extend(proofs.iter().flat_map(|proof| &proof.in_g1).map(g1));
            parts.extend(proofs.iter().map(|proof| g2(&proof.in_g2)));
            parts.extend([response_state.to_vec(), next_challenge.to_vec(), label.encode()]);
        }
        parts.concat()
    }
}

impl<E: PairingCurve> KeyRecord<E> {
    /// Fails with what is wrong with the body of its section.
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        let (&circuit_hash, rest) = bytes.split_first_chunk().ok_or("its record ends too early")?;
        let contributions = Fields::<E>::of(rest).contributions(|fields| {
            let (delta, proof) = (fields.g1()?, Knowledge { in_g1: [fields.g1()?, fields.g1()?], in_g2: fields.g2()? });
            Ok(KeyContribution { delta, proof, transcript: fields.array()?, label: fields.label()? })
        })?;
        Ok(Self { circuit_hash, contributions })
    }

    /// The body of its section.
    pub fn encode(&self) -> Vec<u8> {
        let fields = Fields::<E>::of(&[]);
        let mut parts = vec![self.circuit_hash.to_vec(), words(&[self.contributions.len()])];
        for KeyContribution { delta, proof, transcript, label } in &self.contributions {
            parts.extend([delta, &proof.in_g1[0], &proof.in_g1[1]].map(|point| fields.g1.stored_one(point)));
            parts.extend([fields.g2.stored_one(&proof.in_g2), transcript.to_vec(), label.encode()]);
        }
        parts.concat()
    }
}
