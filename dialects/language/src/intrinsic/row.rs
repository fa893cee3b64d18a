//! What a row of the intrinsic table holds, and the words that rows are written in.

use super::{Element, Extent, Intrinsic, Parameter, Pattern, Signature, Term};
use crate::{Constant, Numeric, Options, Scalar, Scalars, ShaderModel, Shape, Stage, Target, keywords};

keywords! {
    /// What an atomic operation stores. `Min` and `Max` take their signedness from the type.
    pub enum AtomicOperation {
        Add = "add",
        And = "and",
        Or = "or",
        Xor = "xor",
        Min = "min",
        Max = "max",
        Exchange = "exchange",
        CompareExchange = "compare_exchange",
    }
}

/// What a call of a row's function becomes in the `hlsl` dialect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emits {
    /// The row's own operation, `hlsl.<op>`. Only these rows have one.
    Operation,
    /// The operation of another row, with the same operands and this row's result type.
    Other(Intrinsic),
    /// `hlsl.atomic`.
    Atomic(AtomicOperation),
    /// `hlsl.non_uniform`.
    NonUniform,
}

/// What an intrinsic does beside giving results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effects {
    /// The results depend on the operands alone.
    Pure,
    /// The results depend on which lanes are active. It may be removed if unused, but not moved or merged.
    Convergent,
    /// It orders memory, or does something that can be seen. It stays where it is.
    Write,
}

/// How DXIL computes one component. The operands are the row's, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DxForm {
    /// An LLVM binary instruction or `select`, as LLVM spells it.
    Instruction(&'static str),
    /// `icmp` or `fcmp` with this predicate.
    Compare(&'static str),
    /// A DXIL operation, named as in `DXIL.rst` less underscores, and the constants that follow the operands.
    Operation(&'static str, &'static [u8]),
    /// The lowering has code for it.
    Custom,
}

/// How SPIR-V computes a scalar or vector. The operands are the row's, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpirvForm {
    /// A core instruction, without its `Op`.
    Core(&'static str),
    /// An instruction of GLSL.std.450.
    Glsl(&'static str),
    /// A core instruction that takes the subgroup scope, then the named group operation if any, then the operands.
    Subgroup(&'static str, Option<&'static str>),
    /// The lowering has code for it.
    Custom,
}

pub(super) type Fold = fn(&[Constant]) -> Option<Constant>;
pub(super) type Expansion = for<'a> fn(&[Term<'a>]) -> Term<'a>;

/// All that is known of one operator or intrinsic function.
#[derive(Clone, Copy)]
pub struct Row {
    /// The HLSL function, or empty for an operator or a step that expansions use.
    pub name: &'static str,
    /// The operation's name within the `hlsl` dialect, or empty unless `emits` is [`Emits::Operation`].
    pub op: &'static str,
    pub doc: &'static str,
    pub emits: Emits,
    pub signature: Signature,
    pub effects: Effects,
    /// Whether the first two operands can change places.
    pub commutative: bool,
    /// The stages that have it, each from a shader model on. An empty list of stages stands for all.
    pub(super) availability: &'static [(&'static [Stage], ShaderModel)],
    /// Computes one component of an element-wise row.
    pub(super) fold: Option<Fold>,
    pub(super) dx: &'static [(Scalars, DxForm)],
    pub(super) spirv: &'static [(Scalars, SpirvForm)],
    /// The first shader model that has the `dx` forms.
    pub(super) dx_model: ShaderModel,
    /// Whether the forms take an operand of this shape.
    pub(super) has_form_for: fn(Shape, Target) -> bool,
    /// One expansion for each result, or for a row with no results, one that is run for its effects.
    pub(super) expansions: &'static [Expansion],
}

impl Row {
    /// Whether each component of the results comes from the same component of the [`Extent::Any`] operands, and the
    /// whole of any others.
    pub fn is_element_wise(&self) -> bool {
        self.signature.operands().any(|parameter| parameter.pattern.extent == Extent::Any)
            && self.signature.results().all(|pattern| pattern.extent == Extent::Any)
    }

    /// Whether [`Intrinsic::expand`] can write it in terms of other rows.
    pub fn has_expansion(&self) -> bool {
        !self.expansions.is_empty()
    }

    /// The first shader model in which `stage` has this intrinsic, if any does.
    pub fn minimum_model(&self, stage: Stage) -> Option<ShaderModel> {
        let applies = |stages: &[Stage]| stages.is_empty() || stage == Stage::Library || stages.contains(&stage);
        self.availability.iter().filter(|(stages, _)| applies(stages)).map(|&(_, model)| model).min()
    }

    /// Whether the target can lower the operation on operands of these types. If not, it is expanded first.
    pub fn has_form(&self, options: &Options, operands: &[Numeric]) -> bool {
        let scalar = operands.get(self.signature.generic_operand()).map_or(Scalar::U32, |operand| operand.scalar);
        let has_scalar = match options.target {
            Target::Dxil => self.dx(scalar).is_some() && options.profile.model >= self.dx_model,
            Target::Spirv => self.spirv(scalar).is_some(),
        };
        has_scalar && operands.iter().all(|operand| (self.has_form_for)(operand.shape, options.target))
    }

    /// The form for the scalar type of the [generic operand](Signature::generic_operand), or any type if the row has
    /// no operands.
    pub fn dx(&self, scalar: Scalar) -> Option<DxForm> {
        self.dx.iter().find(|(scalars, _)| scalars.contains(scalar)).map(|&(_, form)| form)
    }

    /// As [`Self::dx`], for SPIR-V.
    pub fn spirv(&self, scalar: Scalar) -> Option<SpirvForm> {
        self.spirv.iter().find(|(scalars, _)| scalars.contains(scalar)).map(|&(_, form)| form)
    }
}

/// A row with an operation and no HLSL function.
pub(super) const fn operation(op: &'static str) -> Row {
    Row {
        name: "",
        op,
        doc: "",
        emits: Emits::Operation,
        signature: Signature { scalars: Scalars::ANY, parameters: &[], result: None, formatted: false },
        effects: Effects::Pure,
        commutative: false,
        availability: &[(&[], ShaderModel::OLDEST)],
        fold: None,
        dx: &[],
        spirv: &[],
        dx_model: ShaderModel::OLDEST,
        has_form_for: |_, _| true,
        expansions: &[],
    }
}

/// A row whose function and operation have different names.
pub(super) const fn renamed(name: &'static str, op: &'static str) -> Row {
    Row { name, ..operation(op) }
}

/// A row whose function and operation have the same name.
pub(super) const fn function(name: &'static str) -> Row {
    renamed(name, name)
}

/// A row whose function has no operation of its own.
pub(super) const fn alias(name: &'static str, emits: Emits) -> Row {
    Row { emits, ..renamed(name, "") }
}

impl Row {
    pub(super) const fn takes(mut self, scalars: Scalars, parameters: &'static [Parameter]) -> Self {
        self.signature.scalars = scalars;
        self.signature.parameters = parameters;
        self
    }

    pub(super) const fn gives(mut self, result: Pattern) -> Self {
        self.signature.result = Some(result);
        self
    }

    /// Takes the parameters and gives a value of the generic type and shape.
    pub(super) const fn maps(self, scalars: Scalars, parameters: &'static [Parameter]) -> Self {
        self.takes(scalars, parameters).gives(Pattern { element: Element::Generic, extent: Extent::Any })
    }

    pub(super) const fn formatted(mut self) -> Self {
        self.signature.formatted = true;
        self
    }

    pub(super) const fn commutes(self) -> Self {
        Self { commutative: true, ..self }
    }

    pub(super) const fn convergent(self) -> Self {
        Self { effects: Effects::Convergent, ..self }
    }

    pub(super) const fn writes(self) -> Self {
        Self { effects: Effects::Write, ..self }
    }

    pub(super) const fn available(self, availability: &'static [(&'static [Stage], ShaderModel)]) -> Self {
        Self { availability, ..self }
    }

    pub(super) const fn folds(self, fold: Fold) -> Self {
        Self { fold: Some(fold), ..self }
    }

    pub(super) const fn in_dx(self, dx: &'static [(Scalars, DxForm)]) -> Self {
        Self { dx, ..self }
    }

    pub(super) const fn in_dx_from(self, dx_model: ShaderModel, dx: &'static [(Scalars, DxForm)]) -> Self {
        Self { dx_model, dx, ..self }
    }

    /// Operands of other shapes are expanded.
    pub(super) const fn for_shapes(self, has_form_for: fn(Shape, Target) -> bool) -> Self {
        Self { has_form_for, ..self }
    }

    pub(super) const fn in_spirv(self, spirv: &'static [(Scalars, SpirvForm)]) -> Self {
        Self { spirv, ..self }
    }

    /// Both lowerings have code for it.
    pub(super) const fn custom(self) -> Self {
        self.in_dx(&[(Scalars::ANY, DxForm::Custom)]).in_spirv(&[(Scalars::ANY, SpirvForm::Custom)])
    }

    pub(super) const fn expands(self, expansions: &'static [Expansion]) -> Self {
        Self { expansions, ..self }
    }
}
