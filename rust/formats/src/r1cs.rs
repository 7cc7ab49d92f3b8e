//! `.r1cs`: a circuit's constraints.

use frumious_field::{Integer, PrimeField};
use frumious_snark::{Matrices, MatricesBuilder, groth16::Shape};
use frumious_work::{Shard, Work};

use crate::{
    Code, Error, PIECE, Source,
    container::{Container, Format, is_modulus, other_curve, u32_at},
    key::check_domain,
};

const FORMAT: Format = Format {
    magic: "r1cs",
    latest_version: 1,
    noun: "constraint file",
    remedy: "Compile the circuit again.",
    code: Code::InvalidR1cs,
    is_secret: false,
};

const HEADER: u32 = 1;
const CONSTRAINTS: u32 = 2;
const LABELS: u32 = 3;
const CUSTOM_GATE_USES: u32 = 5;

/// Rows and entries are numbered in 32 bits.
const MAX_ITEMS: u64 = 1 << 30;
/// A file without labels may have this many signals that no constraint could mention.
const MAX_UNUSED_SIGNALS: u64 = 1 << 16;
/// The terms, or empty sums, of one batch.
const BATCH: usize = 1 << 13;

/// A constraint file whose header has been read.
pub struct R1csFile<'a, S: ?Sized> {
    file: Container<'a, S>,
    prime: Vec<u8>,
    /// The signals, the constant 1 included.
    pub signals: usize,
    public: usize,
    /// The number of constraints.
    pub constraints: usize,
    entries: usize,
    has_custom_gates: bool,
}

/// One entry of A, B or C, known to be in range.
pub struct Term<I> {
    /// 0, 1 or 2, for A, B or C.
    pub matrix: usize,
    /// The number of the constraint.
    pub row: usize,
    /// The number of the signal.
    pub signal: u32,
    /// Its factor, below the modulus.
    pub coefficient: I,
}

impl<'a, S: Source + ?Sized> R1csFile<'a, S> {
    /// Reads the header, and checks it against the size of the other sections.
    pub async fn open(source: &'a S) -> Result<Self, Error> {
        let mut file = Container::open(source, &FORMAT).await?;
        file.enter(HEADER)?;
        let (prime, signals) = (file.prime().await?, u64::from(file.u32().await?));
        let public = u64::from(file.u32().await?) + u64::from(file.u32().await?);
        // The counts of private inputs and of labels.
        file.skip(12)?;
        let constraints = u64::from(file.u32().await?);
        if public >= signals {
            return Err(FORMAT.corrupt(format_args!("it has {public} public signals among {signals}")));
        }
        file.enter(CONSTRAINTS)?;
        let Some(entry_bytes) = file.remaining().checked_sub(12 * constraints) else {
            return Err(FORMAT.corrupt(format_args!("section 2 is too short for {constraints} constraints")));
        };
        let entries = entry_bytes / (4 + prime.len() as u64);
        let labels = file.enter(LABELS).map_or(0, |()| file.remaining() / 8);
        if signals > labels.max(entries + MAX_UNUSED_SIGNALS) {
            return Err(FORMAT.corrupt(format_args!("it is too short for {signals} signals")));
        }
        if signals.max(constraints).max(entries) > MAX_ITEMS {
            let message = "The circuit has more than 2^30 signals, constraints or terms, which is the limit. Split it.";
            return Err(Error::new(Code::LimitExceeded, message));
        }
        let has_custom_gates = file.enter(CUSTOM_GATE_USES).is_ok() && file.u32().await? > 0;
        let [signals, public, constraints, entries] = [signals, public, constraints, entries].map(|n| n as usize);
        Ok(Self { file, prime, signals, public, constraints, entries, has_custom_gates })
    }

    /// An upper bound on the bytes that [`read`](Self::read) allocates.
    pub fn bytes<F: PrimeField>(&self) -> u64 {
        MatricesBuilder::<F>::bytes(3, self.constraints, self.entries) + 3 * PIECE as u64
    }

    /// Refuses a circuit over another field than `F`.
    pub fn expect_field<F: PrimeField>(&self) -> Result<(), Error> {
        if is_modulus::<F>(&self.prime) { Ok(()) } else { Err(other_curve(&FORMAT, &self.prime)) }
    }

    /// The sizes of a Groth16 key for this circuit.
    pub fn shape<F: PrimeField>(&self) -> Result<Shape, Error> {
        self.expect_field::<F>()?;
        if self.has_custom_gates {
            let message = "The circuit uses custom gates, which Groth16 cannot enforce. Write them as constraints.";
            return Err(Error::new(Code::UnsupportedKey, message));
        }
        let domain = check_domain::<F>((self.constraints as u64 + self.public as u64 + 1).next_power_of_two())?;
        Ok(Shape { signals: self.signals, public: self.public, domain })
    }

    /// At least the number of [`terms`](Self::terms), with those of the inputs.
    pub fn entries_with_inputs(&self) -> usize {
        self.entries + self.public + 1
    }

    /// The terms, in order. `with_inputs` adds Groth16's rows of A: one for the constant, and one for each public signal.
    pub fn terms<'b, F: PrimeField>(
        &'b mut self,
        with_inputs: bool,
        work: Work<'b>,
    ) -> Result<Terms<'a, 'b, F, S>, Error> {
        self.expect_field::<F>()?;
        self.file.enter(CONSTRAINTS)?;
        let inputs = 0..if with_inputs { self.public + 1 } else { 0 };
        Ok(Terms { room: self.entries, circuit: self, work, sums_begun: 0, left_in_sum: 0, inputs, batch: Vec::new() })
    }

    /// A shard's part of the first `count` matrices, with `rows` rows.
    pub(crate) async fn matrices<F: PrimeField>(
        &mut self,
        count: usize,
        rows: usize,
        shard: Shard,
        work: Work<'_>,
    ) -> Result<Matrices<F>, Error> {
        let mut builder = MatricesBuilder::new(count, rows, self.entries_with_inputs(), &F::one());
        let own = shard.even(self.constraints + self.public + 1);
        let mut terms = self.terms::<F>(rows > self.constraints, work.part(0.8))?;
        while let Some(batch) = terms.next().await? {
            let wanted = batch.iter().filter(|term| term.matrix < count && own.contains(&term.row));
            wanted.for_each(|term| builder.push(term.matrix, term.row, term.signal, &term.coefficient));
        }
        Ok(builder.finish(work.part(0.2)).await)
    }

    /// Reads the matrices A, B and C.
    pub async fn read<F: PrimeField>(mut self, work: Work<'_>) -> Result<Matrices<F>, Error> {
        self.matrices(3, self.constraints, Shard::WHOLE, work).await
    }
}

/// A cursor in the constraints. Each is three sums: a count, then that many terms.
pub struct Terms<'a, 'b, F: PrimeField, S: ?Sized> {
    circuit: &'b mut R1csFile<'a, S>,
    work: Work<'b>,
    sums_begun: usize,
    left_in_sum: usize,
    /// The terms that the section still has room for.
    room: usize,
    inputs: std::ops::Range<usize>,
    batch: Vec<Term<F::Int>>,
}

impl<F: PrimeField, S: Source + ?Sized> Terms<'_, '_, F, S> {
    /// Some more terms, or `None` at the end.
    pub async fn next(&mut self) -> Result<Option<&[Term<F::Int>]>, Error> {
        let (R1csFile { file, signals, constraints, .. }, size) = (&mut *self.circuit, 4 + F::Int::BYTES);
        let (sums, first_sum) = (3 * *constraints, self.sums_begun);
        self.batch.clear();
        if self.sums_begun == sums && self.left_in_sum == 0 {
            file.expect_items(0, 0)?;
            let coefficient = F::Int::from_u64(1);
            let input = |i: usize| Term { matrix: 0, row: *constraints + i, signal: i as u32, coefficient };
            self.batch.extend(self.inputs.by_ref().take(BATCH).map(input));
            return Ok((!self.batch.is_empty()).then_some(&self.batch));
        }
        while self.batch.len() < BATCH && (self.left_in_sum > 0 || self.sums_begun < sums.min(first_sum + BATCH)) {
            if self.left_in_sum == 0 {
                self.left_in_sum = u32_at(file.take_reading_ahead(4, PIECE).await?, 0) as usize;
                self.room = self
                    .room
                    .checked_sub(self.left_in_sum)
                    .ok_or_else(|| FORMAT.corrupt("section 2 ends too early"))?;
                self.sums_begun += 1;
            }
            let (row, matrix, count) =
                ((self.sums_begun - 1) / 3, (self.sums_begun - 1) % 3, self.left_in_sum.min(BATCH));
            for record in file.take_reading_ahead(count * size, PIECE).await?.chunks_exact(size) {
                let (signal, coefficient) = (u32_at(record, 0), F::Int::from_le_bytes(&record[4..]));
                if signal as usize >= *signals || coefficient >= F::MODULUS {
                    return Err(FORMAT.corrupt(format_args!("constraint {row} has a term out of range")));
                }
                self.batch.push(Term { matrix, row, signal, coefficient });
            }
            self.left_in_sum -= count;
        }
        self.work.advance((self.sums_begun - first_sum) as f64 / sums as f64).await;
        Ok(Some(&self.batch))
    }
}
