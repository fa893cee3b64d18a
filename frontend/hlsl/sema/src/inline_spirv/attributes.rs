//! Reading the attributes `vk::ext_…` and `vk::spvexecutionmode`.

use super::Passing;
use crate::checker::{Checked, Checker};
use crate::tree::{SpirvDecoration, SpirvField, Statement};
use hlsl_syntax::Span;
use hlsl_syntax::ast::Attribute;
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass};

#[derive(Clone, Copy, Default)]
pub(crate) struct SpirvAttributes<'a> {
    /// Capabilities, extensions and execution modes, as instructions.
    pub(crate) requirements: &'a [Statement<'a>],
    pub(crate) decorations: &'a [SpirvDecoration<'a>],
    pub(super) storage_class: Option<StorageClass>,
    /// Where the attribute is that makes a variable a built-in.
    pub(super) built_in: Option<Span>,
    /// An opcode, and its extended instruction set.
    pub(super) instruction: Option<(u32, Option<&'a str>)>,
    /// The number of a `vk::ext_type`, and its opcode.
    pub(super) type_definition: Option<(u32, u32)>,
    pub(super) passing: Passing,
}

impl SpirvAttributes<'_> {
    /// The operand of a decoration that the compiler would otherwise choose.
    pub(crate) fn decorated(&self, kind: Decoration) -> Option<u32> {
        self.decorations.iter().rfind(|decoration| decoration.kind == kind as u32)?.numbers.first().copied()
    }
}

impl<'a> Checker<'a, '_> {
    /// Reads an attribute of the namespace `vk`, and says whether it is one of inline SPIR-V.
    pub(crate) fn spirv_attribute(
        &mut self,
        attribute: &Attribute<'a>,
        all: &mut SpirvAttributes<'a>,
    ) -> Checked<bool> {
        let span = attribute.name.span;
        match attribute.name.symbol.as_str() {
            "ext_capability" => {
                let capability = self.enumerant(attribute, "capability", Capability::from_u32)?;
                self.add_requirement(all, Op::Capability, SpirvField::Word(capability as u32), span);
            }
            "ext_extension" => {
                let name = self.one_string(attribute)?;
                self.add_requirement(all, Op::Extension, SpirvField::Text(name), span);
            }
            "spvexecutionmode" => {
                let mode = self.enumerant(attribute, "execution mode", ExecutionMode::from_u32)?;
                self.add_requirement(all, Op::ExecutionMode, SpirvField::Word(mode as u32), span);
            }
            "ext_decorate" | "ext_decorate_id" | "ext_decorate_string" => {
                let decoration = self.decoration(attribute)?;
                self.add_decoration(all, decoration);
            }
            "ext_storage_class" => {
                all.storage_class = Some(self.enumerant(attribute, "storage class", StorageClass::from_u32)?)
            }
            "ext_builtin_input" => self.built_in(attribute, StorageClass::Input, all)?,
            "ext_builtin_output" => self.built_in(attribute, StorageClass::Output, all)?,
            "ext_instruction" => all.instruction = Some(self.instruction(attribute)?),
            "ext_type_def" => {
                let numbers = self.unsigned_arguments(attribute, 2..=2)?;
                all.type_definition = Some((numbers[0], self.opcode(numbers[1].into(), span)?));
            }
            "ext_literal" => all.passing = Passing::Literal,
            "ext_reference" => all.passing = Passing::Reference,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn add_requirement(&self, all: &mut SpirvAttributes<'a>, code: Op, field: SpirvField<'a>, span: Span) {
        let added = [self.spirv_statement(code, &[field], span)];
        all.requirements = self.arena.alloc_slice_copy(&[all.requirements, &added].concat());
    }

    fn add_decoration(&self, all: &mut SpirvAttributes<'a>, decoration: SpirvDecoration<'a>) {
        all.decorations = self.arena.alloc_slice_copy(&[all.decorations, &[decoration]].concat());
    }

    fn enumerant<T>(&mut self, attribute: &Attribute<'a>, what: &str, parse: fn(u32) -> Option<T>) -> Checked<T> {
        let number = self.unsigned_arguments(attribute, 1..=1)?[0];
        self.known_enumerant(number, what, parse, attribute.name.span)
    }

    /// A header may declare more than this compiler knows of, so only a use of it is an error.
    fn known_enumerant<T>(&mut self, number: u32, what: &str, parse: fn(u32) -> Option<T>, span: Span) -> Checked<T> {
        parse(number).ok_or_else(|| self.refuse_if_reached(span, format!("SPIR-V has no {what} {number}")))
    }

    pub(super) fn opcode(&mut self, number: i64, span: Span) -> Checked<u32> {
        u16::try_from(number)
            .map(u32::from)
            .or_else(|_| self.error(span, format!("the opcode {number} does not fit in 16 bits")))
    }

    fn decoration(&mut self, attribute: &Attribute<'a>) -> Checked<SpirvDecoration<'a>> {
        let (name, span) = (attribute.name.symbol, attribute.name.span);
        let [kind, operands @ ..] = attribute.arguments else {
            return self.error(span, format!("'{name}' attribute takes at least 1 argument"));
        };
        let kind = self.unsigned_argument(kind)?;
        let (numbers, text) = match name == "ext_decorate_string" {
            true => (Vec::new(), Some(self.one_string(&Attribute { arguments: operands, ..*attribute })?)),
            false => (operands.iter().map(|operand| self.unsigned_argument(operand)).collect::<Checked<_>>()?, None),
        };
        if self.known_enumerant(kind, "decoration", Decoration::from_u32, span)? == Decoration::BuiltIn {
            let [number] = numbers[..] else { return self.error(span, "the decoration 'BuiltIn' takes one number") };
            self.known_enumerant(number, "built-in", BuiltIn::from_u32, span)?;
        }
        Ok(SpirvDecoration { kind, numbers: self.arena.alloc_slice_copy(&numbers), text })
    }

    fn built_in(
        &mut self,
        attribute: &Attribute<'a>,
        class: StorageClass,
        all: &mut SpirvAttributes<'a>,
    ) -> Checked<()> {
        if all.built_in.is_some() && all.storage_class != Some(class) {
            return self.error(
                attribute.name.span,
                "vk::ext_builtin_input cannot be used together with vk::ext_builtin_output",
            );
        }
        let numbers = self.arena.alloc([self.enumerant(attribute, "built-in", BuiltIn::from_u32)? as u32]);
        self.add_decoration(all, SpirvDecoration { kind: Decoration::BuiltIn as u32, numbers, text: None });
        (all.storage_class, all.built_in) = (Some(class), Some(attribute.name.span));
        Ok(())
    }

    fn instruction(&mut self, attribute: &Attribute<'a>) -> Checked<(u32, Option<&'a str>)> {
        let (opcode, set) = attribute.arguments.split_at(attribute.arguments.len().min(1));
        let opcode = self.unsigned_arguments(&Attribute { arguments: opcode, ..*attribute }, 1..=2)?[0];
        let set =
            (!set.is_empty()).then(|| self.one_string(&Attribute { arguments: set, ..*attribute })).transpose()?;
        match set.filter(|set| !set.is_empty()) {
            None => Ok((self.opcode(opcode.into(), attribute.name.span)?, None)),
            set => Ok((opcode, set)),
        }
    }
}
