//! Mesh and amplification shaders, in the terms of `SPV_EXT_mesh_shader` or of the older `SPV_NV_mesh_shader`.
//!
//! The older one passes a payload member by member, as outputs and inputs, so there each stage works on a copy.

use super::Lowering;
use super::memory::Global;
use hlsl_dialect::{Hlsl, SPACE};
use hlsl_ir::property::TYPE;
use hlsl_ir::{Op, Result, Space, Type, Value};
use hlsl_language::{Scalar, Stage};
use hlsl_spirv_dialect::{Annotation, Core, Spirv, Storage};
use spirv::{BuiltIn, Decoration, MemorySemantics, Scope};

impl<'c> Lowering<'c, '_> {
    /// As in DXC, the older extension is for a SPIR-V that is too old for the newer, or on request.
    pub fn has_nvidia_meshes(&self) -> bool {
        let vulkan = &self.options.vulkan;
        let is_newer_allowed = vulkan.extensions.is_empty() && vulkan.environment.spirv_minor_version() >= 4;
        !is_newer_allowed && !vulkan.lists_extension("SPV_EXT_mesh_shader")
    }

    pub fn payload_storage(&self) -> Storage {
        match self.stage() {
            Stage::Callable => Storage::IncomingCallableData,
            stage if stage.is_ray_tracing() => Storage::IncomingRayPayload,
            _ if !self.has_nvidia_meshes() => Storage::TaskPayload,
            Stage::Amplification => Storage::Workgroup,
            _ => Storage::Private,
        }
    }

    pub fn receive_payload(&mut self) -> Result {
        if self.stage() == Stage::Mesh && self.has_nvidia_meshes() {
            for payload in self.own(Hlsl::Global).filter(|global| global.get(SPACE) == Space::Payload) {
                let copy = self.global(payload)?;
                self.pass_members(copy, payload.get(TYPE), 0, Storage::Input)?;
            }
        }
        Ok(())
    }

    /// Copies the members of a struct at `base` in the payload from their inputs, or to their outputs.
    fn pass_members(&mut self, copy: Value<'c>, structure: Type<'c>, base: u32, storage: Storage) -> Result {
        for (member, index) in structure.each_member().zip(0..) {
            let (offset, number) = (base + self.types.layout(false).member(structure, index).0, self.uint(index));
            let own = self.chain(copy, &[number]);
            if member.ty.members().is_some() {
                self.pass_members(own, member.ty, offset, storage)?;
                continue;
            }
            let global = Global::PayloadPart(offset);
            let ty = self.ty(super::interface::without_bools(member.ty))?;
            let decorations =
                [Annotation::new(Decoration::PerTaskNV, &[]), Annotation::new(Decoration::Offset, &[offset])];
            let name = format!("payload.{}", member.name());
            let shared = self.known(global).unwrap_or_else(|| self.declare(global, &name, ty, storage, &decorations).1);
            let (from, to) = if storage == Storage::Input { (shared, own) } else { (own, shared) };
            let value = self.load(from);
            let value = self.convert_to(value, super::build::pointee(to));
            self.store(to, value);
        }
        Ok(())
    }

    pub fn set_mesh_output_counts(&mut self, op: Op<'c>) -> Result {
        self.require_stage(&[Stage::Mesh], "SetMeshOutputCounts")?;
        let counts = self.values(&op.operands())?;
        if self.has_nvidia_meshes() {
            let output = self.built_in_variable(BuiltIn::PrimitiveCountNV, Scalar::U32, Storage::Output);
            self.store(output, counts[1]);
        } else {
            self.create(Core::SetMeshOutputsEXT, &counts, None);
        }
        Ok(())
    }

    /// This ends the block.
    pub fn dispatch_mesh(&mut self, op: Op<'c>) -> Result {
        self.require_stage(&[Stage::Amplification], "DispatchMesh")?;
        let (groups, payload) = (self.values(&op.operands()[..3])?, self.pointer(op.operand(3))?);
        self.barrier(MemorySemantics::WORKGROUP_MEMORY, Scope::Workgroup, true)?;
        if !self.has_nvidia_meshes() {
            self.create(Spirv::EmitMeshTasks, &[groups[0], groups[1], groups[2], payload], None);
            return Ok(());
        }
        self.pass_members(
            payload,
            op.operand(3).ty().pointee().expect("the payload is a pointer"),
            0,
            Storage::Output,
        )?;
        let count = groups[1..].iter().fold(groups[0], |product, &factor| self.binary(Core::IMul, product, factor));
        let output = self.built_in_variable(BuiltIn::TaskCountNV, Scalar::U32, Storage::Output);
        self.store(output, count);
        self.create(Spirv::Return, &[], None);
        Ok(())
    }
}
