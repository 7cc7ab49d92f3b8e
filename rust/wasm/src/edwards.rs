//! Conversions between the two models of BLS12-377 G1.

use frumious_curve::bls12_377::G1;
use frumious_formats::{Source, packed::Packed};
use wasm_bindgen::prelude::*;

use crate::{
    host::{HostFile, HostOutput},
    job::Job,
};

/// The points that are converted at a time.
const STRIDE: u64 = 4096;

fn convert(threads: u32, points: HostFile, output: HostOutput, to_edwards: bool) -> Job {
    Job::new(threads as usize, async move |job| {
        let source = job.open(points);
        let count = Packed::<G1>::new(true, !to_edwards, 0)?.count(&source)? as u64;
        for first in (0..count).step_by(STRIDE as usize) {
            let (points, point_size) = (STRIDE.min(count - first) as usize, source.size() / count);
            let bytes = source.read(first * point_size, points * point_size as usize).await?;
            let (packed, work) = (Packed::<G1>::new(true, !to_edwards, first as usize)?, job.control.work());
            let work = work.part(points as f64 / count as f64);
            let converted = match to_edwards {
                true => packed.encode_edwards(&packed.read_edwards(&bytes[..], work).await?, points),
                false => packed.encode(&packed.read(&bytes[..], work).await?, points),
            };
            job.write(&output, converted).await;
        }
        Ok(Vec::new())
    })
}

/// Reads packed points, and hands out their custom coordinates in pieces.
#[wasm_bindgen(js_name = toEdwards)]
pub fn to_edwards(threads: u32, points: HostFile, output: HostOutput) -> Job {
    convert(threads, points, output, true)
}

/// The reverse of [`to_edwards`].
#[wasm_bindgen(js_name = fromEdwards)]
pub fn from_edwards(threads: u32, points: HostFile, output: HostOutput) -> Job {
    convert(threads, points, output, false)
}
