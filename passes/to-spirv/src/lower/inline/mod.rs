//! Inline SPIR-V: instructions, variables and decorations that the source gives by their numbers.

mod built_ins;
mod instructions;
mod modes;

pub(super) use modes::{family, is_per_width};

use super::Lowering;
use super::build::pointee;
use super::memory::Global;
use super::types::Decorations;
use built_ins::{GROUPED, Stages};
use hlsl_dialect::STORAGE_CLASS;
use hlsl_ir::inline_spirv::SPIRV_DECORATIONS;
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Attribute, Op, Result, Type, Value};
use hlsl_language::{Scalar, Stage, ray};
use hlsl_spirv_dialect::{Annotation, Storage};
use spirv::{BuiltIn, Decoration, ExecutionMode};

fn annotation(item: Attribute<'_>) -> Option<Annotation<'_, Decoration>> {
    let items = item.as_list()?;
    let kind = Decoration::from_u32(items.get(0)?.as_number()?)?;
    if kind == Decoration::BuiltIn {
        let built_in = BuiltIn::from_u32(items.get(1)?.as_number()?)?;
        return Some(Annotation::with_text(item.context(), kind, &format!("{built_in:?}")));
    }
    let numbers = items.iter().skip(1).filter_map(Attribute::as_number).collect();
    // The text of a `CounterBuffer` is the name of a variable, which the source cannot know.
    let text = items.iter().find_map(Attribute::as_text).filter(|_| kind != Decoration::CounterBuffer);
    Some(Annotation { kind, numbers, text })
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

/// Checks the decorations that say where an input or an output is.
pub(super) fn check_placement<'c>(variable: Op<'c>, decorations: &Decorations<'c>) -> Result {
    let find = |kind| decorations.iter().find(|decoration| decoration.kind == kind);
    if find(Decoration::BuiltIn).is_some() && find(Decoration::Location).or(find(Decoration::Component)).is_some() {
        return Err(variable.error("a built-in cannot have a location or a component"));
    }
    let (ty, first) = (variable.get(TYPE), find(Decoration::Component).and_then(|it| it.numbers.first()));
    if first.is_some_and(|&first| !super::locations::can_start_at(ty, first)) {
        return Err(variable.error("this does not fit into its location from that component on"));
    }
    Ok(())
}

/// The stages that can have a variable of their own in a storage class. `None` is all of them.
///
/// A buffer must be a decorated block, which only a resource is. A shader has one incoming payload: its parameter.
fn stages_with(storage: Storage) -> Option<Stages> {
    use Stage::*;
    Some(match storage {
        Storage::Private | Storage::Input | Storage::UniformConstant => return None,
        Storage::Output => &[Vertex, Hull, Domain, Geometry, Pixel, Mesh, Amplification],
        Storage::Workgroup => GROUPED,
        Storage::TaskPayload => &[Mesh, Amplification],
        Storage::TileImage => &[Pixel],
        Storage::RayPayload | Storage::HitObjectAttribute => ray::TRACING,
        Storage::HitAttribute => &[Intersection, AnyHit, ClosestHit],
        Storage::CallableData => ray::CALLING,
        Storage::IncomingRayPayload | Storage::IncomingCallableData => &[],
        Storage::ShaderRecordBuffer | Storage::Uniform | Storage::StorageBuffer | Storage::PushConstant => &[],
        Storage::Function | Storage::CrossWorkgroup | Storage::Image | Storage::PhysicalStorageBuffer => &[],
    })
}

impl<'c> Lowering<'c, '_> {
    /// Checks a variable of a new type that a decoration makes a built-in, and adds any mode that this implies.
    pub fn admit_built_in(&mut self, old: Op<'c>, built_in: BuiltIn, ty: Type<'c>, storage: Storage) -> Result {
        if let Some(complaint) = built_ins::complaint(built_in, ty, self.stage(), storage) {
            return Err(old.error(complaint));
        }
        self.interface.modes.extend((built_in == BuiltIn::FragDepth).then_some(ExecutionMode::DepthReplacing));
        Ok(())
    }

    /// Checks that a variable which is no built-in has what its storage class asks for.
    fn check_inline_variable(&self, old: Op<'c>, storage: Storage, decorations: &Decorations<'c>) -> Result {
        let (ty, has) = (old.get(TYPE).without_arrays(), |kind| decorations.iter().any(|it| it.kind == kind));
        let lack = match storage {
            Storage::Input | Storage::Output if ty.contains(&|part| part.scalar() == Some(Scalar::Bool)) => {
                "a type with no bool"
            }
            Storage::Input | Storage::Output if !has(Decoration::Location) => "the decoration 'Location' or 'BuiltIn'",
            Storage::UniformConstant | Storage::TileImage if !ty.is_inline_spirv() => "an opaque type",
            Storage::UniformConstant if !has(Decoration::DescriptorSet) || !has(Decoration::Binding) => {
                "the decorations 'DescriptorSet' and 'Binding'"
            }
            _ => return Ok(()),
        };
        Err(old.error(format!("a variable in {storage} storage needs {lack}")))
    }

    /// A global with a storage class of its own. A built-in shares its variable with any semantic that stands for it.
    pub fn inline_variable(&mut self, old: Op<'c>) -> Result<Value<'c>> {
        let number = old.get(STORAGE_CLASS);
        let storage = Storage::of_number(number)
            .filter(|&storage| stages_with(storage) != Some(&[]))
            .ok_or_else(|| old.error(format!("a variable cannot have the storage class {number}")))?;
        let stage = self.stage();
        let is_lacking = stages_with(storage).is_some_and(|stages| !stages.contains(&stage) && stage != Stage::Library);
        if is_lacking || storage == Storage::TaskPayload && self.has_nvidia_meshes() {
            return Err(old.error(format!("this {stage} shader has no {storage} storage")));
        }
        let (ty, inline) = (self.ty(old.get(TYPE))?, old.try_get(SPIRV_DECORATIONS));
        let global =
            built_in_among(inline).map_or(Global::Declared(old), |built_in| Global::BuiltIn(built_in, storage));
        match self.known(global) {
            Some(pointer) if pointee(pointer) == ty => return Ok(pointer),
            Some(_) => return Err(old.error("this built-in is also declared with another type")),
            None => {}
        }
        let is_exact = |scalar: Scalar| scalar.is_integer() || scalar == Scalar::F64;
        let is_flat = old.get(TYPE).without_arrays().scalar().is_some_and(is_exact)
            && storage == Storage::Input
            && self.stage() == Stage::Pixel;
        let is_volatile = global == Global::BuiltIn(BuiltIn::HelperInvocation, storage);
        let is_patch = matches!(global, Global::BuiltIn(BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner, _));
        let implied = [(Decoration::Flat, is_flat), (Decoration::Volatile, is_volatile), (Decoration::Patch, is_patch)];
        let mut decorations = implied.iter().filter(|it| it.1).map(|it| Annotation::new(it.0, &[])).collect();
        decorate(&mut decorations, inline);
        match global {
            Global::BuiltIn(built_in, _) => self.admit_built_in(old, built_in, ty, storage)?,
            _ => self.check_inline_variable(old, storage, &decorations)?,
        }
        check_placement(old, &decorations)?;
        let (declaration, pointer) = self.declare(global, old.get(NAME), ty, storage, &decorations);
        declaration.set_location(old.location());
        Ok(pointer)
    }
}
