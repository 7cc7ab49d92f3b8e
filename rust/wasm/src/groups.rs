//! The two groups that this module has MSMs for, and how their points are packed.

use frumious_formats::{Error, packed::Packed};

/// What a reader of points is asked for: see [`Packed::new`] and [`Packed::twisted`].
#[derive(Default)]
pub struct Input {
    pub subgroup_check: bool,
    #[cfg_attr(feature = "edwards", expect(dead_code, reason = "only BLS12-377 G1 takes such points"))]
    pub is_edwards: bool,
    pub first: usize,
    #[cfg_attr(not(feature = "edwards"), expect(dead_code, reason = "only Bandersnatch has it"))]
    pub glv: bool,
}

cfg_select! {
    feature = "edwards" => {
        use frumious_edwards::{Bandersnatch, EdwardsCurve, Jubjub, OnWeierstrass};

        pub type G1 = OnWeierstrass<Bandersnatch>;
        pub type G2 = OnWeierstrass<Jubjub>;

        impl Input {
            pub fn reader<E: EdwardsCurve>(&self) -> Result<Packed<OnWeierstrass<E>>, Error> {
                Packed::twisted(self.subgroup_check, self.glv, self.first)
            }
        }
    }
    _ => {
        pub type G1 = <crate::Curve as frumious_snark::PairingCurve>::G1;
        pub type G2 = <crate::Curve as frumious_snark::PairingCurve>::G2;

        impl Input {
            pub fn reader<C: frumious_curve::Curve>(&self) -> Result<Packed<C>, Error> {
                Packed::new(self.subgroup_check, self.is_edwards, self.first)
            }
        }
    }
}
