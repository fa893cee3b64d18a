//! Libraries: the functions that they export and call, whose arguments cross as DXC's calling convention has it.
//!
//! The LLVM types say nothing of signs, orientations or directions. So integers are unsigned, matrices are row-major,
//! and every pointer is `inout`, which is the same on both sides of any call.

use crate::function::{Call, Importer};
use crate::reference::{Base, Reference};
use crate::stage::Interface;
use crate::unit::Unit;
use crate::values::Item;
use crate::{Result, malformed};
use hlsl_dialect::{Hlsl, INITIALIZER, LINK_NAME, SIGNATURE, SYMBOL, decoration, split_signature, unmangled};
use hlsl_dxil::bitcode::{self, Attribute, Constant, Type, TypeId, ValueId, linkage};
use hlsl_dxil::program::Program;
use hlsl_ir::control::RESULT;
use hlsl_ir::property::NAME;
use hlsl_ir::{Member, Op, Space, TypeKind, Value, Values};
use hlsl_language::Stage;

/// Marks the pointer through which a function returns a struct or an array.
const STRUCT_RETURN: Attribute = Attribute::Flag(29);

/// A function's name as [`LINK_NAME`] has it.
pub(super) fn link_name(function: &bitcode::Function) -> &str {
    function.name.trim_start_matches('\u{1}')
}

/// Memory that stands for a parameter or for the result while a function runs.
#[derive(Clone)]
pub(crate) struct StandIn<'c> {
    memory: Reference<'c>,
    ty: TypeId,
    /// Where it goes in the end, unless it is the result.
    home: Option<Value<'c>>,
}

impl<'c> Unit<'_, 'c> {
    /// The type that a value has in `hlsl`.
    pub(super) fn value_type(&self, ty: TypeId) -> Result<hlsl_ir::Type<'c>> {
        let context = self.context();
        Ok(match *self.source.ty(ty) {
            _ if self.types.is_reference(ty) => {
                return Err("passing a resource between libraries is not supported".to_owned());
            }
            Type::Vector(length, _) => context.vector(self.types.number(ty)?.scalar, length),
            Type::Array(length, element) => context.array(self.value_type(element)?, length.try_into().ok()),
            Type::Struct { name: Some(ref name), ref fields } if name.starts_with("class.matrix.") => {
                let rows = fields.first().map(|&rows| self.source.ty(rows));
                let Some(&Type::Array(rows @ 1..=4, row)) = rows else { return Err(malformed("a matrix has no rows")) };
                context.matrix(self.types.number(row)?.scalar, rows as u32, self.types.leaf_count(row) as u32)
            }
            Type::Struct { ref name, ref fields } => {
                let name = name.as_deref().map_or("Struct", |name| name.trim_start_matches("struct."));
                let members =
                    fields.iter().zip(0..).map(|(&field, index)| self.member(&format!("field{index}"), field, None));
                context.structure(name, members.collect::<Result<Vec<_>>>()?)
            }
            _ => context.scalar(self.types.number(ty)?.scalar),
        })
    }

    fn member(&self, name: &str, ty: TypeId, direction: Option<&'static str>) -> Result<Member<'c>> {
        let ty = self.value_type(ty)?;
        let orientation =
            matches!(ty.without_arrays().kind(), TypeKind::Matrix { .. }).then_some(decoration::ROW_MAJOR);
        Ok(Member::new(name, ty, direction.into_iter().chain(orientation).map(|name| (name, self.context().unit()))))
    }

    fn returns_through_pointer(&self, function: &bitcode::Function) -> bool {
        self.source.attributes_at(function.attributes, 1).contains(&STRUCT_RETURN)
    }

    /// The signature of a function of the source, unless it takes and gives nothing.
    fn signature(&self, place: u32, stage: Stage) -> Result<Option<hlsl_ir::Type<'c>>> {
        let function = &self.source.functions[place as usize];
        let Type::Function { result, parameters } = self.source.ty(function.ty) else { return Ok(None) };
        let (mut members, mut result) = (Vec::new(), Some(*result).filter(|&ty| *self.source.ty(ty) != Type::Void));
        for (index, &parameter) in parameters.iter().enumerate() {
            let name = format!("parameter{}", members.len());
            match *self.source.ty(parameter) {
                Type::Pointer { pointee, .. } if index == 0 && self.returns_through_pointer(function) => {
                    result = Some(pointee)
                }
                // The attributes of a hit are only read.
                Type::Pointer { pointee, .. } if index > 0 && stage != Stage::Library => {
                    members.push(self.member(&name, pointee, None)?)
                }
                Type::Pointer { pointee, .. } => members.push(self.member(&name, pointee, Some(decoration::INOUT))?),
                _ => members.push(self.member(&name, parameter, None)?),
            }
        }
        members.extend(result.map(|result| self.member("return", result, None)).transpose()?);
        Ok((!members.is_empty()).then(|| self.context().structure(unmangled(link_name(function)), members)))
    }

    /// Imports an exported function, or a stage of ray tracing.
    pub(super) fn import_with_arguments(&mut self, place: u32, stage: Stage) -> Result<Op<'c>> {
        let name = link_name(&self.source.functions[place as usize]);
        let signature = self.signature(place, stage).map_err(|complaint| format!("in '{name}': {complaint}"))?;
        let (entry_point, function) = self.declare_entry_point(unmangled(name), stage);
        entry_point.with(LINK_NAME, name).with_optional(SIGNATURE, signature);
        let (parameters, result) = split_signature(signature);
        for parameter in parameters {
            let is_pointer = hlsl_dialect::is_written(parameter);
            function.block(0).add_argument(if is_pointer {
                self.context().pointer(parameter.ty, Space::Function)
            } else {
                parameter.ty
            });
        }
        function.with_optional(RESULT, result.map(|result| result.ty));
        self.import_function(place, function, &mut Interface::new(entry_point)).map(|()| entry_point)
    }

    pub(super) fn import_exports(&mut self, program: &Program) -> Result {
        let is_shader = |place| {
            program.entry_points.iter().any(|entry| [entry.function, entry.patch_function].contains(&Some(place)))
        };
        let mut exports = Vec::new();
        for (function, place) in self.source.functions.iter().zip(0..) {
            if function.body.is_some() && function.linkage == linkage::EXTERNAL && !is_shader(place) {
                exports.push(self.import_with_arguments(place, Stage::Library)?);
            }
        }
        // Each shader has a copy of the constructors' code in its own.
        let (Some(&first), constructors) = (exports.first(), self.constructors()) else { return Ok(()) };
        if !constructors.is_empty() {
            let initializer = self.declare(Hlsl::Func, "initialize_statics");
            let builder = hlsl_dialect::Builder::new(initializer);
            for constructor in constructors {
                let function = self.declare(Hlsl::Func, "construct");
                self.import_function(constructor, function, &mut Interface::new(first))?;
                builder.create(Hlsl::Call, &[], &[]).set(SYMBOL, function.get(NAME));
            }
            builder.create(Hlsl::Return, &[], &[]);
            exports.iter().for_each(|export| export.set(INITIALIZER, initializer.get(NAME)));
        }
        Ok(())
    }

    fn constructors(&self) -> Vec<u32> {
        let list = self
            .source
            .globals
            .iter()
            .find(|global| global.name == "llvm.global_ctors")
            .and_then(|global| global.initializer);
        let parts = |value| self.source.constant(value).map_or(&[][..], Constant::operands);
        let function =
            |value: &bitcode::Value| if let ValueId::Function(place) = value.id { Some(place) } else { None };
        list.map_or(&[][..], parts).iter().filter_map(|&record| parts(record).iter().find_map(function)).collect()
    }

    fn external(&mut self, place: u32) -> Result<Op<'c>> {
        if let Some(&known) = self.dxil.externals.get(&place) {
            return Ok(known);
        }
        let (name, signature) =
            (link_name(&self.source.functions[place as usize]), self.signature(place, Stage::Library)?);
        let external =
            self.declare(Hlsl::External, unmangled(name)).with(LINK_NAME, name).with_optional(SIGNATURE, signature);
        self.dxil.externals.insert(place, external);
        Ok(external.with_optional(RESULT, split_signature(signature).1.map(|result| result.ty)))
    }
}

impl<'m, 'c> Importer<'_, 'm, 'c> {
    pub(super) fn pointee(&self, pointer: TypeId) -> Option<TypeId> {
        if let Type::Pointer { pointee, .. } = *self.source.ty(pointer) { Some(pointee) } else { None }
    }

    /// Scalars as one value of `hlsl`.
    fn assembled(&mut self, ty: TypeId, scalars: Values<'c>) -> Result<Value<'c>> {
        let ty = self.unit.value_type(ty)?;
        if scalars.len() as u64 != ty.scalar_count() {
            return Err(malformed("an argument does not suit its parameter"));
        }
        Ok(if scalars.is_empty() { self.builder.zero(ty) } else { self.builder.assemble(ty, &mut scalars.into_iter()) })
    }

    /// The value of `hlsl` that some memory holds.
    pub(super) fn load_value(&mut self, memory: &Reference<'c>, ty: TypeId) -> Result<Value<'c>> {
        let leaves = self.unit.types.leaves(ty)?;
        let scalars =
            self.for_each_base(memory, &mut |this, memory| this.load_leaves(memory, &leaves).map(Item::from))?;
        self.assembled(ty, scalars.numbers()?)
    }

    /// What is constant has only been read, and stays as it is.
    pub(super) fn store_value(&mut self, memory: &Reference<'c>, ty: TypeId, value: Value<'c>) -> Result {
        let (leaves, scalars) = (self.unit.types.leaves(ty)?, self.builder.flatten(value));
        let mut store = |this: &mut Self, memory: &Reference<'c>| match memory.base()? {
            Base::Memory(object) if this.objects[object].whole.ty().space() == Some(Space::Constant) => {
                Ok(Item::nothing(()))
            }
            _ => this.store_leaves(memory, &leaves, &scalars).map(Item::nothing),
        };
        self.for_each_base(memory, &mut store).map(drop)
    }

    /// Gives the outermost function its arguments.
    pub fn receive_arguments(&mut self, place: u32, parameters: &[TypeId]) -> Result {
        let mut arguments = self.function.block(0).arguments().into_iter();
        for (index, &parameter) in parameters.iter().enumerate() {
            let is_result = index == 0 && self.unit.returns_through_pointer(&self.source.functions[place as usize]);
            let argument = (!is_result)
                .then(|| arguments.next().ok_or("a shader's function cannot have parameters"))
                .transpose()?;
            self.frame.locals[index] = Some(match (self.pointee(parameter), argument) {
                (Some(ty), _) => {
                    let (memory, home) =
                        (self.allocate(ty, 1)?, argument.filter(|argument| argument.ty().pointee().is_some()));
                    if let Some(value) = home.map(|home| self.builder.load(home)).or(argument) {
                        self.store_value(&memory, ty, value)?;
                    }
                    self.stand_ins.extend((is_result || home.is_some()).then(|| StandIn {
                        memory: memory.clone(),
                        ty,
                        home,
                    }));
                    memory.into()
                }
                (None, value) => value.map(|value| self.builder.flatten(value)).unwrap_or_default().into(),
            });
        }
        Ok(())
    }

    /// Copies what the outermost function has written to its caller, and gives any result that it has in memory.
    pub fn hand_back(&mut self) -> Result<Option<Value<'c>>> {
        let mut result = None;
        for StandIn { memory, ty, home } in self.stand_ins.clone() {
            let value = self.load_value(&memory, ty)?;
            match home {
                Some(home) => self.builder.store(home, value),
                None => result = Some(value),
            }
        }
        Ok(result)
    }

    /// Leaves the outermost function.
    pub fn finish(&mut self, value: Option<bitcode::Value>) -> Result {
        let result = match (self.hand_back()?, value) {
            (_, Some(value)) => Some(self.numbers(value).and_then(|scalars| self.assembled(value.ty, scalars))?),
            (in_memory, None) => in_memory,
        };
        self.builder.create(Hlsl::Return, result.as_slice(), &[]);
        Ok(())
    }

    /// A call of a function that another library defines.
    pub fn external_call(&mut self, place: u32, call: Call<'m>) -> Result<Item<'c>> {
        let external = self.unit.external(place)?;
        let in_memory = usize::from(self.unit.returns_through_pointer(&self.source.functions[place as usize]));
        let (mut operands, mut outputs) = (Values::new(), Vec::new());
        for &argument in call.arguments.iter().skip(in_memory) {
            let Some(ty) = self.pointee(argument.ty) else {
                let scalars = self.numbers(argument)?;
                operands.push(self.assembled(argument.ty, scalars)?);
                continue;
            };
            let memory = self.reference(argument)?;
            let value = self.load_value(&memory, ty)?;
            let variable = self.builder.variable(value.ty());
            self.builder.store(variable, value);
            operands.push(variable);
            outputs.push((memory, ty, variable));
        }
        let results = self
            .builder
            .create(Hlsl::Call, &operands, external.try_get(RESULT).as_slice())
            .with(SYMBOL, external.get(NAME))
            .results();
        for (memory, ty, variable) in outputs {
            let value = self.builder.load(variable);
            self.store_value(&memory, ty, value)?;
        }
        match (results.first(), call.arguments[..in_memory.min(call.arguments.len())].first()) {
            (Some(&result), Some(&pointer)) => {
                let (memory, ty) = (
                    self.reference(pointer)?,
                    self.pointee(pointer.ty).ok_or_else(|| malformed("a result has no place"))?,
                );
                self.store_value(&memory, ty, result).map(Item::nothing)
            }
            (result, _) => Ok(result.map(|&result| self.builder.flatten(result)).unwrap_or_default().into()),
        }
    }
}
