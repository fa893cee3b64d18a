//! Where the members of signatures and buffers are declared, for the errors of later passes.

use crate::module::ModuleEmitter;
use hlsl_dialect::member_place_name;
use hlsl_ir::Op;
use hlsl_sema::tree::{FunctionId, Shape, StructId, Type};
use hlsl_syntax::Span;
use std::collections::BTreeMap;

#[derive(Default)]
struct Places {
    spans: BTreeMap<String, Span>,
    structs: Vec<StructId>,
}

impl<'c> ModuleEmitter<'c, '_> {
    /// Gives an entry point the places of the parameters and results of its functions, and of their members.
    pub(crate) fn place_interface(&mut self, op: Op<'c>, functions: impl Iterator<Item = FunctionId>) {
        let mut places = Places::default();
        for function in functions.map(|id| self.program.function(id)) {
            let parameters = function.parameters.iter().map(|parameter| {
                let local = self.program.local(parameter.local);
                let ty =
                    if let hlsl_sema::tree::Purpose::Stream(vertex) = parameter.purpose { vertex } else { local.ty };
                (local.name, ty, parameter.interface.span.unwrap_or(local.span))
            });
            let result = ("return", function.result, function.result_interface.span.unwrap_or(function.span));
            for (name, ty, span) in parameters.chain([result]) {
                places.spans.insert(member_place_name(function.name, name), span);
                self.collect_members(ty, &mut places);
            }
        }
        self.attach(op, places);
    }

    /// Gives a buffer the places of its members, if any is placed by hand and so may overlap another.
    pub(crate) fn place_members(&mut self, op: Op<'c>, ty: Type) {
        let Shape::Resource(hlsl_sema::tree::Resource { element: Some(element), .. }) = self.program.shape(ty) else {
            return;
        };
        let Shape::Struct(id) = self.program.shape(element) else { return };
        let members = &self.program.structure(id).members;
        if members.iter().any(|member| member.pack_offset.or(member.vulkan_offset).is_some()) {
            let mut places = Places::default();
            self.collect_members(element, &mut places);
            self.attach(op, places);
        }
    }

    fn collect_members(&self, ty: Type, places: &mut Places) {
        match self.program.shape(ty) {
            Shape::Array { element, .. } => self.collect_members(element, places),
            Shape::Struct(id) if !places.structs.contains(&id) => {
                places.structs.push(id);
                let structure = self.program.structure(id);
                for member in &structure.members {
                    let span = member.interface.span.unwrap_or(member.span);
                    places.spans.insert(member_place_name(structure.name, member.name), span);
                    self.collect_members(member.ty, places);
                }
            }
            _ => {}
        }
    }

    fn attach(&mut self, op: Op<'c>, places: Places) {
        let located: Vec<_> =
            places.spans.iter().filter_map(|(name, &span)| Some((name.as_str(), self.location(span)?))).collect();
        op.set_location(op.location().with_places(located));
    }
}
