//! The targets. The files in `seeds` are circom's and snarkjs's, for `seeds/circuit.circom`.

use std::cell::RefCell;

use ark_ec::AffineRepr;
use ark_serialize::CanonicalSerialize;
use frumious_curve::{
    Curve, bls12_377,
    bn254::{self, Fr},
};
use frumious_edwards::{Bandersnatch, EdwardsCurve, Group, OnWeierstrass, law::Best};
use frumious_field::{Integer, Uint};
use frumious_formats::{
    Code, Error,
    arkworks::ArkworksFile,
    ceremony::{Groth16File, PowersFile},
    describe,
    eip4844::{self, SetupFile},
    fkey::pack,
    key::Keeping,
    packed::Packed,
    plain,
    ptau::{PtauFile, read_polynomial},
    r1cs::R1csFile,
    wtns::WitnessFile,
    zkey::{PlonkFile, ZkeyFile},
};
use frumious_snark::{
    PairingCurve,
    family::{Bls12_377, Bn254, G1Point, G2Point},
    groth16, plonk,
};
use frumious_work::{Control, Shard, Work, block_on};
use xxhash_rust::xxh32::xxh32;

/// A line for each target: its name, its mutants in CI, its seed, and the parsing, which may await and use `?`.
macro_rules! targets {
    (|$bytes:ident, $work:ident| $($name:ident, $mutants:literal, $seed:expr => $parse:expr;)*) => {$(
        #[test]
        fn $name() {
            let parse = async |$bytes: &[u8], $work: Work<'_>| -> Result<(), Error> {
                let (_work, _parsed) = ($work, $parse);
                Ok(())
            };
            let run = |bytes: &[u8]| block_on(parse(bytes, Control::new(1).work())).map_err(|error| error.message);
            frumious_fuzz::fuzz(stringify!($name), &$seed[..], $mutants, &run);
        }
    )*};
}

const R1CS: &[u8] = include_bytes!("../seeds/circuit.r1cs");
const WTNS: &[u8] = include_bytes!("../seeds/witness.wtns");
const ZKEY: &[u8] = include_bytes!("../seeds/groth16.zkey");
const PLONK_ZKEY: &[u8] = include_bytes!("../seeds/plonk.zkey");
const PTAU: &[u8] = include_bytes!("../seeds/powers.ptau");
const SIGNALS: usize = 5;
const WHOLE: Shard = Shard::WHOLE;

targets! { |bytes, work|
    wtns, 20000, WTNS => WitnessFile::open(bytes).await?.read::<Fr>(SIGNALS, "key", work).await?;
    wtns_of_any_field, 20000, WTNS => WitnessFile::open(bytes).await?.append_values(&mut Vec::new()).await?;
    r1cs, 12000, R1CS => R1csFile::open(bytes).await?.read::<Fr>(work).await?;
    zkey, 4000, ZKEY => prove_with(bytes, work).await?;
    section_files, 1200, section_files_seed() => prove_with(bytes, work).await?;
    packed_key_blocks, 1200, packed_key(true) => prove_with(bytes, work).await?;
    packed_key_compressed, 2000, without_checksum(packed_key(true)) => prove_with(&with_checksums(bytes), work).await?;
    packed_key_whole, 2000, without_checksum(packed_key(false)) => prove_with(&with_checksums(bytes), work).await?;
    packing, 1200, ZKEY => pack::<Bn254, _>(bytes, true, &async |_| (), work).await?;
    description, 4000, ZKEY => some(describe(bytes).await.curve)?;
    plonk_zkey, 4000, PLONK_ZKEY => plonk_key(PlonkFile::open(bytes).await?, work).await?;
    ptau, 1200, PTAU => powers(PtauFile::open(bytes, None, None).await?, work).await?;
    powers_record, 1200, PTAU => PowersFile::<Bn254, _>::open(bytes).await?.record().await?;
    key_record, 1200, ZKEY => Groth16File::<Bn254, _>::open(bytes).await?.record().await?;
    arkworks_key, 1200, arkworks_seed() =>
        ArkworksFile::<Bn254, _>::open(bytes, R1csFile::open(R1CS).await?).await?.read(WHOLE, Keeping::Key, work).await?;
    polynomial, 4000, [7; 5 * 32] => read_polynomial::<Bn254>(bytes, 6).await?;
    packed_g1, 4000, g1::<Bn254>(5) => packed::<bn254::G1>(false).read(bytes, work).await?;
    packed_g2, 1200, g2(2) => packed::<bn254::G2>(false).read(bytes, work).await?;
    packed_edwards, 1200, edwards_seed() => packed::<bls12_377::G1>(true).read_edwards(bytes, work).await?;
    packed_twisted, 1200, twisted_seed() =>
        Packed::<OnWeierstrass<Bandersnatch>>::twisted(true, true, 0)?.read(bytes, work).await?;
    packed_scalars, 4000, [0xf7; 3 * 32] => packed::<bn254::G1>(false).read_scalars(bytes, 3).await?;
    edwards_point, 1200, encoded_seed() =>
        some(bytes.try_into().ok().and_then(|bytes| bandersnatch().decode(bytes).ok()))?;
    verifying_key, 1200, [g1::<Bn254>(1), g2(3), g1::<Bn254>(3)].concat() =>
        some(groth16::Verifier::<Bn254>::new(some(plain::decode_verifying_key(bytes))?).ok())?;
    proof, 1200, [g1::<Bn254>(1), g2(1), g1::<Bn254>(1)].concat() =>
        some(plain::take_proof::<Bn254>(&mut { bytes }))?.is_well_formed();
    plonk_verifying_key, 1200, plonk_key_seed() =>
        some(plonk::Verifier::new(some(plain::decode_plonk_key::<Bn254>(bytes))?).ok())?;
    plonk_proof, 4000, [g1::<Bn254>(9), vec![7; 6 * 32]].concat() => some(plain::decode_plonk_proof::<Bn254>(bytes))?;
    blob_points, 1200, eip4844::encode_point(&AffineRepr::generator()).repeat(2) =>
        eip4844::decode_points(bytes, &|_| "It".into())?;
    blob, 400, [7; eip4844::BLOB_BYTES] => eip4844::decode_blob(some(bytes.get(..eip4844::BLOB_BYTES))?, "it")?;
    trusted_setup, 200, setup_seed() => SetupFile::open(bytes, WHOLE, 1).await?;
}

fn some<T>(value: Option<T>) -> Result<T, Error> {
    value.ok_or_else(|| Error::new(Code::InvalidArgument, "refused"))
}

/// A key that is accepted must also be safe to prove with.
async fn prove_with(key: &[u8], work: Work<'_>) -> Result<(), Error> {
    let key = ZkeyFile::<Bn254, _>::open(key).await?.read(WHOLE, work).await?;
    let witness = WitnessFile::open(WTNS).await?.read(key.shape.signals, "key", work).await?;
    key.prove(&witness, &groth16::Blinders::random()?, true, work).await?;
    Ok(())
}

async fn plonk_key(mut file: PlonkFile<'_, Bn254, [u8]>, work: Work<'_>) -> Result<(), Error> {
    file.read_powers(WHOLE, work).await?;
    file.read_key(work).await.map(drop)
}

async fn powers(mut file: PtauFile<'_, Bn254, [u8]>, work: Work<'_>) -> Result<(), Error> {
    file.read_key(WHOLE, work).await?;
    file.read_powers(work).await.map(drop)
}

fn packed<C: Curve>(is_edwards: bool) -> Packed<C> {
    Packed::new(true, is_edwards, 0).unwrap()
}

fn bandersnatch() -> Group<Best<Bandersnatch>> {
    Group::default()
}

fn g1<E: PairingCurve>(count: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    plain::write_point(&mut bytes, &G1Point::<E>::generator());
    bytes.repeat(count)
}

fn g2(count: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    plain::write_point(&mut bytes, &G2Point::<Bn254>::generator());
    bytes.repeat(count)
}

/// As zk-email serves a key: each section under a letter, with a header of its own.
fn section_files_seed() -> Vec<u8> {
    let (mut rest, mut files) = (&ZKEY[12..], Vec::new());
    while let Some(length) = rest.get(4..12) {
        let section = rest.split_off(..12 + u64::from_le_bytes(length.try_into().unwrap()) as usize).unwrap();
        files.extend([b"zky", &[b'a' + section[0], 1, 0, 0, 0, 1, 0, 0, 0][..], &section[4..]].concat());
    }
    files
}

fn packed_key(compress: bool) -> Vec<u8> {
    let bytes = RefCell::new(Vec::new());
    let write = async |piece| bytes.borrow_mut().extend::<Vec<u8>>(piece);
    block_on(pack::<Bn254, _>(ZKEY, compress, &write, Control::new(1).work())).unwrap();
    bytes.into_inner()
}

/// Of a key of one block. Its mutants get checksums of their own, and so reach the parsers inside.
fn without_checksum(mut key: Vec<u8>) -> Vec<u8> {
    key.truncate(key.len() - 4);
    key
}

fn with_checksums(bytes: &[u8]) -> Vec<u8> {
    bytes
        .chunks(16380)
        .zip(0..)
        .flat_map(|(block, number)| [block, &xxh32(block, number).to_le_bytes()].concat())
        .collect()
}

/// Generators throughout, for the circuit's two public signals and its domain of 8.
fn arkworks_seed() -> Vec<u8> {
    let (g, h, mut bytes) = (G1Point::<Bn254>::generator(), G2Point::<Bn254>::generator(), Vec::new());
    let queries = (vec![g; SIGNALS], vec![g; SIGNALS], vec![h; SIGNALS], vec![g; 7], vec![g; SIGNALS - 3]);
    ((g, h, h, h, vec![g; 3]), g, g, queries).serialize_compressed(&mut bytes).unwrap();
    bytes
}

fn edwards_seed() -> Vec<u8> {
    let (reader, points) = (packed::<bls12_377::G1>(false), g1::<Bls12_377>(2));
    reader.encode_edwards(&block_on(reader.read_edwards(&points[..], Control::new(1).work())).unwrap(), 2)
}

fn twisted_seed() -> Vec<u8> {
    let coordinates = Bandersnatch::GENERATOR.map(Uint::<4>::from_hex);
    coordinates.iter().flat_map(Integer::le_bytes).collect::<Vec<_>>().repeat(2)
}

/// The generator's `y`. With either sign of `x`, it is a point of the subgroup.
fn encoded_seed() -> Vec<u8> {
    twisted_seed()[32..64].to_vec()
}

fn plonk_key_seed() -> Vec<u8> {
    let control = Control::new(1);
    let mut file = block_on(PlonkFile::<Bn254, _>::open(PLONK_ZKEY)).unwrap();
    plain::encode_plonk_verifier(&block_on(file.read_verifier(control.work())).unwrap())
}

/// The text alone is parsed, so any digits serve. `blob_points` has the points.
fn setup_seed() -> Vec<u8> {
    let line = |bytes: usize| "a7".repeat(bytes) + "\n";
    format!("4096\n65\n{}{}", line(48).repeat(4096), line(96).repeat(65)).into_bytes()
}
