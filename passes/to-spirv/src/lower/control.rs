//! Control flow, which keeps its shape.

use super::{Lowering, unexpected};
use hlsl_dialect::Hlsl;
use hlsl_ir::{Block, Op, Result, Types};
use hlsl_language::Stage;
use hlsl_spirv_dialect::{Core, Spirv};

const DEMOTE: &str = "SPV_EXT_demote_to_helper_invocation";

impl<'c> Lowering<'c, '_> {
    /// Lowers an operation at the builder's point, and says whether the block goes on after it.
    pub fn step(&mut self, op: Op<'c>) -> Result<bool> {
        self.builder.location = op.location();
        let terminator = match op.kind() {
            Some(Hlsl::If) => return self.construct_like(op, Spirv::If).map(|()| true),
            Some(Hlsl::Loop) => return self.construct_like(op, Spirv::Loop).map(|()| true),
            Some(Hlsl::Switch) => return self.construct_like(op, Spirv::Switch).map(|()| true),
            Some(Hlsl::Discard) if self.stage() != Stage::Pixel => {
                return Err(op.error("only a pixel shader can discard"));
            }
            Some(Hlsl::Discard) if self.can_demote() => {
                self.create(Core::DemoteToHelperInvocation, &[], None);
                return Ok(true);
            }
            Some(Hlsl::Discard) => Spirv::Kill,
            Some(Hlsl::DispatchMesh) => return self.dispatch_mesh(op).map(|()| false),
            Some(Hlsl::Yield) => Spirv::Yield,
            Some(Hlsl::Break) => Spirv::Break,
            Some(Hlsl::Continue) => Spirv::Continue,
            Some(Hlsl::Return) => Spirv::Return,
            Some(Hlsl::Unreachable) => Spirv::Unreachable,
            Some(Hlsl::Scope | Hlsl::Fallthrough) => return Err(unexpected(op)),
            None if hlsl_dialect::ends_any_hit(op) => self.end_any_hit(op)?,
            _ => return self.operation(op).map(|()| true),
        };
        let operands = self.values(&op.operands())?;
        self.create(terminator, &operands, None);
        Ok(false)
    }

    /// As in DXC, the extension is used only on request, since a Vulkan 1.0 application need not have enabled it.
    fn can_demote(&self) -> bool {
        let vulkan = &self.options.vulkan;
        vulkan.environment.spirv_minor_version() >= 6 || vulkan.lists_extension(DEMOTE)
    }

    fn construct_like(&mut self, old: Op<'c>, kind: Spirv) -> Result {
        let operands = self.values(&old.operands())?;
        let results: Types = old.result_types().into_iter().map(|ty| self.ty(ty)).collect::<Result<_>>()?;
        let new = match kind {
            Spirv::Switch => {
                let selector = old.operand(0).ty();
                let cases = old.switch_cases().map(|(bits, block)| (self.literal_bits(selector, &[bits])[0], block));
                let new = self.builder.create_switch(
                    kind,
                    operands[0],
                    cases,
                    old.switch_default(),
                    old.block_count(),
                    &results,
                );
                [hlsl_ir::control::BRANCH, hlsl_ir::control::FLATTEN]
                    .into_iter()
                    .fold(new, |new, hint| new.with(hint, old.has(hint)))
            }
            _ => self.builder.create(kind, &operands, &results).with_properties_of(old),
        };
        let after = self.builder.point;
        old.blocks().zip(new.blocks()).try_for_each(|(old, new)| self.region(old, new))?;
        self.builder.point = after;
        self.values.extend(old.results().into_iter().zip(new.results()));
        Ok(())
    }

    pub fn region(&mut self, old: Block<'c>, new: Block<'c>) -> Result {
        for argument in &old.arguments()[new.argument_count()..] {
            new.add_argument(self.ty(argument.ty())?);
        }
        self.values.extend(old.arguments().into_iter().zip(new.arguments()));
        self.builder.point = new.end();
        for op in old.ops() {
            if !self.step(op)? {
                break;
            }
        }
        Ok(())
    }
}
