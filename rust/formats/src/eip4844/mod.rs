//! The encodings of EIP-4844 and EIP-7594: blobs, cells, field elements, points and the trusted setup.

mod compressed;
mod setup;

use ark_ff::{BigInteger, PrimeField as _};
pub use compressed::{POINT_BYTES, encode as encode_point};
use frumious_curve::bls12_381::Fr;
use frumious_field::{Field, Integer, PrimeField};
use frumious_poly::bit_reversed;
use frumious_snark::family::{ArkScalar, Bls12_381, FrInt, FrStored, G1Point, ark_from_integer};
pub use setup::SetupFile;

use crate::{Code, Error, elements::Elements, points::ark_points};

type E = Bls12_381;

/// The field elements of a blob.
pub const ELEMENTS: usize = 4096;
/// The bytes of a field element, which is big-endian.
pub const ELEMENT_BYTES: usize = 32;
/// The bytes of a blob.
pub const BLOB_BYTES: usize = ELEMENTS * ELEMENT_BYTES;
/// The cells of an extended blob.
pub const CELLS: usize = 128;
/// The field elements of a cell.
pub const CELL_ELEMENTS: usize = 64;
/// The bytes of a cell.
pub const CELL_BYTES: usize = CELL_ELEMENTS * ELEMENT_BYTES;

fn out_of_range(name: &str) -> Error {
    let message = format!("{name} is out of range: a field element is 32 bytes, big-endian, and below BLS_MODULUS.");
    Error::new(Code::InvalidArgument, message)
}

#[inline]
fn integer(bytes: &[u8]) -> FrInt<E> {
    let mut integer = FrInt::<E>::ZERO;
    for (word, bytes) in integer.0.iter_mut().rev().zip(bytes.as_chunks().0) {
        *word = u64::from_be_bytes(*bytes);
    }
    integer
}

/// A field element's bytes.
pub fn encode_element(element: ArkScalar<E>) -> Vec<u8> {
    element.into_bigint().to_bytes_be()
}

/// A field element, which a refusal calls `name`.
pub fn decode_element(bytes: &[u8], name: &str) -> Result<ArkScalar<E>, Error> {
    ark_from_integer(&integer(bytes)).ok_or_else(|| out_of_range(name))
}

/// A blob's values, in the order of the domain. The blob has them bit-reversed.
pub fn decode_blob(blob: &[u8], name: &str) -> Result<Vec<FrStored<E>>, Error> {
    let (mut values, place) = ([Fr::STORED_ZERO].repeat(ELEMENTS), |i: usize| bit_reversed(i, ELEMENTS));
    let decoded = Elements::<Fr>::ordinary().decode(&|i| integer(&blob[place(i) * ELEMENT_BYTES..]), &mut values);
    decoded.map_err(|i| out_of_range(&format!("Element {} of {name}", place(i))))?;
    Ok(values)
}

/// The values of the cell that a refusal calls cell `number`.
pub fn decode_cell(cell: &[u8], number: usize) -> Result<Vec<FrStored<E>>, Error> {
    let mut values = [Fr::STORED_ZERO].repeat(CELL_ELEMENTS);
    let decoded = Elements::<Fr>::ordinary().decode(&|i| integer(&cell[i * ELEMENT_BYTES..]), &mut values);
    decoded.map_err(|i| out_of_range(&format!("Element {i} of cell {number}")))?;
    Ok(values)
}

/// The reverse of [`decode_blob`], which gives half of the cells.
#[inline(never)]
pub fn encode_cells(values: &[FrStored<E>]) -> Vec<u8> {
    let mut bytes = vec![0; BLOB_BYTES];
    for first in (0..ELEMENTS).step_by(Fr::WIDTH) {
        Fr::load(&values[first..]).to_integers(|lane, value| {
            let record = bytes[bit_reversed(first + lane, ELEMENTS) * ELEMENT_BYTES..].as_chunks_mut().0;
            record.iter_mut().zip(value.0.iter().rev()).for_each(|(bytes, word)| *bytes = word.to_be_bytes());
        });
    }
    bytes
}

/// Points of G1, end to end, with every check. A refusal calls each by its `name`.
pub fn decode_points(bytes: &[u8], name: &dyn Fn(usize) -> String) -> Result<Vec<G1Point<E>>, Error> {
    let bases = compressed::decode(bytes).map_err(|(index, cause)| {
        Error::new(Code::InvalidPoint, format!("{} {cause}. Give a compressed point of BLS12-381's G1.", name(index)))
    })?;
    Ok(ark_points(&bases, bytes.len() / POINT_BYTES))
}
