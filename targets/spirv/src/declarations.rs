//! Entry points, global variables, specialization constants and functions.

use crate::decorations::{Target, built_in_of, suits_stage};
use crate::types::literal;
use crate::writer::{Id, Words, Writer, string};
use crate::{limits, requirements};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Attribute, Module, Op, Result};
use hlsl_language::Scalar;
use hlsl_spirv_dialect::*;
use rspirv::dr::Operand;
use spirv::{Capability, Decoration, ExecutionMode, ExecutionModel, FunctionControl, Op as Code};
use std::mem;

fn annotations<'c, K: Copy + std::fmt::Debug + std::str::FromStr>(
    list: Option<Attribute<'c>>,
) -> Vec<Annotation<'c, K>> {
    list.and_then(Annotation::parse_list).unwrap_or_default()
}

impl<'c> Writer<'c, '_> {
    pub fn module(&mut self, module: Module<'c>) -> Result {
        for op in module.body().ops() {
            if let Some(name) = op.try_get(NAME) {
                let id = self.fresh();
                self.symbols.insert(name, (op, id));
                self.name(id, name);
                self.location = op.location();
                self.check_size()?;
            }
        }
        // Functions go to a section of their own, so no order of declarations can put a use before its definition.
        let mut variables = 0;
        for op in module.body().ops() {
            self.location = op.location();
            variables += usize::from(op.is(Spirv::GlobalVariable));
            self.check_limit(limits::GLOBAL_VARIABLES, variables)?;
            match op.kind() {
                Some(Spirv::EntryPoint) => self.entry_point(op)?,
                Some(Spirv::GlobalVariable) => self.global_variable(op)?,
                Some(Spirv::SpecConstant) => self.spec_constant(op)?,
                Some(Spirv::Func) => self.function(op)?,
                _ => return Err(not_lowered(op)),
            }
            self.location = op.location();
            self.check_size()?;
        }
        self.settle_needs(module)?;
        self.require_for_acceleration_structures()?;
        self.location = module.location();
        match self.entry_points.words.is_empty() {
            true if self.options.profile.is_library() => self.require_linkage(),
            true => Err(self.error("the module has no 'spirv.EntryPoint'")),
            false => Ok(()),
        }
    }

    /// Both ray queries and ray-tracing pipelines bring the type. A module with neither takes what it is allowed to.
    fn require_for_acceleration_structures(&mut self) -> Result {
        let (pipelines, has) = (self.requirements.ray_tracing(), |it| self.requirements.capabilities.contains(&it));
        if !self.has_acceleration_structures || has(pipelines) || has(Capability::RayQueryKHR) {
            return Ok(());
        }
        self.require([if self.requirements.allows("SPV_KHR_ray_query") { Capability::RayQueryKHR } else { pipelines }])
    }

    pub fn symbol(&self, name: &str) -> Result<(Op<'c>, Id)> {
        self.symbols.get(name).copied().ok_or_else(|| self.error(format!("'{name}' is not declared")))
    }

    fn entry_point(&mut self, op: Op<'c>) -> Result {
        let (_, function) = self.symbol(op.get(SYMBOL))?;
        let model: ExecutionModel = op.get(MODEL).parse().map_err(|()| self.error("unknown execution model"))?;
        self.require(requirements::of_model(model, &self.requirements))?;
        // The variables go first: a mode that one of them implies has no place of its own to be refused at.
        let mut interface = Words::new();
        for name in op.get(INTERFACE).as_list().into_iter().flat_map(|names| names.iter()) {
            let (variable, id) = self.symbol(name.as_text().unwrap_or_default())?;
            if matches!(variable.get(STORAGE), Storage::Input | Storage::Output) {
                self.require_for_stage(variable, model)?;
            } else if self.requirements.version < 4 {
                continue;
            }
            interface.push(id);
        }
        self.location = op.location();
        for Annotation { kind, numbers, .. } in annotations::<ExecutionMode>(Some(op.get(MODES))) {
            let (capability, extension) = requirements::of_mode(kind, model);
            self.require(capability)?;
            self.require_extension(extension)?;
            self.modes.add_once(Code::ExecutionMode, &[&[function, kind as u32], &numbers[..]].concat());
        }
        let name = string(op.get(ENTRY_NAME));
        self.entry_points.add_parts(Code::EntryPoint, &[&[model as u32, function], &name, &interface]);
        Ok(())
    }

    /// What an input or an output can be decorated with, and what a built-in needs, depend on the stage that has it.
    fn require_for_stage(&mut self, variable: Op<'c>, model: ExecutionModel) -> Result {
        self.location = variable.location();
        let (decorations, storage) = (annotations::<Decoration>(variable.try_get(DECORATIONS)), variable.get(STORAGE));
        if let Some(Annotation { kind, .. }) = decorations.iter().find(|it| !suits_stage(it.kind, model, storage)) {
            return Err(self.error(format!("'{kind:?}' cannot decorate an {storage} of the stage {model:?}")));
        }
        let Some(built_in) = decorations.iter().find_map(built_in_of) else { return Ok(()) };
        let capability = requirements::of_built_in(built_in, model, self.requirements.version);
        if capability.is_none() {
            self.need_enumerant("this built-in", &Operand::BuiltIn(built_in));
        }
        self.require(capability)
    }

    fn global_variable(&mut self, op: Op<'c>) -> Result {
        let ((_, id), ty, storage) = (self.symbol(op.get(NAME))?, op.get(TYPE), op.get(STORAGE));
        self.require_storage(ty, storage)?;
        if matches!(storage, Storage::TileImage | Storage::HitObjectAttribute) {
            self.need_enumerant("this storage class", &Operand::StorageClass(storage.class()));
        }
        if matches!(SpirvType::of(ty), Some(SpirvType::Array { length: None, .. })) {
            self.require([Capability::RuntimeDescriptorArray])?;
        }
        let pointer = self.type_id(storage.pointer(ty))?;
        let initial = op.try_get(INITIAL).map(|bits| self.initializer(ty, bits)).transpose()?;
        // The constants of a decoration must come before what it decorates.
        for decoration in annotations(op.try_get(DECORATIONS)) {
            self.decoration(id, Target::Variable(storage), &decoration)?;
        }
        self.globals.add_parts(Code::Variable, &[&[pointer, id, storage.class() as u32], initial.as_slice()]);
        self.describe_global(op, id)
    }

    fn spec_constant(&mut self, op: Op<'c>) -> Result {
        let ((_, id), ty, bits) = (self.symbol(op.get(NAME))?, op.get(TYPE), op.get(VALUE)[0]);
        let (code, operands) = match ty.as_scalar().filter(|&scalar| scalar != Scalar::Bool) {
            Some(scalar) => (Code::SpecConstant, literal(scalar, bits)),
            None => (if bits == 0 { Code::SpecConstantFalse } else { Code::SpecConstantTrue }, Words::new()),
        };
        let ty = self.type_id(ty)?;
        self.globals.add_parts(code, &[&[ty, id], &operands]);
        self.decorate(id, Decoration::SpecId, &[op.get(SPEC_ID)]);
        Ok(())
    }

    fn function(&mut self, op: Op<'c>) -> Result {
        let ((_, id), (void, ty), entry) = (self.symbol(op.get(NAME))?, self.void(), self.fresh());
        match op.try_get(LINK_NAME) {
            Some(name) => self.exported_function(op, id, name)?,
            None => self.functions.add(Code::Function, &[void, id, FunctionControl::NONE.bits(), ty]),
        }
        self.block = Some(entry);
        self.describe_function(op, id)?;
        self.region(op.block(0))?;
        self.functions.add(Code::Label, &[entry]);
        self.functions.append(mem::take(&mut self.locals));
        self.functions.append(mem::take(&mut self.code));
        self.functions.add(Code::FunctionEnd, &[]);
        Ok(())
    }
}

pub(crate) fn not_lowered(op: Op<'_>) -> hlsl_ir::Error {
    op.error(format!("'{}' cannot be exported as SPIR-V; lower the module to the spirv dialect first", op.name()))
}
