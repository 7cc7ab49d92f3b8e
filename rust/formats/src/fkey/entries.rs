//! The entries of a packed key's matrices. Each is three LEB128 numbers, and perhaps a coefficient:
//!
//! 1. twice the zigzag of its row less that of the entry before, plus its matrix;
//! 2. the zigzag of its signal less that of the last entry of the same matrix;
//! 3. the number of an earlier coefficient, counted from 1; or 0, and then a new one.

use std::collections::HashMap;

use frumious_field::Integer;

use crate::key::Entry;

/// What the entries so far leave for the next.
pub(crate) struct EntryCodec<I> {
    row: u32,
    signals: [u32; 2],
    coefficients: Vec<I>,
}

impl<I> Default for EntryCodec<I> {
    fn default() -> Self {
        Self { row: 0, signals: [0; 2], coefficients: Vec::new() }
    }
}

fn zigzag(to: u32, from: u32) -> u64 {
    let change = to.wrapping_sub(from) as i32;
    u64::from((change << 1 ^ change >> 31) as u32)
}

#[inline(always)]
fn unzigzag(code: u64, from: u32) -> u32 {
    from.wrapping_add((code as u32 >> 1) ^ (code as u32 & 1).wrapping_neg())
}

fn put_number(mut number: u64, bytes: &mut Vec<u8>) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Of up to 35 bits.
#[inline(always)]
fn take_number(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in [0, 7, 14, 21, 28] {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

impl<I: Integer> EntryCodec<I> {
    pub const LEAST_BYTES: u64 = 3;

    /// Appends an entry of matrix 0 or 1. `numbers` has those of the coefficients so far.
    pub(super) fn put(&mut self, entry: &Entry<I>, numbers: &mut HashMap<I, u32>, bytes: &mut Vec<u8>) {
        let signal = std::mem::replace(&mut self.signals[entry.matrix as usize], entry.signal);
        put_number(
            zigzag(entry.row, std::mem::replace(&mut self.row, entry.row)) << 1 | u64::from(entry.matrix),
            bytes,
        );
        put_number(zigzag(entry.signal, signal), bytes);
        let number = numbers.get(&entry.coefficient).copied();
        put_number(number.unwrap_or(0).into(), bytes);
        if number.is_none() {
            numbers.insert(entry.coefficient, numbers.len() as u32 + 1);
            bytes.extend(entry.coefficient.le_bytes());
        }
    }

    /// Takes an entry from the front of `bytes`. Nothing changes if they hold no whole and well-formed one.
    #[inline(always)]
    pub fn take(&mut self, bytes: &mut &[u8]) -> Option<Entry<I>> {
        let mut rest = *bytes;
        let (head, signal) = (take_number(&mut rest)?, take_number(&mut rest)?);
        let coefficient = match take_number(&mut rest)?.checked_sub(1) {
            Some(index) => *self.coefficients.get(usize::try_from(index).ok()?)?,
            None => *self.coefficients.push_mut(I::from_le_bytes(rest.split_off(..I::BYTES)?)),
        };
        let matrix = (head & 1) as usize;
        (self.row, self.signals[matrix], *bytes) =
            (unzigzag(head >> 1, self.row), unzigzag(signal, self.signals[matrix]), rest);
        Some(Entry { matrix: matrix as u32, row: self.row, signal: self.signals[matrix], coefficient })
    }
}
