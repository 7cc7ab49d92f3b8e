//! Refusals that come before any work.

use frumious_formats::{Code, Error, Source, r1cs::R1csFile};
use frumious_snark::PairingCurve;

/// Refuses a circuit that is not over the scalars of the powers' curve.
pub fn expect_curve<E: PairingCurve, S: Source + ?Sized>(circuit: &R1csFile<'_, S>) -> Result<(), Error> {
    circuit.expect_field::<E::Fr>().map_err(|_| {
        let name = E::NAME;
        let message = format!(
            "The powers of tau are for {name}, and the circuit is not. Compile it with --prime {name}, or use other powers."
        );
        Error::new(Code::InvalidArgument, message)
    })
}

/// Refuses a job whose largest vector has more bytes than one allocation can.
pub fn expect_allocation(bytes: u64) -> Result<(), Error> {
    if bytes <= isize::MAX as u64 {
        return Ok(());
    }
    let message = format!("This needs a vector of {} MiB, and the limit is 2048. Use a smaller circuit.", bytes >> 20);
    Err(Error::new(Code::LimitExceeded, message))
}
