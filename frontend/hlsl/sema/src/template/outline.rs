//! The outline of a template's signature: its syntax, with each parameter's name replaced by its number. Equal outlines
//! mark declarations of one template, and the outline that says more is the more special.

use super::{Pattern, name_of};
use hlsl_syntax::ast::{self, Declaration, Modifier};
use hlsl_syntax::{NumericName, Symbol};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark<'a> {
    Parameter(usize),
    Name(Symbol<'a>),
    Numeric(NumericName),
    Integer(u64),
    Const,
    Array,
    Other,
    /// Ends a parameter or an argument.
    End,
}

impl<'a> Pattern<'a> {
    /// The parameter that a path names.
    pub(super) fn parameter(&self, path: &ast::Path<'a>) -> Option<usize> {
        self.parameters
            .iter()
            .position(|parameter| !path.is_qualified() && parameter.name.symbol == path.last.name.symbol)
    }

    /// That of a function's parameters and result, or of a specialisation's arguments.
    pub(super) fn outline(&self) -> Vec<Mark<'a>> {
        let Declaration::Function(function) = self.declaration else { return self.argument_outline() };
        let mut marks = self.parameter_outline(function);
        self.mark_type(&function.result, &mut marks);
        marks.push(Mark::Integer(self.parameters.len() as u64));
        marks
    }

    fn parameter_outline(&self, function: &ast::Function<'a>) -> Vec<Mark<'a>> {
        let mut marks = Vec::new();
        for parameter in function.parameters {
            self.mark_type(&ast::Type { modifiers: ast::Modifiers::default(), ..parameter.ty }, &mut marks);
            marks.push(Mark::End);
        }
        marks
    }

    /// That of the arguments after the name. For a primary template they are its parameters.
    pub(super) fn argument_outline(&self) -> Vec<Mark<'a>> {
        match name_of(self.declaration).and_then(|(path, _)| path.last.arguments) {
            Some(arguments) => self.outline_of(arguments),
            None => (0..self.parameters.len()).flat_map(|index| [Mark::Parameter(index), Mark::End]).collect(),
        }
    }

    pub(super) fn outline_of(&self, arguments: &[ast::TemplateArgument<'a>]) -> Vec<Mark<'a>> {
        let mut marks = Vec::new();
        self.mark_arguments(arguments, &mut marks);
        marks
    }

    /// How much the outline demands: each fixed part counts, and so does each repetition of a parameter.
    pub(super) fn specificity(&self) -> u32 {
        let marks = match self.declaration {
            Declaration::Function(function) => self.parameter_outline(function),
            _ if self.parameters.is_empty() => return u32::MAX,
            _ => self.argument_outline(),
        };
        let weight = |(at, mark): (usize, &Mark<'a>)| match mark {
            Mark::End => 0,
            Mark::Parameter(_) => u32::from(marks[..at].contains(mark)),
            // `float4` says as much as `vector<float, 4>`.
            Mark::Numeric(name) if name.shape != hlsl_language::Shape::Scalar => 8,
            _ => 2,
        };
        marks.iter().enumerate().map(weight).sum()
    }

    fn mark_arguments(&self, arguments: &[ast::TemplateArgument<'a>], marks: &mut Vec<Mark<'a>>) {
        for argument in arguments {
            match argument {
                ast::TemplateArgument::Type(ty) => self.mark_type(ty, marks),
                ast::TemplateArgument::Expression(expression) => self.mark_expression(expression, marks),
            }
            marks.push(Mark::End);
        }
    }

    fn mark_type(&self, ty: &ast::Type<'a>, marks: &mut Vec<Mark<'a>>) {
        marks.extend(ty.modifiers.contains(Modifier::Const).then_some(Mark::Const));
        match ty.kind {
            ast::TypeKind::Numeric(name) => marks.push(Mark::Numeric(name)),
            ast::TypeKind::Named(path) => self.mark_path(path, marks),
            _ => marks.push(Mark::Other),
        }
        for dimension in ty.dimensions {
            marks.push(Mark::Array);
            dimension.iter().for_each(|length| self.mark_expression(length, marks));
        }
    }

    fn mark_path(&self, path: &ast::Path<'a>, marks: &mut Vec<Mark<'a>>) {
        marks.push(self.parameter(path).map_or(Mark::Name(path.last.name.symbol), Mark::Parameter));
        self.mark_arguments(path.last.arguments.unwrap_or_default(), marks);
    }

    fn mark_expression(&self, expression: &ast::Expression<'a>, marks: &mut Vec<Mark<'a>>) {
        match expression.kind {
            ast::ExpressionKind::Name(path) => self.mark_path(path, marks),
            ast::ExpressionKind::Integer(literal) => marks.push(Mark::Integer(literal.value)),
            ast::ExpressionKind::Bool(value) => marks.push(Mark::Integer(value.into())),
            _ => marks.push(Mark::Other),
        }
    }
}
