//! The instructions, types and decorations of inline SPIR-V.

use crate::function::Emitter;
use crate::types::Types;
use hlsl_dialect::Hlsl;
use hlsl_ir::inline_spirv::{Field, INSTRUCTION_SET, InlineType, OPCODE, TypeOperand};
use hlsl_ir::{Attribute, Context, Type, Value};
use hlsl_sema::tree::{Expression, SpirvDecoration, SpirvField, SpirvInstruction, SpirvType, SpirvTypeOperand};

/// The list of some decorations, if there are any.
pub(crate) fn decoration_list<'c>(context: &'c Context, decorations: &[SpirvDecoration<'_>]) -> Option<Attribute<'c>> {
    let item = |decoration: &SpirvDecoration<'_>| {
        let numbers = [&decoration.kind].into_iter().chain(decoration.numbers);
        let numbers = numbers.map(|&number| context.integer(number.into()));
        context.list(numbers.chain(decoration.text.map(|text| context.text(text))))
    };
    (!decorations.is_empty()).then(|| context.list(decorations.iter().map(item)))
}

pub(crate) fn inline_type<'c>(context: &'c Context, types: &mut Types<'c, '_>, ty: &SpirvType) -> Type<'c> {
    let operands = ty.operands.iter().map(|&operand| match operand {
        SpirvTypeOperand::Type(ty) => TypeOperand::Type(types.get(ty)),
        SpirvTypeOperand::Constant(constant) => {
            TypeOperand::Constant(context.scalar(constant.scalar()), constant.bits())
        }
        SpirvTypeOperand::Word(word) => TypeOperand::Word(word),
    });
    InlineType { opcode: ty.opcode, size: ty.size, alignment: ty.alignment, operands: operands.collect() }.ty(context)
}

impl<'c> Emitter<'_, 'c, '_> {
    pub(crate) fn spirv_instruction(
        &mut self,
        instruction: &SpirvInstruction<'_>,
        expression: &Expression<'_>,
    ) -> Option<Value<'c>> {
        let field = |&field: &SpirvField<'_>| match field {
            SpirvField::Value(value) => Field::Value(self.value(value)),
            SpirvField::Reference(resource) if self.ty(resource.ty).contains(&Type::is_handle) => {
                Field::Reference(self.value(resource))
            }
            SpirvField::Reference(place) => {
                let place = self.place(place);
                Field::Reference(self.pointer(&place))
            }
            SpirvField::Word(word) => Field::Word(word),
            SpirvField::Text(text) => Field::Text(self.module.context.text(text).as_text().unwrap_or_default()),
        };
        let fields: Vec<_> = instruction.fields.iter().map(field).collect();
        let ty = self.module.types.unless_void(expression.ty);
        let op = self.at(expression.span).create(Hlsl::InlineSpirv, &[], ty.as_slice());
        Field::set_all(op.with(OPCODE, instruction.opcode).with_optional(INSTRUCTION_SET, instruction.set), &fields);
        op.results().pop()
    }
}
