//! `.wtns`: the values of a circuit's signals.

use frumious_field::{Integer, PrimeField};
use frumious_snark::Witness;
use frumious_work::Work;

use crate::{
    Code, Error, Source,
    container::{Container, Format, is_modulus},
};

const FORMAT: Format = Format {
    magic: "wtns",
    latest_version: 2,
    noun: "witness",
    remedy: "Calculate it again.",
    code: Code::InvalidWitness,
    is_secret: true,
};

/// A witness file whose header has been read.
pub struct WitnessFile<'a, S: ?Sized> {
    file: Container<'a, S>,
    prime: Vec<u8>,
    count: usize,
}

impl<'a, S: Source + ?Sized> WitnessFile<'a, S> {
    /// Reads the header, and checks it against the size of the values.
    pub async fn open(source: &'a S) -> Result<Self, Error> {
        let mut file = Container::open(source, &FORMAT).await?;
        file.enter(1)?;
        let (prime, count) = (file.prime().await?, file.u32().await? as usize);
        file.enter(2)?;
        file.expect_items(count, prime.len())?;
        Ok(Self { file, prime, count })
    }

    /// The bytes of one value.
    pub fn width(&self) -> usize {
        self.prime.len()
    }

    /// Appends the values to `bytes` as they are stored, whatever their field.
    pub async fn append_values(mut self, bytes: &mut Vec<u8>) -> Result<(), Error> {
        let width = self.width();
        while self.file.remaining() > 0 {
            bytes.extend(self.file.take_items((self.file.remaining() / width as u64) as usize, width).await?);
        }
        Ok(())
    }

    /// Reads a witness of `signals` values. `owner` names the file that expects them.
    pub async fn read<F: PrimeField>(
        mut self,
        signals: usize,
        owner: &str,
        work: Work<'_>,
    ) -> Result<Witness<F>, Error> {
        let mismatch = |cause: String| Err(Error::new(Code::WitnessMismatch, cause));
        if !is_modulus::<F>(&self.prime) {
            return mismatch(format!(
                "The witness is over another field than the {owner}. Compile the circuit with the --prime of the \
                 {owner}'s curve, and calculate the witness again."
            ));
        }
        if self.count != signals {
            return mismatch(format!(
                "The witness has {} values, but the {owner} expects {signals}. They probably come from different \
                 builds of the circuit: generate both from the same build.",
                self.count
            ));
        }
        let (mut witness, mut next) = (Witness::new(signals), 0);
        while next < signals {
            let piece = self.file.take_items(signals - next, F::Int::BYTES).await?;
            set_values(&mut witness, next, piece)?;
            next += piece.len() / F::Int::BYTES;
            work.advance((piece.len() / F::Int::BYTES) as f64 / signals as f64).await;
        }
        if signals == 0 || witness.get(0) != F::Int::from_u64(1) {
            return Err(FORMAT.corrupt("its first value is not the constant 1"));
        }
        Ok(witness)
    }
}

#[inline(never)]
fn set_values<F: PrimeField>(witness: &mut Witness<F>, first: usize, bytes: &[u8]) -> Result<(), Error> {
    for (signal, value) in (first..).zip(bytes.chunks_exact(F::Int::BYTES).map(F::Int::from_le_bytes)) {
        if value >= F::MODULUS {
            return Err(FORMAT.corrupt(format_args!("value {signal} is at or above the modulus")));
        }
        witness.set(signal, &value);
    }
    Ok(())
}
