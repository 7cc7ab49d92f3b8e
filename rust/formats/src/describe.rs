//! What a file's header says, and so which reader it needs.

use crate::{
    Error, Source,
    container::{Container, Format, Framing, curve_with},
    zkey::{self, A, COEFFICIENTS, GROTH16, HEADER, PLONK, PROTOCOL},
};

/// What is unclear is left out. The reader that is then tried says what is wrong with the file.
#[derive(Default)]
pub struct Description {
    /// Of a key, an `.r1cs` or a `.ptau`, as snarkjs spells it.
    pub curve: Option<&'static str>,
    /// Of a key: `groth16` or `plonk`.
    pub protocol: Option<&'static str>,
    /// Of a Groth16 key, which may be packed or still arriving: about the size of its `.zkey`.
    pub zkey_bytes: Option<u64>,
}

const R1CS: Format = Format { magic: "r1cs", ..zkey::FORMAT };
const PTAU: Format = Format { magic: "ptau", ..zkey::FORMAT };

/// Waits for no more of the file than its header.
pub async fn describe<S: Source + ?Sized>(source: &S) -> Description {
    let mut description = Description::default();
    _ = description.read(source).await;
    description
}

impl Description {
    async fn read<S: Source + ?Sized>(&mut self, source: &S) -> Result<(), Error> {
        for (format, of_scalars) in [(&R1CS, true), (&PTAU, false)] {
            if let Ok(mut file) = Container::begin(source, format, Framing::Numbered).await {
                file.find(1).await?;
                self.curve = curve_with(&file.prime().await?, of_scalars);
                return Ok(());
            }
        }
        let mut file = zkey::begin(source).await?;
        file.find(PROTOCOL).await?;
        self.protocol = match file.u32().await? {
            GROTH16 => Some("groth16"),
            PLONK => Some("plonk"),
            _ => None,
        };
        file.find(HEADER).await?;
        let (q, r) = (file.prime().await?, file.prime().await?);
        self.curve = curve_with(&q, false);
        if self.protocol != Some("groth16") {
            return Ok(());
        }
        if file.framing != Framing::Checksummed && file.size() < u64::MAX {
            self.zkey_bytes = Some(file.size());
            return Ok(());
        }
        let (signals, _public, domain) = (file.u32().await?, file.u32().await?, file.u32().await?);
        // The matrices usually come before the queries, which are not worth waiting for.
        while file.found().all(|section| section < A && section != COEFFICIENTS) && file.find_next().await? {}
        file.enter(COEFFICIENTS)?;
        let points = q.len() as u64 * (10 * u64::from(signals) + 2 * u64::from(domain));
        self.zkey_bytes = Some(points + u64::from(file.u32().await?) * (12 + r.len() as u64));
        Ok(())
    }
}
