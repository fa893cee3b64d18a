//! For a front end that makes compute shaders: entry points, buffers and structured control flow in one call each.

use crate::{Builder, ENTRY_NAME, Hlsl, SIGNATURE, STAGE, SYMBOL, THREADS, decoration};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Block, Location, Member, Module, Op, Space, Value};
use hlsl_language::{Scalar, Stage};
use hlsl_resource_dialect::{DECLARATION, Handle, REGISTER, Resource};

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
    pub fn new(module: Module<'c>, location: Location<'c>, name: &str, threads: [u32; 3]) -> Self {
        let (context, declarations, symbol) = (module.context(), module.builder(location), format!("kernel.{name}"));
        let triple = context.vector(Scalar::U32, 3);
        let member = |semantic| Member::new(semantic, triple, [(decoration::SEMANTIC, context.text(semantic))]);
        (declarations.create(Hlsl::EntryPoint, &[], &[]).with(SYMBOL, &symbol).with(ENTRY_NAME, name))
            .with(STAGE, Stage::Compute)
            .with(THREADS, &threads.map(u64::from))
            .set(
                SIGNATURE,
                context.structure(name, ["SV_GroupThreadID", "SV_GroupID", "SV_DispatchThreadID"].map(member)),
            );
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

impl<'c> Builder<'c> {
    /// The handle of a declared resource.
    pub fn handle(&self, declaration: Op<'c>) -> Value<'c> {
        self.create(Resource::Handle, &[], &[declaration.get(TYPE)]).with(DECLARATION, declaration.get(NAME)).value()
    }

    /// A pointer to an element of a structured buffer or, without an index, to the struct of a constant buffer.
    #[track_caller]
    pub fn buffer_pointer(&self, buffer: Value<'c>, index: Option<Value<'c>>) -> Value<'c> {
        let element = Handle::of(buffer.ty()).and_then(|handle| handle.element).expect("a buffer of elements");
        let pointer = self.context().pointer(element, Space::Resource);
        match index {
            Some(index) => self.value(Hlsl::BufferElement, &[buffer, index], pointer),
            None => self.value(Hlsl::BufferContents, &[buffer], pointer),
        }
    }

    /// Makes an `if` that gives no values, and gives its two blocks. Build before their terminators.
    pub fn branch(&self, condition: Value<'c>) -> [Block<'c>; 2] {
        self.with_empty_blocks(self.create(Hlsl::If, &[condition], &[]))
    }

    /// Likewise makes a `loop`, and gives its body and the block that runs between two iterations.
    pub fn repeat(&self) -> [Block<'c>; 2] {
        self.with_empty_blocks(self.create(Hlsl::Loop, &[], &[]))
    }

    /// Leaves the loop with this body unless a condition holds.
    pub fn break_unless(&mut self, condition: Value<'c>, body: Block<'c>) {
        let [_, otherwise] = self.branch(condition);
        otherwise.ops().for_each(Op::erase);
        self.at(otherwise.end(), |builder| builder.create(Hlsl::Break, &[body.argument(0)], &[]));
    }

    fn with_empty_blocks(&self, construct: Op<'c>) -> [Block<'c>; 2] {
        let blocks = [0, 1].map(|index| construct.block(index));
        blocks
            .iter()
            .for_each(|block| _ = hlsl_ir::Builder::new(block.end(), self.location).create(Hlsl::Yield, &[], &[]));
        blocks
    }
}
