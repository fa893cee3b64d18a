//! Lists of arguments.

use crate::com::{
    Array, Com, IUnknown, NarrowText, Raw, Result, State, WideChar, WideText, interface, object, to_wide,
};

interface! {
    IDxcCompilerArgs: IUnknown = 0x73effe2a_70dc_45f8_9690_eff64c02429d {
        fn get_arguments() -> Raw;
        fn get_count() -> u32;
        fn add_arguments(arguments: Array<WideText>, count: u32) -> Result;
        fn add_arguments_utf8(arguments: Array<NarrowText>, count: u32) -> Result;
        fn add_defines(defines: Array<Define>, count: u32) -> Result;
    }
}

/// `DxcDefine`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Define {
    name: WideText,
    value: WideText,
}

/// The strings of an array of the host's.
pub fn read(arguments: Array<WideText>, count: u32) -> Result<Vec<String>> {
    // SAFETY: the count comes with the array.
    unsafe { arguments.take(count as usize) }?.iter().map(|argument| argument.get()).collect()
}

/// The `-D` flags for an array of the host's.
pub fn read_defines(defines: Array<Define>, count: u32) -> Result<Vec<String>> {
    let mut flags = Vec::new();
    // SAFETY: the count comes with the array.
    for Define { name, value } in unsafe { defines.take(count as usize) }? {
        let value = value.optional()?.map(|value| format!("={value}"));
        flags.extend(["-D".to_owned(), name.get()? + &value.unwrap_or_default()]);
    }
    Ok(flags)
}

/// One command line from the parameters of the older methods. The entry point and the profile replace those in the
/// arguments.
pub fn combine(
    [name, entry_point, profile]: [Option<String>; 3],
    arguments: Vec<String>,
    defines: Vec<String>,
) -> Vec<String> {
    let mut combined: Vec<String> = name.into_iter().filter(|name| !name.is_empty()).collect();
    let mut arguments = arguments;
    for (flag, value) in [("E", entry_point), ("T", profile)] {
        if let Some(value) = value.filter(|value| !value.is_empty()) {
            arguments = hlsl_mlir::command_line::CommandLine::without(flag, arguments);
            combined.extend([format!("-{flag}"), value]);
        }
    }
    [combined, arguments, defines].concat()
}

#[derive(Default)]
struct List {
    texts: Vec<Vec<WideChar>>,
    pointers: Vec<Raw>,
}

struct Arguments(State<List>);

/// An `IDxcCompilerArgs`.
pub fn create(arguments: &[String]) -> Com {
    let list = Arguments(State::default());
    list.add(arguments);
    object!(list => IDxcCompilerArgs)
}

impl Arguments {
    fn add(&self, arguments: &[String]) {
        let mut list = self.0.lock();
        for text in arguments.iter().map(|argument| to_wide(argument)) {
            list.pointers.push(Raw::of(text.as_ptr()));
            list.texts.push(text);
        }
    }
}

impl IDxcCompilerArgs for Arguments {
    fn get_arguments(&self) -> Raw {
        Raw::of(self.0.lock().pointers.as_ptr())
    }

    fn get_count(&self) -> u32 {
        self.0.lock().pointers.len() as u32
    }

    fn add_arguments(&self, arguments: Array<WideText>, count: u32) -> Result {
        read(arguments, count).map(|arguments| self.add(&arguments))
    }

    fn add_arguments_utf8(&self, arguments: Array<NarrowText>, count: u32) -> Result {
        // SAFETY: the count comes with the array.
        let arguments = unsafe { arguments.take(count as usize) }?.iter().map(|argument| argument.get());
        arguments.collect::<Result<Vec<_>>>().map(|arguments| self.add(&arguments))
    }

    fn add_defines(&self, defines: Array<Define>, count: u32) -> Result {
        read_defines(defines, count).map(|flags| self.add(&flags))
    }
}
