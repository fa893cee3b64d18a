//! The nodes of debug information.

use super::Printer;
use super::values::quoted;
use crate::bitcode::{Instruction, Metadata, MetadataId, Module, ValueId};
use crate::listing::{joined, set_bits, word};
use Form::*;

pub(super) const LOCATION: u32 = 7;
const SUBPROGRAM: u32 = 21;
const LOCAL_VARIABLE: u32 = 28;
const EXPRESSION: u32 = 29;
/// Ends the search through scopes that enclose each other.
const DEEPEST_SCOPE: usize = 1024;

/// What an operand of a record means.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Number,
    Signed,
    /// A signed number with its sign in the lowest bit.
    Rotated,
    Bool,
    Text,
    Node,
    /// The place of a node, and not one more.
    Place,
    /// With the tag that goes without saying.
    Tag(u64),
    Encoding,
    Language,
    Flags,
}

/// The label, the place in the record, and the meaning. A field that is zero is left out unless its label ends in `!`.
type Field = (&'static str, usize, Form);

/// The name of a kind of node, and its fields in the order in which they are printed.
#[rustfmt::skip]
fn kind(code: u32) -> (&'static str, &'static [Field]) {
    match code {
        LOCATION => ("Location", &[("line!", 1, Number), ("column", 2, Number), ("scope!", 3, Place), ("inlinedAt", 4, Node)]),
        13 => ("Subrange", &[("count!", 1, Signed), ("lowerBound", 2, Rotated)]),
        14 => ("Enumerator", &[("name!", 2, Text), ("value!", 1, Rotated)]),
        15 => ("BasicType", &[
            ("tag", 1, Tag(0x24)), ("name", 2, Text), ("size", 3, Number), ("align", 4, Number), ("encoding", 5, Encoding),
        ]),
        16 => ("File", &[("filename!", 1, Text), ("directory!", 2, Text)]),
        17 => ("DerivedType", &[
            ("tag", 1, Tag(0)), ("name", 2, Text), ("scope", 5, Node), ("file", 3, Node), ("line", 4, Number),
            ("baseType!", 6, Node), ("size", 7, Number), ("align", 8, Number), ("offset", 9, Number),
            ("flags", 10, Flags), ("extraData", 11, Node),
        ]),
        18 => ("CompositeType", &[
            ("tag", 1, Tag(0)), ("name", 2, Text), ("scope", 5, Node), ("file", 3, Node), ("line", 4, Number),
            ("baseType", 6, Node), ("size", 7, Number), ("align", 8, Number), ("offset", 9, Number),
            ("flags", 10, Flags), ("elements", 11, Node), ("runtimeLang", 12, Language), ("vtableHolder", 13, Node),
            ("templateParams", 14, Node), ("identifier", 15, Text),
        ]),
        19 => ("SubroutineType", &[("flags", 1, Flags), ("types!", 2, Node)]),
        20 => ("CompileUnit", &[
            ("language!", 1, Language), ("file!", 2, Node), ("producer", 3, Text), ("isOptimized!", 4, Bool),
            ("flags", 5, Text), ("runtimeVersion!", 6, Number), ("splitDebugFilename", 7, Text),
            ("emissionKind!", 8, Number), ("enums", 9, Node), ("retainedTypes", 10, Node), ("subprograms", 11, Node),
            ("globals", 12, Node), ("imports", 13, Node), ("dwoId", 14, Number),
        ]),
        SUBPROGRAM => ("Subprogram", &[
            ("name", 2, Text), ("linkageName", 3, Text), ("scope!", 1, Node), ("file", 4, Node), ("line", 5, Number),
            ("type", 6, Node), ("isLocal!", 7, Bool), ("isDefinition!", 8, Bool), ("scopeLine", 9, Number),
            ("containingType", 10, Node), ("virtuality", 11, Number), ("virtualIndex", 12, Number),
            ("flags", 13, Flags), ("isOptimized!", 14, Bool), ("function", 15, Node), ("templateParams", 16, Node),
            ("declaration", 17, Node), ("variables", 18, Node),
        ]),
        22 => ("LexicalBlock", &[("scope!", 1, Node), ("file", 2, Node), ("line", 3, Number), ("column", 4, Number)]),
        23 => ("LexicalBlockFile", &[("scope!", 1, Node), ("file", 2, Node), ("discriminator!", 3, Number)]),
        24 => ("Namespace", &[("name", 3, Text), ("scope!", 1, Node), ("file", 2, Node), ("line", 4, Number)]),
        25 => ("TemplateTypeParameter", &[("name", 1, Text), ("type!", 2, Node)]),
        26 => ("TemplateValueParameter", &[("tag", 1, Tag(0x30)), ("name", 2, Text), ("type", 3, Node), ("value!", 4, Node)]),
        27 => ("GlobalVariable", &[
            ("name", 2, Text), ("linkageName", 3, Text), ("scope!", 1, Node), ("file", 4, Node), ("line", 5, Number),
            ("type", 6, Node), ("isLocal!", 7, Bool), ("isDefinition!", 8, Bool), ("variable", 9, Node),
            ("declaration", 10, Node),
        ]),
        LOCAL_VARIABLE => ("LocalVariable", &[
            ("tag", 1, Tag(0)), ("name", 3, Text), ("arg", 7, Number), ("scope!", 2, Node), ("file", 4, Node),
            ("line", 5, Number), ("type", 6, Node), ("flags", 8, Flags),
        ]),
        EXPRESSION => ("Expression", &[]),
        31 => ("ImportedEntity", &[
            ("tag", 1, Tag(0)), ("name", 5, Text), ("scope!", 2, Node), ("entity", 3, Node), ("line", 4, Number),
        ]),
        _ => ("Unknown", &[]),
    }
}

/// The metadata that an operand names, if it is there.
fn reference(module: &Module, operand: u64, form: Form) -> Option<MetadataId> {
    let place = if form == Place { operand } else { operand.checked_sub(1)? };
    (place < module.metadata.len() as u64).then_some(place as MetadataId)
}

/// LLVM keeps the operands in the order of the record, but a scope has its file first.
pub(super) fn children(module: &Module, code: u32, operands: &[u64]) -> Vec<MetadataId> {
    let is_scope = code < 27;
    let mut fields: Vec<_> = kind(code).1.iter().filter(|(.., form)| matches!(form, Node | Place)).collect();
    fields.sort_by_key(|&&(label, place, _)| if is_scope && label == "file" { 0 } else { place });
    fields.into_iter().filter_map(|&(_, place, form)| reference(module, *operands.get(place)?, form)).collect()
}

fn tag(number: u64) -> String {
    let name = match number {
        0x01 => "array_type",
        0x02 => "class_type",
        0x04 => "enumeration_type",
        0x08 => "imported_declaration",
        0x0d => "member",
        0x0f => "pointer_type",
        0x10 => "reference_type",
        0x13 => "structure_type",
        0x16 => "typedef",
        0x1c => "inheritance",
        0x26 => "const_type",
        0x35 => "volatile_type",
        0x37 => "restrict_type",
        0x3a => "imported_module",
        0x3b => "unspecified_type",
        0x100 => "auto_variable",
        0x101 => "arg_variable",
        _ => return number.to_string(),
    };
    format!("DW_TAG_{name}")
}

fn flags(bits: u64) -> String {
    const NAMES: &str = "Private Protected FwdDecl AppleBlock BlockByrefStruct Virtual Artificial Explicit Prototyped \
                         ObjcClassComplete ObjectPointer Vector StaticMember LValueReference RValueReference";

    let names = joined(set_bits(bits).map(|bit| format!("DIFlag{}", word(NAMES, bit))), " | ");
    names.replace("DIFlagPrivate | DIFlagProtected", "DIFlagPublic")
}

fn expression(elements: &[u64]) -> String {
    let mut arguments_left = 0;
    let spell = |&element: &u64| {
        let name;
        (name, arguments_left) = match (element, arguments_left) {
            (0x06, 0) => ("DW_OP_deref".to_owned(), 0),
            (0x22, 0) => ("DW_OP_plus".to_owned(), 1),
            (0x9d, 0) => ("DW_OP_bit_piece".to_owned(), 2),
            _ => (element.to_string(), u32::saturating_sub(arguments_left, 1)),
        };
        name
    };
    joined(elements.iter().map(spell), ", ")
}

impl<'m> Printer<'m> {
    pub(super) fn debug_node(&self, code: u32, operands: &[u64]) -> String {
        let (name, fields) = kind(code);
        let field = |&(label, place, form): &Field| {
            let operand = operands.get(place).copied().unwrap_or(0);
            let is_shown = label.ends_with('!') || operand != 0 && form != Tag(operand);
            is_shown.then(|| format!("{}: {}", label.trim_end_matches('!'), self.field(operand, form)))
        };
        let fields = match code {
            EXPRESSION => self.budget.text(|| expression(operands.get(1..).unwrap_or_default())),
            _ => joined(fields.iter().filter_map(field), ", "),
        };
        format!("{}!DI{name}({fields})", if operands.first() == Some(&1) { "distinct " } else { "" })
    }

    fn field(&self, operand: u64, form: Form) -> String {
        const ENCODINGS: &str = "none address boolean complex_float float signed signed_char unsigned unsigned_char";

        match form {
            Number => operand.to_string(),
            Signed => (operand as i64).to_string(),
            Rotated => ((operand >> 1) as i64 ^ -((operand & 1) as i64)).to_string(),
            Bool => (operand != 0).to_string(),
            Text => quoted(self.text(operand).bytes()),
            Node | Place => self.metadata(reference(self.module, operand, form)),
            Tag(_) => tag(operand),
            Encoding => format!("DW_ATE_{}", word(ENCODINGS, operand)),
            Language if operand == 4 => "DW_LANG_C_plus_plus".to_owned(),
            Language => operand.to_string(),
            Flags => flags(operand),
        }
    }

    fn referenced(&self, operand: u64) -> Option<&'m Metadata> {
        reference(self.module, operand, Node).map(|id| &self.module.metadata[id as usize])
    }

    fn text(&self, operand: u64) -> &'m str {
        match self.referenced(operand) {
            Some(Metadata::String(text)) => self.budget.text(|| text.as_str()),
            _ => "",
        }
    }

    /// The code and the operands of the node that an operand names.
    fn record(&self, operand: u64) -> Option<(u32, &'m [u64])> {
        match self.referenced(operand)? {
            Metadata::Debug { code, operands } => Some((*code, operands)),
            _ => None,
        }
    }

    /// ` ; var:"x" !DIExpression() func:"main"`, after a call of `llvm.dbg.value` or `llvm.dbg.declare`.
    pub(super) fn variable_comment(&self, instruction: &Instruction) -> Option<String> {
        let record = |id| if let ValueId::Metadata(id) = id { self.record(u64::from(id) + 1) } else { None };
        let [.., variable, expression] = self.arguments(instruction, "llvm.dbg.")? else { return None };
        let ((LOCAL_VARIABLE, &[_, _, scope, name, ..]), (code, operands)) =
            (record(variable.id)?, record(expression.id)?)
        else {
            return None;
        };
        let scopes = std::iter::successors(self.record(scope), |(_, operands)| self.record(*operands.get(1)?));
        let function = scopes.take(DEEPEST_SCOPE).find(|&(code, _)| code == SUBPROGRAM);
        let function = function.and_then(|(_, operands)| Some(format!(" func:\"{}\"", self.text(*operands.get(2)?))));
        Some(format!(
            " ; var:\"{}\" {}{}",
            self.text(name),
            self.debug_node(code, operands),
            function.unwrap_or_default()
        ))
    }
}
