//! Declarations. The same nodes serve at file scope, in records and in functions.
//!
//! The legacy effect syntax (techniques, state blocks, `< … >` annotations, state objects) leaves no node.

use super::{Attribute, Block, Expression, Identifier, Path, TemplateArgument, Type};
use crate::Span;

#[derive(Clone, Copy, Debug)]
pub enum Declaration<'a> {
    /// A variable, a field or a static member. `int a, b;` gives two.
    Variable(&'a Variable<'a>),
    Function(&'a Function<'a>),
    /// A definition without declarators, or a forward declaration.
    Record(&'a Record<'a>),
    Enum(&'a Enum<'a>),
    /// `typedef T name;` or `using name = T;`.
    Alias(&'a Alias<'a>),
    Buffer(&'a Buffer<'a>),
    Namespace(&'a Namespace<'a>),
    /// `using namespace path;`.
    UsingNamespace(&'a Path<'a>),
    /// `using path;`.
    Using(&'a Path<'a>),
    Template(&'a Template<'a>),
    StaticAssert(&'a StaticAssert<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Variable<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub ty: Type<'a>,
    /// Qualified where a static member is defined. The symbol is empty for an unnamed parameter or bit-field.
    pub name: Path<'a>,
    pub annotations: &'a [Annotation<'a>],
    pub bit_width: Option<&'a Expression<'a>>,
    /// For a parameter, its default argument.
    pub initializer: Option<&'a Expression<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    pub attributes: &'a [Attribute<'a>],
    /// Its modifiers include those of the function: `static`, `inline`, `export`.
    pub result: Type<'a>,
    /// Qualified in a definition out of line; with arguments in a specialisation. A conversion function
    /// (`operator T()`) has the name `operator` and `T` as its result.
    pub name: Path<'a>,
    pub parameters: &'a [Variable<'a>],
    /// `const` after the parameters.
    pub is_const: bool,
    pub annotations: &'a [Annotation<'a>],
    pub body: Option<&'a Block<'a>>,
    /// Greater for a function that ends later in the translation unit.
    pub position: usize,
}

/// What follows a colon after a declarator.
#[derive(Clone, Copy, Debug)]
pub enum Annotation<'a> {
    Semantic(Identifier<'a>),
    Register(Register<'a>),
    PackOffset(PackOffset),
    /// `read(caller, miss)` or `write(anyhit)` on a field of a ray payload.
    PayloadAccess {
        write: bool,
        stages: &'a [Identifier<'a>],
    },
}

/// `register(t3, space1)`, `register(space1)` or `register(ps, t3[1])`.
#[derive(Clone, Copy, Debug)]
pub struct Register<'a> {
    /// The profile that it is limited to, such as `ps` or `ps_5_0`.
    pub profile: Option<Identifier<'a>>,
    /// The letter, in lower case, and the number.
    pub slot: Option<(char, u32)>,
    /// What stands in brackets, which adds to the number.
    pub offset: Option<&'a Expression<'a>>,
    pub space: Option<u32>,
    pub span: Span,
}

/// `packoffset(c2.y)`.
#[derive(Clone, Copy, Debug)]
pub struct PackOffset {
    pub register: u32,
    /// 0 to 3.
    pub component: u32,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    Struct,
    Class,
    Interface,
}

#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub kind: RecordKind,
    /// With arguments in a specialisation.
    pub name: Option<Path<'a>>,
    pub bases: &'a [Type<'a>],
    /// `None` in a forward declaration.
    pub members: Option<&'a [Declaration<'a>]>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Enum<'a> {
    pub name: Option<Identifier<'a>>,
    /// `enum class`.
    pub scoped: bool,
    pub underlying: Option<&'a Type<'a>>,
    /// `None` in a forward declaration.
    pub enumerators: Option<&'a [Enumerator<'a>]>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Enumerator<'a> {
    pub name: Identifier<'a>,
    pub value: Option<&'a Expression<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Alias<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub name: Identifier<'a>,
    pub ty: Type<'a>,
}

/// `cbuffer` or `tbuffer`.
#[derive(Clone, Copy, Debug)]
pub struct Buffer<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub is_texture_buffer: bool,
    pub name: Identifier<'a>,
    pub annotations: &'a [Annotation<'a>],
    pub members: &'a [Declaration<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Namespace<'a> {
    pub name: Option<Identifier<'a>>,
    pub members: &'a [Declaration<'a>],
}

/// `template<…>` before a function, record, alias or variable, or before another template where a member template
/// is defined out of line.
#[derive(Clone, Copy, Debug)]
pub struct Template<'a> {
    /// Empty in an explicit specialisation, and in an explicit instantiation.
    pub parameters: &'a [TemplateParameter<'a>],
    /// `template` without angle brackets.
    pub is_instantiation: bool,
    pub declaration: Declaration<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateParameter<'a> {
    /// The symbol is empty if it has no name.
    pub name: Identifier<'a>,
    pub kind: TemplateParameterKind<'a>,
    pub default: Option<TemplateArgument<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateParameterKind<'a> {
    Type,
    Value(&'a Type<'a>),
    /// `template<typename> class Name`. Its argument is a [`TemplateArgument::Type`] that names a template.
    Template,
}

#[derive(Clone, Copy, Debug)]
pub struct StaticAssert<'a> {
    pub condition: &'a Expression<'a>,
    pub message: &'a str,
    pub span: Span,
}
