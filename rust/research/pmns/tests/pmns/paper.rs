//! The paper's own systems, through our bound check. It prints no basis, and most of its ρ are rounded or misprinted,
//! so the ρ here come from a separate exact LLL.

use frumious_field::{Integer, Modulus};
use frumious_pmns::{
    generator::{Error, Request, check},
    systems::*,
};
use frumious_testing::to_big;

use crate::generator::assert_products_stay_inside;

/// `ours` is the modulus of our system for that prime, and `delta` is the paper's.
fn assert_sound(ours: impl Integer, p: &str, gamma: &str, external: &[i8], delta: u32, rho: u64) {
    let (request, gamma) = (Request { modulus: p.parse().unwrap(), word_bits: 64, delta }, gamma.parse().unwrap());
    assert_eq!(to_big(&ours), request.modulus);
    let system = check(&request, external, &gamma).unwrap();
    assert_eq!(system.parameters().rho, rho);
    assert_products_stay_inside(system.parameters());
    assert_eq!(check(&request, external, &(&gamma + 1u32)), Err(Error::NoRoot));
    assert_eq!(check(&Request { delta: delta + 2, ..request }, external, &gamma), Err(Error::Overflow("a product")));
}

#[test]
fn brainpool_p256() {
    let p = "76884956397045344220809746629001649093037950200943055203735601445031516197751";
    let gamma = "69419170576495936951229257827200835275135500751173168338114307761123131575941";
    assert_sound(brainpool_p256::Parameters::P, p, gamma, &[5, 0, 0, 0, 0], 7, 5798424837117361);
}

#[test]
fn brainpool_p384() {
    let p = "2165927077011931617306923684233260497979611638701764860008161850382108993402596182223656198284453408\
             8440708417973331";
    let gamma = "1112273049786708242670377489858638921455497213623900423416261372278246980351123211148393608489274358\
                 7563706779788925";
    assert_sound(brainpool_p384::Parameters::P, p, gamma, &[2, 0, 0, 0, 0, 0, 0], 1, 92143305512072324);
}

#[test]
fn brainpool_p512() {
    let p = "8948962207650232551656602815159153422162609644098354511344597187200057010413552439917934304191956942\
             765446530386427345937963894309923928536070534607816947";
    let gamma = "2067014062363224129210690211279144439563835637638913715295707397391403195241138859813388652958753613\
                 666934307936925689213749250855507845807571118090393337";
    assert_sound(brainpool_p512::Parameters::P, p, gamma, &[2, 0, 0, 0, 0, 0, 0, 0, 0], 0, 490823934949437295);
}

#[test]
fn bls12_381_fq() {
    let p = "4002409555221667393417789825735904156556882819939007885332058136124031650490837864442687629129015664\
             037894272559787";
    let gamma = "8439523423486319150638028379657090639981335620567352002001654235297606413082346297697287941199117717\
                 48256064892558";
    assert_sound(bls12_381_fq::Parameters::P, p, gamma, &[-1, -1, 0, 0, 0, 0, 0], 2, 68257199819372003);
}

#[test]
fn kss16_330() {
    let p = "2122170134488686779110065285098201491111139371181796340240007185175870367019142886063847799313988109";
    let gamma = "608081699661207779729636198919872175475009543326847525419492173117781457367889586989647213847885114";
    assert_sound(kss16_330::Parameters::P, p, gamma, &[-1, -1, 0, 0, 0, 0], 2, 81242268367433867);
}

#[test]
fn bls12_381_fr() {
    let p = "52435875175126190479447740508185965837690552500527637822603658699938581184513";
    let gamma = "17165118212817083565366397558045145856414930757760865323558718474655557272360";
    assert_sound(bls12_381_fr::Parameters::P, p, gamma, &[2, 0, 0, 0, 0], 13, 5216921637660971);
}

#[test]
fn bn462_overflows_and_is_sound_with_one_more_coefficient() {
    let p = "6701817056313037086248947066310538444882082605308124576230408038843357549886356779857393369967010764\
             802541005796711440355753503701056323603";
    let gamma = "5509829180826187139291015819800185267441357388380712197477923518196116089573433646450554434397321515\
                 192859927217396118149703736444512082942";
    let request = Request { modulus: p.parse().unwrap(), word_bits: 64, delta: 0 };
    let printed = check(&request, &[1, 1, 0, 0, 0, 0, 0, 0], &gamma.parse().unwrap());
    assert_eq!(printed, Err(Error::Overflow("a product")));

    let gamma = "4297619851495917697128225372177605224630573296182605526524074982324164021748743516546136724081975629\
                 389798842877255252355446287800031457470";
    assert_sound(bn462::Parameters::P, p, gamma, &[-1, -1, 0, 0, 0, 0, 0, 0, 0], 6, 9097806733679579);
}
