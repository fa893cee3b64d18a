//! The global variables of the stage's inputs and outputs, and reading and writing them.

use super::Lowering;
use super::attributes::Reading;
use super::build::{pointee, scalar_of};
use super::memory::Global;
use super::semantics::{Slot, built_in_type, decoration_of, spelt_semantic};
use super::types::Decorations;
use hlsl_dialect::{DIRECTION, Direction, SYMBOL, decoration};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Attribute, Op, Result, Type, TypeKind, Value, Values};
use hlsl_language::{Scalar, Stage};
use hlsl_resource_dialect::memory_form;
use hlsl_spirv_dialect::{Annotation, Core, INDICES, SpirvType, Storage};
use spirv::{BuiltIn, Decoration};

const INTERPOLATION: [(&str, Decoration); 4] = [
    (decoration::NO_INTERPOLATION, Decoration::Flat),
    (decoration::NO_PERSPECTIVE, Decoration::NoPerspective),
    (decoration::CENTROID, Decoration::Centroid),
    (decoration::SAMPLE, Decoration::Sample),
];

/// A `bool` passes between stages as a `uint`.
fn without_bools(ty: Type<'_>) -> Type<'_> {
    match ty.kind() {
        TypeKind::Array { length, element } => ty.context().array(without_bools(element), length),
        _ => memory_form(ty),
    }
}

impl<'c> Lowering<'c, '_> {
    pub fn preserve_stage_variable(&mut self, variable: Op<'c>) -> Result {
        // These make the shader run for each sample, whether it reads them or not.
        let sets_rate = self.stage() == Stage::Pixel
            && (self.interface.slots[&variable] == Slot::BuiltIn(BuiltIn::SampleId)
                || decoration_of(variable, decoration::SAMPLE).is_some());
        let is_helper = self.interface.slots[&variable] == Slot::BuiltIn(BuiltIn::HelperInvocation);
        if (sets_rate || self.options.vulkan.preserve_interface) && !is_helper {
            self.stage_variable(variable)?;
        }
        Ok(())
    }

    fn array(&self, element: Type<'c>, length: u32) -> Type<'c> {
        SpirvType::Array { element, length: Some(length), stride: None }.ty(self.context)
    }

    fn stage_variable(&mut self, variable: Op<'c>) -> Result<Value<'c>> {
        let storage = if variable.get(DIRECTION) == Direction::Input { Storage::Input } else { Storage::Output };
        let slot = self.interface.slots[&variable];
        let global = match slot {
            Slot::Location(_) => Global::Declared(variable),
            Slot::BuiltIn(built_in) | Slot::Distances { built_in, .. } => Global::BuiltIn(built_in, storage),
        };
        if let Some(pointer) = self.known(global) {
            return Ok(pointer);
        }
        let mut decorations = self.stage_decorations(variable, slot);
        let ty = match slot {
            Slot::Location(_) if self.interface.per_vertex.contains(&variable) => {
                decorations.push(Annotation::new(Decoration::PerVertexKHR, &[]));
                self.array(self.ty(without_bools(variable.get(TYPE)))?, 3)
            }
            Slot::Location(_) => self.ty(without_bools(variable.get(TYPE)))?,
            Slot::BuiltIn(built_in) => match built_in_type(built_in) {
                (scalar, length, true) => self.array(self.context.scalar(scalar), length),
                (scalar, length, false) => self.context.vector(scalar, length),
            },
            Slot::Distances { total, .. } => self.array(self.context.scalar(Scalar::F32), total),
        };
        Ok(self.declare(global, variable.get(NAME), ty, storage, &decorations).1)
    }

    fn built_in_decoration(&self, built_in: BuiltIn) -> Annotation<'c, Decoration> {
        Annotation::with_text(self.context, Decoration::BuiltIn, &format!("{built_in:?}"))
    }

    fn stage_decorations(&self, variable: Op<'c>, slot: Slot) -> Decorations<'c> {
        let mut decorations = vec![match slot {
            Slot::Location(location) => Annotation::new(Decoration::Location, &[location]),
            Slot::BuiltIn(built_in) | Slot::Distances { built_in, .. } => self.built_in_decoration(built_in),
        }];
        let index = decoration_of(variable, decoration::INDEX).and_then(Attribute::as_number);
        decorations.extend(index.map(|index| Annotation::new(Decoration::Index, &[index])));
        decorations.extend(self.precision_of(variable.get(TYPE)));
        decorations.extend(self.interpolation(variable, slot).map(|decoration| Annotation::new(decoration, &[])));
        if self.options.vulkan.reflect {
            decorations.push(Annotation::with_text(self.context, Decoration::UserSemantic, spelt_semantic(variable)));
        }
        decorations
    }

    fn interpolation(&self, variable: Op<'c>, slot: Slot) -> impl Iterator<Item = Decoration> {
        let is_rasterized = matches!(
            (self.stage(), variable.get(DIRECTION)),
            (Stage::Vertex, Direction::Output) | (Stage::Pixel, Direction::Input)
        );
        let is_rasterized = is_rasterized && !matches!(slot, Slot::Distances { .. });
        let scalar = scalar_of(variable.get(TYPE).without_arrays());
        let is_discrete = !scalar.is_float() || scalar == Scalar::F64 && self.stage() == Stage::Pixel;
        // The two barycentric built-ins say for themselves whether they have perspective.
        let is_implied = move |decoration| {
            slot == Slot::BuiltIn(BuiltIn::BaryCoordNoPerspKHR) && decoration == Decoration::NoPerspective
        };
        let applies = move |&(name, decoration): &(&str, Decoration)| match is_discrete {
            true => decoration == Decoration::Flat,
            false => decoration_of(variable, name).is_some() && !is_implied(decoration),
        };
        INTERPOLATION.into_iter().filter(move |row| is_rasterized && applies(row)).map(|(_, decoration)| decoration)
    }

    /// A pointer to a scalar built-in input that no semantic names.
    pub fn built_in_input(&mut self, built_in: BuiltIn, scalar: Scalar) -> Value<'c> {
        let global = Global::BuiltIn(built_in, Storage::Input);
        self.known(global).unwrap_or_else(|| {
            let mut decorations = vec![self.built_in_decoration(built_in)];
            if self.stage() == Stage::Pixel {
                let extra = if built_in == BuiltIn::HelperInvocation { Decoration::Volatile } else { Decoration::Flat };
                decorations.push(Annotation::new(extra, &[]));
            }
            self.declare(global, &format!("{built_in:?}"), self.context.scalar(scalar), Storage::Input, &decorations).1
        })
    }

    /// Gives a value the type `ty`, scalar by scalar if the shapes differ.
    fn reshape(&mut self, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
        if let (Some(_), Some(lanes)) = (value.ty().lanes(), ty.lanes()) {
            let resized = self.resize(value, lanes);
            return self.convert(resized, scalar_of(ty));
        }
        if value.ty() == ty {
            return value;
        }
        let scalars = self.flatten(value);
        self.assemble(ty, &mut &scalars[..])
    }

    fn distance_pointers(&mut self, array: Value<'c>, start: u32, variable: Op<'c>) -> Values<'c> {
        let indices: Values =
            (start..).take(variable.get(TYPE).scalar_count() as usize).map(|index| self.uint(index)).collect();
        indices.into_iter().map(|index| self.chain(array, &[index])).collect()
    }

    pub fn load_input(&mut self, op: Op<'c>, reading: Reading<'c>) -> Result<Value<'c>> {
        let (variable, ty) = (self.symbols[op.get(SYMBOL)], self.result_type(op)?);
        let slot = self.interface.slots[&variable];
        if slot == Slot::BuiltIn(BuiltIn::HelperInvocation) {
            let is_helper = self.is_helper_lane();
            return Ok(self.reshape(is_helper, ty));
        }
        let pointer = self.stage_variable(variable)?;
        let value = match slot {
            Slot::Location(_) => self.read_attribute(variable, pointer, reading),
            _ if !matches!(reading, Reading::Plain) => {
                return Err(self.error("Vulkan cannot evaluate a system value elsewhere"));
            }
            Slot::BuiltIn(built_in) => {
                let value = self.load(pointer);
                self.as_in_direct3d(built_in, value)
            }
            Slot::Distances { start, .. } => {
                let scalars: Values = self
                    .distance_pointers(pointer, start, variable)
                    .into_iter()
                    .map(|pointer| self.load(pointer))
                    .collect();
                self.assemble(ty, &mut &scalars[..])
            }
        };
        Ok(self.reshape(value, ty))
    }

    pub fn store_output(&mut self, op: Op<'c>) -> Result {
        let (variable, value) = (self.symbols[op.get(SYMBOL)], self.operand(op, 0)?);
        let pointer = self.stage_variable(variable)?;
        let slot = self.interface.slots[&variable];
        if let Slot::Distances { start, .. } = slot {
            for (pointer, scalar) in
                self.distance_pointers(pointer, start, variable).into_iter().zip(self.flatten(value))
            {
                let distance = self.convert(scalar, Scalar::F32);
                self.store(pointer, distance);
            }
            return Ok(());
        }
        let mut value = self.reshape(value, pointee(pointer));
        if let Slot::BuiltIn(built_in) = slot {
            value = self.as_in_direct3d(built_in, value);
        }
        self.store(pointer, value);
        Ok(())
    }

    /// Applies the flags that hide where Vulkan's built-ins differ from Direct3D's system values.
    fn as_in_direct3d(&mut self, built_in: BuiltIn, value: Value<'c>) -> Value<'c> {
        let vulkan = &self.options.vulkan;
        let subtract = |this: &mut Self, base| {
            let base = this.built_in_input(base, Scalar::U32);
            let base = this.load(base);
            this.binary(Core::ISub, value, base)
        };
        let (lane, changed) = match built_in {
            BuiltIn::InstanceIndex if vulkan.subtract_base_instance => return subtract(self, BuiltIn::BaseInstance),
            BuiltIn::VertexIndex if vulkan.subtract_base_vertex => return subtract(self, BuiltIn::BaseVertex),
            BuiltIn::Position if vulkan.invert_y => {
                let y = self.extract(value, 1);
                (1, self.emit(Core::FNegate, &[y], y.ty()))
            }
            BuiltIn::FragCoord if vulkan.dx_position_w => {
                let w = self.extract(value, 3);
                let one = self.filled(w.ty(), 1.0);
                (3, self.binary(Core::FDiv, one, w))
            }
            _ => return value,
        };
        self.create(Core::CompositeInsert, &[changed, value], Some(value.ty())).with(INDICES, &[lane]).value()
    }
}
