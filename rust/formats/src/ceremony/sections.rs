//! Ranges of the sections of a file.

use std::{fmt::Display, ops::Range};

use ark_ec::short_weierstrass::SWCurveConfig;
use frumious_curve::Curve;
use frumious_snark::{
    PairingCurve,
    family::{ArkPoint, Bls12_381, Bn254, to_ark},
};
use frumious_work::Work;

use super::{Point, PointCodec};
use crate::{
    Code, Error, Output, PIECE, Source,
    container::{Container, Format, is_modulus},
    ptau, zkey,
};

/// The points that one task decodes.
const TASK: usize = 512;
/// A record of 40,000 contributions is smaller.
const MAX_RECORD: u64 = 1 << 26;

/// A file whose sections have been found.
pub struct Sections<'a, S: ?Sized>(pub(super) Container<'a, S>);

impl<S: Source + ?Sized> Sections<'_, S> {
    /// The refusal of this file.
    pub fn corrupt(&self, cause: impl Display) -> Error {
        self.0.format.corrupt(cause)
    }

    /// The bytes that a section has.
    pub fn length(&mut self, section: u32) -> Result<u64, Error> {
        self.0.enter(section).map(|()| self.0.remaining())
    }

    pub(super) fn expect_points<C: Curve>(&mut self, section: u32, count: usize) -> Result<(), Error> {
        self.0.enter(section).and_then(|()| self.0.expect_items(count, PointCodec::<C>::SIZE))
    }

    /// Some bytes of a section.
    pub async fn bytes(&mut self, section: u32, offset: u64, length: usize) -> Result<Vec<u8>, Error> {
        self.0.enter(section).and_then(|()| self.0.skip(offset))?;
        let mut bytes = Vec::with_capacity(self.0.remaining().min(length as u64) as usize);
        while bytes.len() < length {
            bytes.extend_from_slice(self.0.take_items(length - bytes.len(), 1).await?);
        }
        Ok(bytes)
    }

    /// The bytes of the file that follow a section.
    pub async fn bytes_after(&mut self, section: u32, length: usize) -> Result<Vec<u8>, Error> {
        self.0.enter(section)?;
        self.0.seek(self.0.position() + self.0.remaining());
        Ok(self.0.take(length).await?.to_vec())
    }

    /// The whole of a section that holds a record of contributions.
    pub(super) async fn record(&mut self, section: u32) -> Result<Vec<u8>, Error> {
        match self.length(section)? {
            length @ ..=MAX_RECORD => self.bytes(section, 0, length as usize).await,
            _ => Err(Error::new(Code::LimitExceeded, "The record of contributions is above the limit of 64 MiB.")),
        }
    }

    /// Writes the first `length` bytes of a section, by default all, as a section of `output`. No point is cut in two.
    pub async fn copy(
        &mut self,
        section: u32,
        length: Option<u64>,
        output: &mut impl Output,
        work: Work<'_>,
    ) -> Result<(), Error> {
        // Every size of a point divides 384.
        const STEP: usize = PIECE / 384 * 384;
        let length = length.unwrap_or(self.length(section)?);
        output.begin(section, length).await?;
        for offset in (0..length).step_by(STEP) {
            let piece = (length - offset).min(STEP as u64);
            output.write(self.bytes(section, offset, piece as usize).await?).await?;
            work.advance(piece as f64 / length as f64).await;
        }
        Ok(())
    }

    /// Fills `points` with every `stride`th point of a section, from point `first` on. Each is checked to be on its
    /// curve, but not to be in the subgroup.
    pub async fn fill<C: Curve>(
        &mut self,
        (section, first, stride): (u32, usize, usize),
        points: &mut [Point<C>],
        work: Work<'_>,
    ) -> Result<(), Error> {
        let (codec, size, share) = (PointCodec::<C>::default(), PointCodec::<C>::SIZE, 1.0 / points.len() as f64);
        let per_piece = PIECE / (size * stride);
        for (points, first) in points.chunks_mut(per_piece).zip((first..).step_by(per_piece * stride)) {
            self.0.enter(section).and_then(|()| self.0.skip(first as u64 * size as u64))?;
            let piece = self.0.take(((points.len() - 1) * stride + 1) * size).await?;
            let tasks = points.chunks_mut(TASK).zip(piece.chunks(TASK * size * stride)).enumerate();
            let outcomes = work.map(tasks, async |(task, (points, bytes)): (usize, (&mut [Point<C>], &[u8]))| {
                work.advance(share * points.len() as f64).await;
                let decoded = match stride {
                    1 => codec.decode(bytes, points),
                    _ => codec.decode(&bytes.chunks(size).step_by(stride).collect::<Vec<_>>().concat(), points),
                };
                decoded.map_err(|(index, cause)| (first + (task * TASK + index) * stride, cause))
            });
            if let Some((index, cause)) = outcomes.await.into_iter().find_map(Result::err) {
                return Err(self.corrupt(format_args!("point {index} of section {section} {cause}")));
            }
        }
        Ok(())
    }

    /// Some points of a section, as [`fill`](Self::fill) checks them.
    pub async fn points<C: Curve>(
        &mut self,
        section: u32,
        range: Range<usize>,
        work: Work<'_>,
    ) -> Result<Vec<Point<C>>, Error> {
        let mut points = [None].repeat(range.len());
        self.fill((section, range.start, 1), &mut points, work).await?;
        Ok(points)
    }

    /// One point of a section, in arkworks.
    pub async fn point<C: Curve, A: SWCurveConfig>(
        &mut self,
        section: u32,
        index: usize,
        work: Work<'_>,
    ) -> Result<ArkPoint<A>, Error> {
        Ok(to_ark(self.points::<C>(section, index..index + 1, work.part(0.0)).await?[0].as_ref()))
    }
}

/// The name of the curve whose base prime starts a section.
async fn curve_of<S: Source + ?Sized>(source: &S, format: &'static Format, header: u32) -> Result<&'static str, Error> {
    let mut file = Container::open(source, format).await?;
    file.enter(header)?;
    match file.prime().await? {
        prime if is_modulus::<<Bn254 as PairingCurve>::Fq>(&prime) => Ok(Bn254::NAME),
        prime if is_modulus::<<Bls12_381 as PairingCurve>::Fq>(&prime) => Ok(Bls12_381::NAME),
        _ => {
            let message = format!("The {} is for neither bn128 nor bls12381. Use one that is.", format.noun);
            Err(Error::new(Code::UnsupportedKey, message))
        }
    }
}

/// The name of a `.ptau`'s curve: BN254 or BLS12-381.
pub async fn curve_of_powers<S: Source + ?Sized>(source: &S) -> Result<&'static str, Error> {
    curve_of(source, &ptau::FORMAT, ptau::HEADER).await
}

/// The same of a `.zkey`.
pub async fn curve_of_key<S: Source + ?Sized>(source: &S) -> Result<&'static str, Error> {
    curve_of(source, &zkey::FORMAT, zkey::HEADER).await
}
