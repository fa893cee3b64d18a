//! Functions that stand for instructions, and parameters that are references or literals.

use super::{SpirvAttributes, words_of};
use crate::build::Steps;
use crate::checker::{Checked, Checker, Value};
use crate::expression::Actual;
use crate::tree::{Direction, ExpressionKind, FunctionId, SpirvField, Type};
use hlsl_syntax::Span;
use hlsl_syntax::ast::{self, Modifier};

/// How an argument is passed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Passing {
    #[default]
    Plain,
    /// `[[vk::ext_literal]]`: as a word of the instruction.
    Literal,
    /// `[[vk::ext_reference]]`: by its own address, wherever that is, and never through a copy.
    Reference,
}

/// What the attributes of a function and its parameters say.
#[derive(Clone, Copy, Default)]
pub(crate) struct SpirvFunction<'a> {
    pub(crate) attributes: SpirvAttributes<'a>,
    parameters: &'a [Passing],
}

impl SpirvFunction<'_> {
    pub(crate) fn passing(&self, parameter: usize) -> Passing {
        self.parameters.get(parameter).copied().unwrap_or_default()
    }

    /// Whether a call is inline SPIR-V, so that the function needs no body.
    pub(crate) fn is_inline(&self) -> bool {
        self.attributes.instruction.is_some() || self.attributes.type_definition.is_some()
    }
}

impl<'a> Checker<'a, '_> {
    pub(crate) fn spirv_function(&mut self, syntax: &'a ast::Function<'a>) -> Checked<SpirvFunction<'a>> {
        let attributes = self.vulkan_attributes(syntax.attributes)?.spirv;
        if syntax.parameters.iter().all(|parameter| parameter.attributes.is_empty()) {
            return Ok(SpirvFunction { attributes, parameters: &[] });
        }
        let (mut requirements, mut parameters) = (attributes.requirements.to_vec(), Vec::new());
        for parameter in syntax.parameters {
            let own = self.vulkan_attributes(parameter.attributes)?.spirv;
            requirements.extend(own.requirements);
            // A copy could not alias anything.
            let is_aliased =
                own.decorations.iter().any(|decoration| decoration.kind == spirv::Decoration::Aliased as u32)
                    && [Modifier::Out, Modifier::InOut]
                        .into_iter()
                        .any(|modifier| parameter.ty.modifiers.contains(modifier));
            parameters.push(if is_aliased { Passing::Reference } else { own.passing });
        }
        let attributes = SpirvAttributes { requirements: self.arena.alloc_slice_copy(&requirements), ..attributes };
        Ok(SpirvFunction { attributes, parameters: self.arena.alloc_slice_copy(&parameters) })
    }

    /// Checks the argument of a `[[vk::ext_reference]]` parameter, and evaluates it.
    pub(crate) fn reference_argument(
        &mut self,
        steps: &mut Steps<'a>,
        value: Value<'a>,
        ty: Type,
    ) -> Checked<Value<'a>> {
        if self.holds_resources(ty) {
            return self.implicit(value, ty, value.span);
        }
        let has_address = match value.kind {
            ExpressionKind::Swizzle { components, .. } => components.len() == 1,
            kind => !matches!(kind, ExpressionKind::BitField { .. }),
        };
        if !value.is_place() || !has_address || self.types.shape(value.ty) != self.types.shape(ty) {
            let message = "argument for a parameter with vk::ext_reference attribute must be a reference";
            return self.error(value.span, format!("{message} to '{}'", self.show(ty)));
        }
        Ok(self.alias(steps, self.retype(value, ty)))
    }

    /// What a call of a function that [`SpirvFunction::is_inline`] becomes.
    pub(crate) fn spirv_call(&mut self, id: FunctionId, arguments: &[Value<'a>], span: Span) -> Checked<Value<'a>> {
        let (spirv, function) = (self.callables[id.index()].spirv, &self.functions[id.index()]);
        let (objects, arguments) = arguments.split_at(usize::from(function.this.is_some()));
        let mut fields: Vec<_> = objects.iter().map(|&object| SpirvField::Reference(object)).collect();
        let result = function.result;
        for (index, &argument) in arguments.iter().enumerate() {
            match (spirv.passing(index), self.functions[id.index()].parameters[index].direction) {
                (Passing::Literal, _) => fields.extend(self.literal_fields(argument)?),
                (Passing::Plain, Direction::In) => fields.push(SpirvField::Value(argument)),
                _ => fields.push(SpirvField::Reference(argument)),
            }
        }
        let call = match spirv.attributes.instruction {
            Some(instruction) => self.spirv_node(instruction, &fields, result, span),
            None => self.define_spirv_type(&spirv.attributes, &fields, span).map(|()| self.zero(result, span))?,
        };
        Ok(self.sequence(spirv.attributes.requirements, call))
    }

    fn literal_fields(&mut self, argument: Value<'a>) -> Checked<Vec<SpirvField<'a>>> {
        match self.known(argument) {
            Some(constants) => {
                Ok(constants.iter().flat_map(|&constant| words_of(constant)).map(SpirvField::Word).collect())
            }
            None => self.error(
                argument.span,
                "vk::ext_literal may only be applied to parameters that can be evaluated to a literal value",
            ),
        }
    }

    /// `vk::ext_execution_mode`, whose operands are literals, and `vk::ext_execution_mode_id`.
    pub(crate) fn execution_mode(&mut self, actuals: &[Actual<'a>], has_ids: bool, span: Span) -> Checked<Value<'a>> {
        if actuals.is_empty() {
            return self.error(span, "an execution mode needs its number");
        }
        let mut fields = Vec::new();
        for actual in actuals {
            let value = self.implicit(actual.value, Type::UINT, actual.value.span)?;
            fields.push(match self.known_integer(value) {
                _ if has_ids && !fields.is_empty() => SpirvField::Value(value),
                Some(number) => SpirvField::Word(number as u32),
                None => return self.error(value.span, "argument should be constant integer"),
            });
        }
        let code = if has_ids { spirv::Op::ExecutionModeId } else { spirv::Op::ExecutionMode };
        Ok(self.effects(&[self.spirv_statement(code, &fields, span)], span))
    }
}
