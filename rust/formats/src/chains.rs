//! Chains as one shard sends them to another. Each slab is the four edges of its area, and then its elements as they
//! lie in memory. So both ends must run the same build, and these bytes are never stored.

#![expect(unsafe_code, reason = "converting each element would add a tenth to the transforms")]

use frumious_field::PrimeField;
use frumious_poly::Area;
use frumious_snark::{Secret, groth16::Chains};

use crate::container::u32_at;

const HEADER: usize = 4 * size_of::<u32>();

/// The message that holds what some chains have of an area.
pub fn encode<F: PrimeField>(chains: &Chains<F>, wanted: &Area) -> Secret<u8> {
    let parts = || chains.slabs.iter().map(|slab| (slab, slab.area.within(wanted)));
    // A vector that grew would leave copies behind.
    let mut message = Vec::with_capacity(parts().map(|(_, area)| HEADER + area.size() * size_of::<F::Stored>()).sum());
    for (slab, area) in parts() {
        for edge in [area.rows.start, area.rows.end, area.columns.start, area.columns.end] {
            message.extend_from_slice(&(edge as u32).to_le_bytes());
        }
        for row in slab.rows_in(&area) {
            // SAFETY: on every kernel an element at rest is an array of integers, which has no padding.
            message.extend_from_slice(unsafe { row.align_to().1 });
        }
    }
    message.into()
}

/// Joins to some chains a message that [`encode`] made, in an allocation of its own. It panics on any other.
pub fn join<F: PrimeField>(chains: &mut Chains<F>, mut message: &[u8]) {
    for index in 0..chains.slabs.len() {
        let edge = |i: usize| u32_at(message, 4 * i) as usize;
        let area = Area { rows: edge(0)..edge(1), columns: edge(2)..edge(3) };
        let (slab, rest) = message.split_at(HEADER + area.size() * size_of::<F::Stored>());
        // SAFETY: such an array takes any bits.
        let ([], values, []) = (unsafe { slab[HEADER..].align_to() }) else { panic!("a message is aligned") };
        chains.join(index, &area, values);
        message = rest;
    }
}
