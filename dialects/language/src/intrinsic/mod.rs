//! The intrinsic table: one [`Row`] for each operator and each intrinsic function.
//!
//! A row declares all there is to know about its intrinsic. Semantic analysis reads its name, signature and
//! availability; the `hlsl` dialect makes an operation of it; the folder evaluates it; each target reads its form, or
//! has it expanded into other rows; and the reference page is generated from it. The rows are in `rows/`, by topic.

mod evaluate;
mod expansion;
mod row;
mod rows;
mod signature;

pub use evaluate::Constants;
pub use expansion::Expander;
use expansion::Term;
pub use row::{AtomicOperation, DxForm, Effects, Emits, Row, SpirvForm};
pub use rows::Intrinsic;
pub use signature::{Direction, Element, Extent, Parameter, Pattern, Signature};

/// The rows, sorted by their HLSL names while compiling so that finding one needs no set-up.
static BY_NAME: [Intrinsic; Intrinsic::COUNT] = {
    let mut sorted = [Intrinsic::Add; Intrinsic::COUNT];
    let mut count = 0;
    while count < Intrinsic::COUNT {
        let next = Intrinsic::ALL[count];
        let mut place = count;
        while place > 0 && precedes(next.row().name.as_bytes(), sorted[place - 1].row().name.as_bytes()) {
            sorted[place] = sorted[place - 1];
            place -= 1;
        }
        sorted[place] = next;
        count += 1;
    }
    sorted
};

const fn precedes(left: &[u8], right: &[u8]) -> bool {
    match (left, right) {
        (_, []) => false,
        ([], _) => true,
        ([left, left_rest @ ..], [right, right_rest @ ..]) if *left == *right => precedes(left_rest, right_rest),
        ([left, ..], [right, ..]) => *left < *right,
    }
}

impl Intrinsic {
    /// How many rows there are.
    pub const COUNT: usize = Self::ALL.len();

    /// The rows of an HLSL function. Where there are several, they differ in their number of parameters.
    pub fn named(name: &str) -> &'static [Self] {
        let start = BY_NAME.partition_point(|intrinsic| intrinsic.row().name < name);
        let count = BY_NAME[start..].iter().take_while(|intrinsic| intrinsic.row().name == name).count();
        if name.is_empty() { &[] } else { &BY_NAME[start..start + count] }
    }
}
