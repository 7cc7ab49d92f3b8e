//! `.r1cs`: a circuit's constraints.

use frumious_field::{Integer, PrimeField};
use frumious_snark::{Matrices, MatricesBuilder};
use frumious_work::Work;

use crate::{
    Code, Error, PIECE, Source,
    container::{Container, Format, is_modulus, u32_at},
};

const FORMAT: Format = Format {
    magic: "r1cs",
    latest_version: 1,
    noun: "constraint file",
    remedy: "Compile the circuit again.",
    code: Code::InvalidR1cs,
};

/// Rows and entries are numbered in 32 bits.
const MAX_ITEMS: u64 = 1 << 30;

/// A constraint file whose header has been read.
pub struct R1csFile<'a, S: ?Sized> {
    file: Container<'a, S>,
    prime: Vec<u8>,
    /// The signals, the constant 1 included.
    pub signals: usize,
    /// The outputs and the public inputs.
    pub public: usize,
    /// The number of constraints.
    pub constraints: usize,
    entries: usize,
}

impl<'a, S: Source + ?Sized> R1csFile<'a, S> {
    /// Reads the header, and checks it against the size of the constraints.
    pub async fn open(source: &'a S) -> Result<Self, Error> {
        let mut file = Container::open(source, &FORMAT).await?;
        file.enter(1)?;
        let (prime, signals) = (file.prime().await?, file.u32().await?);
        let public = u64::from(file.u32().await?) + u64::from(file.u32().await?);
        // The counts of private inputs and of labels.
        file.skip(12)?;
        let constraints = u64::from(file.u32().await?);
        if public >= u64::from(signals) {
            return Err(FORMAT.corrupt(format_args!("it has {public} public signals among {signals}")));
        }
        file.enter(2)?;
        let Some(entry_bytes) = file.remaining().checked_sub(12 * constraints) else {
            return Err(FORMAT.corrupt(format_args!("section 2 is too short for {constraints} constraints")));
        };
        let entries = entry_bytes / (4 + prime.len() as u64);
        if constraints.max(entries) > MAX_ITEMS {
            let message = "The circuit has more than 2^30 constraints or terms, which is the limit. Split it.";
            return Err(Error::new(Code::LimitExceeded, message));
        }
        let [signals, public, constraints, entries] =
            [signals.into(), public, constraints, entries].map(|n| n as usize);
        Ok(Self { file, prime, signals, public, constraints, entries })
    }

    /// An upper bound on the bytes that [`read`](Self::read) allocates.
    pub fn bytes<F: PrimeField>(&self) -> u64 {
        MatricesBuilder::<F>::bytes(3, self.constraints, self.entries)
    }

    /// Refuses a circuit over another field than `F`.
    pub fn expect_field<F: PrimeField>(&self) -> Result<(), Error> {
        if is_modulus::<F>(&self.prime) {
            return Ok(());
        }
        let message =
            "The circuit is over a field that is not supported. Compile it with --prime bn128, or use snarkjs.";
        Err(Error::new(Code::UnsupportedKey, message))
    }

    /// Reads the matrices A, B and C.
    pub async fn read<F: PrimeField>(mut self, work: Work<'_>) -> Result<Matrices<F>, Error> {
        self.expect_field::<F>()?;
        let (mut builder, size) =
            (MatricesBuilder::new(3, self.constraints, self.entries, &F::one()), 4 + F::Int::BYTES);
        let mut room = self.entries;
        for row in 0..self.constraints {
            for matrix in 0..3 {
                let mut left = u32_at(self.file.take_reading_ahead(4, PIECE).await?, 0) as usize;
                room = room.checked_sub(left).ok_or_else(|| FORMAT.corrupt("section 2 ends too early"))?;
                while left > 0 {
                    let terms = self.file.take_reading_ahead(left.min(PIECE / size) * size, PIECE).await?;
                    left -= terms.len() / size;
                    for term in terms.chunks_exact(size) {
                        let (signal, coefficient) = (u32_at(term, 0), F::Int::from_le_bytes(&term[4..]));
                        if signal as usize >= self.signals || coefficient >= F::MODULUS {
                            return Err(FORMAT.corrupt(format_args!("constraint {row} has a term out of range")));
                        }
                        builder.push(matrix, row, signal, &coefficient);
                    }
                }
            }
            if row % 4096 == 4095 {
                work.advance(0.8 * 4096.0 / self.constraints as f64).await;
            }
        }
        self.file.expect_items(0, 0)?;
        Ok(builder.finish(work.part(0.2)).await)
    }
}
