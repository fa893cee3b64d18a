//! Inline SPIR-V: types and instructions that a shader spells out by their opcodes. They pass through every stage.

use crate::property::{Any, Key, Number, Text};
use crate::verify::Verdict;
use crate::{Attribute, AttributeKind, Context, Dialect, Effects, Op, OpInfo, Type, TypeKind, Value, require};

/// The number of the instruction.
pub const OPCODE: Key<Number> = Key::new("opcode");
/// The extended instruction set that the [`OPCODE`] belongs to.
pub const INSTRUCTION_SET: Key<Text> = Key::new("set");
/// A list with an item for each [`Field`].
pub const FIELDS: Key<Any> = Key::new("fields");
/// A list of decorations, each a list of its number, its numeric operands and perhaps a string.
pub const SPIRV_DECORATIONS: Key<Any> = Key::new("spirv_decorations");

/// The row of `inline_spirv`, which `hlsl` and `spirv` list in their tables.
pub const INSTRUCTION: OpInfo = OpInfo::new("inline_spirv")
    .effects(Effects::Write)
    .list("operands")
    .results_between(0, 1)
    .properties(&[OPCODE.required(), INSTRUCTION_SET.optional(), FIELDS.required()])
    .verify(verify_instruction);

/// What follows the opcode and the result of an instruction.
#[derive(Clone, Copy)]
pub enum Field<'c> {
    /// `"value"`: the next operand.
    Value(Value<'c>),
    /// `"reference"`: the next operand, which is a pointer, or a resource that stands for its variable.
    Reference(Value<'c>),
    /// `7`.
    Word(u32),
    /// `["text"]`.
    Text(&'c str),
}

impl<'c> Field<'c> {
    /// The fields of a verified instruction.
    pub fn all(op: Op<'c>) -> Vec<Self> {
        Self::parse(op).unwrap_or_default()
    }

    fn parse(op: Op<'c>) -> Option<Vec<Self>> {
        let mut operands = op.operands().into_iter();
        let field = |item: Attribute<'c>| match item.kind() {
            AttributeKind::Text("value") => operands.next().map(Self::Value),
            AttributeKind::Text("reference") => operands.next().map(Self::Reference),
            AttributeKind::List(text) if text.len() == 1 => text.get(0)?.as_text().map(Self::Text),
            _ => item.as_number().map(Self::Word),
        };
        op.get(FIELDS).as_list()?.iter().map(field).collect::<Option<_>>().filter(|_| operands.next().is_none())
    }

    /// Gives an instruction its operands and its [`FIELDS`].
    pub fn set_all(op: Op<'c>, fields: &[Self]) {
        let (context, mut operands) = (op.context(), Vec::new());
        let items = fields.iter().map(|&field| match field {
            Self::Value(operand) | Self::Reference(operand) => {
                operands.push(operand);
                context.text(if matches!(field, Self::Value(_)) { "value" } else { "reference" })
            }
            Self::Word(word) => context.integer(word.into()),
            Self::Text(text) => context.list([context.text(text)]),
        });
        op.set(FIELDS, context.list(items));
        op.set_operands(&operands);
    }
}

fn verify_instruction(op: Op<'_>) -> Verdict {
    require!(op.has(INSTRUCTION_SET) || op.get(OPCODE) <= u16::MAX.into(), "needs an opcode of 16 bits");
    require!(Field::parse(op).is_some(), "needs a list of fields that names each operand once");
    Ok(())
}

/// `!spirv.Inline<OPCODE, SIZE, ALIGNMENT, OPERAND…>`: the type that an `OpType…` instruction declares.
#[derive(Clone, Debug, PartialEq)]
pub struct InlineType<'c> {
    pub opcode: u32,
    /// In bytes, in a buffer.
    pub size: u32,
    pub alignment: u32,
    pub operands: Vec<TypeOperand<'c>>,
}

/// What follows the result of an `OpType…` instruction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TypeOperand<'c> {
    /// `f32`.
    Type(Type<'c>),
    /// `[ui32, 4]`: a scalar constant, by its bits.
    Constant(Type<'c>, u64),
    /// `4`.
    Word(u32),
}

const TYPE_NAME: &str = "Inline";

impl<'c> Type<'c> {
    /// Whether this is an [`InlineType`]. Such a value has no parts and no constants.
    pub fn is_inline_spirv(self) -> bool {
        matches!(self.kind(), TypeKind::Table { dialect: Dialect::Spirv, name: TYPE_NAME, .. })
    }
}

impl<'c> InlineType<'c> {
    /// Takes a type apart, if it is a well-formed inline one.
    pub fn of(ty: Type<'c>) -> Option<Self> {
        let TypeKind::Table { dialect: Dialect::Spirv, name: TYPE_NAME, parameters } = ty.kind() else { return None };
        let number = |index| parameters.get(index)?.as_number();
        let operand = |item: Attribute<'c>| match item.kind() {
            AttributeKind::Type(ty) => Some(TypeOperand::Type(ty)),
            AttributeKind::List(pair) => {
                let ty = pair.get(0)?.as_type().filter(|ty| ty.as_scalar().is_some())?;
                Some(TypeOperand::Constant(ty, pair.get(1)?.as_integer()? as u64))
            }
            _ => item.as_number().map(TypeOperand::Word),
        };
        Some(Self {
            opcode: number(0).filter(|&opcode| opcode <= u16::MAX.into())?,
            size: number(1)?,
            alignment: number(2).filter(|alignment| alignment.is_power_of_two())?,
            operands: parameters.iter().skip(3).map(operand).collect::<Option<_>>()?,
        })
    }

    /// The inverse of [`Self::of`].
    pub fn ty(&self, context: &'c Context) -> Type<'c> {
        let head = [self.opcode, self.size, self.alignment].map(|number| context.integer(number.into()));
        let operands = self.operands.iter().map(|&operand| match operand {
            TypeOperand::Type(ty) => ty.into(),
            TypeOperand::Constant(ty, bits) => context.list([ty.into(), context.integer(bits as i64)]),
            TypeOperand::Word(word) => context.integer(word.into()),
        });
        context.table_type(Dialect::Spirv, TYPE_NAME, head.into_iter().chain(operands))
    }
}
