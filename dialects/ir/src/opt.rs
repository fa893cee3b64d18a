//! `mlir-opt`'s driver, with passes that are written in Rust.
//!
//! MLIR keeps its command line and its passes in global state, so this is for the `main` of a program. A program that
//! does not call it links none of it.

use crate::context::register_dialects;
use crate::{DialectTable, Error, Module, Result, ffi};
use mlir_sys::*;
use std::ffi::{CString, c_char, c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};

/// The passes that a program adds to upstream's. A pass is named by its place in [`Self::describe`].
pub trait Passes {
    /// The flag and the summary of each pass.
    fn describe(&self) -> Vec<(&'static str, &'static str)>;
    fn run(&self, pass: usize, module: Module<'_>) -> Result;
    /// The passes that `--lower-to=GOAL` stands for.
    fn plan(&self, goal: &str, module: Module<'_>) -> Result<Vec<usize>>;
}

/// A command line that has been read. The caller does the reading and writing of files.
#[non_exhaustive]
pub struct Driver {
    /// The input's path, or `-`. `None` if the command only lists something.
    pub input: Option<String>,
    /// The output's path, or `-`.
    pub output: String,
    registry: MlirDialectRegistry,
}

#[repr(C)]
struct RawPass {
    name: MlirStringRef,
    summary: MlirStringRef,
}

type Append = unsafe extern "C" fn(*mut c_void, usize);

#[repr(C)]
struct RawHost {
    state: &'static &'static dyn Passes,
    passes: *const RawPass,
    pass_count: usize,
    version: MlirStringRef,
    overview: MlirStringRef,
    run: unsafe extern "C" fn(&&dyn Passes, MlirOperation, usize) -> bool,
    plan: unsafe extern "C" fn(&&dyn Passes, MlirOperation, MlirStringRef, Append, *mut c_void) -> bool,
}

#[repr(C)]
struct RawArguments {
    input: MlirStringRef,
    output: MlirStringRef,
    needs_input: bool,
}

#[repr(C)]
struct RawMessage {
    text: MlirStringRef,
    file: MlirStringRef,
    line: u32,
    column: u32,
}

// The host's state is opaque to C++.
#[expect(improper_ctypes)]
unsafe extern "C" {
    fn hlslOptParseArguments(
        host: *const RawHost,
        registry: MlirDialectRegistry,
        count: c_int,
        arguments: *const *const c_char,
    ) -> RawArguments;
    fn hlslOptEmitError(module: MlirOperation, messages: *const RawMessage, count: usize);
    fn hlslOptRun(
        registry: MlirDialectRegistry,
        contents: MlirStringRef,
        name: MlirStringRef,
        write: MlirStringCallback,
        sink: *mut c_void,
    ) -> bool;
}

impl Driver {
    /// Reads the arguments, of which the first is the program's name. As in every LLVM tool, `--help`, `--version` and
    /// a wrong argument print their text and end the process.
    ///
    /// # Panics
    ///
    /// If it is called a second time, or an argument has a zero byte.
    pub fn new(
        arguments: &[String],
        version: &'static str,
        overview: &'static str,
        dialects: &'static [&'static DialectTable],
        passes: &'static dyn Passes,
    ) -> Self {
        static STARTED: AtomicBool = AtomicBool::new(false);
        assert!(!STARTED.swap(true, Ordering::Relaxed), "a process has one command line");

        // MLIR refers to all of these until the process ends.
        let rows = passes.describe().into_iter();
        let rows = Vec::from_iter(
            rows.map(|(name, summary)| RawPass { name: ffi::string(name), summary: ffi::string(summary) }),
        )
        .leak();
        let arguments = arguments.iter().map(|argument| CString::new(argument.as_str()).expect("no zero byte"));
        let arguments = Vec::from_iter(arguments.map(|argument| argument.into_raw().cast_const())).leak();
        let state = Box::leak(Box::new(passes));
        let (pass_count, version) = (rows.len(), ffi::string(version));
        let host =
            RawHost { state, passes: rows.as_ptr(), pass_count, version, overview: ffi::string(overview), run, plan };
        unsafe {
            let registry = mlirDialectRegistryCreate();
            register_dialects(registry, Box::leak(Box::new(dialects)));
            register_upstream(registry);
            let read = hlslOptParseArguments(&host, registry, arguments.len() as c_int, arguments.as_ptr());
            Self {
                input: read.needs_input.then(|| ffi::text(read.input).to_owned()),
                output: ffi::text(read.output).to_owned(),
                registry,
            }
        }
    }

    /// Processes text or bytecode, printing diagnostics to standard error. A failure holds the output of those parts
    /// of a split input that succeeded.
    pub fn run(&self, name: &str, contents: &[u8]) -> Result<Vec<u8>, Vec<u8>> {
        let mut succeeded = false;
        let output = ffi::written(|write, sink| unsafe {
            succeeded = hlslOptRun(self.registry, ffi::string(contents), ffi::string(name), write, sink);
        });
        if succeeded { Ok(output) } else { Err(output) }
    }
}

/// Upstream's transforms, and the dialects that front ends commonly start from. Never its `spirv`: ours has that name.
unsafe fn register_upstream(registry: MlirDialectRegistry) {
    unsafe {
        mlirRegisterTransformsPasses();
        for dialect in [
            mlirGetDialectHandle__arith__(),
            mlirGetDialectHandle__cf__(),
            mlirGetDialectHandle__func__(),
            mlirGetDialectHandle__math__(),
            mlirGetDialectHandle__scf__(),
        ] {
            mlirDialectHandleInsertDialect(dialect, registry);
        }
    }
}

unsafe extern "C" fn run(passes: &&dyn Passes, module: MlirOperation, pass: usize) -> bool {
    unsafe { report(module, |module| passes.run(pass, module)) }
}

unsafe extern "C" fn plan(
    passes: &&dyn Passes,
    module: MlirOperation,
    goal: MlirStringRef,
    append: Append,
    list: *mut c_void,
) -> bool {
    unsafe {
        report(module, |module| {
            passes.plan(ffi::text(goal), module)?.into_iter().for_each(|pass| append(list, pass));
            Ok(())
        })
    }
}

/// Runs Rust on a module, which must not unwind into C++, and turns its error into a diagnostic.
unsafe fn report(raw: MlirOperation, action: impl FnOnce(Module<'_>) -> Result) -> bool {
    let outcome = catch_unwind(AssertUnwindSafe(|| unsafe { Module::borrow_raw(raw, action) }));
    let Err(error) = outcome.unwrap_or_else(|payload| Err(Error::from_panic("a pass", &*payload))) else { return true };
    let messages = std::iter::once(&error.message).chain(&error.notes).map(|message| {
        let place = message.position.as_ref();
        let (file, line, column) = place.map_or(("", 0, 0), |place| (&place.file, place.line, place.column));
        RawMessage { text: ffi::string(message.text.as_str()), file: ffi::string(file), line, column }
    });
    let messages: Vec<_> = messages.collect();
    unsafe { hlslOptEmitError(raw, messages.as_ptr(), messages.len()) };
    false
}
