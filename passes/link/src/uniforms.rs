//! Gives every unit the same `$Globals`, which has the uniforms of all of them.

use crate::Linker;
use hlsl_dialect::{Hlsl, PART};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Member, Module, Op, Result, Type, Use, Value};
use hlsl_language::GLOBALS;
use hlsl_resource_dialect::{DECLARATION, Handle, Resource};
use rustc_hash::FxHashMap;

pub(crate) fn globals_of(module: Module<'_>) -> Option<Op<'_>> {
    module.declarations(Resource::Declare).find(|op| op.get(NAME) == GLOBALS)
}

fn uniforms_of(globals: Op<'_>) -> impl Iterator<Item = Member<'_>> {
    Handle::of(globals.get(TYPE)).and_then(|handle| handle.element).into_iter().flat_map(Type::each_member)
}

impl<'c> Linker<'_, 'c> {
    pub(crate) fn unite_uniforms(&self) -> Result {
        let buffers: Vec<_> = self.units.iter().filter_map(|unit| globals_of(unit.module)).collect();
        let mut all: Vec<(Member<'c>, Op<'c>)> = Vec::new();
        let mut places_of_each = Vec::new();
        // Those of different namespaces may share a name, so each is known by how many namesakes come before it too.
        let mut known = FxHashMap::default();
        for &buffer in &buffers {
            let (mut places, mut namesakes) = (Vec::new(), FxHashMap::default());
            for uniform in uniforms_of(buffer) {
                let before = *namesakes.entry(uniform.name()).and_modify(|count| *count += 1).or_insert(0);
                let place = *known.entry((uniform.name(), before)).or_insert(all.len());
                match all.get(place) {
                    Some(&(earlier, _)) if earlier == uniform => {}
                    Some(&(_, other)) => {
                        let complaint = format!("'{}' is declared differently in", uniform.name());
                        return Err(self.conflict(other, buffer, &complaint));
                    }
                    None => all.push((uniform, buffer)),
                }
                places.push(place);
            }
            places_of_each.push(places);
        }
        let contents = self.module.context().structure(GLOBALS, all.iter().map(|&(uniform, _)| uniform));
        for (&buffer, places) in buffers.iter().zip(&places_of_each) {
            if !places.iter().copied().eq(0..all.len()) {
                retype(buffer, contents, places)?;
            }
        }
        Ok(())
    }
}

fn retype<'c>(buffer: Op<'c>, contents: Type<'c>, places: &[usize]) -> Result {
    let Some((handle, module)) = Handle::of(buffer.get(TYPE)).zip(Module::of(buffer)) else { return Ok(()) };
    let ty = Handle { element: Some(contents), ..handle }.ty(buffer.context());
    buffer.set(TYPE, ty);
    module.body().try_walk(&mut |op| match op.try_get(DECLARATION) {
        Some(GLOBALS) => {
            op.value().set_type(ty);
            retype_uses(op.value(), contents, places)
        }
        _ => Ok(()),
    })
}

/// Follows the buffer to each of the places where a uniform is picked out of it.
fn retype_uses<'c>(value: Value<'c>, contents: Type<'c>, places: &[usize]) -> Result {
    for Use { op, .. } in value.uses() {
        match (op.kind(), op.each_result().next().and_then(|result| result.ty().space())) {
            (Some(Hlsl::Member), _) => op.set(PART, places[op.get(PART) as usize] as u32),
            (Some(Hlsl::BufferContents), Some(space)) => {
                op.value().set_type(op.context().pointer(contents, space));
                retype_uses(op.value(), contents, places)?;
            }
            _ => return Err(op.error(format!("'{GLOBALS}' is used as a whole, so no other unit can add to it"))),
        }
    }
    Ok(())
}
