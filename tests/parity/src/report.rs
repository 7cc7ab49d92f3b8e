//! A first line that names the arithmetic in use, then lines of a name and of bytes in hexadecimal. Those must not
//! depend on the target.

use ark_ec::{AffineRepr, short_weierstrass::SWCurveConfig};
use frumious_curve::{Affine, Curve, Xyzz, bls12_377, bls12_381, bn254, form::BatchAffine};
use frumious_field::{Field, Integer, PrimeField, kernel};
use frumious_formats::{plain, wtns::WitnessFile, zkey::ZkeyFile};
use frumious_msm::{Bases, Scalar, msm};
use frumious_snark::{
    PairingCurve,
    family::{ArkPoint, ArkScalar, Bls12_377, Bn254, from_ark},
    groth16::Blinders,
};
use frumious_work::{Control, Shard, block_on};

/// The operands of a field. Each meets each, and the number fills every pack.
const OPERANDS: usize = 64;
const TERMS: usize = 600;

struct Report(String);

/// Integers below the modulus that look random, and are the same on every run.
fn random<F: PrimeField>(count: usize) -> Vec<F::Int> {
    let seed = F::from_u64(0x9e37_79b9_7f4a_7c15).invert();
    let walk = std::iter::successors(Some(seed), |value| Some((value.square() + seed).reduce()));
    walk.take(count).map(|value| value.to_integer()).collect()
}

/// Integers whose words are empty or full; those whose Montgomery residues are so, on each kernel; and random ones.
fn operands<F: PrimeField>() -> Vec<F::Int> {
    let (p, words) = (F::MODULUS, F::Int::BYTES / 8);
    let pattern = |word: &dyn Fn(usize) -> u64| {
        let mut integer = F::Int::ZERO;
        (0..words - 1).for_each(|i| integer.words_mut()[i] = word(i));
        integer.words_mut()[words - 1] = word(words - 1).min(p.words()[words - 1] - 1);
        integer
    };
    let edges = [
        F::Int::from_u64(1),
        F::Int::from_u64(u64::MAX),
        p.shr(1),
        pattern(&|_| u64::MAX),
        pattern(&|_| 1 << 63),
        pattern(&|i| u64::MAX * (i as u64 % 2)),
        pattern(&|i| u64::from(i == words - 1)),
    ];
    let mut operands = vec![F::Int::ZERO];
    for radix_bits in [0, 64 * words, if words == 4 { 9 * 29 } else { 14 * 28 }] {
        let factor = F::from_u64(2).pow(&F::Int::from_u64(radix_bits as u64)).invert();
        for edge in &edges {
            let value = (F::from_integer(edge) * factor).to_integer();
            operands.extend([value, p.wrapping_sub(&value)]);
        }
    }
    operands.extend(random::<F>(OPERANDS - operands.len()));
    operands
}

/// Appends the first `lanes` elements of a pack.
#[inline(never)]
fn write<F: Field>(bytes: &mut Vec<u8>, pack: &F, lanes: usize) {
    let pack = pack.reduce();
    for lane in 0..lanes {
        let element = F::splat(&pack.lane(lane));
        (0..F::DEGREE).for_each(|i| bytes.extend(element.part(i).to_integer().le_bytes()));
    }
}

impl Report {
    fn line(&mut self, name: &str, bytes: &[u8]) {
        let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        self.0 += &format!("{name} ");
        self.0.extend(digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])));
        self.0.push('\n');
    }

    fn field<F: Field>(&mut self, name: &str) {
        let integers = operands::<F::Prime>();
        let element = |i: usize| F::from_parts(|part| F::Prime::from_integer(&integers[(i << part) % OPERANDS]));
        let operands: Vec<_> = (0..OPERANDS).map(|i| element(i).lane(0)).collect();
        let mut operation = |operation: &str, seconds: usize, apply: &dyn Fn(&F, &F) -> F| {
            let mut bytes = Vec::new();
            for second in 0..seconds {
                for start in (0..OPERANDS).step_by(F::WIDTH) {
                    let other = F::gather(|lane| &operands[(start + lane + second) % OPERANDS]);
                    write(&mut bytes, &apply(&F::load(&operands[start..]), &other), F::WIDTH);
                }
            }
            self.line(&format!("field/{name}/{operation}"), &bytes);
        };
        operation("add", OPERANDS, &|a, b| *a + b);
        operation("sub", OPERANDS, &|a, b| *a - b);
        operation("butterfly-sum", OPERANDS, &|a, b| a.butterfly(b).0);
        operation("butterfly-difference", OPERANDS, &|a, b| a.butterfly(b).1);
        operation("mul", OPERANDS, &|a, b| *a * b);
        operation("sum-of-products", OPERANDS, &|a, b| F::sum_of_products(a, b, b, b));
        operation("neg", 1, &|a, _| -*a);
        operation("square", 1, &|a, _| a.square());
        operation("invert", 1, &|a, _| a.invert());
    }

    /// Sums bases among which some are infinity, equal or opposite, with scalars that repeat.
    fn msm<C: Curve, A: SWCurveConfig>(&mut self, name: &str) {
        let Affine { x, y } = from_ark::<C, A>(&ArkPoint::generator()).unwrap();
        let (x, y) = (C::Base::splat(&x), C::Base::splat(&y));
        let walk = std::iter::successors(Some(Xyzz::<C>::from_affine(&x, &y)), |point| Some(point.double()));
        let points: Vec<_> = walk.take(TERMS / 2).map(|point| point.to_affine(0).unwrap()).collect();
        let bases: Bases<_> = (0..TERMS).map(|i| (i % 17 != 5).then(|| points[i / 2].neg_if(i % 4 == 1))).collect();
        let (mut integers, random) = (operands::<C::Scalar>(), random::<C::Scalar>(TERMS));
        integers.extend((OPERANDS..TERMS).map(|i| random[if i % 3 == 1 { i - 1 } else { i }]));
        let scalars: Vec<_> = integers.iter().map(|integer| Scalar::new(integer, &C::Scalar::MODULUS)).collect();
        for count in [2, 33, TERMS] {
            let terms = bases.terms(&scalars[..]).take(count);
            let Affine { x, y } = block_on(msm::<BatchAffine<C>>(terms, Control::new(1).work())).unwrap().unwrap();
            let mut bytes = Vec::new();
            [x, y].iter().for_each(|coordinate| write(&mut bytes, &C::Base::splat(coordinate), 1));
            self.line(&format!("msm/{name}/{count}"), &bytes);
        }
    }

    async fn proof(&mut self, zkey: &[u8], wtns: &[u8]) -> Result<(), frumious_formats::Error> {
        let control = Control::new(1);
        let key = ZkeyFile::<Bn254, _>::open(zkey).await?.read(Shard::WHOLE, control.work()).await?;
        let witness = WitnessFile::open(wtns).await?.read(key.shape.signals, "key", control.work()).await?;
        let [r1, r2] = [-3, 5].map(|divisor| ArkScalar::<Bn254>::from(7) / ArkScalar::<Bn254>::from(divisor));
        let proof = key.prove(&witness, &Blinders::insecure_fixed(r1, r2), false, control.work()).await?;
        self.line("proof/points", &plain::encode_proof(&proof));
        self.line("proof/public", &plain::encode_integers(&key.public_signals(&witness)));
        Ok(())
    }
}

pub fn report(zkey: &[u8], wtns: &[u8]) -> String {
    let arithmetic = if kernel::NAME == "words" { kernel::instructions() } else { kernel::name() };
    let mut report = Report(format!("{arithmetic}, {} bits\n", usize::BITS));
    report.field::<bn254::Fq>("bn254-fq");
    report.field::<bn254::Fr>("bn254-fr");
    report.field::<bn254::Fq2>("bn254-fq2");
    report.field::<bls12_381::Fq>("bls12-381-fq");
    report.field::<bls12_381::Fr>("bls12-381-fr");
    report.field::<bls12_377::Fq>("bls12-377-fq");
    report.field::<bls12_377::Fr>("bls12-377-fr");
    report.field::<bls12_377::Fq2>("bls12-377-fq2");
    report.msm::<bn254::G1, <Bn254 as PairingCurve>::ArkG1>("bn254-g1");
    report.msm::<bn254::G2, <Bn254 as PairingCurve>::ArkG2>("bn254-g2");
    report.msm::<bls12_377::G1, <Bls12_377 as PairingCurve>::ArkG1>("bls12-377-g1");
    block_on(report.proof(zkey, wtns)).unwrap();
    report.0
}
