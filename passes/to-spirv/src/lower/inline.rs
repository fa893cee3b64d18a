//! Inline SPIR-V: instructions, variables and decorations that the source gives by their numbers.

use super::Lowering;
use super::bindings::Role;
use super::build::pointee;
use super::memory::Global;
use super::types::Decorations;
use hlsl_dialect::STORAGE_CLASS;
use hlsl_ir::inline_spirv::{Field, SPIRV_DECORATIONS};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Attribute, Op, Result, Value};
use hlsl_language::{Scalar, Stage};
use hlsl_resource_dialect::Handle;
use hlsl_spirv_dialect::{Annotation, Spirv, SpirvType, Storage};
use spirv::{BuiltIn, Decoration};

fn annotation(item: Attribute<'_>) -> Option<Annotation<'_, Decoration>> {
    let items = item.as_list()?;
    let kind = Decoration::from_u32(items.get(0)?.as_number()?)?;
    if kind == Decoration::BuiltIn {
        let built_in = BuiltIn::from_u32(items.get(1)?.as_number()?)?;
        return Some(Annotation::with_text(item.context(), kind, &format!("{built_in:?}")));
    }
    let numbers = items.iter().skip(1).filter_map(Attribute::as_number).collect();
    Some(Annotation { kind, numbers, text: items.iter().find_map(Attribute::as_text) })
}

/// Adds a list of inline decorations. Each replaces any other of its kind.
pub(super) fn decorate<'c>(decorations: &mut Decorations<'c>, list: Option<Attribute<'c>>) {
    for inline in list.and_then(Attribute::as_list).into_iter().flat_map(|list| list.iter()).filter_map(annotation) {
        decorations.retain(|decoration| decoration.kind != inline.kind);
        decorations.push(inline);
    }
}

/// The built-in that a list of inline decorations names.
pub(super) fn built_in_among(list: Option<Attribute<'_>>) -> Option<BuiltIn> {
    let mut decorations = list?.as_list()?.iter().filter_map(annotation);
    decorations.find(|decoration| decoration.kind == Decoration::BuiltIn)?.text?.parse().ok()
}

impl<'c> Lowering<'c, '_> {
    pub fn inline_instruction(&mut self, op: Op<'c>) -> Result<Option<Value<'c>>> {
        let fields = Field::all(op).into_iter().map(|field| self.inline_field(field)).collect::<Result<Vec<_>>>()?;
        let ty = (op.result_count() == 1).then(|| self.result_type(op)).transpose()?;
        let instruction = self.create(Spirv::Inline, &[], ty).with_properties_of(op);
        Field::set_all(instruction, &fields);
        Ok(instruction.results().pop())
    }

    fn inline_field(&mut self, field: Field<'c>) -> Result<Field<'c>> {
        let (Field::Value(old) | Field::Reference(old)) = field else { return Ok(field) };
        Ok(match (Handle::of(old.ty()), field) {
            (Some(_), _) => {
                let variable = self.descriptor(old, Role::Resource)?;
                // A buffer has no value but its variable.
                let is_buffer = matches!(SpirvType::of(pointee(variable)), Some(SpirvType::Struct { .. }));
                match field {
                    Field::Value(_) if !is_buffer => Field::Value(self.load_descriptor(old)?),
                    _ => Field::Reference(variable),
                }
            }
            (None, Field::Value(_)) => Field::Value(self.value(old)?),
            (None, _) => Field::Reference(self.pointer(old)?),
        })
    }

    /// A global with a storage class of its own. A built-in shares its variable with any semantic that stands for it.
    pub fn inline_variable(&mut self, old: Op<'c>) -> Result<Value<'c>> {
        let number = old.get(STORAGE_CLASS);
        let storage = Storage::of_number(number)
            .filter(|storage| !matches!(storage, Storage::Function | Storage::Image | Storage::PhysicalStorageBuffer))
            .ok_or_else(|| old.error(format!("a variable cannot have the storage class {number}")))?;
        let (ty, inline) = (self.ty(old.get(TYPE))?, old.try_get(SPIRV_DECORATIONS));
        let global =
            built_in_among(inline).map_or(Global::Declared(old), |built_in| Global::BuiltIn(built_in, storage));
        match self.known(global) {
            Some(pointer) if pointee(pointer) == ty => return Ok(pointer),
            Some(_) => return Err(old.error("this built-in is also declared with another type")),
            None => {}
        }
        let is_integer = old.get(TYPE).without_arrays().scalar().is_some_and(Scalar::is_integer);
        let is_flat = is_integer && storage == Storage::Input && self.stage() == Stage::Pixel;
        let is_volatile = global == Global::BuiltIn(BuiltIn::HelperInvocation, storage);
        let implied = [(Decoration::Flat, is_flat), (Decoration::Volatile, is_volatile)];
        let mut decorations = implied.iter().filter(|it| it.1).map(|it| Annotation::new(it.0, &[])).collect();
        decorate(&mut decorations, inline);
        Ok(self.declare(global, old.get(NAME), ty, storage, &decorations).1)
    }
}
