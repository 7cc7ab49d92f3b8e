//! The transforms and the arithmetic against arkworks, whose roots of unity on BN254 are also powers of 5.

use ark_bn254::Fr as Ark;
use ark_ff::{FftField, UniformRand};
use ark_poly::{DenseUVPolynomial, EvaluationDomain, Polynomial, Radix2EvaluationDomain, univariate::DensePolynomial};
use frumious_curve::bn254::Fr;
use frumious_field::Field;
use frumious_poly::{Along, Area, Domain, On, Slab, Transform, bit_reversed, divide, evaluate_at, running_product};
use frumious_testing::{edge_values, from_stored, rng, run, test, to_stored};
use frumious_work::Shard;

fn check(values: &[Ark], threads: usize) {
    let size = values.len();
    let oracle = Radix2EvaluationDomain::<Ark>::new(size).unwrap();
    let scale = |coefficients: Vec<Ark>| coefficients.iter().map(|c| *c * Ark::from(size as u64)).collect::<Vec<_>>();
    let reverse = |coefficients: &[Ark]| (0..size).map(|i| coefficients[bit_reversed(i, size)]).collect::<Vec<_>>();
    let scaled = scale(oracle.ifft(values));
    let coset = oracle.get_coset(Ark::get_root_of_unity(2 * size as u64).unwrap()).unwrap();

    let ours = run(threads, async |work| {
        let domain = Domain::<Fr>::new(size, 5, work).await;
        let mut coefficients: Vec<_> = values.iter().map(to_stored::<Fr>).collect();
        domain.interpolate(&mut coefficients, On::Domain, work).await;
        let (mut on_domain, mut on_coset) = (coefficients.clone(), coefficients.clone());
        domain.evaluate(&mut on_domain, On::Domain, work).await;
        domain.evaluate(&mut on_coset, On::Coset, work).await;
        let mut from_coset: Vec<_> = values.iter().map(to_stored::<Fr>).collect();
        domain.interpolate(&mut from_coset, On::Coset, work).await;
        [coefficients, on_domain, on_coset, from_coset]
            .map(|v| v.iter().map(from_stored::<Fr, Ark>).collect::<Vec<_>>())
    });
    let expected = [reverse(&scaled), oracle.fft(&scaled), coset.fft(&scaled), reverse(&scale(coset.ifft(values)))];
    assert!(ours == expected, "size {size} on {threads} threads");
}

#[test]
fn every_size_up_to_several_tasks_and_passes() {
    let mut rng = rng(5);
    for log_size in 0..=14 {
        check(&(0..1 << log_size).map(|_| Ark::rand(&mut rng)).collect::<Vec<_>>(), [1, 3, 16][log_size % 3]);
    }
}

#[test]
fn edge_values_alone_and_mixed() {
    let edges = edge_values::<Ark>();
    edges.iter().for_each(|&value| check(&[value; 16], 1));
    check(&edges.iter().copied().cycle().take(256).collect::<Vec<_>>(), 1);
}

#[test]
fn uneven_parts_of_the_columns_and_rows_make_up_a_transform() {
    let mut rng = rng(7);
    for (size, count) in [(1, 2), (8, 3), (256, 5), (1 << 13, 3), (1 << 14, 100)] {
        let values: Vec<_> = (0..size).map(|_| Ark::rand(&mut rng)).collect();
        let (whole, oracle) = (Area::whole(size), Radix2EvaluationDomain::<Ark>::new(size).unwrap());
        let mut vector = Slab::<Fr>::new(whole.clone());
        vector.values.copy_from_slice(&stored(&values));
        run(1, async |work| {
            let domain = Domain::<Fr>::new(size, 5, work).await;
            for (inverse, in_rows) in [(true, false), (true, true), (false, true), (false, false)] {
                for shard in (0..count).map(|index| Shard { index, count }) {
                    let (rows, columns) = (shard.even(whole.rows.len()), shard.even(whole.columns.len()));
                    let (area, along) = match in_rows {
                        true => (Area { rows, ..whole.clone() }, Along::Rows),
                        false => (Area { columns: columns.clone(), ..whole.clone() }, Along::Columns(columns)),
                    };
                    let (mut part, on) = (Slab::<Fr>::new(area), if inverse { On::Domain } else { On::Coset });
                    part.merge(&whole, &vector.values, false);
                    domain.transform(&mut part.values, Transform { inverse, on }, along, work).await;
                    vector.merge(&part.area, &part.values, false);
                }
            }
        });
        let coset = oracle.get_coset(Ark::get_root_of_unity(2 * size as u64).unwrap()).unwrap();
        let expected: Vec<_> = coset.fft(&oracle.ifft(&values)).iter().map(|y| *y * Ark::from(size as u64)).collect();
        assert!(in_ark(&vector.values) == expected, "size {size} in {count} parts");
    }
}

fn stored(values: &[Ark]) -> Vec<<Fr as Field>::Stored> {
    values.iter().map(to_stored::<Fr>).collect()
}

fn in_ark(elements: &[<Fr as Field>::Stored]) -> Vec<Ark> {
    elements.iter().map(from_stored::<Fr, Ark>).collect()
}

#[test]
fn division_values_and_products_at_lengths_that_leave_tails_and_cross_pauses() {
    let mut rng = rng(6);
    for (length, degree) in [(0, 1), (1, 1), (3, 5), (9, 4), (30, 7), (4100, 1), (16_390, 1), (2500, 9)] {
        let [values, mut divisor] = [length, degree].map(|n| (0..n).map(|_| Ark::rand(&mut rng)).collect::<Vec<_>>());
        let (mut divided, mut products, point) = (stored(&values), stored(&values), divisor[0]);
        let [value, product] = run(1, async |work| {
            let value = evaluate_at(&divided, &Fr::splat(&to_stored::<Fr>(&point)), work).await;
            divide::<Fr>(&mut divided, &stored(&divisor), work).await;
            [value, running_product(&mut products, work).await].map(|pack| in_ark(&[pack.lane(0)])[0])
        });
        let polynomial = DensePolynomial::from_coefficients_slice;
        assert_eq!(value, polynomial(&values).evaluate(&point));

        let (remainder, quotient) = divided.split_at(degree.min(length));
        divisor.push(1.into());
        let multiple = polynomial(&in_ark(quotient)).naive_mul(&polynomial(&divisor));
        assert!(multiple + polynomial(&in_ark(remainder)) == polynomial(&values), "{length} by {degree}");

        let products = [in_ark(&products), vec![product]].concat();
        assert!(products[0] == 1.into() && (0..length).all(|i| products[i + 1] == products[i] * values[i]));
    }
}
