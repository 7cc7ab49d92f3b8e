//! Fills a key in the order of its file, a short step at a time, so that a proof can sum what has landed.

use frumious_curve::Curve;
use frumious_field::Field;
use frumious_msm::Bases;
use frumious_poly::{Domain, bit_reversed};
use frumious_snark::{
    Matrices, MatricesBuilder, PairingCurve,
    groth16::{Basis, ProvingKey, Quotient},
};
use frumious_work::{Shard, Work, apart, heap};

use super::{
    Keeping, KeyFile, Stripes,
    matrices::MatricesReader,
    memory::{HELD_BYTES, base_bytes, other_bytes},
    run::{Run, Step},
};
use crate::{
    Error, PIECE, Source,
    container::{Container, Framing},
    zkey::{A, B, C, COEFFICIENTS, H, HEADER, INPUTS, PROTOCOL},
};

const QUERIES: [(u32, &str); 4] = [(A, "the A query"), (B, "the B query"), (C, "the C query"), (H, "the H query")];

/// The most bytes of one step, which a compressed point's square root must not make long; and the least, which hold
/// any one point or entry.
const STEP: u64 = 1 << 18;
const LEAST_STEP: u64 = 1 << 10;

/// While a file's size is unknown, memory is set aside for a claim only once this share of it has landed.
const TRUSTED_SHARE: u64 = 8;
const TRUSTED_AT_ONCE: u64 = 1 << 27;

enum Place<E: PairingCurve> {
    BetweenSections,
    Matrices(Box<MatricesReader<E::Fr>>),
    /// With the number of its query.
    G1(usize, Run<E::G1>),
    G2(Run<E::G2>),
    End,
}

/// The way through one shard of a [`KeyFile`].
pub struct KeyReader<'a, E: PairingCurve, S: ?Sized> {
    key: KeyFile<'a, E, S>,
    shard: Shard,
    keeping: Keeping,
    place: Place<E>,
    /// How many of the sections that are found it has dealt with.
    seen: usize,
    /// The sections that the shard needs and has not begun.
    wanted: Vec<u32>,
    /// What it has still to allocate: for each query, and for all else but the matrices.
    query_bytes: [u64; 4],
    other_bytes: u64,
}

impl<'a, E: PairingCurve, S: Source + ?Sized> KeyFile<'a, E, S> {
    /// Refuses a key that cannot fit. Gives a reader, and the key without any of its sections.
    pub async fn begin(
        mut self,
        shard: Shard,
        keeping: Keeping,
        work: Work<'_>,
    ) -> Result<(KeyReader<'a, E, S>, ProvingKey<E>), Error> {
        let (shape, basis) = (self.shape, self.basis);
        let counts = Stripes::of(shape, basis, shard).map(Stripes::most);
        let query_bytes = std::array::from_fn(|query| counts[query] as u64 * base_bytes::<E>()[query]);
        let other_bytes = other_bytes::<E>(shape, basis, shard, keeping, work.threads());
        let mut wanted = vec![COEFFICIENTS, A, B, C, H];
        wanted.extend((shard.index == 0).then_some(INPUTS));
        let need = unallocated(query_bytes, other_bytes, keeping);
        if need <= usize::MAX as u64 {
            let claimed = self.least_bytes();
            trust(&mut self.file, claimed).await?;
        }
        heap::reserve(need)?;

        let domain = Some(Domain::new(shape.domain, self.non_residue, work.part(0.0)).await);
        let key = ProvingKey {
            shape,
            shard,
            verifier: None,
            a: Bases::with_capacity(0),
            b: Bases::with_capacity(0),
            c: Bases::with_capacity(0),
            h: Bases::with_capacity(0),
            quotient: Quotient { basis, size: shape.domain, matrices: None, domain },
        };
        let place = Place::BetweenSections;
        Ok((KeyReader { key: self, shard, keeping, place, seen: 0, wanted, query_bytes, other_bytes }, key))
    }
}

fn unallocated(query_bytes: [u64; 4], other_bytes: u64, keeping: Keeping) -> u64 {
    let most = if keeping == Keeping::Nothing { 4 * (HELD_BYTES + 2 * PIECE as u64) } else { u64::MAX };
    query_bytes.iter().sum::<u64>().min(most) + other_bytes
}

async fn trust<S: Source + ?Sized>(file: &mut Container<'_, S>, claimed: u64) -> Result<(), Error> {
    file.expect_bytes(claimed, if claimed > TRUSTED_AT_ONCE { TRUSTED_SHARE } else { u64::MAX }).await
}

impl<E: PairingCurve, S: Source + ?Sized> KeyReader<'_, E, S> {
    /// Whether the key has everything. The rest of the file may not have been checked to be there.
    pub fn has_all(&self) -> bool {
        self.wanted.is_empty() && matches!(self.place, Place::BetweenSections | Place::End)
    }

    /// Whether the shard's matrices are still to come.
    pub fn awaits_matrices(&self) -> bool {
        self.wanted.contains(&COEFFICIENTS) || matches!(self.place, Place::Matrices(_))
    }

    /// Whether a key that keeps nothing holds enough bases to sum them before it reads on.
    pub fn is_full(&self, unsummed: [usize; 4]) -> bool {
        let held = unsummed.iter().zip(base_bytes::<E>()).map(|(&count, bytes)| count as u64 * bytes);
        self.keeping == Keeping::Nothing && held.sum::<u64>() >= HELD_BYTES
    }

    /// Whether the shard has more bases than a key that keeps nothing holds at once.
    pub fn is_large(&self) -> bool {
        self.query_bytes.iter().sum::<u64>() > HELD_BYTES
    }

    /// Whether the next step can do without waiting for a download. If not, the job is woken once it can.
    pub fn is_at_hand(&self) -> bool {
        let file = &self.key.file;
        let wanted = match self.place {
            Place::BetweenSections if self.seen < file.found().len() => return true,
            Place::BetweenSections | Place::End => file.frontier(),
            _ => file.position(),
        } + LEAST_STEP;
        file.landed(wanted) >= wanted
    }

    /// Reads all that is left. The first shard also checks that the file is whole.
    pub async fn read_rest(&mut self, key: &mut ProvingKey<E>, work: Work<'_>) -> Result<(), Error> {
        while !self.has_all() || self.shard.index == 0 && !matches!(self.place, Place::End) {
            self.step(key, work).await?;
        }
        Ok(())
    }

    /// Reads a little more into `key`. All the steps together count as the whole of `work`.
    pub async fn step(&mut self, key: &mut ProvingKey<E>, work: Work<'_>) -> Result<(), Error> {
        let (shape, basis, KeyFile { file, g1, g2, .. }) = (key.shape, key.quotient.basis, &mut self.key);
        let at_hand =
            file.landed(0).saturating_sub(file.position()).clamp(LEAST_STEP, STEP).min(file.remaining()) as usize;
        let scalar_of = |query: usize, position: usize| match (query, basis) {
            (2, _) => shape.public + 1 + position,
            (3, Basis::Lagrange) => position - basis.range(self.shard, shape.domain).start,
            (3, Basis::Monomial) => bit_reversed(position, shape.domain),
            _ => position,
        };
        let most_bytes = if self.keeping == Keeping::Nothing { HELD_BYTES + 2 * PIECE as u64 } else { u64::MAX };
        // The matrices count as one query of G1.
        let weights = [shape.signals, 2 * shape.signals, shape.signals, shape.domain, shape.domain];
        let part = |index: usize| work.part(weights[index] as f64 / weights.iter().sum::<usize>() as f64);

        let has_ended = match &mut self.place {
            Place::End => return Ok(()),
            Place::BetweenSections => return apart(self.begin_section(key, work)).await,
            Place::Matrices(reader) => reader.read(file, at_hand).await?,
            Place::G1(query, run) => {
                let bases = [&mut key.a, &mut key.c, &mut key.h].into_iter().nth((*query).max(1) - 1);
                let step = Step { bytes: at_hand, most_bytes, scalar_of: &|position| scalar_of(*query, position) };
                run.read(file, g1, bases.expect("B is not in G1"), step, part(*query)).await?
            }
            Place::G2(run) => {
                run.read(file, g2, &mut key.b, Step { bytes: at_hand, most_bytes, scalar_of: &|i| i }, part(1)).await?
            }
        };
        if has_ended && let Place::Matrices(reader) = std::mem::replace(&mut self.place, Place::BetweenSections) {
            self.take_matrices(key, apart(reader.finish(part(4))).await)?;
        }
        Ok(())
    }

    async fn begin_section(&mut self, key: &mut ProvingKey<E>, work: Work<'_>) -> Result<(), Error> {
        let file = &mut self.key.file;
        let Some(section) = file.found().nth(self.seen) else {
            if !file.find_next().await? {
                self.wanted.iter().try_for_each(|&missing| file.enter(missing))?;
                self.place = Place::End;
            }
            return Ok(());
        };
        self.seen += 1;
        if [PROTOCOL, HEADER, INPUTS, COEFFICIENTS, A, B, C, H].contains(&section) {
            file.enter(section)?;
        }
        let Some(index) = self.wanted.iter().position(|&wanted| wanted == section) else { return Ok(()) };
        self.wanted.swap_remove(index);

        match QUERIES.iter().position(|&(id, _)| id == section) {
            Some(1) => self.place = Place::G2(self.begin_run(1, self.key.g2.size).await?),
            Some(query) => self.place = Place::G1(query, self.begin_run(query, self.key.g1.size).await?),
            None if section == INPUTS => key.verifier = Some(self.key.verifier(work).await?),
            None => {
                let (entries, framing) = (MatricesReader::<E::Fr>::count(file).await?, file.framing);
                let (length, end) = (file.remaining(), file.position() + file.remaining());
                trust(file, end).await?;
                // A packed key's table of coefficients is no longer than its section, and grows by doubling.
                let own = self.shard.even(entries);
                self.reserve_for_matrices(own.len(), u64::from(framing == Framing::Checksummed) * 3 * length)?;
                self.place =
                    Place::Matrices(Box::new(MatricesReader::new(&mut self.key.file, key.shape, own, entries)?));
            }
        }
        Ok(())
    }

    async fn begin_run<G: Curve>(&mut self, query: usize, size: usize) -> Result<Run<G>, Error> {
        let KeyFile { file, shape, basis, .. } = &mut self.key;
        // Without H's scalars, even a key for one proof must hold all of H.
        if self.keeping == Keeping::Nothing && query == 3 && self.wanted.contains(&COEFFICIENTS) {
            heap::reserve(3 * self.query_bytes[query] + self.other_bytes)?;
        }
        self.query_bytes[query] *= u64::from(self.keeping == Keeping::Nothing);
        Run::begin(file, QUERIES[query].1, Stripes::of(*shape, *basis, self.shard)[query], size).await
    }

    /// The matrices take far more to build than to keep, and how much they keep is known only afterwards.
    pub(crate) fn reserve_for_matrices(&self, entries: usize, more: u64) -> Result<(), Error> {
        let building = MatricesBuilder::<E::Fr>::bytes(2, self.key.shape.domain, entries);
        Ok(heap::reserve(building + more + 3 * PIECE as u64)?)
    }

    pub(crate) fn take_matrices(&mut self, key: &mut ProvingKey<E>, matrices: Matrices<E::Fr>) -> Result<(), Error> {
        self.wanted.retain(|&section| section != COEFFICIENTS);
        // Entries that are not in the order of their rows can give each shard a term for every row.
        let rows = if self.shard.count > 1 { matrices.used_rows(0).len() + matrices.used_rows(1).len() } else { 0 };
        self.other_bytes += rows as u64 * size_of::<<E::Fr as Field>::Stored>() as u64;
        key.quotient.matrices = Some(matrices);
        Ok(heap::reserve(unallocated(self.query_bytes, self.other_bytes, self.keeping))?)
    }
}
