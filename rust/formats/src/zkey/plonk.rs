//! Reads a PLONK `.zkey`. Most of the file is values that follow from the coefficients, and those are never read.

use ark_ec::short_weierstrass::SWCurveConfig;
use frumious_curve::Curve;
use frumious_field::{Field, Integer};
use frumious_snark::{
    PairingCurve,
    family::{ArkPoint, FrInt, FrStored, scalar_to_ark},
    kzg::CommitKey,
    plonk::{Additions, Circuit, EXTRA_POWERS, FIXED, LEAST_SIZE, ProvingKey, Verifier, VerifyingKey},
};
use frumious_work::{Shard, Work, heap};

use super::{PLONK, read::open_header};
use crate::{
    Code, Error, PIECE, Source,
    container::{Container, u32_at},
    elements::Elements,
    key::check_domain,
    points::{ark_points, point_size, read_run},
};

pub(super) const ADDITIONS: u32 = 3;
pub(super) const WIRES: [u32; 3] = [4, 5, 6];
/// Each has a block of its own. A block is `n` coefficients, then `4n` values.
pub(super) const SELECTORS: [u32; 5] = [7, 8, 9, 10, 11];
/// Three blocks.
pub(super) const SIGMAS: u32 = 12;
pub(super) const POWERS: u32 = 14;

/// A key file whose header has been read, and checked against the size of every section that is needed.
pub struct PlonkFile<'a, E: PairingCurve, S: ?Sized> {
    file: Container<'a, S>,
    elements: Elements<E::Fr>,
    /// The offset of `k₁`, where the verifying key starts.
    key_start: u64,
    signals: usize,
    public: usize,
    size: usize,
    additions: usize,
    rows: usize,
}

impl<'a, E: PairingCurve, S: Source + ?Sized> PlonkFile<'a, E, S> {
    const WIDTH: usize = FrInt::<E>::BYTES;
    /// Two signals, then two factors.
    const ADDITION: usize = 8 + 2 * Self::WIDTH;

    /// Reads the header.
    pub async fn open(source: &'a S) -> Result<Self, Error> {
        let mut file = open_header::<E, _>(source, PLONK).await?;
        let counts = file.take(20).await?;
        let [all, public, size, additions, rows] = [0, 4, 8, 12, 16].map(|offset| u32_at(counts, offset) as usize);
        let signals = all.saturating_sub(additions);
        if public >= signals || public > rows || rows > size || size < LEAST_SIZE || !size.is_power_of_two() {
            return Err(file.format.corrupt(format_args!(
                "{public} public signals among {signals}, and {rows} gates on a domain of {size}, describe no circuit"
            )));
        }
        file.expect_items(1, 2 * Self::WIDTH + 8 * point_size::<E::G1>() + point_size::<E::G2>())?;
        let key_start = file.position();
        let mut expect = |section, count, width| file.enter(section).and_then(|()| file.expect_items(count, width));
        expect(ADDITIONS, additions, Self::ADDITION)?;
        WIRES.into_iter().try_for_each(|wire| expect(wire, rows, 4))?;
        SELECTORS.into_iter().try_for_each(|selector| expect(selector, size, 5 * Self::WIDTH))?;
        expect(SIGMAS, size, 15 * Self::WIDTH)?;
        expect(POWERS, size + EXTRA_POWERS, point_size::<E::G1>())?;
        let size = check_domain::<E::Fr>(size as u64)?;
        Ok(Self { file, elements: Elements::montgomery(), key_start, signals, public, size, additions, rows })
    }

    async fn read_elements(&mut self, count: usize, name: &str) -> Result<Vec<FrStored<E>>, Error> {
        let (mut elements, format) = ([E::Fr::STORED_ZERO].repeat(count), self.file.format);
        for chunk in elements.chunks_mut(PIECE / Self::WIDTH) {
            let decoded =
                self.elements.decode_bytes(self.file.take(chunk.len() * Self::WIDTH).await?, Self::WIDTH, chunk);
            decoded.map_err(|_| format.corrupt(format_args!("a number of {name} is at or above the modulus")))?;
        }
        Ok(elements)
    }

    async fn read_point<C: Curve, A: SWCurveConfig>(
        &mut self,
        name: &str,
        work: Work<'_>,
    ) -> Result<ArkPoint<A>, Error> {
        Ok(ark_points(&read_run::<C, _>(&mut self.file, name, 0..1, false, work.part(0.0)).await?, 1)[0])
    }

    /// Reads and checks the verifying key.
    pub async fn read_verifier(&mut self, work: Work<'_>) -> Result<Verifier<E>, Error> {
        self.file.seek(self.key_start);
        let shifts = self.read_elements(2, "k1 and k2").await?;
        let shifts = [0, 1].map(|i| scalar_to_ark::<E>(&E::Fr::splat(&shifts[i])));
        let mut fixed = [ArkPoint::identity(); 8];
        for (point, name) in fixed.iter_mut().zip(FIXED) {
            *point = self.read_point::<E::G1, _>(name, work).await?;
        }
        let tau = self.read_point::<E::G2, _>("X_2", work).await?;
        let key = VerifyingKey { public: self.public, log_size: self.size.ilog2(), shifts, fixed, tau };
        Verifier::new(key).map_err(|cause| self.file.format.corrupt(cause))
    }

    async fn read_additions(&mut self) -> Result<Additions<E::Fr>, Error> {
        self.file.enter(ADDITIONS)?;
        let (format, count) = (self.file.format, self.additions);
        let (mut sources, mut factors) =
            (Vec::with_capacity(count), [(); 2].map(|()| [E::Fr::STORED_ZERO].repeat(count)));
        let out_of_range = |index: usize| format.corrupt(format_args!("its addition {index} is out of range"));
        while sources.len() < count {
            let (first, piece) = (sources.len(), self.file.take_items(count - sources.len(), Self::ADDITION).await?);
            for record in piece.chunks_exact(Self::ADDITION) {
                let pair = [u32_at(record, 0), u32_at(record, 4)];
                if pair.iter().any(|&source| source as usize >= self.signals + sources.len()) {
                    return Err(out_of_range(sources.len()));
                }
                sources.push(pair);
            }
            for (side, factors) in factors.iter_mut().enumerate() {
                let (bytes, factors) = (&piece[8 + side * Self::WIDTH..], &mut factors[first..sources.len()]);
                self.elements
                    .decode_bytes(bytes, Self::ADDITION, factors)
                    .map_err(|index| out_of_range(first + index))?;
            }
        }
        Ok(Additions { sources, factors })
    }

    async fn read_wire(&mut self, section: u32) -> Result<Vec<u32>, Error> {
        self.file.enter(section)?;
        let mut signals = Vec::with_capacity(self.rows);
        while signals.len() < self.rows {
            let piece = self.file.take_items(self.rows - signals.len(), 4).await?;
            signals.extend(piece.as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes)));
        }
        match signals.iter().position(|&signal| signal as usize >= self.signals + self.additions) {
            Some(row) => Err(self.file.format.corrupt(format_args!("its gate {row} names a signal that it lacks"))),
            None => Ok(signals),
        }
    }

    /// Blinders are multiplied by `τⁿ - 1`, so they hide nothing where that is zero.
    async fn check_blinding(&mut self, work: Work<'_>) -> Result<(), Error> {
        self.file.enter(POWERS)?;
        let first = self.read_point::<E::G1, E::ArkG1>("the powers of tau", work).await?;
        self.file.skip((self.size as u64 - 1) * point_size::<E::G1>() as u64)?;
        if self.read_point::<E::G1, _>("the powers of tau", work).await? != first {
            return Ok(());
        }
        let message = "The key's secret is a root of unity, as in a .ptau that has had no contribution, so its proofs \
                       would not hide the witness. Run `frumious powersoftau contribute`, and make the key again.";
        Err(Error::new(Code::UnsafeKey, message))
    }

    /// Refuses at once a key that cannot fit. The first shard also holds the circuit, and works on it.
    pub fn reserve(&self, shard: Shard, threads: usize) -> Result<(), Error> {
        let circuit = u64::from(shard.index == 0) * ProvingKey::<E>::bytes(self.size, self.signals, self.additions);
        Ok(heap::reserve(
            circuit + CommitKey::<E>::bytes(shard, self.size + EXTRA_POWERS, 3, threads) + 4 * PIECE as u64,
        )?)
    }

    /// Reads all but the powers of `τ`.
    pub async fn read_key(&mut self, work: Work<'_>) -> Result<ProvingKey<E>, Error> {
        let (verifier, additions) = (self.read_verifier(work).await?, self.read_additions().await?);
        self.check_blinding(work).await?;
        let mut circuit =
            Circuit::<E::Fr> { signals: self.signals, additions, wires: Default::default(), fixed: Default::default() };
        for (wire, section) in circuit.wires.iter_mut().zip(WIRES) {
            *wire = self.read_wire(section).await?;
        }
        let blocks = SELECTORS.into_iter().map(|section| (section, 0)).chain((0..3).map(|block| (SIGMAS, block)));
        for ((coefficients, name), (section, block)) in circuit.fixed.iter_mut().zip(FIXED).zip(blocks) {
            self.file.enter(section)?;
            self.file.skip(block * 5 * self.size as u64 * Self::WIDTH as u64)?;
            *coefficients = self.read_elements(self.size, name).await?;
            work.advance(0.3 / 8.0).await;
        }
        Ok(ProvingKey::new(verifier, circuit, work.part(0.7)).await)
    }

    /// Reads one shard of the powers of `τ`. Each is checked to be on its curve.
    pub async fn read_powers(&mut self, shard: Shard, work: Work<'_>) -> Result<CommitKey<E>, Error> {
        self.file.enter(POWERS)?;
        let length = self.size + EXTRA_POWERS;
        let bases = read_run(&mut self.file, "the powers of tau", shard.even(length), false, work).await?;
        Ok(CommitKey::new(bases, shard, length))
    }
}
