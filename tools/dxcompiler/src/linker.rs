//! The linker.

use crate::com::{Array, Borrowed, Com, IUnknown, OutObject, Result, State, Status, WideText, interface, object};
use crate::result::Outcome;
use crate::{arguments, blob, compiler};
use hlsl_mlir::Source;
use std::collections::hash_map::{Entry, HashMap};

interface! {
    IDxcLinker: IUnknown = 0xf1b5be2a_62dd_4327_a1c2_42ac1e1e78e6 {
        fn register_library(name: WideText, library: Borrowed) -> Result;
        fn link(
            entry_point: WideText,
            profile: WideText,
            libraries: Array<WideText>,
            library_count: u32,
            arguments: Array<WideText>,
            count: u32,
            result: OutObject,
        ) -> Result;
    }
}

/// The libraries that are registered, by name.
struct Linker(State<HashMap<String, Vec<u8>>>);

pub fn create() -> Com {
    object!(Linker(State::default()) => IDxcLinker)
}

impl Linker {
    fn run(&self, names: &[String], arguments: &[String]) -> std::result::Result<Outcome, Outcome> {
        let (command, libraries) = (compiler::parse(arguments)?, self.0.lock());
        let mut units = Vec::new();
        for name in names {
            let unknown = || Outcome::failure(Status::FAILED, format!("error: no library is registered as '{name}'"));
            units.push(Source { name, contents: libraries.get(name).ok_or_else(unknown)? });
        }
        let output = hlsl_mlir::link(&units, &command.settings);
        let output = output.map_err(|error| compiler::failure(&command, &error.diagnostics))?;
        let mut outcome = compiler::compiled(&command, &output);
        compiler::add_messages(&mut outcome, &command, &output.warnings);
        Ok(outcome)
    }
}

impl IDxcLinker for Linker {
    fn register_library(&self, name: WideText, library: Borrowed) -> Result {
        let contents = blob::bytes(library.get()?)?.to_vec();
        match self.0.lock().entry(name.get()?) {
            Entry::Occupied(_) => return Err(Status::INVALID_ARGUMENT),
            Entry::Vacant(place) => place.insert(contents),
        };
        Ok(())
    }

    fn link(
        &self,
        entry_point: WideText,
        profile: WideText,
        libraries: Array<WideText>,
        library_count: u32,
        arguments: Array<WideText>,
        count: u32,
        result: OutObject,
    ) -> Result {
        result.object(|| {
            let names = [None, entry_point.optional()?, profile.optional()?];
            let arguments = arguments::combine(names, arguments::read(arguments, count)?, Vec::new());
            let (Ok(outcome) | Err(outcome)) = self.run(&arguments::read(libraries, library_count)?, &arguments);
            Ok(outcome.into_object())
        })
    }
}
