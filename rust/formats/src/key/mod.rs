//! What the readers of Groth16 keys share, whatever their format: the header, and the way through the sections.

mod matrices;
mod memory;
mod reader;
mod run;
mod stripes;

use ark_ec::short_weierstrass::SWCurveConfig;
use frumious_curve::{Affine, Curve};
use frumious_field::PrimeField;
use frumious_poly::Domain;
use frumious_snark::{
    PairingCurve,
    family::ArkPoint,
    groth16::{Basis, ProvingKey, Shape, Verifier, VerifyingKey},
};
use frumious_work::{Shard, Work, heap};
pub(crate) use matrices::{Entry, plain_entry};
pub use memory::Keeping;
pub use reader::KeyReader;
pub(crate) use stripes::Stripes;

use crate::{
    Code, Error, Source,
    container::{Container, Framing},
    points::{Codec, Decode, Decoder, ark_points, point_size},
    zkey::INPUTS,
};

/// How the points of one group are stored.
pub(crate) struct PointFormat<G: Curve> {
    pub size: usize,
    pub decode: Box<Decode<'static, Affine<G>>>,
}

impl<G: Curve> PointFormat<G> {
    /// As snarkjs stores them.
    pub fn montgomery() -> Self {
        let codec = Codec::<G>::montgomery();
        Self { size: point_size::<G>(), decode: Box::new(move |bytes| codec.decode(bytes)) }
    }

    fn decoder(&self) -> Decoder<'_, Affine<G>> {
        Decoder { size: self.size, decode: &*self.decode }
    }

    async fn read_ark<A: SWCurveConfig, S: Source + ?Sized>(
        &self,
        file: &mut Container<'_, S>,
        (name, offset, count): (&str, u64, usize),
        work: Work<'_>,
    ) -> Result<Vec<ArkPoint<A>>, Error> {
        file.seek(offset);
        Ok(ark_points(&self.decoder().read(file, name, 0..count, &|i| i, work.part(0.0)).await?, count))
    }
}

/// A Groth16 key whose header has been read. The rest of it may still be arriving.
pub struct KeyFile<'a, E: PairingCurve, S: ?Sized> {
    pub(crate) file: Container<'a, S>,
    pub(crate) shape: Shape,
    pub(crate) basis: Basis,
    /// The roots of unity are powers of this.
    pub(crate) non_residue: u64,
    /// The offsets of `α`, `β`, `γ` and `δ`.
    pub(crate) header: [u64; 4],
    pub(crate) g1: PointFormat<E::G1>,
    pub(crate) g2: PointFormat<E::G2>,
}

/// Refuses a domain that the field, or 32-bit indices, cannot double.
pub(crate) fn check_domain<F: PrimeField>(size: u64) -> Result<usize, Error> {
    let limit = (Domain::<F>::two_adicity() - 1).min(30);
    if size <= 1 << limit {
        return Ok(size as usize);
    }
    let message = format!("The circuit needs a domain of {size}, and the limit is 2^{limit}. Split the circuit.");
    Err(Error::new(Code::LimitExceeded, message))
}

/// The lengths of the queries A, B, C and H.
pub(crate) fn lengths(Shape { signals, public, domain }: Shape, basis: Basis) -> [usize; 4] {
    [signals, signals, signals - public - 1, domain - usize::from(basis == Basis::Monomial)]
}

impl<E: PairingCurve, S: Source + ?Sized> KeyFile<'_, E, S> {
    /// The least that a file with this header can hold.
    pub(crate) fn least_bytes(&self) -> u64 {
        let [a, b, c, h] = lengths(self.shape, self.basis).map(|length| length as u64);
        let inputs = (self.shape.public as u64 + 1) * self.g1.size as u64;
        match self.file.framing {
            Framing::Checksummed => inputs + (a + b + c + h) / 8,
            _ => inputs + (a + c + h) * self.g1.size as u64 + b * self.g2.size as u64,
        }
    }

    /// Reads one shard of the key. Every base is checked to be on its curve.
    pub async fn read(self, shard: Shard, work: Work<'_>) -> Result<ProvingKey<E>, Error> {
        let (mut reader, mut key) = self.begin(shard, Keeping::Key, work).await?;
        reader.read_rest(&mut key, work).await?;
        Ok(key)
    }

    /// Reads and checks the verifying key, and checks that the file is whole.
    pub async fn read_verifier(mut self, work: Work<'_>) -> Result<Verifier<E>, Error> {
        while self.file.find_next().await? {}
        heap::reserve(memory::verifier_bytes::<E>(self.shape))?;
        self.verifier(work).await
    }

    async fn verifier(&mut self, work: Work<'_>) -> Result<Verifier<E>, Error> {
        let Self { file, shape, header: [alpha, beta, gamma, delta], g1, g2, .. } = self;
        file.enter(INPUTS)?;
        file.expect_items(shape.public + 1, g1.size)?;
        let inputs = file.position();
        let key = VerifyingKey {
            alpha: g1.read_ark(file, ("alpha", *alpha, 1), work).await?[0],
            beta: g2.read_ark(file, ("beta", *beta, 1), work).await?[0],
            gamma: g2.read_ark(file, ("gamma", *gamma, 1), work).await?[0],
            delta: g2.read_ark(file, ("delta", *delta, 1), work).await?[0],
            inputs: g1.read_ark(file, ("IC", inputs, shape.public + 1), work).await?,
        };
        let outside = |name| file.format.corrupt(format_args!("its point {name} is infinity or outside its subgroup"));
        Verifier::new(key).map_err(outside)
    }
}
