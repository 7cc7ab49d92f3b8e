//! Small changes to a file, aimed at its counts, lengths and indices.

use frumious_testing::Rng;

const EDGES: [u32; 12] = [0, 1, 2, 3, 32, 255, 1 << 16, 1 << 24, 1 << 28, 1 << 30, 1 << 31, u32::MAX];

/// The places of little-endian words that look like counts.
fn counts(bytes: &[u8]) -> Vec<usize> {
    let words = bytes.as_chunks().0.iter().enumerate();
    words.filter(|(_, word)| (1..1 << 16).contains(&u32::from_le_bytes(**word))).map(|(i, _)| 4 * i).collect()
}

pub fn once(bytes: &mut Vec<u8>, rng: &mut impl Rng) {
    if bytes.len() < 4 {
        return bytes.push(rng.r#gen());
    }
    // Headers come first, so each order of magnitude is as likely as any other.
    let reach = if rng.r#gen() { bytes.len() } else { bytes.len().min(4 << rng.gen_range(0..bytes.len().ilog2())) };
    let at = rng.gen_range(0..reach);
    let length = (1 << rng.gen_range(0..8)).min(bytes.len() - at);
    match rng.gen_range(0..12) {
        0 => bytes[at] ^= 1 << rng.gen_range(0..8),
        1 => bytes[at] = rng.r#gen(),
        2 => bytes[at..at + length].fill(0),
        3 => bytes[at..at + length].fill(0xff),
        4 => bytes.truncate(at),
        5 => drop(bytes.drain(at..at + length)),
        6 => drop(bytes.splice(at..at, bytes[at..at + length].to_vec())),
        7 => {
            let to = rng.gen_range(0..=bytes.len() - length) / 4 * 4;
            bytes.copy_within(at..at + length, to);
        }
        _ => {
            let counts = counts(bytes);
            let at = *counts.get(rng.gen_range(0..=counts.len() * 5 / 4)).unwrap_or(&at.min(bytes.len() - 4));
            let word = bytes[at..].first_chunk_mut().expect("four bytes follow");
            let base = if rng.r#gen() { EDGES[rng.gen_range(0..EDGES.len())] } else { u32::from_le_bytes(*word) };
            *word = base.wrapping_add_signed(rng.gen_range(-1..=1)).to_le_bytes();
        }
    }
}
