//! Types, constants and names.

use super::Printer;
use crate::bitcode::{Address, Constant, Module, Type, TypeId, Value, ValueId};
use crate::listing::{joined, word};

const CASTS: &str = "trunc zext sext fptoui fptosi uitofp sitofp fptrunc fpext ptrtoint inttoptr bitcast addrspacecast";

pub(super) fn cast_name(code: u32) -> &'static str {
    word(CASTS, code)
}

pub(super) fn alignment(bytes: u32) -> String {
    if bytes == 0 { String::new() } else { format!(", align {bytes}") }
}

pub(super) fn quoted(bytes: impl IntoIterator<Item = u8>) -> String {
    let mut quoted = String::from('"');
    for byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'\\' && byte != b'"' => quoted.push(byte.into()),
            _ => put!(&mut quoted, "\\{byte:02X}"),
        }
    }
    quoted + "\""
}

/// A name without its sigil, in quotes if it needs them.
pub(super) fn name(name: &str) -> String {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
    let starts_well = name.starts_with(|first: char| !first.is_ascii_digit());
    if is_plain && starts_well { name.to_owned() } else { quoted(name.bytes()) }
}

/// The names of the globals, and then of the functions. Those without one are numbered.
pub(super) fn symbols(module: &Module) -> Vec<String> {
    let globals = module.globals.iter().map(|global| &global.name);
    let mut numbers = 0..;
    let spell = |text: &String| format!("@{}", if text.is_empty() { joined(numbers.next(), "") } else { name(text) });
    globals.chain(module.functions.iter().map(|function| &function.name)).map(spell).collect()
}

/// In decimals if six of them give it exactly, and else as the bits of a double.
fn float(bits: u64, width: u32) -> String {
    let number = match width {
        16 => return format!("0xH{bits:04X}"),
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    };
    let decimal = format!("{number:.6e}");
    match decimal.split_once('e').filter(|_| decimal.parse() == Ok(number)) {
        Some((digits, exponent)) => format!("{digits}e{:+03}", exponent.parse().unwrap_or(0)),
        None => format!("0x{:X}", number.to_bits()),
    }
}

impl Printer<'_> {
    pub(super) fn ty(&self, ty: TypeId) -> &str {
        self.budget.text(|| self.types[ty as usize].get_or_init(|| self.spell_type(ty)).as_str())
    }

    fn spell_type(&self, ty: TypeId) -> String {
        match self.module.ty(ty) {
            Type::Void => "void".to_owned(),
            Type::Integer(bits) => format!("i{bits}"),
            Type::Float(bits) => word("half float double", bits / 32).to_owned(),
            Type::Pointer { pointee, address_space: 0 } => format!("{}*", self.ty(*pointee)),
            Type::Pointer { pointee, address_space } => format!("{} addrspace({address_space})*", self.ty(*pointee)),
            Type::Array(length, element) => format!("[{length} x {}]", self.ty(*element)),
            Type::Vector(length, element) => format!("<{length} x {}>", self.ty(*element)),
            Type::Struct { name: Some(text), .. } | Type::Opaque(text) => format!("%{}", name(text)),
            Type::Struct { name: None, fields } => self.fields(fields),
            Type::Function { result, parameters } => format!("{} ({})", self.ty(*result), self.types(parameters)),
            Type::Metadata => "metadata".to_owned(),
            Type::Label => "label".to_owned(),
        }
    }

    fn types(&self, types: &[TypeId]) -> String {
        joined(types.iter().map(|&ty| self.ty(ty)), ", ")
    }

    pub(super) fn fields(&self, fields: &[TypeId]) -> String {
        if fields.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", self.types(fields)) }
    }

    pub(super) fn symbol(&self, id: ValueId) -> &str {
        match id {
            ValueId::Global(place) => &self.symbols[place as usize],
            ValueId::Function(place) => &self.symbols[self.module.globals.len() + place as usize],
            _ => "<badref>",
        }
    }

    pub(super) fn typed(&self, value: Value) -> String {
        format!("{} {}", self.ty(value.ty), self.value(value))
    }

    pub(super) fn typed_list(&self, values: &[Value]) -> String {
        joined(values.iter().map(|&value| self.typed(value)), ", ")
    }

    pub(super) fn value(&self, value: Value) -> String {
        self.budget.text(|| match (value.id, self.body) {
            (ValueId::Local(local), _) => self.locals[local as usize].clone(),
            (ValueId::Constant(place), _) => self.constant(value.ty, &self.module.constants[place as usize].1),
            (ValueId::Metadata(id), _) => self.metadata(Some(id)),
            (ValueId::LocalMetadata(place), Some(body)) => self.typed(body.metadata[place as usize]),
            (id, _) => self.symbol(id).to_owned(),
        })
    }

    /// The keyword, and the list of operands.
    pub(super) fn address(&self, address: &Address) -> (&'static str, String) {
        let keyword = if address.in_bounds { "getelementptr inbounds" } else { "getelementptr" };
        (keyword, format!("{}, {}", self.ty(address.source), self.typed_list(&address.operands)))
    }

    fn number(&self, ty: TypeId, bits: u64) -> String {
        match *self.module.ty(ty) {
            Type::Integer(1) => (bits & 1 == 1).to_string(),
            Type::Integer(width) => ((bits << (64 - width)) as i64 >> (64 - width)).to_string(),
            Type::Float(width) => float(bits, width),
            Type::Pointer { .. } => "null".to_owned(),
            _ => "zeroinitializer".to_owned(),
        }
    }

    fn constant(&self, ty: TypeId, constant: &Constant) -> String {
        let enclosed = |elements: String| match self.module.ty(ty) {
            Type::Array(..) => format!("[{elements}]"),
            Type::Vector(..) => format!("<{elements}>"),
            _ => format!("{{ {elements} }}"),
        };
        match constant {
            Constant::Zero => self.number(ty, 0),
            Constant::Undefined => "undef".to_owned(),
            Constant::Integer(number) => self.number(ty, *number as u64),
            Constant::Float(bits) => self.number(ty, *bits),
            Constant::Data(elements) => match self.module.ty(ty).parts().next().unwrap_or(ty) {
                byte if *self.module.ty(byte) == Type::Integer(8) => {
                    format!("c{}", quoted(elements.iter().map(|&byte| byte as u8)))
                }
                element => {
                    let typed = |&bits| format!("{} {}", self.ty(element), self.number(element, bits));
                    enclosed(joined(elements.iter().map(typed), ", "))
                }
            },
            Constant::Aggregate(elements) => enclosed(self.typed_list(elements)),
            Constant::Cast(code, value) => format!("{} ({} to {})", cast_name(*code), self.typed(*value), self.ty(ty)),
            Constant::Address(address) => {
                let (keyword, operands) = self.address(address);
                format!("{keyword} ({operands})")
            }
        }
    }
}
