//! The header and the record of a Groth16 `.zkey`.

use frumious_snark::{
    PairingCurve,
    family::{G1Point, G2Point},
    groth16::Shape,
};

use super::{KeyRecord, Sections, record::Fields};
use crate::{
    Code, Error, Output, Source,
    container::Container,
    output::{prime, words},
    zkey::{self, A, B, B_IN_G1, C, CEREMONY, FORMAT, GROTH16, H, HEADER, INPUTS, PLONK, PROTOCOL},
};

/// What a key says before its long sections.
#[derive(Clone, Copy)]
pub struct Groth16Header<E: PairingCurve> {
    /// Its sizes.
    pub shape: Shape,
    /// `α`.
    pub alpha: G1Point<E>,
    /// `β`, in each group.
    pub beta: (G1Point<E>, G2Point<E>),
    /// `γ`.
    pub gamma: G2Point<E>,
    /// `δ`, in each group.
    pub delta: (G1Point<E>, G2Point<E>),
}

impl<E: PairingCurve> Groth16Header<E> {
    /// The body of its section.
    pub fn encode(&self) -> Vec<u8> {
        let (Self { shape, alpha, beta, gamma, delta }, fields) = (self, Fields::<E>::of(&[]));
        let (g1, g2) = (|point| fields.g1.stored_one(point), |point| fields.g2.stored_one(point));
        let start = [prime::<E::Fq>(), prime::<E::Fr>(), words(&[shape.signals, shape.public, shape.domain])].concat();
        [start, g1(alpha), g1(&beta.0), g2(&beta.1), g2(gamma), g1(&delta.0), g2(&delta.1)].concat()
    }

    /// Writes the start of a key, up to the end of this header.
    pub async fn write(&self, output: &mut impl Output) -> Result<(), Error> {
        output.start(FORMAT.magic, CEREMONY as usize).await?;
        output.section(PROTOCOL, GROTH16.to_le_bytes().into()).await?;
        output.section(HEADER, self.encode()).await
    }
}

/// A Groth16 key whose header has been read, and checked against the size of each run of points.
pub struct Groth16File<'a, E: PairingCurve, S: ?Sized> {
    /// Its sections.
    pub sections: Sections<'a, S>,
    /// Its header, whose points are on their curves.
    pub header: Groth16Header<E>,
}

impl<'a, E: PairingCurve, S: Source + ?Sized> Groth16File<'a, E, S> {
    /// Refuses a key of another protocol, and a file that is no key. It does not look further.
    pub async fn expect_protocol(source: &S) -> Result<(), Error> {
        let mut file = Container::open(source, &FORMAT).await?;
        file.enter(PROTOCOL)?;
        if file.u32().await? == PLONK {
            let message = "The proving key is for PLONK, which has no ceremony beyond its .ptau. Use it as it is.";
            return Err(Error::new(Code::UnsupportedKey, message));
        }
        Ok(())
    }

    /// Reads the header.
    pub async fn open(source: &'a S) -> Result<Self, Error> {
        Self::expect_protocol(source).await?;
        let mut file = zkey::open_header::<E, _>(source, GROTH16).await?;
        let (signals, public, domain) = (file.u32().await?, file.u32().await?, file.u32().await?);
        let [signals, public, domain] = [signals, public, domain].map(|count| count as usize);
        if public >= signals || !domain.is_power_of_two() {
            return Err(FORMAT.corrupt("its sizes describe no circuit"));
        }
        file.expect_items(3, Fields::<E>::PAIR)?;
        let mut fields = Fields::<E>::of(file.take(3 * Fields::<E>::PAIR).await?);
        let mut read = || {
            let (alpha, beta, gamma) = (fields.g1()?, (fields.g1()?, fields.g2()?), fields.g2()?);
            let (shape, delta) = (Shape { signals, public, domain }, (fields.g1()?, fields.g2()?));
            Ok(Groth16Header { shape, alpha, beta, gamma, delta })
        };
        let header = read().map_err(|cause: String| FORMAT.corrupt(format_args!("its header {cause}")))?;
        let mut sections = Sections(file);
        let runs = [(INPUTS, public + 1), (A, signals), (B_IN_G1, signals), (C, signals - public - 1), (H, domain)];
        runs.into_iter().try_for_each(|(section, count)| sections.expect_points::<E::G1>(section, count))?;
        sections.expect_points::<E::G2>(B, signals)?;
        Ok(Self { sections, header })
    }

    /// Reads who contributed. Points are checked to be on their curves.
    pub async fn record(&mut self) -> Result<KeyRecord<E>, Error> {
        KeyRecord::decode(&self.sections.record(CEREMONY).await?).map_err(|cause| FORMAT.corrupt(cause))
    }
}
