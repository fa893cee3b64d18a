//! The definitions of constant, texture and structured buffers, with the offset of each member.

use crate::bitcode::{Module, Type, TypeId};
use crate::error::Result;
use crate::program::annotations::{Annotations, Field};
use crate::program::{Program, Resource};
use hlsl_language::{RegisterClass, ResourceKind, Scalar};

/// Where a declaration starts, and where the comment after it does.
const FIRST_INDENT: usize = 3;
const COMMENT_COLUMN: usize = 53;

const MISSING: &str = "(type annotation not present)";

pub(super) fn definitions(text: &mut String, module: &Module, program: &Program) -> Result<()> {
    put!(text, ";\n; Buffer Definitions:\n;\n");
    let native_16bit = program.native_16bit();
    let annotations = &Annotations::read(module, program)?;
    let classes = [RegisterClass::ConstantBuffer, RegisterClass::ShaderResource, RegisterClass::UnorderedAccess];
    for resource in classes.into_iter().flat_map(|class| program.resources(class)) {
        let mut printer = Printer { text, annotations, native_16bit, is_structured: false };
        match resource.properties.kind {
            kind if kind.is_constant_block() => printer.block(resource),
            kind if kind.is_structured() => printer.structured_buffer(resource),
            _ => continue,
        }
        put!(text, "; }}\n;\n");
    }
    Ok(())
}

struct Printer<'a> {
    text: &'a mut String,
    annotations: &'a Annotations<'a>,
    native_16bit: bool,
    /// Whether structs are laid out as in C.
    is_structured: bool,
}

/// Where a declaration stands in the listing and in its buffer.
#[derive(Clone, Copy)]
struct Place {
    indent: usize,
    offset: u32,
    /// Shown only for a whole buffer or element, and else 0.
    size: u32,
}

impl Place {
    fn whole(size: u32) -> Self {
        Self { indent: FIRST_INDENT, offset: 0, size }
    }
}

impl Printer<'_> {
    fn block(&mut self, resource: &Resource) {
        let (ty, size) = (resource.declared_type(self.annotations.module()), resource.properties.size);
        let is_constant = resource.properties.kind == ResourceKind::ConstantBuffer;
        put!(self.text, "; {} {}\n; {{\n;\n", if is_constant { "cbuffer" } else { "tbuffer" }, resource.name);
        match self.annotations.of(ty) {
            Some(block) => {
                self.structure(ty, &resource.name, Place::whole(if is_constant { size } else { block.size }))
            }
            None if is_constant => put!(self.text, ";   [{size} x i8] {MISSING}\n;\n"),
            None => put!(self.text, ";   {MISSING}\n;\n"),
        }
    }

    fn structured_buffer(&mut self, resource: &Resource) {
        let (annotations, module) = (self.annotations, self.annotations.module());
        let class = resource.declared_type(module);
        let place = Place::whole(annotations.size(class));
        let field = annotations.of(class).and_then(|class| class.fields.first());
        let is_struct = |&ty: &TypeId| {
            matches!(module.ty(ty), Type::Struct { .. }) && field.is_none_or(|field| field.matrix.is_none())
        };
        put!(self.text, "; Resource bind info for {}\n; {{\n;\n", resource.name);
        match (resource.contents(module).filter(is_struct), field) {
            (Some(element), _) if annotations.of(element).is_some() => {
                self.is_structured = true;
                self.structure(element, "$Element", place);
            }
            (Some(_), _) => put!(self.text, ";   [{} x i8] {MISSING}\n", place.size),
            (None, Some(field)) => {
                self.field(field, "$Element", place);
                put!(self.text, ";\n");
            }
            (None, None) => put!(self.text, ";   [{} x i8] {MISSING}\n;\n", place.size),
        }
    }

    fn structure(&mut self, ty: TypeId, name: &str, place: Place) {
        let (annotations, margin) = (self.annotations, " ".repeat(place.indent));
        let Type::Struct { name: type_name, .. } = annotations.module().ty(ty) else { return };
        put!(self.text, ";{margin}struct {}\n;{margin}{{\n;\n", type_name.as_deref().unwrap_or_default());
        match annotations.of(ty) {
            None => put!(self.text, ";{margin}    /* empty struct */\n"),
            Some(annotation) => {
                for (field, as_in_c) in annotation.fields.iter().zip(annotations.offsets(ty)) {
                    let offset = place.offset.saturating_add(if self.is_structured { as_in_c } else { field.offset });
                    self.field(field, field.name, Place { indent: place.indent + 4, offset, size: 0 });
                }
            }
        }
        put!(self.text, ";{margin}\n");
        self.line(&format!("}} {name};"), place);
        put!(self.text, ";\n");
    }

    fn field(&mut self, field: &Field, name: &str, place: Place) {
        let (lengths, element) = self.annotations.dimensions(field);
        let count = lengths.into_iter().reduce(u32::saturating_mul).map(|count| format!("[{count}]"));
        let (scalar, suffix) = (self.scalar(field), count.as_deref().unwrap_or_default());
        let ty = match (field.matrix, self.annotations.module().ty(element)) {
            (Some(matrix), _) => {
                let order = if matrix.row_major { "row_major" } else { "column_major" };
                format!("{order} {scalar}{}x{}", matrix.rows, matrix.columns)
            }
            // DXC ends an array of structs with a second semicolon.
            (_, Type::Struct { .. }) => {
                let end = if count.is_some() { ";" } else { "" };
                return self.structure(element, &format!("{name}{suffix}{end}"), Place { size: 0, ..place });
            }
            (_, Type::Vector(length, _)) => format!("{scalar}{length}"),
            _ => scalar,
        };
        self.line(&format!("{ty} {name}{suffix};"), place);
    }

    fn scalar(&self, field: &Field) -> String {
        match (field.component, self.native_16bit) {
            (None, _) => "unknown".to_owned(),
            (Some((Scalar::I16, _)), false) => "min16i".to_owned(),
            (Some((Scalar::U16, _)), false) => "min16ui".to_owned(),
            (Some((Scalar::F16, None)), false) => "min16float".to_owned(),
            (Some((Scalar::F16, Some(range))), false) => format!("{range}_min16f"),
            (Some((scalar, Some(range))), _) => format!("{range}_{scalar}"),
            (Some((scalar, None)), _) => scalar.to_string(),
        }
    }

    fn line(&mut self, declaration: &str, Place { indent, offset, size }: Place) {
        let width = COMMENT_COLUMN.saturating_sub(indent);
        let size = if size > 0 { format!(" Size: {size:5}") } else { String::new() };
        put!(self.text, ";{:indent$}{declaration:width$}; Offset:{offset:5}{size}\n", "");
    }
}
