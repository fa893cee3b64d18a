//! The global variables of the stage's inputs and outputs.

use super::Lowering;
use super::memory::Global;
use super::semantics::{Slot, built_in_type, decoration_of, spelt_semantic};
use super::types::Decorations;
use hlsl_dialect::{COUNT, DIRECTION, Direction, GROUP, Group, Hlsl, STREAM, decoration};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Attribute, Op, Result, Type, TypeKind, Value};
use hlsl_language::{Scalar, Stage};
use hlsl_resource_dialect::memory_form;
use hlsl_spirv_dialect::{Annotation, SpirvType, Storage};
use spirv::{BuiltIn, Decoration};

const INTERPOLATION: [(&str, Decoration); 4] = [
    (decoration::NO_INTERPOLATION, Decoration::Flat),
    (decoration::NO_PERSPECTIVE, Decoration::NoPerspective),
    (decoration::CENTROID, Decoration::Centroid),
    (decoration::SAMPLE, Decoration::Sample),
];

/// A `bool` passes between stages as a `uint`.
pub(super) fn without_bools(ty: Type<'_>) -> Type<'_> {
    match ty.kind() {
        TypeKind::Array { length, element } => ty.context().array(without_bools(element), length),
        _ => memory_form(ty),
    }
}

fn without_matrices(ty: Type<'_>) -> Type<'_> {
    match (ty.kind(), ty.element()) {
        (TypeKind::Array { .. } | TypeKind::Matrix { rows: 2.., columns: 2.., .. }, Some(element)) => {
            ty.context().array(without_matrices(element), ty.part_count())
        }
        _ => ty,
    }
}

impl<'c> Lowering<'c, '_> {
    pub fn preserve_stage_variable(&mut self, variable: Op<'c>) -> Result {
        let slot = self.interface.slots[&variable];
        // These make the shader run for each sample, whether it reads them or not.
        let sets_rate =
            slot == Slot::BuiltIn(BuiltIn::SampleId) || decoration_of(variable, decoration::SAMPLE).is_some();
        // The next stage may declare an input for an output that is never written.
        let is_kept = variable.get(DIRECTION) == Direction::Output || sets_rate && self.stage() == Stage::Pixel;
        if (is_kept || self.options.vulkan.preserve_interface) && slot != Slot::BuiltIn(BuiltIn::HelperInvocation) {
            self.stage_variable(variable)?;
        }
        Ok(())
    }

    fn array(&self, element: Type<'c>, length: u32) -> Type<'c> {
        SpirvType::Array { element, length: Some(length), stride: None }.ty(self.context)
    }

    pub fn stage_variable(&mut self, variable: Op<'c>) -> Result<Value<'c>> {
        let storage = if variable.get(DIRECTION) == Direction::Input { Storage::Input } else { Storage::Output };
        let slot = self.interface.slots[&variable];
        let global = match slot {
            Slot::Location { .. } => Global::Declared(variable),
            Slot::BuiltIn(built_in) | Slot::Decorated(built_in) | Slot::Run { built_in, .. } => {
                Global::BuiltIn(built_in, storage)
            }
        };
        if let Some(pointer) = self.known(global) {
            return Ok(pointer);
        }
        let (ty, decorations) = (self.stage_type(variable, slot)?, self.stage_decorations(variable, slot));
        if let Slot::Decorated(built_in) = slot {
            self.admit_built_in(variable, built_in, ty, storage)?;
        }
        if decoration_of(variable, decoration::SPIRV).is_some() {
            super::inline::check_placement(variable, &decorations)?;
        }
        let (declaration, pointer) = self.declare(global, variable.get(NAME), ty, storage, &decorations);
        // The exporter's errors about what a variable needs belong with its declaration, not with its first use.
        declaration.set_location(variable.location());
        Ok(pointer)
    }

    fn stage_type(&self, variable: Op<'c>, slot: Slot) -> Result<Type<'c>> {
        let count = variable.try_get(COUNT).or(self.interface.per_vertex.contains(&variable).then_some(3));
        let one = match slot {
            Slot::Location { component: 0, .. } => self.ty(without_bools(variable.get(TYPE)))?,
            Slot::Decorated(_) => self.ty(variable.get(TYPE))?,
            // A matrix cannot start in the middle of a location, but an array of its rows can.
            Slot::Location { .. } => self.ty(without_bools(without_matrices(variable.get(TYPE))))?,
            Slot::BuiltIn(BuiltIn::PrimitiveIndicesNV) => {
                let length = count.unwrap_or(1).saturating_mul(variable.get(TYPE).scalar_count() as u32);
                return Ok(self.array(self.context.scalar(Scalar::U32), length));
            }
            Slot::BuiltIn(built_in) => match built_in_type(built_in) {
                (scalar, length, true) => self.array(self.context.scalar(scalar), length),
                (scalar, length, false) => self.context.vector(scalar, length),
            },
            Slot::Run { built_in, total, .. } => self.array(self.context.scalar(built_in_type(built_in).0), total),
        };
        Ok(count.map_or(one, |count| self.array(one, count)))
    }

    fn built_in_decoration(&self, built_in: BuiltIn) -> Annotation<'c, Decoration> {
        Annotation::with_text(self.context, Decoration::BuiltIn, &format!("{built_in:?}"))
    }

    fn stage_decorations(&self, variable: Op<'c>, slot: Slot) -> Decorations<'c> {
        let (mut decorations, component) = match slot {
            Slot::Location { location, component } => {
                (vec![Annotation::new(Decoration::Location, &[location])], component)
            }
            Slot::BuiltIn(built_in) | Slot::Decorated(built_in) | Slot::Run { built_in, .. } => {
                (vec![self.built_in_decoration(built_in)], 0)
            }
        };
        let numbered = [
            (Decoration::Component, (component > 0).then_some(component)),
            (Decoration::Index, decoration_of(variable, decoration::INDEX).and_then(Attribute::as_number)),
            (Decoration::Stream, variable.try_get(STREAM).filter(|_| self.interface.has_streams)),
        ];
        decorations.extend(numbered.into_iter().filter_map(|(kind, number)| Some(Annotation::new(kind, &[number?]))));
        let group = match variable.try_get(GROUP) {
            Some(Group::Patch) => Some(Decoration::Patch),
            Some(Group::Primitive) => Some(Decoration::PerPrimitiveEXT),
            _ => self.interface.per_vertex.contains(&variable).then_some(Decoration::PerVertexKHR),
        };
        decorations
            .extend(self.interpolation(variable, slot).into_iter().chain(group).map(|kind| Annotation::new(kind, &[])));
        decorations.extend(self.precision_of(variable.get(TYPE)));
        if self.options.vulkan.reflect && variable.try_get(GROUP) != Some(Group::Indices) {
            let semantic = match slot {
                Slot::Run { built_in: built_in @ (BuiltIn::ClipDistance | BuiltIn::CullDistance), .. } => {
                    format!("SV_{built_in:?}")
                }
                _ => spelt_semantic(variable),
            };
            decorations.push(Annotation::with_text(self.context, Decoration::UserSemantic, &semantic));
        }
        super::inline::decorate(&mut decorations, decoration_of(variable, decoration::SPIRV));
        decorations
    }

    fn interpolation(&self, variable: Op<'c>, slot: Slot) -> Vec<Decoration> {
        let (ty, has) = (variable.get(TYPE), |name| decoration_of(variable, name).is_some());
        // An inline type says for itself how it is interpolated.
        let scalar = ty.without_arrays().scalar().unwrap_or(Scalar::F32);
        let is_flat = match (self.stage(), variable.get(DIRECTION)) {
            _ if matches!(slot, Slot::Run { .. }) => return Vec::new(),
            // `Flat` means nothing beside `PerVertexKHR`, and DXC writes it only where the member says so itself.
            _ if self.interface.per_vertex.contains(&variable)
                && scalar == Scalar::F32
                && has(decoration::INHERITED) =>
            {
                return Vec::new();
            }
            (Stage::Pixel, Direction::Input) => match slot {
                Slot::BuiltIn(built_in) => !built_in_type(built_in).0.is_float(),
                _ => !scalar.is_float() || scalar == Scalar::F64,
            },
            // Vulkan heeds only the pixel shader's decorations. These are the others that DXC writes.
            (Stage::Vertex, Direction::Output) => {
                ty.scalar().is_some_and(|scalar| !scalar.is_float()) && !has(decoration::OUT) && !has(decoration::INOUT)
            }
            (Stage::Mesh, Direction::Output) => {
                ty.scalar().is_some_and(|scalar| !scalar.is_float()) && variable.try_get(GROUP) == Some(Group::Vertex)
            }
            _ => return Vec::new(),
        };
        if is_flat {
            return vec![Decoration::Flat];
        }
        // The two barycentric built-ins say for themselves whether they have perspective.
        let is_implied =
            |kind| slot == Slot::BuiltIn(BuiltIn::BaryCoordNoPerspKHR) && kind == Decoration::NoPerspective;
        INTERPOLATION.into_iter().filter(|&(name, kind)| has(name) && !is_implied(kind)).map(|(_, kind)| kind).collect()
    }

    /// A pointer to a scalar built-in that the lowering needs, whether or not a semantic names it.
    pub fn built_in_variable(&mut self, built_in: BuiltIn, scalar: Scalar, storage: Storage) -> Value<'c> {
        self.typed_built_in(built_in, self.context.scalar(scalar), storage)
    }

    pub fn typed_built_in(&mut self, built_in: BuiltIn, ty: Type<'c>, storage: Storage) -> Value<'c> {
        let global = Global::BuiltIn(built_in, storage);
        if let Some(pointer) = self.known(global) {
            return pointer;
        }
        let slot = Slot::BuiltIn(built_in);
        let named = self.own(Hlsl::StageVariable).find(|variable| self.interface.slots[variable] == slot);
        let mut decorations = named.map(|variable| self.stage_decorations(variable, slot)).unwrap_or_else(|| {
            let flat = (self.stage() == Stage::Pixel).then(|| Annotation::new(Decoration::Flat, &[]));
            [self.built_in_decoration(built_in)].into_iter().chain(flat).collect()
        });
        let is_volatile = built_in == BuiltIn::HelperInvocation || self.changes_between_rays(built_in);
        decorations.extend(is_volatile.then(|| Annotation::new(Decoration::Volatile, &[])));
        self.declare(global, &format!("{built_in:?}"), ty, storage, &decorations).1
    }

    pub fn built_in_value(&mut self, built_in: BuiltIn, scalar: Scalar) -> Value<'c> {
        let pointer = self.built_in_variable(built_in, scalar, Storage::Input);
        let value = self.load(pointer);
        self.convert(value, scalar)
    }
}
