//! What each stage may have: the types and decorations of its variables, and the functions that it calls.

use super::Lowering;
use super::semantics::{decoration_of, first_index, spelt_semantic};
use hlsl_dialect::{DIRECTION, Direction, decoration};
use hlsl_ir::property::TYPE;
use hlsl_ir::{Attribute, Op, Result};
use hlsl_language::{Scalar, Stage};
use spirv::BuiltIn;

pub(super) fn check_decorations(variable: Op<'_>, stage: Stage) -> Result {
    let has = |name| decoration_of(variable, name).is_some();
    let number = |name| decoration_of(variable, name).and_then(Attribute::as_number);
    let side = (stage, variable.get(DIRECTION));
    let is_float = variable.get(TYPE).without_arrays().scalar().is_some_and(Scalar::is_float);
    let interpolates =
        decoration::INTERPOLATION.into_iter().any(|name| name != decoration::NO_INTERPOLATION && has(name));
    // DXC does not look at the `out` parameters of a vertex shader.
    let is_returned = !has(decoration::OUT) && !has(decoration::INOUT);
    let complaint = match (number(decoration::INDEX), number(decoration::LOCATION)) {
        (Some(_), _) if side != (Stage::Pixel, Direction::Output) => {
            "cannot have 'vk::index', which is for render targets"
        }
        (Some(2..), _) => "must have a 'vk::index' of 0 or 1",
        (Some(_), None | Some(1..)) => "must have 'vk::location(0)' beside its 'vk::index'",
        (_, Some(_)) if has(decoration::BUILTIN) => "cannot have both 'vk::builtin' and 'vk::location'",
        _ if interpolates
            && !is_float
            && (side == (Stage::Pixel, Direction::Input)
                || side == (Stage::Vertex, Direction::Output) && is_returned) =>
        {
            "cannot be interpolated, since it is not a float"
        }
        _ => return Ok(()),
    };
    Err(variable.error(format!("'{}' {complaint}", spelt_semantic(variable))))
}

impl<'c> Lowering<'c, '_> {
    /// Most built-ins are converted to the type that the shader declares. These are not.
    pub(super) fn check_built_in(&self, variable: Op<'c>, built_in: BuiltIn) -> Result {
        use BuiltIn::*;
        let ty = variable.get(TYPE);
        let (scalar, has) = (ty.without_arrays().scalar(), |name| decoration_of(variable, name).is_some());
        let is_single = scalar == Some(Scalar::F32) || scalar == Some(Scalar::F16) && !self.options.native_16bit;
        let is_one_of = |scalars: &[Scalar]| ty.lanes() == Some(1) && scalar.is_some_and(|own| scalars.contains(&own));
        let complaint = match built_in {
            Position if !is_single || ty.without_arrays().lanes() != Some(4) || ty.scalar_count() != 4 => {
                "must be a float4"
            }
            ClipDistance | CullDistance if !scalar.is_some_and(Scalar::is_float) => "must hold floats",
            FullyCoveredEXT if !is_one_of(&[Scalar::U32]) => "must be a uint",
            HelperInvocation if !is_one_of(&[Scalar::Bool]) => "must be a bool",
            PointSize if !is_single || ty.lanes() != Some(1) => "must be a float",
            BaseVertex | BaseInstance | DrawIndex | DeviceIndex if !is_one_of(&[Scalar::I32, Scalar::U32]) => {
                "must be an int or a uint"
            }
            BaryCoordKHR | BaryCoordNoPerspKHR if has(decoration::NO_INTERPOLATION) => "cannot be 'nointerpolation'",
            BaryCoordKHR | BaryCoordNoPerspKHR if first_index(variable) > 1 => "cannot have a semantic index above 1",
            BaryCoordKHR | BaryCoordNoPerspKHR if self.interface.has(built_in) => {
                "can be there twice only if one of them is 'noperspective'"
            }
            _ => return Ok(()),
        };
        let named = decoration_of(variable, decoration::BUILTIN).and_then(Attribute::as_text);
        Err(variable.error(format!("'{}' {complaint}", named.map_or_else(|| spelt_semantic(variable), str::to_owned))))
    }

    pub(super) fn require_stage(&self, stages: &[Stage], function: &str) -> Result {
        let stage = self.stage();
        // An exported function leaves the question to whoever calls it.
        if stages.contains(&stage) || stage == Stage::Library {
            Ok(())
        } else {
            Err(self.error(format!("{stage} shaders cannot call '{function}'")))
        }
    }

    /// Refuses what needs the threads of a group. For barriers, a hull shader's control points are one.
    pub(super) fn require_group(&self, what: &str, allows_hull: bool) -> Result {
        match self.stage() {
            Stage::Compute | Stage::Mesh | Stage::Amplification | Stage::Library => Ok(()),
            Stage::Hull if allows_hull => Ok(()),
            stage => Err(self.error(format!("{what} needs a thread group, which a {stage} shader lacks"))),
        }
    }
}
