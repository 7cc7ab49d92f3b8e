//! `.ptau` and `.zkey` files as a ceremony reads and writes them: whole sections, a range at a time, and the record of
//! who contributed.

mod encoding;
mod key;
mod powers;
mod record;
mod sections;

pub use encoding::{Point, PointCodec, compressed};
pub use key::{Groth16File, Groth16Header};
pub use powers::{MAX_POWER, PowersFile, Run, start_powers};
pub use record::{
    Beacon, Hash, KeyContribution, KeyRecord, Knowledge, Label, Milestone, PowersContribution, PowersRecord,
    RESPONSE_STATE,
};
pub use sections::{Sections, curve_of_key, curve_of_powers};
