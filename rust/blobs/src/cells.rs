//! The functions of EIP-7594.
//!
//! A blob's polynomial has 8192 values on the roots of unity of that order. In bit-reversed order, each 64 of them are
//! a cell: the values where `X⁶⁴ = c`. For cell `k`, that `c` is entry `k` of the 128th roots, bit-reversed too.

use std::{collections::BTreeMap, sync::OnceLock};

use ark_ff::{AdditiveGroup, Field as _};
use frumious_curve::bls12_381::Fr;
use frumious_field::{Field, PrimeField};
use frumious_formats::{
    Code, Error,
    eip4844::{
        CELL_BYTES, CELL_ELEMENTS, CELLS, ELEMENTS, POINT_BYTES, SetupFile, decode_blob, decode_cell, decode_points,
        encode_cells, encode_point,
    },
};
use frumious_poly::{Domain, On, bit_reversed, fill_packs};
use frumious_snark::{
    family::{ArkScalar, FrStored, G1Point, scalar_from_ark, scalar_to_ark, to_ark},
    kzg::{
        Claim, CosetProver, Verifier,
        transform::{Point, transform},
    },
};
use frumious_work::{Work, heap};
use sha2::{Digest, Sha256};

use crate::{E, PRIMITIVE_ROOT, to_challenge};

/// The values of an extended blob.
const EXTENDED: usize = CELLS * CELL_ELEMENTS;
/// The points that one task decodes.
const TASK: usize = 32;

type Values = Vec<FrStored<E>>;

/// Cells, with what a verifier is told of each. Every list is end to end, and has one entry for each index.
#[derive(Clone, Copy)]
pub struct CellBatch<'a> {
    /// That of each cell's blob.
    pub commitments: &'a [u8],
    /// Each cell's number in its blob.
    pub indices: &'a [u8],
    /// The cells.
    pub cells: &'a [u8],
    /// Their proofs.
    pub proofs: &'a [u8],
}

/// The functions of the EIP. Each reads what it needs of the setup when it is first called, and checks it then.
/// Each argument must have its right length; all else about it is checked.
pub struct Cells {
    setup: SetupFile,
    /// Of the sizes [`CELLS`], [`ELEMENTS`] and [`EXTENDED`].
    domains: [Domain<Fr>; 3],
    prover: OnceLock<CosetProver<E>>,
    /// With `τ⁶⁴` in place of `τ`, and the powers below that.
    verifier: OnceLock<(Verifier<E>, Vec<G1Point<E>>)>,
}

fn refusal(message: String) -> Error {
    Error::new(Code::InvalidArgument, message)
}

/// Where value `j` of a cell is, in the order of the extended domain.
fn place(index: u8, j: usize) -> usize {
    bit_reversed(usize::from(index) * CELL_ELEMENTS + j, EXTENDED)
}

fn check_indices(indices: &[u8]) -> Result<(), Error> {
    match indices.iter().position(|&index| usize::from(index) >= CELLS) {
        Some(i) => Err(refusal(format!("The index of cell {i} is {}. It must be below {CELLS}.", indices[i]))),
        None => Ok(()),
    }
}

/// Decodes points in parallel. A refusal calls each by its `name`.
async fn decode_many(
    bytes: &[u8],
    name: &(dyn Fn(usize) -> String + Sync),
    work: Work<'_>,
) -> Result<Vec<G1Point<E>>, Error> {
    let tasks = work.map(bytes.chunks(TASK * POINT_BYTES).enumerate(), async |(task, some)| {
        work.advance(some.len() as f64 / bytes.len() as f64).await;
        decode_points(some, &|i| name(task * TASK + i))
    });
    Ok(tasks.await.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
}

impl Cells {
    /// It does no work on the setup yet.
    pub async fn new(setup: SetupFile, work: Work<'_>) -> Self {
        let domain = async |size: usize| Domain::new(size, PRIMITIVE_ROOT, work.part(0.0)).await;
        let domains = [domain(CELLS).await, domain(ELEMENTS).await, domain(EXTENDED).await];
        Self { setup, domains, prover: OnceLock::new(), verifier: OnceLock::new() }
    }

    /// The first `count` powers of `τ`. If the setup lacks them, they are the transform of its Lagrange basis.
    async fn powers(&self, count: usize, work: Work<'_>) -> Result<Vec<Point<E>>, Error> {
        if self.setup.has_powers() {
            return self.setup.read_powers(count, work).await;
        }
        let root = scalar_to_ark::<E>(&Domain::root_of_unity(ELEMENTS.ilog2(), PRIMITIVE_ROOT));
        let mut powers = transform::<E>(self.setup.read_basis(work.part(0.1)).await?, 1, root, work.part(0.9)).await;
        powers.truncate(count);
        Ok(powers)
    }

    /// Builds the table that proofs need, unless that has been done.
    pub async fn prepare(&self, work: Work<'_>) -> Result<&CosetProver<E>, Error> {
        if let Some(prover) = self.prover.get() {
            return Ok(prover);
        }
        heap::reserve(CosetProver::<E>::bytes(ELEMENTS, CELL_ELEMENTS, work.threads()))?;
        let (powers, basis) =
            (self.powers(ELEMENTS, work.part(0.05)).await?, self.setup.read_basis(work.part(0.05)).await?);
        let prover = CosetProver::new(&powers, &basis, CELL_ELEMENTS, PRIMITIVE_ROOT, work.part(0.9)).await;
        Ok(self.prover.get_or_init(|| prover))
    }

    /// A blob's coefficients, bit-reversed.
    async fn interpolate(&self, blob: &[u8], work: Work<'_>) -> Result<Values, Error> {
        let mut values = decode_blob(blob, "the blob")?;
        self.domains[1].interpolate(&mut values, On::Domain, work.part(0.0)).await;
        Ok(scaled(&values, &[Fr::from_u64(ELEMENTS as u64).invert()], work).await)
    }

    /// The cells of bit-reversed coefficients, end to end.
    async fn extend(&self, reversed: &Values, work: Work<'_>) -> Vec<u8> {
        let halves = work.map([On::Domain, On::Coset], async |on| {
            let mut values = reversed.clone();
            self.domains[1].evaluate(&mut values, on, work.part(0.0)).await;
            encode_cells(&values)
        });
        halves.await.concat()
    }

    /// The cells, then their proofs.
    async fn extend_and_prove(&self, reversed: &Values, work: Work<'_>) -> Result<Vec<u8>, Error> {
        let (prover, mut bytes) = (self.prepare(work.part(0.0)).await?, self.extend(reversed, work).await);
        let proofs = prover.prove(reversed, work).await;
        bytes.extend((0..CELLS).flat_map(|index| encode_point(&proofs[bit_reversed(index, CELLS)])));
        Ok(bytes)
    }

    /// `compute_cells`: the cells, end to end.
    pub async fn compute(&self, blob: &[u8], work: Work<'_>) -> Result<Vec<u8>, Error> {
        Ok(self.extend(&self.interpolate(blob, work).await?, work).await)
    }

    /// `compute_cells_and_kzg_proofs`: the cells, then the proofs.
    pub async fn prove(&self, blob: &[u8], work: Work<'_>) -> Result<Vec<u8>, Error> {
        self.extend_and_prove(&self.interpolate(blob, work).await?, work).await
    }

    /// `recover_cells_and_kzg_proofs`: the cells, then the proofs. It refuses cells that no one blob has.
    ///
    /// Let `Z` vanish on the missing cells. All the values of `f·Z` are then known, and `Z` has no root on the coset.
    pub async fn recover(&self, indices: &[u8], cells: &[u8], work: Work<'_>) -> Result<Vec<u8>, Error> {
        check_indices(indices)?;
        if indices.len() < CELLS / 2 {
            return Err(refusal(format!("There are {} cells, and recovery needs {}.", indices.len(), CELLS / 2)));
        }
        if let Some(i) = indices.windows(2).position(|pair| pair[0] >= pair[1]) {
            let [first, second] = [indices[i], indices[i + 1]];
            return Err(refusal(format!("The index {second} follows {first}. Give each cell once, in rising order.")));
        }
        let mut values = [Fr::STORED_ZERO].repeat(EXTENDED);
        for (i, (&index, cell)) in indices.iter().zip(cells.chunks_exact(CELL_BYTES)).enumerate() {
            decode_cell(cell, i)?.into_iter().enumerate().for_each(|(j, value)| values[place(index, j)] = value);
        }

        // `Z` is a polynomial in `X⁶⁴`, so its values repeat after 128.
        let [small, _, extended] = &self.domains;
        let missing = (0..CELLS as u8).filter(|index| !indices.contains(index));
        let missing: Vec<_> = missing.map(|index| Fr::splat(&self.shift_power(index))).collect();
        let vanishing = |shift: Fr| -> Vec<Fr> {
            let points = (0..CELLS).step_by(Fr::WIDTH).map(|i| small.elements(i) * shift);
            points.map(|x| missing.iter().fold(Fr::one(), |product, c| product * (x - c))).collect()
        };
        let mut inverses = vanishing(Domain::root_of_unity(CELLS.ilog2() + 1, PRIMITIVE_ROOT));
        // Each of the two interpolations leaves a factor.
        inverses.iter_mut().for_each(|value| *value = *value * Fr::from_u64((EXTENDED * EXTENDED) as u64));
        Fr::invert_all(&mut inverses);

        let mut values = scaled(&values, &vanishing(Fr::one()), work).await;
        extended.interpolate(&mut values, On::Domain, work.part(0.0)).await;
        extended.evaluate(&mut values, On::Coset, work.part(0.0)).await;
        let mut values = scaled(&values, &inverses, work).await;
        extended.interpolate(&mut values, On::Coset, work.part(0.0)).await;

        // Bit-reversed, the top half of the coefficients stands at the odd places.
        let is_zero = |pack: &[FrStored<E>]| Fr::gather(|lane| &pack[2 * lane + 1]).is_zero() == Fr::ALL;
        if !values.chunks(2 * Fr::WIDTH).all(is_zero) {
            return Err(refusal(
                "The cells are not all of one blob. Verify them, and leave out those that fail.".into(),
            ));
        }
        self.extend_and_prove(&values.into_iter().step_by(2).collect(), work).await
    }

    /// The `c` of a cell.
    fn shift_power(&self, index: u8) -> FrStored<E> {
        let i = bit_reversed(index.into(), CELLS);
        let first = i / Fr::WIDTH * Fr::WIDTH;
        self.domains[0].elements(first).lane(i - first)
    }

    async fn verifier(&self, work: Work<'_>) -> Result<&(Verifier<E>, Vec<G1Point<E>>), Error> {
        if let Some(verifier) = self.verifier.get() {
            return Ok(verifier);
        }
        let powers = self.powers(CELL_ELEMENTS, work).await?.iter().map(|power| to_ark(power.as_ref())).collect();
        let verifier = self.setup.read_verifier(CELL_ELEMENTS)?;
        Ok(self.verifier.get_or_init(|| (verifier, powers)))
    }

    /// `verify_cell_kzg_proof_batch`. A cell holds if `e(π, τ⁶⁴·H) = e(C - [I(τ)] + c·π, H)`, where `I` has its values.
    /// These equations are summed with the powers of a challenge as weights.
    pub async fn verify(&self, batch: CellBatch<'_>, work: Work<'_>) -> Result<bool, Error> {
        let CellBatch { commitments, indices, cells, proofs } = batch;
        check_indices(indices)?;
        if indices.is_empty() {
            return Ok(true);
        }
        heap::reserve(indices.len() as u64 * 2048)?;
        // Each commitment is decoded once. It has the number of its first cell, and a number among the distinct ones.
        let (mut numbers, mut firsts, mut distinct) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (i, commitment) in commitments.chunks_exact(POINT_BYTES).enumerate() {
            numbers.entry(commitment).or_insert_with(|| {
                firsts.push(i);
                distinct.extend(commitment);
                firsts.len() - 1
            });
        }
        let number_of = |i: usize| numbers[&commitments[i * POINT_BYTES..][..POINT_BYTES]];
        let points =
            decode_many(&distinct, &|i| format!("The commitment of cell {}", firsts[i]), work.part(0.1)).await?;
        let quotients = decode_many(proofs, &|i| format!("The proof of cell {i}"), work.part(0.5)).await?;

        let mut hash = Sha256::new_with_prefix("RCKZGCBATCH__V1_");
        let number = |number: usize| (number as u64).to_be_bytes();
        [ELEMENTS, CELL_ELEMENTS, firsts.len(), indices.len()].into_iter().for_each(|count| hash.update(number(count)));
        hash.update(&distinct);
        for (i, (cell, proof)) in cells.chunks_exact(CELL_BYTES).zip(proofs.chunks_exact(POINT_BYTES)).enumerate() {
            [&number(number_of(i)), &number(indices[i].into()), cell, proof].iter().for_each(|part| hash.update(part));
        }
        let challenge = to_challenge(hash);

        let mut terms: Vec<_> = points.into_iter().map(|point| (point, ArkScalar::<E>::ZERO)).collect();
        let (mut sums, mut weight) = ([Fr::STORED_ZERO].repeat(EXTENDED), ArkScalar::<E>::ONE);
        for (i, (&index, cell)) in indices.iter().zip(cells.chunks_exact(CELL_BYTES)).enumerate() {
            add_cell(&mut sums, index, &decode_cell(cell, i)?, &scalar_from_ark::<E>(weight));
            terms[number_of(i)].1 += weight;
            weight *= challenge;
            work.advance(0.1 / indices.len() as f64).await;
        }
        // Each `I` is a remainder by `X⁶⁴ - c`. Summed over every `c`, those leave 128 times the lowest coefficients.
        self.domains[2].interpolate(&mut sums, On::Domain, work.part(0.1)).await;
        let ((verifier, powers), scale) =
            (self.verifier(work.part(0.0)).await?, -Fr::from_u64(CELL_ELEMENTS as u64).invert());
        let factor = |j: usize| scalar_to_ark::<E>(&(Fr::splat(&sums[bit_reversed(j, EXTENDED)]) * scale));
        terms.extend(powers.iter().enumerate().map(|(j, &power)| (power, factor(j))));

        // The first claim has the weight 1, so it takes the terms that are weighted already.
        let claim = |(&index, proof): (&u8, G1Point<E>)| {
            let point = scalar_to_ark::<E>(&Fr::splat(&self.shift_power(index)));
            Claim { commitment: std::mem::take(&mut terms), point, value: ArkScalar::<E>::ZERO, proof }
        };
        Ok(verifier.verify(&indices.iter().zip(quotients).map(claim).collect::<Vec<_>>(), challenge))
    }
}

/// Each pack of values times the next of `factors`, which repeat.
async fn scaled(values: &[FrStored<E>], factors: &[Fr], work: Work<'_>) -> Values {
    let mut products = [Fr::STORED_ZERO].repeat(values.len());
    let pack_at = |i: usize| Fr::load(&values[i..]) * factors[i / Fr::WIDTH % factors.len()];
    fill_packs(&mut products, work.part(0.0), &pack_at).await;
    products
}

#[inline(never)]
fn add_cell(sums: &mut [FrStored<E>], index: u8, values: &[FrStored<E>], weight: &Fr) {
    for j in (0..CELL_ELEMENTS).step_by(Fr::WIDTH) {
        let sum = Fr::gather(|lane| &sums[place(index, j + lane)]) + Fr::load(&values[j..]) * weight;
        sum.reduce().scatter(sums, |sums, lane| &mut sums[place(index, j + lane)]);
    }
}
