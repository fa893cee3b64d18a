//! Modules: owning, parsing, printing and verifying one.

use crate::property::NAME;
use crate::{Attribute, Block, Builder, Context, DialectTable, Error, Location, Message, Op, Result, Role, ffi};
use melior::diagnostic::Diagnostic;
use mlir_sys::*;
use rustc_hash::FxHashMap;
use std::{cell::RefCell, rc::Rc};

/// A module, with the MLIR context that it alone uses: uniqued data is only freed with its context.
pub struct OwnedModule {
    module: MlirModule,
    mlir: melior::Context,
}

impl Default for OwnedModule {
    fn default() -> Self {
        Self::new()
    }
}

impl OwnedModule {
    /// An empty module.
    pub fn new() -> Self {
        let mlir = melior::Context::new_with_threading(false);
        let location = unsafe { Context::attach(mlir.to_raw()) }.unknown_location();
        Self { module: unsafe { mlirModuleCreateEmpty(location.raw()) }, mlir }
    }

    /// Reads and verifies text or bytecode. `name` is the file's, for locations.
    pub fn parse(dialects: &'static [&'static DialectTable], contents: &[u8], name: &str) -> Result<Self> {
        let mlir = melior::Context::new_with_threading(false);
        let context = unsafe { Context::attach(mlir.to_raw()) };
        Ok(Self { module: parse_in(context, dialects, contents, name)?, mlir })
    }

    /// Reads a module of upstream's dialects, and gives the verified module that `translate` fills from it.
    pub fn translate_upstream(
        contents: &[u8],
        name: &str,
        translate: impl for<'c> FnOnce(Module<'c>, Module<'c>) -> Result,
    ) -> Result<Self> {
        let mlir = melior::Context::new_with_threading(false);
        crate::upstream::register(mlir.to_raw());
        let mut owned = Self { module: read(unsafe { Context::attach(mlir.to_raw()) }, contents, name)?, mlir };
        let source = owned.module;
        owned.module = unsafe { mlirModuleCreateEmpty(owned.module().location().raw()) };
        let module = owned.module();
        let outcome = translate(Module(Op::wrap(module.context(), unsafe { mlirModuleGetOperation(source) })), module);
        unsafe { mlirModuleDestroy(source) };
        outcome.and_then(|()| module.verify()).map(|()| owned)
    }

    /// The handle through which the module is read and changed.
    pub fn module(&self) -> Module<'_> {
        let context = unsafe { Context::attach(self.mlir.to_raw()) };
        Module(Op::wrap(context, unsafe { mlirModuleGetOperation(self.module) }))
    }

    /// Frees the operations that were erased. Call it between passes.
    pub fn release_erased(&mut self) {
        unsafe { self.module().context().release_erased() }
    }
}

impl Drop for OwnedModule {
    fn drop(&mut self) {
        unsafe {
            let context = Context::attach(self.mlir.to_raw());
            // The module goes first, since after a fault it may still use erased operations.
            ffi::hlslModuleDestroy(self.module);
            context.release_erased();
        }
    }
}

fn parse_in(
    context: &Context,
    dialects: &'static [&'static DialectTable],
    contents: &[u8],
    name: &str,
) -> Result<MlirModule> {
    context.register_in_full(dialects);
    read(context, contents, name)
}

fn read(context: &Context, contents: &[u8], name: &str) -> Result<MlirModule> {
    catch_error(context, || {
        let module = unsafe { ffi::hlslModuleParse(context.raw, ffi::string(contents), ffi::string(name)) };
        (!module.ptr.is_null()).then_some(module)
    })
}

/// Runs something of MLIR's that reports why it fails to the context, and gives the first such report.
fn catch_error<T>(context: &Context, attempt: impl FnOnce() -> Option<T>) -> Result<T> {
    let message = |diagnostic: &Diagnostic| unsafe {
        let context = Context::attach(diagnostic.location().context().to_ref().to_raw());
        let position = Location::wrap(context, diagnostic.location().to_raw()).position();
        Message { position, text: diagnostic.to_string() }
    };
    let first = Rc::new(RefCell::new(None));
    let reference = unsafe { melior::ContextRef::from_raw(context.raw) };
    let mlir = unsafe { reference.to_ref() };
    let handler = mlir.attach_diagnostic_handler({
        let first = Rc::clone(&first);
        move |diagnostic| {
            let notes = (0..diagnostic.note_count()).flat_map(|index| diagnostic.note(index));
            let notes = notes.map(|note| message(&note)).collect();
            first.borrow_mut().get_or_insert(Error { message: message(&diagnostic), notes });
            true
        }
    });
    let outcome = attempt();
    mlir.detach_diagnostic_handler(handler);
    outcome.ok_or_else(|| first.take().unwrap_or_else(|| Error::new(context.unknown_location(), "the IR is malformed")))
}

/// How to print a module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Printing {
    #[default]
    Text,
    TextWithLocations,
    Bytecode,
}

/// A `builtin.module`.
#[derive(Clone, Copy, Debug)]
pub struct Module<'c>(Op<'c>);

impl<'c> Module<'c> {
    /// Runs a pass on a module that MLIR's pass manager owns, then frees what it erased.
    ///
    /// # Safety
    /// `module` must be a live `builtin.module` that nothing else uses meanwhile.
    pub(crate) unsafe fn borrow_raw<T>(module: MlirOperation, pass: impl FnOnce(Module<'_>) -> T) -> T {
        let context = unsafe { Context::attach(mlirOperationGetContext(module)) };
        let outcome = pass(Module(Op::wrap(context, module)));
        unsafe { context.release_erased() }
        outcome
    }

    /// As [`OwnedModule::parse`], in this module's context, so that operations can be moved here. The rest of it is
    /// freed with the erased operations.
    pub fn parse_beside(self, dialects: &'static [&'static DialectTable], contents: &[u8], name: &str) -> Result<Self> {
        let context = self.context();
        let raw = unsafe { mlirModuleGetOperation(parse_in(context, dialects, contents, name)?) };
        context.erased.borrow_mut().push(raw);
        Ok(Self(Op::wrap(context, raw)))
    }

    /// The module that an operation stands in.
    pub fn of(op: Op<'c>) -> Option<Self> {
        op.ancestors().find(|ancestor| ancestor.name() == "builtin.module").map(Self)
    }

    /// The context, which makes types and attributes.
    pub fn context(self) -> &'c Context {
        self.0.context()
    }

    /// Where an error about the whole module is reported.
    pub fn location(self) -> Location<'c> {
        self.0.location()
    }

    /// The block that holds the declarations and functions.
    pub fn body(self) -> Block<'c> {
        self.0.block(0)
    }

    /// A builder for declarations, at the module's end.
    pub fn builder(self, location: Location<'c>) -> Builder<'c> {
        Builder::new(self.body().end(), location)
    }

    /// The declarations of one kind, in order.
    pub fn declarations(self, kind: impl crate::OpKind) -> impl Iterator<Item = Op<'c>> {
        self.body().ops().filter(move |op| op.is(kind))
    }

    /// The functions of any dialect, in order.
    pub fn functions(self) -> impl Iterator<Item = Op<'c>> {
        self.body().ops().filter(|op| op.role() == Role::Function)
    }

    /// The declarations by name, as they are now.
    pub fn symbols(self) -> FxHashMap<&'c str, Op<'c>> {
        self.body().ops().filter_map(|op| Some((op.try_get(NAME)?, op))).collect()
    }

    /// An attribute of the module itself. `name` begins with a dialect's prefix.
    pub fn attribute(self, name: &str) -> Option<Attribute<'c>> {
        let raw = unsafe { mlirOperationGetDiscardableAttributeByName(self.0.raw(), ffi::string(name)) };
        Attribute::wrap_optional(self.context(), raw)
    }

    /// Sets what [`Self::attribute`] reads.
    pub fn set_attribute(self, name: &str, value: Attribute<'c>) {
        unsafe { mlirOperationSetDiscardableAttributeByName(self.0.raw(), ffi::string(name), value.raw()) }
    }

    /// Runs the verifier of every operation, and MLIR's own checks, such as that of dominance.
    pub fn verify(self) -> Result {
        catch_error(self.context(), || unsafe { mlirOperationVerify(self.0.raw()) }.then_some(()))
    }

    /// The module as text or bytecode, which [`OwnedModule::parse`] reads back.
    pub fn print(self, printing: Printing) -> Vec<u8> {
        ffi::written(|append, sink| unsafe {
            if printing == Printing::Bytecode {
                return mlirOperationWriteBytecode(self.0.raw(), append, sink);
            }
            let flags = mlirOpPrintingFlagsCreate();
            mlirOpPrintingFlagsEnableDebugInfo(flags, printing == Printing::TextWithLocations, false);
            mlirOperationPrintWithFlags(self.0.raw(), flags, append, sink);
            mlirOpPrintingFlagsDestroy(flags);
        })
    }
}

impl std::fmt::Display for Module<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}
