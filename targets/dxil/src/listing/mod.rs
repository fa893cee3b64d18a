//! The listing of a container, in the form that DXC gives it: comments that describe the parts, then LLVM 3.7 assembly.

/// Adds formatted text to a string.
macro_rules! put {
    ($text:expr, $($format:tt)*) => {{
        _ = std::fmt::Write::write_fmt(&mut *$text, format_args!($($format)*));
    }};
}

mod assembly;
mod bindings;
mod buffers;
mod dependencies;
mod parts;
mod signatures;
mod subobjects;

use crate::budget::Budget;
use crate::error::Result;
use crate::program::{Node, Program};
use crate::{Container, bitcode};
use hlsl_language::Stage;

/// The listing of anything that [`Container::open`] takes. With debug information, it shows the program that has it.
pub fn disassemble(bytes: &[u8]) -> Result<String> {
    let container = Container::open(bytes)?;
    let shown = [*b"ILDB", *b"DXIL", *b"STAT"].into_iter().find(|&name| container.part(name).is_some());
    let module = bitcode::read(container.bitcode(shown.unwrap_or(*b"DXIL"))?)?;
    let program = Node::named(&module, "dx.version").next().map(|_| Program::read(&module)).transpose()?;

    let (mut listing, budget) = (String::new(), Budget::for_input(bytes.len()));
    let text = &mut listing;
    parts::features(text, &container)?;
    signatures::of_parts(text, &container, &budget)?;
    parts::identity(text, &container)?;
    if let Some(program) = &program {
        parts::pipeline(text, &container, program.profile.stage)?;
        if let Some(entry) = program.entry_points.first().filter(|_| program.profile.stage != Stage::Library) {
            signatures::of_entry(text, entry);
        }
        let reflected = container.bitcode(*b"STAT").ok().map(bitcode::read).transpose()?;
        let described = reflected.as_ref().map(Program::read).transpose()?;
        let (reflected, described) = (reflected.as_ref().unwrap_or(&module), described.as_ref().unwrap_or(program));
        buffers::definitions(text, reflected, described)?;
        bindings::table(text, described);
        dependencies::state(text, reflected, described)?;
        subobjects::list(text, &container)?;
    }
    assembly::module(text, &module, &budget);
    budget.check().map(|()| listing)
}

/// The word at this place in a list of words with spaces between them.
fn word(words: &'static str, place: impl TryInto<usize>) -> &'static str {
    place.try_into().ok().and_then(|place| words.split(' ').nth(place)).unwrap_or("invalid")
}

fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// The places of the bits that are set.
fn set_bits(bits: u64) -> impl Iterator<Item = usize> {
    (0..64).filter(move |bit| bits >> bit & 1 == 1)
}
