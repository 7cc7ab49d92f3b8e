//! A PLONK key. It follows from the circuit and the powers, and needs no ceremony of its own.

mod gates;

use frumious_field::{Field, PrimeField, Tail};
use frumious_formats::{
    Code, Error, Output, PIECE, Source,
    ceremony::{Point, PointCodec, PowersFile, Run},
    r1cs::R1csFile,
    zkey::{PlonkShape, PlonkWriter},
};
use frumious_poly::{Domain, On, bit_reversed, fill_packs, fill_powers};
use frumious_snark::{
    PairingCurve,
    family::{ArkScalar, FrInt, FrStored, integer_from_ark, to_ark},
    plonk::{EXTRA_POWERS, LEAST_SIZE},
};
use frumious_work::{Work, heap};

use crate::{
    group::{integers, weighted_sum},
    limits::{expect_allocation, expect_curve},
    rounds::{scratch_bytes, steps},
};

/// `k₁` and `k₂`, whose cosets number the second and third wires.
const SHIFTS: [u64; 2] = [2, 3];

/// The gates of a circuit, by column.
struct Table<E: PairingCurve> {
    wires: [Vec<u32>; 3],
    selectors: [Vec<ArkScalar<E>>; 5],
    /// The two signals of each addition, and their two factors.
    additions: (Vec<[u32; 2]>, Vec<ArkScalar<E>>),
}

impl<E: PairingCurve> Table<E> {
    async fn read<S: Source + ?Sized>(
        circuit: &mut R1csFile<'_, S>,
        shape: &PlonkShape,
        work: Work<'_>,
    ) -> Result<Self, Error> {
        let mut table = Self {
            wires: [(); 3].map(|()| Vec::with_capacity(shape.rows)),
            selectors: [(); 5].map(|()| Vec::with_capacity(shape.rows)),
            additions: (Vec::with_capacity(shape.additions), Vec::with_capacity(2 * shape.additions)),
        };
        let mut push = |gates::Gate { wires, selectors, is_addition }: gates::Gate<ArkScalar<E>>| {
            table.wires.iter_mut().zip(wires).for_each(|(column, signal)| column.push(signal));
            table.selectors.iter_mut().zip(selectors).for_each(|(column, factor)| column.push(factor));
            if is_addition {
                table.additions.0.push([wires[0], wires[1]]);
                table.additions.1.extend([-selectors[1], -selectors[2]]);
            }
        };
        gates::compile::<E, S>(circuit, shape.public, &mut push, work).await?;
        if (table.wires[0].len(), table.additions.0.len()) != (shape.rows, shape.additions) {
            return Err(Error::new(Code::Host, "The file changed while it was read. Try again."));
        }
        Ok(table)
    }

    /// For each place `wire · size + row`, the one before it that carries the same signal, going row by row and around.
    fn permutation(&self, PlonkShape { signals, additions, size, .. }: PlonkShape) -> Vec<u32> {
        let places = (0..size).flat_map(|row| (0..3).map(move |wire| (wire, row)));
        let places = places.map(|(wire, row)| (wire * size + row, *self.wires[wire].get(row).unwrap_or(&0) as usize));
        let (mut latest, mut permutation) = (vec![0; signals + additions], vec![0; 3 * size]);
        places.clone().for_each(|(place, signal)| latest[signal] = place as u32);
        places.for_each(|(place, signal)| permutation[place] = std::mem::replace(&mut latest[signal], place as u32));
        permutation
    }
}

/// Scalars of arkworks, and then zeros up to `length`.
async fn stored<E: PairingCurve>(scalars: &[ArkScalar<E>], length: usize, work: Work<'_>) -> Vec<FrStored<E>> {
    let mut elements = [E::Fr::STORED_ZERO].repeat(length);
    let pack_at = |i: usize| E::Fr::from_integers(|lane| integer_from_ark(scalars[i..].in_lane(lane)));
    fill_packs(&mut elements[..scalars.len()], work.part(0.0), &pack_at).await;
    elements
}

/// The domain, and that of four times its size.
struct Domains<F: PrimeField>([Domain<F>; 2]);

impl<F: PrimeField> Domains<F> {
    /// From a polynomial's values on the first: its coefficients, and its values on the second.
    async fn extend(&self, mut values: Vec<F::Stored>, work: Work<'_>) -> [Vec<F::Stored>; 2] {
        let (size, [small, large]) = (values.len(), &self.0);
        small.interpolate(&mut values, On::Domain, work.part(0.15)).await;
        let (scale, mut coefficients) = (F::from_u64(size as u64).invert(), values.clone());
        let pack_at = |i: usize| F::gather(|lane| &values[bit_reversed(i + lane, size)]) * scale;
        fill_packs(&mut coefficients, work.part(0.05), &pack_at).await;
        let mut extended = [F::STORED_ZERO].repeat(4 * size);
        for (i, coefficient) in coefficients.iter().enumerate() {
            extended[bit_reversed(i, 4 * size)] = F::stored_neg_if(coefficient, false);
        }
        large.evaluate(&mut extended, On::Domain, work.part(0.8)).await;
        [coefficients, extended]
    }
}

/// Counts the gates, and refuses a circuit that the powers or the memory cannot hold.
async fn measure<E: PairingCurve, S: Source + ?Sized>(
    circuit: &mut R1csFile<'_, S>,
    powers: &mut PowersFile<'_, E, S>,
    work: Work<'_>,
) -> Result<PlonkShape, Error> {
    expect_curve::<E, S>(circuit)?;
    let (signals, public, mut rows, mut additions) = (circuit.signals, circuit.shape::<E::Fr>()?.public, 0u64, 0);
    let mut count = |gate: gates::Gate<_>| (rows, additions) = (rows + 1, additions + usize::from(gate.is_addition));
    gates::compile::<E, S>(circuit, public, &mut count, work).await?;
    let (size, element) = (rows.next_power_of_two().max(LEAST_SIZE as u64), size_of::<FrStored<E>>() as u64);
    if size.ilog2() + 3 > Domain::<E::Fr>::two_adicity() {
        let message = format!("The circuit makes {rows} gates, which is above the limit of its curve. Split it.");
        return Err(Error::new(Code::LimitExceeded, message));
    }
    expect_allocation(4 * size * element)?;
    powers.expect_domain(size as usize)?;
    // The selectors, two domains, one block on its way, and what commits to it.
    let per_row = 21 * element + size_of::<Point<E::G1>>() as u64 + 3 * size_of::<FrInt<E>>() as u64;
    heap::reserve(size * per_row + 4 * signals as u64 + scratch_bytes(work))?;
    Ok(PlonkShape { signals, public, additions, rows: rows as usize, size: size as usize })
}

/// Writes the key, and gives its number of gates. Of the powers it reads only those of the circuit's size.
pub async fn setup<E: PairingCurve, S: Source + ?Sized, O: Output>(
    mut circuit: R1csFile<'_, S>,
    powers: &mut PowersFile<'_, E, S>,
    output: &mut O,
    work: Work<'_>,
) -> Result<usize, Error> {
    let shape @ PlonkShape { size, public, .. } = measure(&mut circuit, powers, work.part(0.03)).await?;
    let (table, sections) = (Table::<E>::read(&mut circuit, &shape, work.part(0.03)).await?, &mut powers.sections);
    let mut key = PlonkWriter::<E, O>::start(output, shape).await?;
    let (sources, factors) = &table.additions;
    key.wiring((sources, &stored::<E>(factors, factors.len(), work).await), &table.wires).await?;

    let basis = sections.points::<E::G1>(Run::Tau.lagrange_section(), size - 1..2 * size - 1, work.part(0.01)).await?;
    let domain = |size| Domain::new(size, E::NON_RESIDUE, work.part(0.01));
    let domains = Domains::<E::Fr>([domain(size).await, domain(4 * size).await]);
    let mut roots = [E::Fr::STORED_ZERO].repeat(size);
    fill_powers(&mut roots, &Domain::<E::Fr>::root_of_unity(size.ilog2(), E::NON_RESIDUE), work.part(0.0)).await;
    let (permutation, shifts) =
        (table.permutation(shape), [1, SHIFTS[0], SHIFTS[1]].map(|k| E::Fr::from_u64(k).lane(0)));

    let (blocks, mut fixed) = (8 + public.max(1), Vec::new());
    for block in 0..blocks {
        let selector = table.selectors.get(block).map_or(&[][..], Vec::as_slice);
        let mut values = stored::<E>(selector, size, work).await;
        if (5..8).contains(&block) {
            let label = |i: usize| {
                let place = |lane: usize| permutation[(block - 5) * size + i + lane] as usize;
                E::Fr::gather(|lane| &roots[place(lane) % size]) * E::Fr::gather(|lane| &shifts[place(lane) / size])
            };
            fill_packs(&mut values, work.part(0.0), &label).await;
        }
        if block < 8 {
            let factors = integers(&values.chunks(E::Fr::WIDTH).map(E::Fr::load).collect::<Vec<_>>(), size);
            fixed.push(to_ark(weighted_sum(&|i| &basis[i], &factors, work.part(0.5 / 8.0)).await.as_ref()));
        } else {
            values[block - 8] = shifts[0];
        }
        let [coefficients, extended] = domains.extend(values, work.part(0.4 / blocks as f64)).await;
        key.block(&coefficients, &extended).await?;
    }

    let (codec, output) = (PointCodec::<E::G1>::default(), key.powers(size + EXTRA_POWERS).await?);
    for range in steps(0..size + EXTRA_POWERS, PIECE / PointCodec::<E::G1>::SIZE) {
        let work = work.part(0.01 * range.len() as f64 / size as f64);
        output.write(codec.stored(&sections.points(Run::Tau.section(), range, work).await?)).await?;
    }
    let tau = sections.point::<E::G2, _>(Run::TauInG2.section(), 1, work).await?;
    key.finish(SHIFTS.map(Into::into), &fixed, &tau).await?;
    Ok(shape.rows)
}
