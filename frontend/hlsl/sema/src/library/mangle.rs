//! DXC's names for functions: those of Microsoft's C++ ABI, with spellings of its own for HLSL's types.
//!
//! ```text
//! float4 N::shade(inout float depth, Light light)    =>    ?shade@N@@YA?AV?$vector@M$03@@AIAMULight@@@Z
//! ```

use crate::checker::Checker;
use crate::numeric::{Basic, Form, Numeric};
use crate::scope::{ScopeId, ScopeKind};
use crate::template::Argument;
use crate::tree::{Direction, FunctionId, Parameter, Resource, StructId, Type, unqualified};
use crate::types::Kind;
use hlsl_language::ResourceKind;

/// One digit names what has been spelt before, so only the first ten of each kind are remembered.
const REMEMBERED: usize = 10;

pub(super) fn function(checker: &Checker<'_, '_>, id: FunctionId) -> String {
    let (function, callable) = (&checker.functions[id.index()], &checker.callables[id.index()]);
    let mut mangler = Mangler::new(checker);
    mangler.text.push('?');
    let name = function.short_name();
    match callable.origin.or(callable.linkage.specializes) {
        Some((_, arguments)) => mangler.text += &(mangler.instance(name, arguments) + "@"),
        None => mangler.name(name),
    }
    mangler.scopes(callable.linkage.owner);
    mangler.text += match checker.scope(callable.linkage.owner).kind {
        _ if function.this.is_some() => "QAA",
        ScopeKind::Record(_) => "SA",
        _ => "YA",
    };
    mangler.result(function.result, callable.result.is_const);
    function.parameters.iter().for_each(|parameter| mangler.parameter(parameter));
    mangler.text + if function.parameters.is_empty() { "XZ" } else { "@Z" }
}

fn scalar(basic: Basic) -> &'static str {
    match basic {
        Basic::Bool => "_N",
        Basic::Min12Int => "$min12i@",
        Basic::Min16Int => "$min16i@",
        Basic::Min16Uint => "$min16ui@",
        Basic::Int16 => "F",
        Basic::Uint16 => "G",
        Basic::Int | Basic::LiteralInt => "H",
        Basic::Uint => "I",
        Basic::Int64 => "_J",
        Basic::Uint64 => "_K",
        Basic::PackedInt8 => "$i8_4pk@",
        Basic::PackedUint8 => "$ui8_4pk@",
        Basic::Min10Float => "$min10f@",
        Basic::Min16Float => "$min16f@",
        Basic::Float16 => "$f16@",
        Basic::Half => "$halff@",
        Basic::Float | Basic::LiteralFloat => "M",
        Basic::Double => "N",
    }
}

/// One digit for 1 to 10, and otherwise hexadecimal in the letters `A` to `P`.
fn number(value: i64) -> String {
    let sign = if value < 0 { "?" } else { "" };
    match value.unsigned_abs() {
        size @ 1..=10 => format!("{sign}{}", size - 1),
        size => {
            let letter = |digit: char| char::from(b'A' + digit.to_digit(16).unwrap_or(0) as u8);
            format!("{sign}{}@", format!("{size:x}").chars().map(letter).collect::<String>())
        }
    }
}

fn qualifier(is_const: bool) -> char {
    if is_const { 'B' } else { 'A' }
}

struct Mangler<'r, 'a, 'o> {
    checker: &'r Checker<'a, 'o>,
    text: String,
    names: Vec<String>,
    /// The type of each parameter, whether it is `const`, and whether it is written.
    parameters: Vec<(Type, bool, bool)>,
}

impl<'r, 'a, 'o> Mangler<'r, 'a, 'o> {
    fn new(checker: &'r Checker<'a, 'o>) -> Self {
        Self { checker, text: String::new(), names: Vec::new(), parameters: Vec::new() }
    }

    fn name(&mut self, name: &str) {
        match self.names.iter().take(REMEMBERED).position(|known| known == name) {
            Some(place) => self.text += &place.to_string(),
            None => {
                self.names.push(name.to_owned());
                self.text.extend([name, "@"]);
            }
        }
    }

    /// The structs and namespaces from `innermost` outwards, and the mark that ends a qualified name.
    fn scopes(&mut self, innermost: ScopeId) {
        let checker = self.checker;
        for scope in std::iter::successors(Some(innermost), |&scope| checker.scope(scope).parent) {
            match checker.scope(scope).kind {
                ScopeKind::Record(id) => self.record_name(id),
                ScopeKind::Namespace(prefix) => {
                    prefix.rsplit("::").filter(|name| !name.is_empty()).for_each(|name| self.name(name));
                    break;
                }
                ScopeKind::TemplateParameters | ScopeKind::Block => {}
            }
        }
        self.text.push('@');
    }

    fn record_name(&mut self, id: StructId) {
        let checker = self.checker;
        match checker.records[id.index()].origin {
            Some((template, arguments)) => {
                self.name(&self.instance(checker.templates[template.0].name.symbol.as_str(), arguments))
            }
            None => self.name(unqualified(checker.types.structure(id).name)),
        }
    }

    /// The name of a template with its arguments, in which nothing from outside is remembered.
    fn spelt_instance(&self, name: &str, arguments: impl FnOnce(&mut Self)) -> String {
        let mut inner = Self::new(self.checker);
        inner.text += "?$";
        inner.name(name);
        arguments(&mut inner);
        inner.text
    }

    fn instance(&self, name: &str, arguments: &[Argument]) -> String {
        self.spelt_instance(name, |inner| {
            for argument in arguments {
                match *argument {
                    Argument::Type(qualified) => inner.nested(qualified.ty, qualified.is_const, false),
                    Argument::Value(constant, _) => inner.integer(constant.to_i64()),
                    Argument::Template(id) => inner.built_in('U', inner.checker.templates[id.0].name.symbol.as_str()),
                }
            }
        })
    }

    fn integer(&mut self, value: i64) {
        self.text.extend(["$0", &number(value)]);
    }

    /// A struct (`U`) or class (`V`) at file scope.
    fn built_in(&mut self, tag: char, name: &str) {
        self.text.push(tag);
        self.name(name);
        self.text.push('@');
    }

    fn built_in_instance(&mut self, tag: char, name: &str, element: Type, numbers: &[u32]) {
        let instance = self.spelt_instance(name, |inner| {
            inner.nested(element, false, false);
            numbers.iter().for_each(|&number| inner.integer(number.into()));
        });
        self.built_in(tag, &instance);
    }

    fn result(&mut self, ty: Type, is_const: bool) {
        match self.checker.types.kind(ty) {
            Kind::Array { .. } => return self.nested(ty, is_const, false),
            Kind::Void => {}
            Kind::Numeric(Numeric { form: Form::Scalar, .. }) if !is_const => {}
            _ => self.text.extend(['?', qualifier(is_const)]),
        }
        self.ty(ty);
    }

    fn parameter(&mut self, parameter: &Parameter<'_>) {
        let (ty, is_written) = (self.checker.local_type(parameter.local), parameter.direction != Direction::In);
        let is_const = self.checker.local_qualifiers.get(&parameter.local).is_some_and(|it| it.is_const);
        let key = (ty, is_const, is_written);
        if let Some(place) = self.parameters.iter().take(REMEMBERED).position(|&known| known == key) {
            return self.text += &place.to_string();
        }
        let start = self.text.len();
        match self.checker.types.kind(ty) {
            Kind::Array { .. } => self.array(ty, is_const, is_written),
            // Aggregates are passed by address anyway, so only these become references.
            Kind::Numeric(_) | Kind::Enum { .. } if is_written => {
                self.text.extend(['A', 'I', qualifier(is_const)]);
                self.ty(ty);
            }
            _ => self.ty(ty),
        }
        self.parameters.extend((self.text.len() > start + 1).then_some(key));
    }

    /// An element of an array, or an argument of a template.
    fn nested(&mut self, ty: Type, is_const: bool, is_written: bool) {
        if let Kind::Array { .. } = self.checker.types.kind(ty) {
            self.text += "$$B";
            return self.array(ty, is_const, is_written);
        }
        if is_const || is_written {
            self.text.extend(['$', '$', 'C', qualifier(is_const)]);
        }
        self.ty(ty);
    }

    fn array(&mut self, mut ty: Type, is_const: bool, is_written: bool) {
        let mut lengths = Vec::new();
        while let Kind::Array { element, length } = self.checker.types.kind(ty) {
            lengths.push(number(length.unwrap_or(0).into()));
            ty = element;
        }
        self.text.extend(["Y", &number(lengths.len() as i64), &lengths.concat()]);
        self.nested(ty, is_const, is_written);
    }

    fn ty(&mut self, ty: Type) {
        let checker = self.checker;
        let shown = || checker.show(ty).split('<').next().unwrap_or_default().to_owned();
        match checker.types.kind(ty) {
            Kind::Void => self.text.push('X'),
            Kind::Numeric(Numeric { basic, form }) => match form {
                Form::Scalar => self.text += scalar(basic),
                Form::Vector(length) => self.built_in_instance('V', "vector", Type::scalar(basic), &[length.into()]),
                Form::Matrix(rows, columns) => {
                    self.built_in_instance('V', "matrix", Type::scalar(basic), &[rows.into(), columns.into()])
                }
            },
            Kind::Enum { number, .. } => {
                self.text += "W4";
                self.scopes(checker.enumerations[number as usize].scope);
            }
            Kind::Array { .. } => self.array(ty, false, false),
            Kind::Struct(id) => {
                self.text.push(if checker.records[id.index()].is_class { 'V' } else { 'U' });
                self.scopes(checker.records[id.index()].scope);
            }
            Kind::Resource(Resource { kind, element: Some(element), samples, .. }) => {
                let tag =
                    if matches!(kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer) { 'U' } else { 'V' };
                self.built_in_instance(tag, &shown(), element, kind.is_multisampled().then_some(samples).as_slice());
            }
            Kind::Patch { element, length, .. } => self.built_in_instance('V', &shown(), element, &[length]),
            Kind::Stream { vertex, .. } => self.built_in_instance('V', &shown(), vertex, &[]),
            _ => self.built_in('U', &checker.show(ty)),
        }
    }
}
