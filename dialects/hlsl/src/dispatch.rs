//! The module attribute `hlsl.dispatches`: the order in which a module's kernels are to run.
//!
//! ```text
//! module attributes {hlsl.dispatches = [{kernel = "scale", groups = [4, 1, 1]}, {kernel = "sum"}]}
//! ```

use crate::{ENTRY_NAME, Hlsl, STAGE};
use hlsl_ir::{Attribute, Error, Module, Result};
use hlsl_language::Stage;

const ATTRIBUTE: &str = "hlsl.dispatches";

/// One run of a compute entry point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dispatch {
    /// The name of the entry point.
    pub kernel: String,
    /// How many groups, unless the runtime is to decide.
    pub groups: Option<[u32; 3]>,
}

impl Dispatch {
    /// Those that a module records, or else one for each of its compute entry points.
    pub fn all(module: Module<'_>) -> Result<Vec<Self>> {
        let kernels = module.declarations(Hlsl::EntryPoint).filter(|op| op.get(STAGE) == Stage::Compute);
        let kernels: Vec<_> = kernels.map(|op| op.get(ENTRY_NAME)).collect();
        let Some(attribute) = module.attribute(ATTRIBUTE) else {
            return Ok(kernels.into_iter().map(|name| Self { kernel: name.to_owned(), groups: None }).collect());
        };
        let triple = |list: Attribute<'_>| {
            list.as_list()?.iter().map(Attribute::as_number).collect::<Option<Vec<_>>>()?.try_into().ok()
        };
        let read = |item: Attribute<'_>| {
            let kernel = item.entry("kernel")?.as_text().filter(|name| kernels.contains(name))?.to_owned();
            let groups = match item.entry("groups") {
                Some(list) => Some(triple(list)?),
                None => None,
            };
            Some(Self { kernel, groups })
        };
        let expected = "a list of a compute entry point's name as 'kernel', each perhaps with three 'groups'";
        let all = attribute.as_list().and_then(|list| list.iter().map(read).collect());
        all.ok_or_else(|| Error::new(module.location(), format!("malformed '{ATTRIBUTE}': expected {expected}")))
    }

    /// Replaces those that a module records.
    pub fn record(module: Module<'_>, dispatches: impl IntoIterator<Item = Self>) {
        let context = module.context();
        let item = |Self { kernel, groups }| {
            let groups =
                groups.map(|groups| ("groups", context.list(groups.map(|count| context.integer(count.into())))));
            context.dictionary([("kernel", context.text(&kernel))].into_iter().chain(groups))
        };
        module.set_attribute(ATTRIBUTE, context.list(dispatches.into_iter().map(item)));
    }
}
