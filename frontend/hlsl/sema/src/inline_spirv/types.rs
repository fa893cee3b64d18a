//! `vk::SpirvType`, `vk::SpirvOpaqueType`, and the older `vk::ext_type`, which a call defines.

use super::{SpirvAttributes, words_of};
use crate::checker::{Checked, Checker};
use crate::template::Argument;
use crate::tree::{SpirvField, SpirvType, SpirvTypeId, SpirvTypeOperand, Type};
use crate::type_syntax::Qualified;
use crate::types::Kind;
use hlsl_language::{Constant, Scalar};
use hlsl_syntax::{Span, ast};

/// The room that a type with no stated size takes in a buffer: one register.
const OPAQUE_SIZE: u32 = 16;
const NUMBERED: &str = "ext_type";

/// How the source names a type.
pub(super) struct Spelling<'a> {
    template: &'a str,
    arguments: Vec<Argument>,
    /// Where a `vk::ext_type` is first named, until a call defines it.
    undefined: Option<Span>,
}

fn unsigned(number: u32) -> Argument {
    Argument::Value(Constant::from_u64(Scalar::U32, number.into()), Type::UINT)
}

impl<'a> Checker<'a, '_> {
    /// A type of the namespace `vk` that is not a struct.
    pub(crate) fn spirv_type(&mut self, segment: &ast::Segment<'a>) -> Checked<Qualified> {
        let (template, span) = (segment.name.symbol.as_str(), segment.name.span);
        let mut arguments = self.template_arguments(segment.arguments.unwrap_or_default())?;
        let count = if template == "SpirvType" { 3 } else { 1 };
        if arguments.len() < count || arguments.len() > count && template.starts_with("ext_") {
            return self.error(span, format!("wrong number of template arguments for 'vk::{template}'"));
        }
        if template == "ext_result_id" {
            return self.type_argument(arguments.first(), Type::VOID, span);
        }
        let mut numbers = [0, OPAQUE_SIZE, OPAQUE_SIZE];
        for (number, argument) in numbers.iter_mut().zip(&mut arguments).take(count) {
            *number = self.integer_argument(argument, span)? as u32;
            *argument = unsigned(*number);
        }
        let [opcode, size, alignment] = numbers;
        if template == NUMBERED {
            let id = self.numbered_type(opcode, span);
            return Ok(self.types.intern(Kind::Spirv(id)).into());
        }
        if !alignment.max(1).is_power_of_two() {
            return self.error(span, "the alignment of a type must be a power of two");
        }
        let mut operands = Vec::new();
        for argument in &arguments[count..] {
            let ty = self.type_argument(Some(argument), Type::VOID, span)?.ty;
            operands.extend(self.type_operands(ty, span)?);
        }
        let ty = SpirvType { opcode: self.opcode(opcode.into(), span)?, size, alignment: alignment.max(1), operands };
        let id = self.intern_spirv_type(Spelling { template, arguments, undefined: None }, ty);
        Ok(self.types.intern(Kind::Spirv(id)).into())
    }

    fn intern_spirv_type(&mut self, spelling: Spelling<'a>, ty: SpirvType) -> SpirvTypeId {
        let known = &mut self.inline_spirv.spellings;
        let is_same =
            |other: &Spelling<'a>| other.template == spelling.template && other.arguments == spelling.arguments;
        SpirvTypeId(known.iter().position(is_same).unwrap_or_else(|| {
            known.push(spelling);
            self.types.spirv.push(ty);
            known.len() - 1
        }) as u32)
    }

    fn numbered_type(&mut self, number: u32, span: Span) -> SpirvTypeId {
        let ty = SpirvType { opcode: 0, size: OPAQUE_SIZE, alignment: OPAQUE_SIZE, operands: Vec::new() };
        self.intern_spirv_type(
            Spelling { template: NUMBERED, arguments: vec![unsigned(number)], undefined: Some(span) },
            ty,
        )
    }

    /// The arguments of an instance of the built-in struct template `name`.
    fn marker_arguments(&self, ty: Type, name: &str) -> Option<&'a [Argument]> {
        let (template, arguments) = self.records[self.struct_id(ty)?.index()].origin?;
        let declared = self.templates[template.0].name;
        (declared.symbol == name && declared.span == Span::NONE).then_some(arguments)
    }

    fn integral_constant(&self, ty: Type) -> Option<Constant> {
        if let [_, Argument::Value(constant, _)] = self.marker_arguments(ty, "integral_constant")? {
            Some(*constant)
        } else {
            None
        }
    }

    fn type_operands(&mut self, ty: Type, span: Span) -> Checked<Vec<SpirvTypeOperand>> {
        match (self.integral_constant(ty), self.marker_arguments(ty, "Literal")) {
            (Some(constant), _) => Ok(vec![SpirvTypeOperand::Constant(constant)]),
            (_, Some([Argument::Type(inner)])) if let Some(constant) = self.integral_constant(inner.ty) => {
                Ok(words_of(constant).into_iter().map(SpirvTypeOperand::Word).collect())
            }
            (_, Some(_)) => self.error(span, "the template argument to vk::Literal must be a vk::integral_constant"),
            _ => self.require_plain_data(ty, span).map(|()| vec![SpirvTypeOperand::Type(ty)]),
        }
    }

    /// A call of a `[[vk::ext_type_def]]` function. Its types must be defined already, so none can contain itself.
    pub(super) fn define_spirv_type(
        &mut self,
        attributes: &SpirvAttributes<'a>,
        fields: &[SpirvField<'a>],
        span: Span,
    ) -> Checked<()> {
        let Some((number, opcode)) = attributes.type_definition else { return Ok(()) };
        let operand = |&field: &SpirvField<'a>| match field {
            SpirvField::Word(word) => Some(SpirvTypeOperand::Word(word)),
            SpirvField::Value(value) if let Some(&[constant]) = self.known(value) => {
                Some(SpirvTypeOperand::Constant(constant))
            }
            SpirvField::Reference(value) => {
                let is_defined =
                    |spelling: &Spelling<'a>| spelling.template == NUMBERED && spelling.undefined.is_none();
                let is_known = match self.types.kind(value.ty) {
                    Kind::Spirv(id) => is_defined(&self.inline_spirv.spellings[id.index()]),
                    kind => matches!(kind, Kind::Numeric(_)),
                };
                is_known.then_some(SpirvTypeOperand::Type(value.ty))
            }
            _ => None,
        };
        let Some(operands) = fields.iter().map(operand).collect::<Option<Vec<_>>>() else {
            return self.error(
                span,
                "a type is defined by constants, and by references to numbers and to types that are defined already",
            );
        };
        let id = self.numbered_type(number, span).index();
        let ty = &mut self.types.spirv[id];
        if self.inline_spirv.spellings[id].undefined.take().is_none()
            && (ty.opcode, &ty.operands) != (opcode, &operands)
        {
            return self.error(span, format!("redefinition of 'vk::ext_type<{number}>'"));
        }
        (ty.opcode, ty.operands) = (opcode, operands);
        Ok(())
    }

    /// Reports each `vk::ext_type` that no call has defined.
    pub(crate) fn require_spirv_types(&mut self) {
        for index in 0..self.inline_spirv.spellings.len() {
            if let Some(span) = self.inline_spirv.spellings[index].undefined.filter(|_| !self.diagnostics.has_errors())
            {
                let name = self.show_spirv_type(SpirvTypeId(index as u32));
                self.report(span, format!("no call of a vk::ext_type_def function defines '{name}'"));
            }
        }
    }

    /// The template arguments of a type, if `template` is what names it.
    pub(crate) fn spirv_type_arguments(&self, id: SpirvTypeId, template: &str) -> Option<Vec<Argument>> {
        let spelling = &self.inline_spirv.spellings[id.index()];
        (spelling.template == template).then(|| spelling.arguments.clone())
    }

    pub(crate) fn show_spirv_type(&self, id: SpirvTypeId) -> String {
        let Spelling { template, arguments, .. } = &self.inline_spirv.spellings[id.index()];
        format!("vk::{template}<{}>", self.show_arguments(arguments))
    }
}
