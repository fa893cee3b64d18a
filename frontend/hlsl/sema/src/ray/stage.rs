//! What the six stages of a ray-tracing pipeline take.

use crate::checker::{Checked, Checker};
use crate::tree::{Direction, EntryPoint, Local, Parameter, Type};
use hlsl_language::Stage;

/// A parameter's role, and the direction that it must have.
type Role = (&'static str, Direction);

const PAYLOAD: Role = ("payload", Direction::InOut);

fn roles(stage: Stage) -> (&'static [Role], &'static str) {
    match stage {
        Stage::AnyHit | Stage::ClosestHit => (&[PAYLOAD, ("attributes", Direction::In)], "a payload and attributes"),
        Stage::Miss => (&[PAYLOAD], "a payload"),
        Stage::Callable => (&[("callable", Direction::InOut)], "one parameter"),
        _ => (&[], "no parameters"),
    }
}

impl<'a> Checker<'a, '_> {
    pub(crate) fn check_ray_stage(&mut self, entry: &EntryPoint<'a>) -> Checked<()> {
        let (stage, function) = (entry.stage, &self.functions[entry.function.index()]);
        let (span, parameters, (roles, expected)) = (function.span, function.parameters.clone(), roles(stage));
        if function.result != Type::VOID {
            return self.error(span, format!("return type for '{stage}' shaders must be void"));
        }
        if parameters.len() != roles.len() {
            return self.error(span, format!("'{stage}' shaders take {expected}"));
        }
        if let Some(signature) = entry.root_signature.as_ref().filter(|_| !self.targets_vulkan()) {
            return self
                .error(signature.span, "a ray-tracing shader cannot have a root signature attribute; use a subobject");
        }
        let outcomes = parameters.iter().zip(roles).map(|(parameter, &role)| self.ray_parameter(parameter, role));
        outcomes.fold(Ok(()), Result::and)?;
        if self.heeds_payload_qualifiers() {
            self.check_payload_uses(entry);
        }
        Ok(())
    }

    fn ray_parameter(&mut self, parameter: &Parameter<'a>, (role, direction): Role) -> Checked<()> {
        let Local { name, span, ty, .. } = self.locals[parameter.local.index()];
        let fault = match direction {
            _ if !self.is_plain_struct(ty) => "a struct of numbers",
            Direction::In if parameter.direction != direction => "'in'",
            _ if parameter.direction != direction => "'inout'",
            _ if self.leaf_count(ty) == 0 && !self.targets_vulkan() => "a struct that is not empty",
            _ => return Ok(()),
        };
        self.error(span, format!("{role} parameter '{name}' must be {fault}"))
    }
}
