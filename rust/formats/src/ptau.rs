//! `.ptau`: the powers of `τ` from a ceremony, and the polynomials that are committed over them.

use ark_ec::AffineRepr;
use frumious_field::{Field, Integer};
use frumious_snark::{
    PairingCurve, Secret,
    family::{FrInt, FrStored},
    kzg::{CommitKey, Verifier, monomial::Powers},
};
use frumious_work::{Shard, Work, heap};

use crate::{
    Code, Error, PIECE, Source,
    container::{Container, Format, is_modulus},
    elements::Elements,
    points::{ark_points, point_size, read_run},
};

pub(crate) const FORMAT: Format = Format {
    magic: "ptau",
    latest_version: 1,
    noun: "powers-of-tau file",
    remedy: "Download or generate it again.",
    code: Code::InvalidKey,
    is_secret: false,
};

const POLYNOMIAL: Format = Format {
    magic: "",
    latest_version: 0,
    noun: "polynomial",
    remedy: "Pack it again.",
    code: Code::InvalidArgument,
    is_secret: true,
};

pub(crate) const HEADER: u32 = 1;
const IN_G1: u32 = 2;
const IN_G2: u32 = 3;
/// The largest ceremony has 2^28.
const MAX_POWER: u32 = 30;
const DEFAULT_POINTS: usize = 64;

/// A file whose header has been read, with the number of powers that are wanted of it.
pub struct PtauFile<'a, E, S: ?Sized> {
    file: Container<'a, S>,
    /// The coefficients that a polynomial may have.
    pub length: usize,
    /// The points at which one proof may open it.
    pub points: usize,
    curve: std::marker::PhantomData<E>,
}

impl<'a, E: PairingCurve, S: Source + ?Sized> PtauFile<'a, E, S> {
    /// Reads the header. By default the degree is all that the file allows.
    pub async fn open(source: &'a S, degree: Option<usize>, points: Option<usize>) -> Result<Self, Error> {
        let mut file = Container::open(source, &FORMAT).await?;
        file.enter(HEADER)?;
        if !is_modulus::<E::Fq>(&file.prime().await?) {
            let message = "The powers-of-tau file is for neither bn128 nor bls12381. Use one that is.";
            return Err(Error::new(Code::UnsupportedKey, message));
        }
        let power = file.u32().await?;
        if !(1..=MAX_POWER).contains(&power) {
            return Err(FORMAT.corrupt(format_args!("it claims 2^{power} powers")));
        }
        let (most_degree, most_points) = ((2 << power) - 2, (1 << power) - 1);
        file.enter(IN_G1).and_then(|()| file.expect_items(most_degree + 1, point_size::<E::G1>()))?;
        file.enter(IN_G2).and_then(|()| file.expect_items(most_points + 1, point_size::<E::G2>()))?;
        let within = |name: &str, wanted: usize, most: usize| {
            let message = format!("{name} is {wanted}, but the file allows at most {most}. Use a larger .ptau.");
            if wanted <= most { Ok(wanted) } else { Err(Error::new(Code::InvalidArgument, message)) }
        };
        let length = 1 + within("maxDegree", degree.unwrap_or(most_degree), most_degree)?;
        let points = within("maxPoints", points.unwrap_or(DEFAULT_POINTS.min(most_points)), most_points)?;
        Ok(Self { file, length, points, curve: std::marker::PhantomData })
    }

    /// Refuses at once what cannot fit. The first shard also holds each polynomial, and verifies.
    pub fn reserve(&self, shard: Shard, threads: usize) -> Result<(), Error> {
        let polynomial = u64::from(shard.index == 0) * self.length as u64 * size_of::<FrStored<E>>() as u64;
        let bytes = polynomial + CommitKey::<E>::bytes(shard, self.length, 1, threads) + 6 * PIECE as u64;
        heap::reserve(bytes)
            .map_err(|error| Error::new(Code::OutOfMemory, format!("{error} A lower maxDegree needs less.")))
    }

    /// Reads one shard of the powers in G1. Each is checked to be in the subgroup.
    pub async fn read_key(&mut self, shard: Shard, work: Work<'_>) -> Result<CommitKey<E>, Error> {
        self.file.enter(IN_G1)?;
        let bases = read_run(&mut self.file, "the powers in G1", shard.even(self.length), true, work).await?;
        Ok(CommitKey::new(bases, shard, self.length))
    }

    /// Reads and checks the powers that verify.
    pub async fn read_powers(&mut self, work: Work<'_>) -> Result<Powers<E>, Error> {
        let (count, file) = (self.points + 1, &mut self.file);
        file.enter(IN_G1)?;
        let g1 =
            ark_points(&read_run::<E::G1, _>(file, "the powers in G1", 0..count, true, work.part(0.3)).await?, count);
        file.enter(IN_G2)?;
        let g2 =
            ark_points(&read_run::<E::G2, _>(file, "the powers in G2", 0..count, true, work.part(0.7)).await?, count);
        if g1.iter().any(AffineRepr::is_zero) || g2.iter().any(AffineRepr::is_zero) {
            return Err(FORMAT.corrupt("one of its powers is infinity"));
        }
        if !Verifier::<E>::new(g1[0], g2[0], g2[1]).is_tau_g(g1[1]) {
            return Err(FORMAT.corrupt("its powers in G1 and in G2 are not of one secret"));
        }
        if g1[0] == g1[1] {
            let message = "The powers-of-tau file has had no contribution, so its secret is 1 and a commitment would \
                           bind to nothing. Run `frumious powersoftau contribute` on it.";
            return Err(Error::new(Code::UnsafeKey, message));
        }
        Ok(Powers { g1, g2 })
    }
}

/// Reads at most `length` coefficients, from the lowest: little-endian, and in ordinary form.
pub async fn read_polynomial<E: PairingCurve>(
    source: &(impl Source + ?Sized),
    length: usize,
) -> Result<Secret<FrStored<E>>, Error> {
    let (width, invalid) = (FrInt::<E>::BYTES, |message: String| Error::new(Code::InvalidArgument, message));
    let count = source.size() / width as u64;
    if count > length as u64 {
        return Err(invalid(format!(
            "With {count} coefficients it is longer than the setup, which has {length} powers. Load it \
             with a higher maxDegree, or from a larger .ptau."
        )));
    }
    let (mut file, elements) = (Container::whole(source, &POLYNOMIAL), Elements::<E::Fr>::ordinary());
    let mut coefficients = Secret::new(E::Fr::STORED_ZERO, count as usize);
    for (chunk, first) in coefficients.chunks_mut(PIECE / width).zip((0..).step_by(PIECE / width)) {
        elements.decode_bytes(file.take(chunk.len() * width).await?, width, chunk).map_err(|index| {
            invalid(format!("Coefficient {} is out of range. Reduce it modulo the order of the group.", first + index))
        })?;
    }
    Ok(coefficients)
}
