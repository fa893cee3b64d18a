//! Matches the operands that the source gives with those that the grammar asks for.

use crate::writer::Writer;
use hlsl_ir::{Result, Value};
use hlsl_spirv_dialect::{Spirv, VALUE};
use rspirv::dr::Operand;
use rspirv::grammar::{LogicalOperand, OperandKind, OperandQuantifier};
use spirv::Scope;

/// An operand as the source gives it.
#[derive(Clone, Copy)]
pub(crate) enum Given<'c> {
    Value(Value<'c>),
    /// The id of a type, or of a constant that is not a value of the function.
    Declaration,
    Word(u32),
    Text,
}

/// The operands that are still to be matched.
struct Cursor<'g, 'c> {
    /// What has the operands, as errors call it.
    owner: &'g str,
    given: &'g [Given<'c>],
    position: usize,
}

/// The enumerant that a word names, or one for each bit of a mask, in the order that their own operands follow.
/// `None` if the grammar lacks one.
fn enumerants(kind: OperandKind, word: u32) -> Option<Vec<Operand>> {
    macro_rules! decode {
        (values: $($value:ident)*; masks: $($mask:ident)*;) => {
            match kind {
                $(OperandKind::$value => Some(vec![Operand::$value(spirv::$value::from_u32(word)?)]),)*
                $(OperandKind::$mask => {
                    Some(spirv::$mask::from_bits(word)?.iter().map(Operand::$mask).collect())
                })*
                _ => Some(Vec::new()),
            }
        };
    }
    decode! {
        values: AccessQualifier BuiltIn Capability Dim ExecutionMode FPEncoding FPRoundingMode GroupOperation
            ImageFormat PackedVectorFormat StorageClass;
        masks: CooperativeMatrixOperands CooperativeMatrixReduce FPFastMathMode ImageOperands MemoryAccess
            RawAccessChainOperands TensorAddressingOperands TensorOperands;
    }
}

impl<'c> Writer<'c, '_> {
    /// Checks the number and the kinds of operands, and notes what the enumerants among them need.
    pub fn match_operands(&mut self, owner: &str, expected: &[LogicalOperand], given: &[Given<'c>]) -> Result {
        let mut cursor = Cursor { owner, given, position: 0 };
        self.match_list(&mut cursor, expected)?;
        if cursor.position < given.len() {
            let (most, count) = (cursor.position, given.len());
            return Err(self.error(format!("{owner} has too many operands: it takes {most} here, not {count}")));
        }
        Ok(())
    }

    fn match_list(&mut self, cursor: &mut Cursor<'_, 'c>, expected: &[LogicalOperand]) -> Result {
        for &LogicalOperand { kind, quantifier } in expected {
            let is_left = |cursor: &Cursor<'_, 'c>| cursor.position < cursor.given.len();
            match quantifier {
                OperandQuantifier::ZeroOrOne if !is_left(cursor) => {}
                OperandQuantifier::ZeroOrOne | OperandQuantifier::One => self.match_one(cursor, kind)?,
                OperandQuantifier::ZeroOrMore => {
                    while is_left(cursor) {
                        self.match_one(cursor, kind)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn match_one(&mut self, cursor: &mut Cursor<'_, 'c>, kind: OperandKind) -> Result {
        use OperandKind::*;
        let wanted = match kind {
            IdResultType | IdResult => return Ok(()),
            PairIdRefIdRef => return [IdRef, IdRef].into_iter().try_for_each(|kind| self.match_one(cursor, kind)),
            IdRef => "an id",
            IdScope | IdMemorySemantics => "the id of a 32-bit integer constant",
            LiteralString => "a string",
            _ => "a literal",
        };
        cursor.position += 1;
        let Cursor { owner, given, position } = *cursor;
        match (kind, given.get(position - 1)) {
            (_, None) => Err(self.error(format!("{owner} lacks operand {position}, which is {wanted}"))),
            (IdRef, Some(Given::Value(_))) | (LiteralString, Some(Given::Text)) => Ok(()),
            (IdRef | IdScope | IdMemorySemantics, Some(Given::Declaration)) => Ok(()),
            (IdScope | IdMemorySemantics, Some(&Given::Value(value))) if is_word_constant(value) => {
                let number = value.defined_by(Spirv::Constant).filter(|_| kind == IdScope);
                number.map_or(Ok(()), |constant| self.match_scope(owner, constant.get(VALUE)[0] as u32))
            }
            (_, Some(&Given::Word(word))) if !matches!(kind, IdRef | IdScope | IdMemorySemantics | LiteralString) => {
                let unknown = || self.error(format!("operand {position} of {owner} is no {kind:?}: {word}"));
                for enumerant in enumerants(kind, word).ok_or_else(unknown)? {
                    self.need_enumerant(&format!("operand {position} of {owner}"), &enumerant);
                    self.match_list(cursor, &enumerant.additional_operands())?;
                }
                Ok(())
            }
            _ => Err(self.error(format!("operand {position} of {owner} must be {wanted}"))),
        }
    }

    fn match_scope(&mut self, owner: &str, number: u32) -> Result {
        let scope = Scope::from_u32(number).filter(|&scope| scope != Scope::CrossDevice);
        let scope = scope.ok_or_else(|| self.error(format!("Vulkan has no scope {number}")))?;
        if owner.starts_with("'OpGroupNonUniform") && scope != Scope::Subgroup {
            return Err(self.error(format!("{owner} needs vk::SubgroupScope")));
        }
        self.needs.has_device_scope |= scope == Scope::Device;
        self.need_enumerant(&format!("the scope '{scope:?}'"), &Operand::Scope(scope));
        Ok(())
    }
}

/// Whether a value is a constant or a specialization constant.
pub(super) fn is_constant(value: Value<'_>) -> bool {
    value.definition().is_some_and(|op| matches!(op.kind(), Some(Spirv::Constant | Spirv::Specialized)))
}

fn is_word_constant(value: Value<'_>) -> bool {
    is_constant(value) && value.ty().as_scalar().is_some_and(|scalar| scalar.is_integer() && scalar.bits() == 32)
}
