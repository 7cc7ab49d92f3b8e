//! The search against the paper, against the constants that ship, and against a count of every point.

use std::process::Command;

use frumious_curve_search::{Curve, Effort, Search, class_polynomial, fundamental_discriminants};
use frumious_edwards::{Bandersnatch, EdwardsCurve};
use num_bigint::BigInt;
use num_integer::Integer;
use num_prime::nt_funcs::is_prime;

const BLS12_381: &str = "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001";

/// Table 2 of the paper: `D`, the bits of security, and the order.
const TABLE_2: [(u32, u64, &str); 38] = [
    (3, 65, "2^2 3 97 19829809 2514214987 423384683867248993 p131"),
    (3, 14, "2^64 906349^4 p28^4"),
    (3, 77, "7 43 1993 2137 43558993 69032539613749 p154"),
    (3, 41, "3 7 13 79 2557 33811 1645861201 75881076241177 86906511869757553 p82"),
    (3, 13, "3^2 11^2 19^2 10177^2 125527^2 859267^2 2508409^2 2529403^2 p26^2"),
    (3, 118, "836509 p236"),
    (4, 59, "2^32 5 73 906349^2 254760293^2 p119"),
    (4, 37, "2^2 29 233 34469 1327789373 19609848837063073 159032890827948314857 p74"),
    (4, 37, "2 3^2 11^2 13 1481 10177^2 859267^2 52437899^2 346160718017 p74"),
    (4, 57, "2 5 19^2 1709 125527^2 2508409^2 2529403^2 p114"),
    (8, 122, "2^7 3^3 p244"),
    (8, 126, "2^2 p253"),
    (11, 69, "5 191 5581 18793 48163 46253594704380463613 p138"),
    (11, 73, "3^3 11^2 9269797 17580060420191283788101 p147"),
    (19, 110, "7 11^2 19 23 397 419 p220"),
    (19, 74, "3^2 5 503 10779490483 433275286013779991 p149"),
    (24, 53, "2^2 3^2 7 19^2 127 29402034080953 2970884754778276642175743 p106"),
    (24, 86, "2^5 5 39628279 1626653036429383 p172"),
    (51, 112, "3^2 5 61223923 p224"),
    (51, 120, "23^2 41 p241"),
    (67, 67, "3479887483 56938338857 8474085246072233 p135"),
    (67, 79, "3^2 8478452882270519617659314063 p159"),
    (88, 61, "2^2 11 16984307 24567897636186592260640293583411 p122"),
    (88, 66, "2^9 3^2 31 6133 116471 69487476515565975361139 p133"),
    (132, 73, "2 1753 101235113104036296384208928969 p147"),
    (132, 92, "2 3^2 7^2 11 23 587 701 32299799971 p184"),
    (136, 62, "2^3 7^3 19^3 10939 11131315086725327441688173207 p125"),
    (136, 87, "2^2 5 5741 30851 533874022134253 p175"),
    (228, 114, "2 3^2 19 89 5189 p228"),
    (228, 81, "2 947 277603 28469787063396608749 p162"),
    (244, 89, "2^2 13 523 1702319 2827715661581 p179"),
    (244, 88, "2^8 3^2 5 71 907 2749 146221 2246269 p176"),
    (264, 83, "2^3 11 131 12543757399 2818746796297 p167"),
    (264, 82, "2^2 3 5^2 2287 2134790941497418864559 p165"),
    (276, 70, "2 11^2 8839 78797899 323360863688748558301 p140"),
    (276, 88, "2 3 5 6197 138617 16664750312513 p177"),
    (292, 92, "2 54983 5220799 2671917733 p185"),
    (292, 86, "2 11^2 149 354689 24012883 32483123 p172"),
];

fn hex(digits: &str) -> BigInt {
    BigInt::parse_bytes(digits.as_bytes(), 16).unwrap()
}

fn search(modulus: BigInt, effort: u64) -> Search {
    Search::new(modulus, Effort::new(effort).unwrap()).unwrap()
}

/// Whether an order is a row's small factors, times a power of a prime of the row's length.
fn fits(order: &BigInt, row: &str) -> bool {
    let power = |term: &str| -> (BigInt, u32) {
        let (base, exponent) = term.split_once('^').unwrap_or((term, "1"));
        (base.parse().unwrap(), exponent.parse().unwrap())
    };
    let (small, last) = row.split_once(" p").unwrap();
    let small: BigInt = small.split(' ').map(power).map(|(base, exponent)| base.pow(exponent)).product();
    let (bits, exponent) = power(last);
    let prime = (order / &small).nth_root(exponent);
    small * prime.pow(exponent) == *order && bits == prime.bits().into() && is_prime(prime.magnitude(), None).probably()
}

#[test]
fn reproduces_table_2() {
    let search = search(hex(BLS12_381), 150);
    let mut curves: Vec<_> = fundamental_discriminants(292).flat_map(|d| search.curves(d).unwrap()).collect();
    let secure = curves.iter().filter(|curve| curve.is_secure).map(|curve| (curve.discriminant, curve.is_twist_secure));
    assert_eq!(secure.collect::<Vec<_>>(), [(8, true), (8, true), (51, false)]);

    let mut factored = 0;
    for (d, bits, row) in TABLE_2 {
        let found = curves.iter().position(|curve| curve.discriminant == d && fits(&curve.order, row));
        let Curve { factors, order, .. } = &curves[found.expect(row)];
        let primes = factors.primes.iter().map(|(prime, &exponent)| prime.pow(exponent));
        assert_eq!(primes.chain(factors.composites.clone()).product::<BigInt>(), *order);
        let curve = curves.remove(found.unwrap());
        if curve.factors.composites.is_empty() {
            assert_eq!((curve.factors.to_string().replace(" *", ""), curve.security_bits()), (row.into(), Some(bits)));
            factored += 1;
        }
    }
    assert!(factored >= 12, "{factored}");
    // The paper leaves these out.
    assert_eq!(curves.iter().map(|curve| curve.discriminant).collect::<Vec<_>>(), [187, 187]);
}

#[test]
fn finds_the_bandersnatch_that_ships() {
    let p = hex(BLS12_381);
    let curves = search(p.clone(), 0).curves(8).unwrap();
    assert_eq!(
        curves.iter().map(|curve| curve.factors.to_string()).collect::<Vec<_>>(),
        ["2^2 * p253", "2^7 * 3^3 * p244"]
    );

    let (equation, subgroup, models) = (&curves[0].equation, curves[0].subgroup().unwrap(), Bandersnatch::MODELS);
    assert_eq!([&equation.a + &p, &equation.b + &p], models.weierstrass.map(hex));
    assert_eq!(subgroup.order, hex("1cfb69d4ca675f520cce760202687600ff8f87007419047174fd06b52876e7e1"));
    assert_eq!(subgroup.eigenvalue, hex("13b4f3dc4a39a493edf849562b38c72bcfc49db970a5056ed13d21408783df05"));
    let [m, n] = Bandersnatch::GLV.unwrap().basis.map(BigInt::from);
    assert_eq!(subgroup.basis, [[m.clone(), n.clone()], [n * 2, -m]]);

    let ([x, y], b) = (subgroup.generator, hex(models.montgomery[1]));
    let (u, v) = (&b * (x + hex(models.shift)), b * y);
    let over = |top: BigInt, bottom: BigInt| top * bottom.modinv(&p).unwrap() % &p;
    assert_eq!([over(hex(models.kappa) * &u, v), over(&u - 1, u + 1)], Bandersnatch::GENERATOR.map(hex));
}

#[test]
fn orders_agree_with_a_count_of_every_point() {
    let mut checked = 0;
    // 257 is 16² + 1 and 241 is 16² - 16 + 1, so each has a curve whose points all have an order that divides 16.
    for p in [233i64, 241, 257, 271, 1009, 4099] {
        let mut roots = vec![0; p as usize];
        (0..p).for_each(|y| roots[(y * y % p) as usize] += 1);
        let search = search(p.into(), 0);
        for curve in fundamental_discriminants(400).flat_map(|d| search.curves(d).unwrap()) {
            let [a, b] = [&curve.equation.a, &curve.equation.b].map(|value| i64::try_from(value).unwrap());
            let count: i64 = (0..p).map(|x| roots[(x * x * x + a * x + b).rem_euclid(p) as usize]).sum();
            assert_eq!(curve.order, (count + 1).into(), "{} modulo {p}", curve.equation);
            assert!(!curve.is_secure);
            let Ok(subgroup) = curve.subgroup() else { continue };
            assert_eq!(curve.equation.multiply(&subgroup.generator, &subgroup.order), None);
            let [[a, b], [c, d]] = &subgroup.basis;
            assert_eq!((a * d - b * c).magnitude(), subgroup.order.magnitude());
            assert!(subgroup.basis.iter().all(|[x, y]| (x + y * &subgroup.eigenvalue).is_multiple_of(&subgroup.order)));
            checked += 1;
        }
    }
    assert!(checked > 100, "{checked}");
}

#[test]
fn a_pairing_friendly_curve_is_not_called_secure() {
    let base_field = hex("30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47");
    let bn254 = &search(base_field, 0).curves(3).unwrap()[0];
    assert_eq!((bn254.equation.to_string(), bn254.factors.to_string()), ("y^2 = x^3 + 3".into(), "p254".into()));
    assert!(!bn254.is_secure);
}

#[test]
fn class_polynomials_are_the_published_ones() {
    let known: [(u32, &[i64]); 5] = [
        (3, &[0, 1]),
        (4, &[-1728, 1]),
        (15, &[-121287375, 191025, 1]),
        (23, &[12771880859375, -5151296875, 3491750, 1]),
        (163, &[262537412640768000, 1]),
    ];
    for (d, coefficients) in known {
        assert_eq!(class_polynomial(d), coefficients.iter().map(|&term| BigInt::from(term)).collect::<Vec<_>>());
    }
}

#[test]
fn the_command_names_the_cause_of_a_failure_and_prints_nothing_else() {
    let too_long = format!("0x{}", "f".repeat(200));
    for (line, cause) in [
        ("", "Give one prime"),
        ("1009 1013", "Give one prime"),
        ("fffb", "hexadecimal after 0x"),
        ("-1009", "positive number"),
        ("1000", "not a prime"),
        // A strong pseudoprime to the first thirteen prime bases.
        ("3317044064679887385961981", "not a prime"),
        ("229", "above 229"),
        (&too_long, "at most 768 bits"),
        ("1009 --effort 281", "at most 280 bits"),
        ("1009 --effort -1", "--effort takes a whole number"),
        ("1009 --choose", "--choose takes a whole number"),
        ("1009 --choose -12", "-12 is not a fundamental discriminant"),
        ("1019 --choose −4", "No ordinary curve"),
        ("1009 --down-to -10001", "from -3 to -10000"),
        ("1009 --down-to -8 --choose -8", "not both"),
        ("1009 --to 8", "--to is unknown"),
    ] {
        let output = Command::new(env!("CARGO_BIN_EXE_curve-search")).args(line.split_whitespace()).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && output.stdout.is_empty() && error.contains(cause), "{line}: {error}");
    }
}
