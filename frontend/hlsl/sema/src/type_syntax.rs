//! From types as they are spelt to types.

use crate::checker::{Checked, Checker};
use crate::numeric::{Basic, Form, Numeric};
use crate::scope::{Entity, Space};
use crate::template::Argument;
use crate::tree::Type;
use crate::types::Kind;
use hlsl_language::Keyword;
use hlsl_language::node::NodeKind;
use hlsl_language::{LanguageVersion, Normalization};
use hlsl_syntax::ast::{self, Modifier, Orientation};
use hlsl_syntax::{BuiltinName, NumericName, ScalarName, Span, builtin_name};

/// A type with the modifiers that a typedef or a template argument carries. They make no difference to its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Qualified {
    pub(crate) ty: Type,
    pub(crate) is_const: bool,
    pub(crate) precise: bool,
    pub(crate) orientation: Option<Orientation>,
    /// The `#pragma pack_matrix` in force where a matrix was first named under one.
    pub(crate) packing: Option<Orientation>,
    /// That of a float, or of the texels of a resource.
    pub(crate) normalization: Option<Normalization>,
    pub(crate) globally_coherent: bool,
}

impl Qualified {
    /// With `int` or `float` for the type of a literal.
    pub(crate) fn concrete(self) -> Self {
        match self.ty.numeric() {
            Some(Numeric { basic, form }) if basic.is_literal() => {
                Self { ty: Type::new(basic.concrete(), form), ..self }
            }
            _ => self,
        }
    }
}

impl From<Type> for Qualified {
    fn from(ty: Type) -> Self {
        Self {
            ty,
            is_const: false,
            precise: false,
            orientation: None,
            packing: None,
            normalization: None,
            globally_coherent: false,
        }
    }
}

/// The most scalars that one type may hold.
pub(crate) const LARGEST_TYPE: u64 = 1 << 28;

impl<'a> Checker<'a, '_> {
    pub(crate) fn resolve_type(&mut self, syntax: &ast::Type<'a>) -> Checked<Qualified> {
        self.resolve_exact_type(syntax).map(Qualified::concrete)
    }

    /// Keeps the type of a literal, which `__decltype` gives and which only the argument of a template can be.
    pub(crate) fn resolve_exact_type(&mut self, syntax: &ast::Type<'a>) -> Checked<Qualified> {
        let mut result = match syntax.kind {
            ast::TypeKind::Void => Type::VOID.into(),
            ast::TypeKind::Numeric(name) => self.numeric_type(name, syntax.span)?.into(),
            ast::TypeKind::Named(path) => self.named_type(path)?,
            ast::TypeKind::Record(record) => self.define_once(record, |this| this.record(record))?.into(),
            ast::TypeKind::Enum(definition) => {
                self.define_once(definition, |this| this.enumeration(definition))?.into()
            }
            ast::TypeKind::Decltype(expression) => {
                let ty = self.unevaluated(expression)?;
                self.refuse_descriptor(ty, syntax.span)?;
                ty.into()
            }
        };
        if !syntax.modifiers.is_empty() {
            self.apply_modifiers(&mut result, syntax)?;
        }
        if syntax.pack_matrix.is_some() && self.is_matrix_or_matrices(result.ty) {
            result.packing = result.packing.or(syntax.pack_matrix);
        }
        for dimension in syntax.dimensions.iter().rev() {
            let length = dimension.map(|length| self.array_length(length)).transpose()?;
            result.ty = self.array_of(result.concrete().ty, length, syntax.span)?;
        }
        Ok(result)
    }

    pub(crate) fn refuse_descriptor(&mut self, ty: Type, span: Span) -> Checked<()> {
        if self.is_descriptor(ty) {
            return self.error(span, "an entry of a descriptor heap has no type until it is converted to a resource");
        }
        Ok(())
    }

    /// Resolves the type of something that holds a value.
    pub(crate) fn complete_type(&mut self, syntax: &ast::Type<'a>) -> Checked<Qualified> {
        let result = self.resolve_type(syntax)?;
        self.require_complete(result.ty, syntax.span)?;
        Ok(result)
    }

    pub(crate) fn is_row_major(&self, qualified: Qualified) -> bool {
        let orientation = qualified.orientation.or(qualified.packing);
        self.is_matrix_or_matrices(qualified.ty)
            && orientation.map_or(self.source.row_major, |orientation| orientation == Orientation::RowMajor)
    }

    fn define_once<T>(&mut self, node: &T, define: impl FnOnce(&mut Self) -> Checked<Type>) -> Checked<Type> {
        let key = (std::ptr::from_ref(node).addr(), self.owner());
        if let Some(&known) = self.defined_types.get(&key) {
            return known;
        }
        let result = define(self);
        self.defined_types.insert(key, result);
        result
    }

    fn numeric_type(&mut self, name: NumericName, span: Span) -> Checked<Type> {
        let is_sized = matches!(name.scalar, ScalarName::Int32 | ScalarName::Uint32)
            || matches!(name.scalar, ScalarName::Float32 | ScalarName::Float64);
        if is_sized && !self.since(LanguageVersion::V2018) {
            return self.error(span, format!("'{}' is only allowed for HLSL 2018 and above", name.scalar));
        }
        let Some(basic) = Basic::named(name.scalar, self.options.native_16bit) else {
            return self.error(span, format!("'{}' is only supported with -enable-16bit-types", name.scalar));
        };
        if matches!(name.scalar, ScalarName::Min10Float | ScalarName::Min12Int) {
            let promoted = Basic::of(basic.scalar(), self.options.native_16bit);
            self.warn(span, "conversion", format!("'{basic}' is promoted to '{promoted}'"));
        }
        Ok(Type::new(basic, name.shape))
    }

    fn named_type(&mut self, path: &'a ast::Path<'a>) -> Checked<Qualified> {
        if let Some(entity) = self.find_path(path, Space::Types)? {
            return self.type_of_entity(entity, &path.last);
        }
        let name = path.last.name;
        if self.is_vulkan_name(path) {
            let is_type = hlsl_syntax::VULKAN_TYPE_TEMPLATES.contains(&name.symbol.as_str());
            return if is_type { self.spirv_type(&path.last) } else { self.undeclared(path, Space::Types) };
        }
        match builtin_name(name.symbol.as_str()).filter(|_| path.qualifiers.is_empty()) {
            Some(BuiltinName::Numeric(numeric)) => Ok(self.numeric_type(numeric, name.span)?.into()),
            Some(BuiltinName::Type) if path.last.arguments.is_some() => self.not_a_template(name),
            Some(_) => {
                let arguments = self.template_arguments(path.last.arguments.unwrap_or_default())?;
                self.builtin_type(name, &arguments)
            }
            None => self.undeclared(path, Space::Types),
        }
    }

    fn not_a_template<T>(&mut self, name: ast::Identifier<'a>) -> Checked<T> {
        self.error(name.span, format!("'{}' does not name a template", name.symbol))
    }

    pub(crate) fn type_of_entity(&mut self, entity: Entity<'a>, segment: &ast::Segment<'a>) -> Checked<Qualified> {
        match (entity, segment.arguments) {
            (Entity::Type(qualified), None) => Ok(qualified),
            (Entity::Type(_), Some(_)) => self.not_a_template(segment.name),
            (Entity::Instance(_, id), None) => Ok(self.types.intern(Kind::Struct(id)).into()),
            (Entity::Template(template) | Entity::Instance(template, _), arguments) => {
                let instance = self.template_entity(template, arguments, segment.name)?;
                self.type_of_entity(instance, &ast::Segment { arguments: None, ..*segment })
            }
            (Entity::Refused(refusal), _) => Err(refusal),
            _ => self.error(segment.name.span, format!("'{}' does not name a type", segment.name.symbol)),
        }
    }

    pub(crate) fn builtin_type(&mut self, name: ast::Identifier<'a>, arguments: &[Argument]) -> Checked<Qualified> {
        match name.symbol.as_str() {
            "vector" => self.vector_or_matrix(name, arguments, 1),
            "matrix" => self.vector_or_matrix(name, arguments, 2),
            "InputPatch" | "OutputPatch" => self.patch_type(name, arguments),
            "PointStream" | "LineStream" | "TriangleStream" => self.stream_type(name, arguments),
            "RayQuery" => self.ray_query_type(name, arguments),
            "string" => Ok(Type::STRING.into()),
            word if hlsl_language::SubobjectKind::WORDS.contains(&word) => {
                self.error(name.span, "subobject declaration may only appear in global scope")
            }
            "RAY_FLAG" | "COMMITTED_STATUS" | "CANDIDATE_TYPE" => Ok(Type::UINT.into()),
            "MEMORY_TYPE_FLAG" | "BARRIER_SEMANTIC_FLAG" => Ok(Type::UINT.into()),
            word if let Some(kind) = NodeKind::named(word) => self.node_type(kind, arguments, name.span),
            _ => self.predefined_struct(name.symbol).map_or_else(|| self.resource_type(name, arguments), Ok),
        }
    }

    fn vector_or_matrix(
        &mut self,
        name: ast::Identifier<'a>,
        arguments: &[Argument],
        dimensions: usize,
    ) -> Checked<Qualified> {
        if arguments.len() > dimensions + 1 {
            return self.error(name.span, format!("too many template arguments for class template '{}'", name.symbol));
        }
        let element = self.type_argument(arguments.first(), Type::FLOAT, name.span)?;
        let Some(Numeric { basic, form: Form::Scalar }) = self.arithmetic(element.ty) else {
            let message =
                format!("'{}' cannot be used as a type parameter where a scalar is required", self.show(element.ty));
            return self.error(name.span, message);
        };
        let mut sizes = [4; 2];
        for (size, argument) in sizes.iter_mut().zip(arguments.iter().skip(1)) {
            *size = match self.integer_argument(argument, name.span)? {
                size @ 1..=4 => size as u8,
                _ => return self.error(name.span, "invalid value, valid range is between 1 and 4 inclusive"),
            };
        }
        let form = if dimensions == 1 { Form::Vector(sizes[0]) } else { Form::Matrix(sizes[0], sizes[1]) };
        Ok(Qualified { normalization: element.normalization, ..Type::new(basic, form).into() })
    }

    fn apply_modifiers(&mut self, result: &mut Qualified, syntax: &ast::Type<'a>) -> Checked<()> {
        let has = |modifier| syntax.modifiers.contains(modifier);
        for (first, second) in [(Modifier::RowMajor, Modifier::ColumnMajor), (Modifier::Snorm, Modifier::Unorm)] {
            if has(first) && has(second) {
                return self.error(syntax.span, format!("'{first}' and '{second}' cannot be used together"));
            }
        }
        result.is_const |= has(Modifier::Const);
        result.precise |= has(Modifier::Precise);
        if has(Modifier::Unsigned) {
            result.ty = self.unsigned_type(result.ty, syntax.span)?;
        }
        for (modifier, orientation) in
            [(Modifier::RowMajor, Orientation::RowMajor), (Modifier::ColumnMajor, Orientation::ColumnMajor)]
        {
            if has(modifier) && !self.is_matrix_or_matrices(result.ty) {
                return self.error(syntax.span, format!("'{modifier}' can only be used with a matrix type"));
            }
            if has(modifier) && result.orientation.is_some_and(|earlier| earlier != orientation) {
                return self.error(syntax.span, format!("'{modifier}' contradicts the orientation that the type has"));
            }
            result.orientation = has(modifier).then_some(orientation).or(result.orientation);
        }
        for (modifier, range) in [(Modifier::Snorm, Normalization::Signed), (Modifier::Unorm, Normalization::Unsigned)]
        {
            if has(modifier) && !self.innermost(result.ty).numeric().is_some_and(|numeric| numeric.basic.is_float()) {
                return self.error(syntax.span, format!("'{modifier}' can only be used with a float type"));
            }
            if has(modifier) && result.normalization.is_some_and(|earlier| earlier != range) {
                return self.error(syntax.span, format!("'{modifier}' contradicts the range that the type has"));
            }
            result.normalization = has(modifier).then_some(range).or(result.normalization);
        }
        if has(Modifier::GloballyCoherent) {
            let resource = self.resource(self.innermost(result.ty));
            let is_shared = self.node_kind(result.ty) == Some(NodeKind::WritableDispatchInput);
            if !is_shared && resource.is_none_or(|resource| resource.access == hlsl_language::Access::Read) {
                return self.error(syntax.span, "'globallycoherent' is not a valid modifier for a non-UAV type");
            }
            result.globally_coherent = true;
        }
        Ok(())
    }

    fn unsigned_type(&mut self, ty: Type, span: Span) -> Checked<Type> {
        match ty.numeric() {
            Some(Numeric { basic, form }) if basic.is_integer() && basic != Basic::Min12Int => {
                Ok(Type::new(Basic::of(basic.scalar().unsigned(), self.options.native_16bit), form))
            }
            _ => self.error(span, format!("'{}' cannot be signed or unsigned", self.show(ty))),
        }
    }

    fn array_length(&mut self, syntax: &'a ast::Expression<'a>) -> Checked<u32> {
        let value = self.expression(syntax)?;
        let is_integer = |numeric: Numeric| !numeric.basic.is_float() && numeric.count() == 1;
        if !self.arithmetic(value.ty).is_some_and(is_integer) {
            return self.error(syntax.span, format!("size of array has non-integer type '{}'", self.show(value.ty)));
        }
        match self.known_integer(value) {
            None => self.error(syntax.span, "variable length arrays are not supported in HLSL"),
            Some(..0) => self.error(syntax.span, "array size is negative"),
            Some(length) => u32::try_from(length).or_else(|_| self.error(syntax.span, "array is too large")),
        }
    }

    pub(crate) fn array_of(&mut self, element: Type, length: Option<u32>, span: Span) -> Checked<Type> {
        match self.types.kind(element) {
            _ if length == Some(0) => return self.unsupported(span, "an array of no elements"),
            Kind::Void => return self.error(span, "array has incomplete element type 'void'"),
            Kind::String => return self.error(span, "array of type string is not supported"),
            Kind::Array { length: None, .. } => {
                return self.error(span, format!("array has incomplete element type '{}'", self.show(element)));
            }
            _ => self.require_complete(element, span)?,
        }
        self.nesting_around(element, span)?;
        let array = self.types.intern(Kind::Array { element, length });
        if self.leaf_count(array) > LARGEST_TYPE && self.resource(self.innermost(array)).is_none() {
            return self.error(span, format!("this array has more than {LARGEST_TYPE} scalars"));
        }
        Ok(array)
    }
}
