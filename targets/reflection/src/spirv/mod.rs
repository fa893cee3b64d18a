//! The reflection of a SPIR-V module. What SPIR-V has no word for is taken from the names that DXC and we give.

mod entry_points;
mod module;
mod resources;
mod types;

use crate::{Reflection, SpecializationConstant, VERSION};
use hlsl_language::Target;
use hlsl_spirv::ReadError;
use module::{Module, text};
use rspirv::dr::{Instruction, Operand};
use spirv::{Decoration, Op};

type Result<T> = std::result::Result<T, ReadError>;

pub(crate) fn reflect(bytes: &[u8]) -> Result<Reflection> {
    let instructions = hlsl_spirv::parse(bytes)?;
    let module = Module::new(&instructions);
    let (resources, places) = module.resources()?;
    let mut constants: Vec<_> = instructions.iter().filter_map(|line| module.specialization_constant(line)).collect();
    constants.sort_by_key(|constant| constant.id);
    let requirement = |line: &Instruction| match line.operands.first()? {
        Operand::Capability(capability) => Some(format!("{capability:?}")),
        _ => text(line, 0).map(str::to_owned),
    };
    let entry_points = module.all(Op::EntryPoint).filter_map(|line| module.entry_point(line, &places));
    Ok(Reflection {
        version: VERSION,
        target: Target::Spirv,
        profile: None,
        requirements: module.all(Op::Capability).chain(module.all(Op::Extension)).filter_map(requirement).collect(),
        entry_points: entry_points.collect(),
        resources,
        specialization_constants: constants,
    })
}

impl Module<'_> {
    fn specialization_constant(&self, line: &Instruction) -> Option<SpecializationConstant> {
        let id = line.result_id?;
        Some(SpecializationConstant {
            id: self.number(id.into(), Decoration::SpecId)?,
            name: self.name(id.into()).to_owned(),
            scalar: self.scalar(self.definition(line.result_type?)?, false)?,
            default_bits: self.constant(id)?,
        })
    }
}
