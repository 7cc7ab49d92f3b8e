//! Writes the sections of a PLONK `.zkey`. Its header comes last, since that holds the commitments.

use frumious_field::{Field, Integer, PrimeField};
use frumious_snark::{
    PairingCurve,
    family::{ArkScalar, FrInt, FrStored, G1Point, G2Point, scalar_from_ark},
};

use super::{
    FORMAT, HEADER, PLONK, PROTOCOL,
    plonk::{ADDITIONS, POWERS, SELECTORS, SIGMAS, WIRES},
};
use crate::{
    Error, Output, PIECE,
    ceremony::PointCodec,
    output::{prime, words},
    points::file_radix,
};

const LAGRANGE: u32 = 13;

/// The sizes of a PLONK circuit.
#[derive(Clone, Copy)]
pub struct PlonkShape {
    /// The signals of the witness, the constant 1 included.
    pub signals: usize,
    /// Those of them that are public.
    pub public: usize,
    /// The further signals, each a sum of two earlier ones.
    pub additions: usize,
    /// The gates.
    pub rows: usize,
    /// The size of the domain.
    pub size: usize,
}

/// A key that is being written. Call its methods in their order here.
pub struct PlonkWriter<'a, E: PairingCurve, O> {
    output: &'a mut O,
    shape: PlonkShape,
    /// From an element to its stored residue.
    outward: E::Fr,
    /// The blocks so far.
    blocks: usize,
}

impl<'a, E: PairingCurve, O: Output> PlonkWriter<'a, E, O> {
    const WIDTH: usize = FrInt::<E>::BYTES;

    /// Writes the start of the file.
    pub async fn start(output: &'a mut O, shape: PlonkShape) -> Result<Self, Error> {
        output.start(FORMAT.magic, POWERS as usize).await?;
        Ok(Self { output, shape, outward: file_radix::<E::Fr>() * E::Fr::inverse_radix(), blocks: 0 })
    }

    #[inline(never)]
    fn encode(&self, elements: &[FrStored<E>]) -> Vec<u8> {
        let mut bytes = vec![0; elements.len() * Self::WIDTH];
        for (pack, bytes) in elements.chunks(E::Fr::WIDTH).zip(bytes.chunks_mut(E::Fr::WIDTH * Self::WIDTH)) {
            (E::Fr::load(pack) * self.outward).to_residues(|lane, residue| {
                if lane < pack.len() {
                    residue.write_le_bytes(&mut bytes[lane * Self::WIDTH..]);
                }
            });
        }
        bytes
    }

    /// For each addition, its two signals and their factors; then the signals on each wire of the gates.
    pub async fn wiring(
        &mut self,
        (sources, factors): (&[[u32; 2]], &[FrStored<E>]),
        wires: &[Vec<u32>; 3],
    ) -> Result<(), Error> {
        let numbers = |signals: &[u32]| signals.iter().flat_map(|signal| signal.to_le_bytes()).collect::<Vec<_>>();
        let size = 8 + 2 * Self::WIDTH;
        self.output.begin(ADDITIONS, sources.len() as u64 * size as u64).await?;
        for (sources, factors) in sources.chunks(PIECE / size).zip(factors.chunks(PIECE / size * 2)) {
            let (sources, factors) = (numbers(sources.as_flattened()), self.encode(factors));
            let parts = sources.chunks(8).zip(factors.chunks(2 * Self::WIDTH)).flat_map(<[_; 2]>::from);
            self.output.write(parts.collect::<Vec<_>>().concat()).await?;
        }
        for (section, signals) in WIRES.into_iter().zip(wires) {
            self.output.begin(section, 4 * signals.len() as u64).await?;
            for signals in signals.chunks(PIECE / 4) {
                self.output.write(numbers(signals)).await?;
            }
        }
        Ok(())
    }

    /// The next polynomial, by its coefficients and its values on the domain of four times the size. The five
    /// selectors come first, then the three of the permutation, then a Lagrange polynomial for each public signal or
    /// at least one.
    pub async fn block(&mut self, coefficients: &[FrStored<E>], values: &[FrStored<E>]) -> Result<(), Error> {
        let starts = match self.blocks {
            selector @ 0..5 => Some((SELECTORS[selector], 1)),
            5 => Some((SIGMAS, 3)),
            8 => Some((LAGRANGE, self.shape.public.max(1))),
            _ => None,
        };
        if let Some((section, blocks)) = starts {
            self.output.begin(section, blocks as u64 * 5 * self.shape.size as u64 * Self::WIDTH as u64).await?;
        }
        self.blocks += 1;
        for elements in coefficients.chunks(PIECE / Self::WIDTH).chain(values.chunks(PIECE / Self::WIDTH)) {
            self.output.write(self.encode(elements)).await?;
        }
        Ok(())
    }

    /// Starts the section of `count` powers of `τ`, and gives the output to write them to.
    pub async fn powers(&mut self, count: usize) -> Result<&mut O, Error> {
        self.output.begin(POWERS, count as u64 * PointCodec::<E::G1>::SIZE as u64).await?;
        Ok(self.output)
    }

    /// The header: `k₁` and `k₂`, the commitments to the first eight blocks, and `τ`.
    pub async fn finish(self, shifts: [ArkScalar<E>; 2], fixed: &[G1Point<E>], tau: &G2Point<E>) -> Result<(), Error> {
        let (PlonkShape { signals, public, additions, rows, size }, g1) = (self.shape, PointCodec::<E::G1>::default());
        let mut header = vec![prime::<E::Fq>(), prime::<E::Fr>()];
        header.push(words(&[signals + additions, public, size, additions, rows]));
        header.push(self.encode(&shifts.map(|shift| scalar_from_ark::<E>(shift).lane(0))));
        header.extend(fixed.iter().map(|point| g1.stored_one(point)));
        header.push(PointCodec::<E::G2>::default().stored_one(tau));
        self.output.section(PROTOCOL, PLONK.to_le_bytes().into()).await?;
        self.output.section(HEADER, header.concat()).await
    }
}
