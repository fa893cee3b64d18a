//! What stands between the instructions of a block: lines, scopes and the values of variables.

use super::Operand::{Constant, Number, Of};
use crate::writer::{Id, Words, Writer};
use hlsl_ir::debug::VARIABLE;
use hlsl_ir::property::TYPE;
use hlsl_ir::{Location, Op, Result};
use hlsl_spirv_dialect::{INDICES, Spirv, part_of};
use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as Info, Op as Code};

/// What has been said in the open block, and holds until it ends.
#[derive(Default)]
pub(crate) struct Current<'c> {
    place: Option<(&'c str, u32, u32)>,
    /// With the calls that it is inlined at.
    scope: Option<(Id, Option<Id>)>,
    /// What the scope was taken from.
    location: Option<Location<'c>>,
    /// The last value of each variable, and the indices of the part that has it.
    values: FxHashMap<Id, Words>,
}

impl<'c> Writer<'c, '_> {
    /// Says where an operation comes from, or what it records.
    pub fn describe(&mut self, op: Op<'c>) -> Result {
        use Spirv::*;
        match op.kind() {
            _ if !self.debug.has_lines => Ok(()),
            Some(Constant | Undef | AddressOf | Specialized | Variable) => Ok(()),
            Some(DebugVariable) => self.record(op),
            _ => self.enter(op.location()).and_then(|_| self.line(op.location().place())),
        }
    }

    /// Makes the scope of a location the current one, and gives it.
    pub(super) fn enter(&mut self, location: Location<'c>) -> Result<Option<Id>> {
        if let Some((function, _)) = self.debug.function
            && self.debug.current.location.replace(location) != Some(location)
        {
            let frames = location.frames(function);
            let (scope, inlined_at) = (self.scope(frames[0].scope)?, self.inlined_at(&frames[1..])?);
            if self.debug.current.scope.replace((scope, inlined_at)) != Some((scope, inlined_at)) {
                self.state(
                    Info::DebugScope,
                    &[Some(scope), inlined_at].into_iter().flatten().map(Of).collect::<Vec<_>>(),
                )?;
            }
        }
        Ok(self.debug.current.scope.map(|(scope, _)| scope))
    }

    fn line(&mut self, place: (&'c str, u32, u32)) -> Result {
        let (file, line, column) = place;
        if line == 0 || self.debug.current.place.replace(place) == Some(place) {
            return Ok(());
        }
        if self.debug.is_vulkan {
            let [source, line, column] = self.position(place)?;
            return self.state(Info::DebugLine, &[source, line, line, column, column]);
        }
        let file = self.debug_string(file);
        self.code.add(Code::Line, &[file, line, column]);
        Ok(())
    }

    /// A debugger only heeds what is said of a variable inside its scope.
    fn record(&mut self, op: Op<'c>) -> Result {
        const DEREFERENCE: u32 = 0;

        let Some(scope) = self.enter(op.location())? else { return Ok(()) };
        let (variable, indices) = (self.local_variable(op, scope)?, op.try_get(INDICES).unwrap_or_default());
        let (holder, is_memory) = match op.operands().pop() {
            Some(holder) => (self.value(holder)?, holder.defined_by(Spirv::Variable).is_some()),
            None => {
                // A type that the code does not have could ask the device for a capability.
                let part = indices.iter().try_fold(op.get(TYPE), |ty, &index| part_of(ty, index as u32));
                let was_known = self.debug.known.contains(&variable) || op.may_follow_later_record();
                match part.filter(|part| was_known && self.types.contains_key(part)) {
                    Some(part) => (self.undefined(part)?, false),
                    None => return Ok(()),
                }
            }
        };
        let said: Words = std::iter::once(holder).chain(indices.iter().map(|&index| index as u32)).collect();
        if self.debug.current.values.insert(variable, said.clone()).as_ref() == Some(&said) {
            return Ok(());
        }
        if self.debug.known.insert(variable) && is_memory && indices.is_empty() {
            self.name(holder, op.get(VARIABLE));
        }
        // Only Vulkan's `DebugDeclare` can be about a part. OpenCL's set says that a value is to be read through.
        let declares = is_memory && (self.debug.is_vulkan || indices.is_empty());
        let dereference =
            (is_memory && !declares).then(|| self.declare(Info::DebugOperation, &[Number(DEREFERENCE)])).transpose()?;
        let expression = self.declare(Info::DebugExpression, dereference.map(Of).as_slice())?;
        let operands =
            [variable, holder, expression].map(Of).into_iter().chain(said[1..].iter().map(|&it| Constant(it)));
        self.state(if declares { Info::DebugDeclare } else { Info::DebugValue }, &operands.collect::<Vec<_>>())
    }
}
