//! Opens a `.zkey`, or a Groth16 key in one of the other framings of its sections.

use frumious_snark::{
    PairingCurve,
    groth16::{Basis, Shape},
};

use super::{GROTH16, HEADER, PLONK, PROTOCOL};
use crate::{
    Code, Error, Source,
    container::{Container, Format, Framing, is_modulus, other_curve},
    fkey,
    key::{KeyFile, PointFormat, check_domain},
    points::point_size,
};

pub(crate) const FORMAT: Format = Format {
    magic: "zkey",
    latest_version: 1,
    noun: "proving key",
    remedy: "Download or generate it again.",
    code: Code::InvalidKey,
    is_secret: false,
};

/// A Groth16 key whose header has been read: a `.zkey`, a [packed key](fkey), or zk-email's files end to end.
pub type ZkeyFile<'a, E, S> = KeyFile<'a, E, S>;

/// Opens a key in whichever framing it has.
pub(crate) async fn begin<S: Source + ?Sized>(source: &S) -> Result<Container<'_, S>, Error> {
    match source.read(0, source.size().min(4) as usize).await?[..] {
        [b'f', b'k', b'e', b'y'] => Container::begin(source, &fkey::FORMAT, Framing::Checksummed).await,
        [b'z', b'k', b'y', _] => Container::begin(source, &FORMAT, Framing::Lettered).await,
        _ => Container::begin(source, &FORMAT, Framing::Numbered).await,
    }
}

/// Checks that a key is for this protocol and curve, and leaves the cursor after the primes of its header.
async fn check_header<E: PairingCurve, S: Source + ?Sized>(
    file: &mut Container<'_, S>,
    protocol: u32,
) -> Result<(), Error> {
    file.find(PROTOCOL).await?;
    let unsupported = |what: &str| Err(Error::new(Code::UnsupportedKey, format!("The proving key is for {what}.")));
    match file.u32().await? {
        found if found == protocol => {}
        GROTH16 | PLONK => return unsupported("the other of Groth16 and PLONK. Read it for that protocol"),
        10 => return unsupported("FFLONK, which frumious does not prove. Use snarkjs's fflonk for it"),
        other => return Err(file.format.corrupt(format_args!("its protocol, {other}, is not a known one"))),
    }
    file.find(HEADER).await?;
    let (q, r) = (file.prime().await?, file.prime().await?);
    match (is_modulus::<E::Fq>(&q), is_modulus::<E::Fr>(&r)) {
        (true, true) => Ok(()),
        (false, false) => Err(other_curve(file.format, &r)),
        _ => Err(file.format.corrupt("its two primes do not belong to one curve")),
    }
}

/// Finds every section of a `.zkey` for this protocol and curve, with the cursor after the primes of its header.
pub(crate) async fn open_header<E: PairingCurve, S: Source + ?Sized>(
    source: &S,
    protocol: u32,
) -> Result<Container<'_, S>, Error> {
    let mut file = Container::open(source, &FORMAT).await?;
    check_header::<E, _>(&mut file, protocol).await?;
    Ok(file)
}

impl<'a, E: PairingCurve, S: Source + ?Sized> KeyFile<'a, E, S> {
    /// Reads the header, and no section that comes after it.
    pub async fn open(source: &'a S) -> Result<Self, Error> {
        let mut file = begin(source).await?;
        check_header::<E, _>(&mut file, GROTH16).await?;
        let (signals, public, domain) = (file.u32().await? as usize, file.u32().await? as usize, file.u32().await?);
        if public >= signals || !domain.is_power_of_two() {
            let cause =
                format_args!("{public} public signals among {signals}, on a domain of {domain}, describe no circuit");
            return Err(file.format.corrupt(cause));
        }
        // The header ends with α₁, β₁, β₂, γ₂, δ₁ and δ₂.
        let (g1, g2) = (point_size::<E::G1>(), point_size::<E::G2>());
        file.expect_items(3, g1 + g2)?;
        let header = [0, 2 * g1, 2 * g1 + g2, 3 * g1 + 2 * g2].map(|offset| file.position() + offset as u64);

        let (g1, g2, shape) =
            (PointFormat::montgomery(), PointFormat::montgomery(), Shape { signals, public, domain: domain as usize });
        let mut key = Self { file, shape, basis: Basis::Lagrange, non_residue: E::NON_RESIDUE, header, g1, g2 };
        key.file.expect_bytes(key.least_bytes(), u64::MAX).await?;
        check_domain::<E::Fr>(domain.into())?;
        Ok(key)
    }
}
