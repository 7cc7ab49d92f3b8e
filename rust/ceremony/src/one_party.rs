//! A Groth16 setup by one party.

use frumious_formats::{Error, PIECE, Source, r1cs::R1csFile, zkey};
use frumious_snark::{PairingCurve, groth16::SetupBuilder};
use frumious_work::{Work, heap};

/// Makes a key from fresh randomness, and hands it to `write` piece by piece. The secrets are erased at the end, but
/// nobody else can know that: the key is for development, or for a verifier who runs this.
pub async fn setup<E: PairingCurve, S: Source + ?Sized>(
    mut circuit: R1csFile<'_, S>,
    write: &impl AsyncFn(Vec<u8>),
    work: Work<'_>,
) -> Result<(), Error> {
    let shape = circuit.shape::<E::Fr>()?;
    let pieces = (6 + 3 * work.threads() as u64) * PIECE as u64;
    heap::reserve(SetupBuilder::<E>::bytes(&shape, circuit.entries_with_inputs()) + pieces)?;
    let (mut builder, mut entries) = (SetupBuilder::<E>::new(shape, circuit.entries_with_inputs()), 0);
    let mut terms = circuit.terms::<E::Fr>(true, work.part(0.04))?;
    while let Some(batch) = terms.next().await? {
        batch.iter().for_each(|term| builder.push(term.matrix, term.row, term.signal, &term.coefficient));
        entries += batch.iter().filter(|term| term.matrix < 2).count();
    }
    let setup = builder.finish(work.part(0.1)).await?;
    zkey::write(circuit, entries, setup, write, work.part(0.86)).await
}
