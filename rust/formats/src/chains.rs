//! Chains as one shard sends them to another. Each slab is the four edges of its area, and then its elements as they
//! lie in memory. So both ends must run the same build, and these bytes are never stored.

use frumious_field::PrimeField;
use frumious_poly::{Area, Slab};
use frumious_snark::{
    Secret,
    groth16::{Chains, Stage},
};

const HEADER: usize = 4 * size_of::<u32>();

/// The message for some chains.
pub fn encode<F: PrimeField>(Chains { mut slabs, .. }: Chains<F>) -> Secret<u8> {
    let mut message = Secret::new(0, slabs.iter_mut().map(|slab| HEADER + bytes_of(slab).len()).sum());
    let mut rest = &mut *message;
    for slab in &mut slabs {
        let Area { rows, columns } = &slab.area;
        let edges = [rows.start, rows.end, columns.start, columns.end].map(|edge| (edge as u32).to_le_bytes());
        for bytes in [edges.as_flattened(), bytes_of(slab)] {
            rest.split_off_mut(..bytes.len()).expect("the message has room").copy_from_slice(bytes);
        }
    }
    message
}

/// The chains of a message that [`encode`] made. It panics on any other.
pub fn decode<F: PrimeField>(stage: Stage, mut message: &[u8]) -> Chains<F> {
    let mut slabs = Vec::new();
    while let Some(header) = message.split_off(..HEADER) {
        let edge = |i: usize| crate::container::u32_at(header, 4 * i) as usize;
        let bytes = bytes_of(slabs.push_mut(Slab::new(Area { rows: edge(0)..edge(1), columns: edge(2)..edge(3) })));
        bytes.copy_from_slice(message.split_off(..bytes.len()).expect("a shard sends whole slabs"));
    }
    Chains { stage, slabs }
}

#[expect(unsafe_code, reason = "converting each element would add a tenth to the transforms")]
fn bytes_of<F: PrimeField>(slab: &mut Slab<F>) -> &mut [u8] {
    // SAFETY: on every kernel an element at rest is an array of integers, which has no padding and takes any bits.
    unsafe { std::slice::from_raw_parts_mut(slab.values.as_mut_ptr().cast(), size_of_val(&*slab.values)) }
}
