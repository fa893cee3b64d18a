//! For a front end that makes compute shaders: an entry point, or a buffer, in one call.

use crate::{Builder, ENTRY_NAME, Hlsl, SIGNATURE, STAGE, SYMBOL, THREADS, decoration};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Location, Member, Module, Op, Value};
use hlsl_language::{Scalar, Stage};
use hlsl_resource_dialect::{Handle, REGISTER, Resource};

/// A compute entry point whose function is being written.
#[non_exhaustive]
pub struct Kernel<'c> {
    /// It stands before the function's `return`.
    pub builder: Builder<'c>,
    /// `SV_GroupThreadID`. Each of these is three `ui32`.
    pub thread_in_group: Value<'c>,
    /// `SV_GroupID`.
    pub group: Value<'c>,
    /// `SV_DispatchThreadID`.
    pub thread: Value<'c>,
}

impl<'c> Kernel<'c> {
    /// Adds an entry point and its empty function to a module. `threads` is the size of a group.
    pub fn new(module: Module<'c>, location: Location<'c>, name: &str, threads: [u32; 3]) -> Self {
        let (context, declarations, symbol) = (module.context(), module.builder(location), format!("kernel.{name}"));
        let triple = context.vector(Scalar::U32, 3);
        let member = |semantic| Member::new(semantic, triple, [(decoration::SEMANTIC, context.text(semantic))]);
        let signature = context.structure(name, ["SV_GroupThreadID", "SV_GroupID", "SV_DispatchThreadID"].map(member));
        (declarations.create(Hlsl::EntryPoint, &[], &[]).with(SYMBOL, &symbol).with(ENTRY_NAME, name))
            .with(STAGE, Stage::Compute)
            .with(THREADS, &threads.map(u64::from))
            .set(SIGNATURE, signature);
        let function = declarations.create(Hlsl::Func, &[], &[]).with(NAME, &symbol);
        let [thread_in_group, group, thread] = [(); 3].map(|()| function.block(0).add_argument(triple));
        let mut builder = Builder::new(function);
        builder.point = builder.create(Hlsl::Return, &[], &[]).before();
        Self { builder, thread_in_group, group, thread }
    }
}

/// Declares a resource at a register of space 0.
pub fn declare_resource<'c>(
    module: Module<'c>,
    location: Location<'c>,
    name: &str,
    handle: Handle<'c>,
    register: u32,
) -> Op<'c> {
    let declaration = module.builder(location).create(Resource::Declare, &[], &[]);
    declaration.with(NAME, name).with(TYPE, handle.ty(module.context())).with(REGISTER, register)
}
