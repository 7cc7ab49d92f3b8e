//! The layout of a `.ptau`.

use std::marker::PhantomData;

use frumious_snark::PairingCurve;

use super::{PowersRecord, Sections};
use crate::{
    Code, Error, Output, Source,
    container::{Container, is_modulus},
    output::{prime, words},
    ptau::{FORMAT, HEADER},
};

/// The largest ceremony has 2^28 powers.
pub const MAX_POWER: u32 = 28;

/// A run of points, by its section. Each point is `τ` times the one before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Run {
    /// From the generator of G1, and nearly twice as long as the others.
    Tau = 2,
    /// From the generator of G2.
    TauInG2,
    /// From `α` in G1.
    Alpha,
    /// From `β` in G1.
    Beta,
    /// `β` alone, in G2.
    BetaInG2,
}

impl Run {
    /// In the order of the file.
    pub const ALL: [Self; 5] = [Self::Tau, Self::TauInG2, Self::Alpha, Self::Beta, Self::BetaInG2];
    /// Those that a prepared file also holds in Lagrange form.
    pub const PREPARED: [Self; 4] = [Self::Tau, Self::TauInG2, Self::Alpha, Self::Beta];

    /// Its section.
    pub fn section(self) -> u32 {
        self as u32
    }

    /// Whether its points are in G2.
    pub fn is_in_g2(self) -> bool {
        matches!(self, Self::TauInG2 | Self::BetaInG2)
    }

    /// The bytes of one of its points.
    pub fn point_size<E: PairingCurve>(self) -> usize {
        if self.is_in_g2() { super::PointCodec::<E::G2>::SIZE } else { super::PointCodec::<E::G1>::SIZE }
    }

    /// Its points in a file of this power.
    pub fn length(self, power: u32) -> usize {
        match self {
            Self::Tau => (2 << power) - 1,
            Self::BetaInG2 => 1,
            _ => 1 << power,
        }
    }

    /// The section of its Lagrange forms. They lie end to end, so that of size `m` starts at point `m - 1`.
    pub fn lagrange_section(self) -> u32 {
        self as u32 + 10
    }

    /// The points of all its Lagrange forms.
    pub fn lagrange_length(self, power: u32) -> usize {
        2 * self.length(power).next_power_of_two() - 1
    }
}

/// A `.ptau` whose header has been read, and checked against the size of each run.
pub struct PowersFile<'a, E, S: ?Sized> {
    /// Its sections.
    pub sections: Sections<'a, S>,
    /// It serves circuits of up to `2^power` rows.
    pub power: u32,
    /// The power of its ceremony, which is higher if the file has been truncated.
    pub ceremony_power: u32,
    curve: PhantomData<E>,
}

impl<'a, E: PairingCurve, S: Source + ?Sized> PowersFile<'a, E, S> {
    /// Reads the header.
    pub async fn open(source: &'a S) -> Result<Self, Error> {
        let mut file = Container::open(source, &FORMAT).await?;
        file.enter(HEADER)?;
        if !is_modulus::<E::Fq>(&file.prime().await?) {
            let message = format!("The powers-of-tau file is not for {}. Use one that is.", E::NAME);
            return Err(Error::new(Code::InvalidArgument, message));
        }
        let (power, ceremony_power) = (file.u32().await?, file.u32().await?);
        file.expect_items(0, 0)?;
        if power < 1 || power > ceremony_power || ceremony_power > MAX_POWER {
            return Err(FORMAT.corrupt(format_args!("it claims 2^{power} powers of a ceremony's 2^{ceremony_power}")));
        }
        for run in Run::ALL {
            file.enter(run.section()).and_then(|()| file.expect_items(run.length(power), run.point_size::<E>()))?;
        }
        Ok(Self { sections: Sections(file), power, ceremony_power, curve: PhantomData })
    }

    /// Whether it has the Lagrange forms. Fails if it has only some, or of another size.
    pub fn is_prepared(&mut self) -> Result<bool, Error> {
        let file = &mut self.sections.0;
        if !file.found().any(|section| Run::PREPARED.map(Run::lagrange_section).contains(&section)) {
            return Ok(false);
        }
        for run in Run::PREPARED {
            file.enter(run.lagrange_section())?;
            file.expect_items(run.lagrange_length(self.power), run.point_size::<E>())?;
        }
        Ok(true)
    }

    /// Refuses a file from which no key with a domain of `size` rows can be made.
    pub fn expect_domain(&mut self, size: usize) -> Result<(), Error> {
        let (needed, power) = (size.ilog2(), self.power);
        let message = if needed > power {
            format!("The circuit needs 2^{needed} powers of tau, and the file has 2^{power}. Use a larger .ptau.")
        } else if !self.is_prepared()? {
            "The powers-of-tau file is not prepared. Run `frumious powersoftau prepare phase2` on it.".into()
        } else {
            return Ok(());
        };
        Err(Error::new(Code::InvalidArgument, message))
    }

    /// Reads who contributed. Points are checked to be on their curves.
    pub async fn record(&mut self) -> Result<PowersRecord<E>, Error> {
        let bytes = self.sections.record(PowersRecord::<E>::SECTION).await?;
        PowersRecord::decode(&bytes).map_err(|cause| FORMAT.corrupt(cause))
    }
}

/// Writes the start of a `.ptau` and its header, and gives their length.
pub async fn start_powers<E: PairingCurve>(
    output: &mut impl Output,
    [power, ceremony_power]: [u32; 2],
    is_prepared: bool,
) -> Result<u64, Error> {
    let header = [prime::<E::Fq>(), words(&[power as usize, ceremony_power as usize])].concat();
    let length = 24 + header.len() as u64;
    output.start(FORMAT.magic, if is_prepared { 11 } else { 7 }).await?;
    output.section(HEADER, header).await?;
    Ok(length)
}
