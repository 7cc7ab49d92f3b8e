//! The files that follow from the powers alone.

use frumious_curve::Curve;
use frumious_formats::{
    Code, Error, Output, PIECE, Source,
    ceremony::{Point, PointCodec, PowersFile, PowersRecord, Run, start_powers},
};
use frumious_snark::PairingCurve;
use frumious_work::{Work, heap};

use super::share;
use crate::{
    group::{lagrange_bytes, to_lagrange},
    rounds::scratch_bytes,
};

/// Vectors of up to `2^TOGETHER` points are transformed together, and each larger one by itself.
const TOGETHER: u32 = 14;

/// Copies the runs and the record, as far as a file of this power has them.
async fn copy_powers<E: PairingCurve, S: Source + ?Sized>(
    file: &mut PowersFile<'_, E, S>,
    (power, is_prepared): (u32, bool),
    output: &mut impl Output,
    work: Work<'_>,
) -> Result<(), Error> {
    start_powers::<E>(output, [power, file.ceremony_power], is_prepared).await?;
    for run in Run::ALL {
        let (count, size) = (run.length(power), run.point_size::<E>() as u64);
        file.sections
            .copy(run.section(), Some(count as u64 * size), output, work.part(share(run, count, power)))
            .await?;
    }
    file.sections.copy(PowersRecord::<E>::SECTION, None, output, work.part(0.0)).await
}

async fn write_lagrange<E: PairingCurve, C: Curve, S: Source + ?Sized>(
    file: &mut PowersFile<'_, E, S>,
    run: Run,
    output: &mut impl Output,
    work: Work<'_>,
) -> Result<(), Error> {
    let (codec, size, length) = (PointCodec::<C>::default(), PointCodec::<C>::SIZE, run.length(file.power));
    let top = length.next_power_of_two().ilog2();
    let cost = |log: u32| f64::from(log) * f64::from(1 << log);
    output.begin(run.lagrange_section(), run.lagrange_length(file.power) as u64 * size as u64).await?;
    for logs in std::iter::once(0..=top.min(TOGETHER)).chain((TOGETHER + 1..=top).map(|log| log..=log)) {
        let mut points = [None].repeat((2 << logs.end()) - (1 << logs.start()));
        for log in logs.clone() {
            // The longest run is one point short of its largest domain. Infinity stands in, which no proof notices.
            let vector = &mut points[(1 << log) - (1 << logs.start())..][..length.min(1 << log)];
            file.sections.fill::<C>((run.section(), 0, 1), vector, work.part(0.0)).await?;
        }
        let share = logs.clone().map(cost).sum::<f64>() / (0..=top).map(cost).sum::<f64>();
        to_lagrange(&mut points, logs, E::NON_RESIDUE, work.part(share)).await;
        for points in points.chunks(PIECE / size) {
            output.write(codec.stored(points)).await?;
        }
    }
    Ok(())
}

/// Writes the powers with their Lagrange forms for each size of domain, from which keys are made.
pub async fn prepare<E: PairingCurve, S: Source + ?Sized>(
    mut file: PowersFile<'_, E, S>,
    output: &mut impl Output,
    work: Work<'_>,
) -> Result<(), Error> {
    let (power, largest) = (file.power, 2 << file.power.max(TOGETHER));
    // Its domain of twice the size must have a root of unity, and one allocation must hold it.
    let most = (isize::MAX as usize / size_of::<Point<E::G1>>()).ilog2().min(28) - 1;
    if power > most {
        let message = format!("2^{power} powers are above the 2^{most} that can be prepared here. Truncate the file.");
        return Err(Error::new(Code::LimitExceeded, message));
    }
    heap::reserve(lagrange_bytes::<E::G1>(largest) + scratch_bytes(work))?;
    copy_powers(&mut file, (power, true), output, work.part(0.001)).await?;
    for run in Run::PREPARED {
        let work = work.part(0.999 * share(run, run.length(power), power));
        match run.is_in_g2() {
            false => write_lagrange::<E, E::G1, S>(&mut file, run, output, work).await?,
            true => write_lagrange::<E, E::G2, S>(&mut file, run, output, work).await?,
        }
    }
    Ok(())
}

/// Writes the part of a file that circuits of up to `2^power` rows need. It is prepared if the whole is.
pub async fn truncate<E: PairingCurve, S: Source + ?Sized>(
    mut file: PowersFile<'_, E, S>,
    power: u32,
    output: &mut impl Output,
    work: Work<'_>,
) -> Result<(), Error> {
    if !(1..=file.power).contains(&power) {
        return Err(Error::new(Code::InvalidArgument, format!("The power must be from 1 to {}.", file.power)));
    }
    let is_prepared = file.is_prepared()?;
    copy_powers(&mut file, (power, is_prepared), output, work.part(if is_prepared { 1.0 / 3.0 } else { 1.0 })).await?;
    for run in Run::PREPARED.into_iter().filter(|_| is_prepared) {
        let length = run.lagrange_length(power) as u64 * run.point_size::<E>() as u64;
        let work = work.part(2.0 / 3.0 * share(run, run.length(power), power));
        file.sections.copy(run.lagrange_section(), Some(length), output, work).await?;
    }
    Ok(())
}
