//! The attributes of functions, results and parameters.

use super::Printer;
use crate::bitcode::Attribute;
use crate::listing::{joined, word};

/// By the numbers of bitcode.
const NAMES: &str = "none align alwaysinline byval inlinehint inreg minsize naked nest noalias nobuiltin nocapture \
    noduplicate noimplicitfloat noinline nonlazybind noredzone noreturn nounwind optsize readnone readonly returned \
    returns_twice signext alignstack ssp sspreq sspstrong sret sanitize_address sanitize_thread sanitize_memory uwtable \
    zeroext builtin cold optnone inalloca nonnull jumptable dereferenceable dereferenceable_or_null convergent \
    safestack argmemonly";
const ALIGNMENT: u32 = 1;

pub(super) fn list<'a>(attributes: impl IntoIterator<Item = &'a Attribute>) -> String {
    let spell = |attribute: &Attribute| match attribute {
        Attribute::Flag(kind) => word(NAMES, *kind).to_owned(),
        Attribute::Number(ALIGNMENT, bytes) => format!("align {bytes}"),
        Attribute::Number(kind, value) => format!("{}({value})", word(NAMES, *kind)),
        Attribute::Text(key, value) if value.is_empty() => format!("\"{key}\""),
        Attribute::Text(key, value) => format!("\"{key}\"=\"{value}\""),
    };
    joined(attributes.into_iter().map(spell), " ")
}

impl Printer<'_> {
    /// ` #0`, for the attributes of the function itself, if it has any.
    pub(super) fn group(&mut self, attributes: Option<u32>) -> String {
        let module = self.module;
        let number = || {
            Some(module.function_attributes(attributes))
                .filter(|group| !group.is_empty())
                .map(|group| self.groups.insert_full(group).0)
        };
        self.group_numbers
            .entry(attributes)
            .or_insert_with(number)
            .map_or(String::new(), |number| format!(" #{number}"))
    }

    /// The attributes of the result or of a parameter, each after a space.
    pub(super) fn attributes_at(&self, attributes: Option<u32>, place: u32) -> String {
        match self.module.attributes_at(attributes, place) {
            [] => String::new(),
            attributes => self.budget.text(|| format!(" {}", list(attributes))),
        }
    }
}
