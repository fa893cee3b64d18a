//! Exports local arrays, globals and the payload.

use super::{Exporter, Symbol};
use crate::llvm;
use crate::numbers::GROUPSHARED_ADDRESS_SPACE;
use hlsl_dx_dialect::{Declaration, Structure, constant_of, keys, stored_scalar};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Module, Op, Space, Type, TypeKind};
use hlsl_language::{Scalar, Stage};

/// An array or payload, and its address.
#[derive(Clone, Copy)]
pub(super) struct Memory<'m> {
    pub(super) ty: llvm::Type<'m>,
    pub(super) address: llvm::Value<'m>,
}

/// Whether every thread writes the payload alike and none reads it. Then each has its own, which takes no
/// groupshared memory.
pub(crate) fn is_private_payload<'c>(module: Module<'c>, payload: Op<'c>) -> bool {
    let mut users = Vec::new();
    module.body().walk(&mut |op| {
        if op.is(Structure::AddressOf) && op.get(keys::SYMBOL) == payload.get(NAME) {
            users.extend(op.value().uses().iter().map(|usage| usage.op));
        }
    });
    let is_fixed = |store: Op<'c>| store.rest().iter().all(|step| step.defined_by(Structure::Constant).is_some());
    users.iter().all(|&user| {
        user.parent_block() == users[0].parent_block()
            && (user.is(Structure::DispatchMesh) || user.is(Structure::Store) && is_fixed(user))
    })
}

impl<'c, 'm> Exporter<'_, 'c, 'm> {
    pub(super) fn memory_type(&mut self, ty: Type<'c>) -> llvm::Type<'m> {
        match ty.kind() {
            TypeKind::Array { length, element } => self.memory_type(element).array(length.unwrap_or(0).into()),
            TypeKind::Struct { name, .. } => self.structs.get(&ty).copied().unwrap_or_else(|| {
                let fields: Vec<_> = ty.parts().map(|member| self.memory_type(member)).collect();
                // Two structs may have one name.
                let exported = self.module.struct_type(&format!("struct.{name}.{}", self.structs.len()), &fields);
                *self.structs.entry(ty).or_insert(exported)
            }),
            _ => self.scalar(stored_scalar(ty).unwrap_or(Scalar::U32)),
        }
    }

    pub(super) fn global(&mut self, module: Module<'c>, op: Op<'c>) -> Symbol<'m> {
        let (source, space) = (op.get(TYPE), op.get(keys::MEMORY));
        if space == Space::Payload && self.shader.profile.stage.is_ray_tracing() {
            return Symbol::FirstParameter;
        }
        let ty = self.memory_type(source);
        if space == Space::Payload && (self.shader.profile.stage == Stage::Mesh || is_private_payload(module, op)) {
            return Symbol::Payload(ty);
        }
        let initializer = op.try_get(keys::INITIAL).map(|values| {
            let element = self.memory_type(source.without_arrays());
            element.constant_array(&values.iter().map(|&bits| element.constant(bits)).collect::<Vec<_>>())
        });
        let constant = space == Space::Constant;
        let address_space = if initializer.is_some() { 0 } else { GROUPSHARED_ADDRESS_SPACE };
        // Without a value it is external, and so shared with other libraries.
        let is_hidden = self.shader.in_library && !op.has(keys::LINKED);
        let initializer = initializer.or_else(|| is_hidden.then(|| ty.undefined()));
        let global = llvm::Global { address_space, constant, initializer, alignment: self.shader.extent(source).1 };
        // The validator keeps names that begin with `dx.` or `llvm.` for itself.
        Symbol::Global(Memory { ty, address: self.module.add_global(&format!("global.{}", op.get(NAME)), ty, global) })
    }

    pub(super) fn allocate(&mut self, op: Op<'c>) -> Memory<'m> {
        let ty = self.memory_type(op.value().ty().pointee().expect("the verifier checks the type"));
        self.local(ty)
    }

    fn local(&self, ty: llvm::Type<'m>) -> Memory<'m> {
        Memory { ty, address: self.builder.at_entry(|builder| builder.allocate(ty)) }
    }

    pub(super) fn address_of(&mut self, op: Op<'c>) -> Memory<'m> {
        let memory = match self.symbol(op) {
            Symbol::Global(memory) => memory,
            Symbol::Payload(ty) if self.shader.profile.stage == Stage::Mesh => {
                Memory { ty, address: self.get_mesh_payload(ty) }
            }
            Symbol::Payload(ty) => self.local(ty),
            Symbol::FirstParameter => self.first_parameter(),
            _ => unreachable!("the verifier checks what is named"),
        };
        self.symbols.insert(op.get(keys::SYMBOL), Symbol::Global(memory));
        memory
    }

    /// The number that an access names. Accesses to the same one share its address.
    pub(super) fn address(&self, access: Op<'c>) -> llvm::Value<'m> {
        let (root, path, here) = (access.operand(0), access.rest(), access.parent_block());
        let memory = self.memories[&root];
        let make = || {
            let mut ty = root.ty().pointee();
            let steps = path.iter().map(|&step| {
                let count = ty.and_then(Type::part_count).unwrap_or(1);
                ty = ty.and_then(|whole| whole.element().or_else(|| whole.part(constant_of(step)? as u32)));
                self.below(self.values[&step], count)
            });
            (here, self.builder.part(memory.ty, memory.address, steps))
        };
        let mut addresses = self.addresses.borrow_mut();
        let known = addresses.entry([&[root], &path[..]].concat()).or_insert_with(make);
        if !known.0.encloses(here) {
            *known = make();
        }
        known.1
    }

    /// The bytes of the `groupshared` variables that one function of a library uses.
    pub(super) fn groupshared_of(&self, source: Module<'c>, function: Op<'c>) -> u32 {
        let mut used = rustc_hash::FxHashSet::default();
        function.walk(&mut |op| used.extend(op.try_get(keys::SYMBOL).filter(|_| op.is(Structure::AddressOf))));
        let shared = source.declarations(Declaration::Global).filter(|op| op.get(keys::MEMORY) == Space::Groupshared);
        shared.filter(|op| used.contains(op.get(NAME))).map(|op| self.shader.extent(op.get(TYPE)).0).sum()
    }

    /// Legalization drops the globals that no exported code uses, so those do not count.
    pub(super) fn count_groupshared(&mut self, source: Module<'c>) {
        for op in source.declarations(Declaration::Global).filter(|op| op.get(keys::MEMORY) == Space::Groupshared) {
            if matches!(self.symbols[op.get(NAME)], Symbol::Global(memory) if memory.address.is_used()) {
                self.shader.groupshared_bytes += self.shader.extent(op.get(TYPE)).0;
            }
        }
    }
}
