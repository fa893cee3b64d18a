//! The typed tree: what checking gives, and all that emission reads.
//!
//! The tree is much smaller than the language. Templates, overloads, namespaces, enums, literal types, implicit
//! conversions, initialiser lists, compound assignment, copy-in/copy-out and static locals are gone: each is spelt out
//! in the forms here. Operands are evaluated in the order of their fields unless a form says otherwise.

mod declaration;
mod expression;
mod inline_spirv;
mod statement;
mod types;

pub use declaration::*;
pub use expression::*;
pub use inline_spirv::*;
pub use statement::*;
pub use types::*;

use crate::types::Types;

/// Declares the number of a row in one of the tables of a [`Program`].
macro_rules! identifiers {
    ($($(#[$meta:meta])* $name:ident),* $(,)?) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

identifiers! {
    /// An interned type; see [`Program::shape`]. Two types that differ may have the same shape, and are then the same
    /// at run time: `half` and `float`, `int1` and `int`, an enum and its integer, a patch and its array.
    Type,
    StructId,
    SpirvTypeId,
    FunctionId,
    GlobalId,
    /// A parameter or local variable. Numbers are unique in the program.
    LocalId,
    /// A name for a value or place that is evaluated once and used many times. Numbers are unique in the program.
    Temporary,
}

/// A checked translation unit. What the entry points and the initialisers reach is free of errors and of recursion,
/// and every function that they reach has a body or a link name. The other functions must not be read.
pub struct Program<'a> {
    pub(crate) types: Types<'a>,
    pub functions: Vec<Function<'a>>,
    pub globals: Vec<Global<'a>>,
    /// The globals that are resources, in the order in which the target assigns automatic bindings.
    pub resources: Vec<GlobalId>,
    pub locals: Vec<Local<'a>>,
    /// How many [`Temporary`] numbers there are.
    pub temporaries: usize,
    /// What runs before the entry point: the initialisation of statics whose values are not constant.
    pub initializers: Vec<Statement<'a>>,
    /// The one of a shader, or those of a library. An exported function is one of the stage `Library`.
    pub entry_points: Vec<EntryPoint<'a>>,
    pub subobjects: Vec<Subobject<'a>>,
}

impl<'a> Program<'a> {
    pub fn shape(&self, ty: Type) -> Shape {
        self.types.shape(ty)
    }

    pub fn structure(&self, id: StructId) -> &Struct<'a> {
        self.types.structure(id)
    }

    pub fn spirv_type(&self, id: SpirvTypeId) -> &SpirvType {
        &self.types.spirv[id.index()]
    }

    pub fn function(&self, id: FunctionId) -> &Function<'a> {
        &self.functions[id.index()]
    }

    pub fn global(&self, id: GlobalId) -> &Global<'a> {
        &self.globals[id.index()]
    }

    pub fn local(&self, id: LocalId) -> &Local<'a> {
        &self.locals[id.index()]
    }
}
