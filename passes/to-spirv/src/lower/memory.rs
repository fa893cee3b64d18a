//! Variables, and pointers into them.

use super::Lowering;
use super::types::is_single_row;
use hlsl_dialect::{self as hlsl, Hlsl};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Builder, Op, Result, Space, Type, Value, Values};
use hlsl_spirv_dialect::*;
use spirv::{BuiltIn, Decoration};

/// What a global variable stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Global<'c> {
    /// An old declaration: a global, a specialization constant or a stage variable.
    Declared(Op<'c>),
    Descriptor(Op<'c>, super::bindings::Role),
    /// What is at an offset in a payload that is passed as `SPV_NV_mesh_shader` wants.
    PayloadPart(u32),
    BuiltIn(BuiltIn, Storage),
    /// A payload or the attributes of a hit, by its old type.
    Ray(Storage, Type<'c>),
    /// A new constant that is indexed at run time.
    Table(Value<'c>),
}

impl<'c> Lowering<'c, '_> {
    pub fn known(&self, global: Global<'c>) -> Option<Value<'c>> {
        self.globals.get(&global).copied()
    }

    fn declarations(&self) -> Builder<'c> {
        Builder::new(self.function.before(), self.builder.location)
    }

    /// Declares a global variable, and gives a pointer to it too.
    pub fn declare(
        &mut self,
        global: Global<'c>,
        name: &str,
        ty: Type<'c>,
        storage: Storage,
        decorations: &[Annotation<'c, Decoration>],
    ) -> (Op<'c>, Value<'c>) {
        let mut builder = self.declarations();
        if let Global::Declared(old) | Global::Descriptor(old, ..) = global {
            builder.location = old.location();
        }
        let declaration = self.declared.get(&global).copied().unwrap_or_else(|| {
            (builder.create(Spirv::GlobalVariable, &[], &[]))
                .with(NAME, &self.names.unique(name))
                .with(TYPE, ty)
                .with(STORAGE, storage)
                .with_optional(
                    DECORATIONS,
                    (!decorations.is_empty()).then(|| Annotation::list(self.context, decorations)),
                )
        });
        if let Global::Declared(_) | Global::Descriptor(..) | Global::Ray(..) = global {
            self.declared.insert(global, declaration);
        }
        let (name, pointer) = (declaration.get(NAME), self.types.pointer(storage, ty));
        let pointer = self.at_start().create(Spirv::AddressOf, &[], &[pointer]).with(SYMBOL, name).value();
        self.global_names.push(name);
        self.globals.insert(global, pointer);
        (declaration, pointer)
    }

    pub fn precision_of(&self, ty: Type<'c>) -> Option<Annotation<'c, Decoration>> {
        self.types.is_relaxed(ty).then(|| Annotation::new(Decoration::RelaxedPrecision, &[]))
    }

    pub fn global(&mut self, old: Op<'c>) -> Result<Value<'c>> {
        if let Some(pointer) = self.known(Global::Declared(old)) {
            return Ok(pointer);
        }
        let ty = old.get(TYPE);
        let storage = match old.get(hlsl::SPACE) {
            Space::Spirv => return self.inline_variable(old),
            Space::Payload => self.payload_storage(),
            Space::Groupshared => {
                self.require_group("groupshared memory", false)?;
                Storage::Workgroup
            }
            _ => Storage::Private,
        };
        let precision = self.precision_of(ty);
        let (new, pointer) =
            self.declare(Global::Declared(old), old.get(NAME), self.ty(ty)?, storage, precision.as_slice());
        match old.try_get(hlsl::INITIAL) {
            Some(bits) => new.set(INITIAL, &self.literal_bits(ty, bits)),
            None if storage == Storage::Private && old.get(hlsl::SPACE) != Space::Payload => {
                new.set(INITIAL, &vec![0; ty.scalar_count() as usize])
            }
            None => {}
        }
        Ok(pointer)
    }

    /// The value of a specialization constant.
    pub fn specialization(&mut self, old: Op<'c>) -> Result<Value<'c>> {
        if let Some(value) = self.known(Global::Declared(old)) {
            return Ok(value);
        }
        let ty = self.ty(old.get(TYPE))?;
        let new = self.declared.get(&Global::Declared(old)).copied().unwrap_or_else(|| {
            (self.declarations().create(Spirv::SpecConstant, &[], &[]))
                .with(NAME, &self.names.unique(old.get(NAME)))
                .with(TYPE, ty)
                .with(VALUE, &self.literal_bits(old.get(TYPE), old.get(hlsl::VALUE)))
                .with(SPEC_ID, old.get(hlsl::CONSTANT_ID))
        });
        self.declared.insert(Global::Declared(old), new);
        let value = self.at_start().create(Spirv::Specialized, &[], &[ty]).with(SYMBOL, new.get(NAME)).value();
        self.globals.insert(Global::Declared(old), value);
        Ok(value)
    }

    pub fn specialized(&mut self, op: Op<'c>) -> Result<Value<'c>> {
        self.specialization(self.symbols[op.get(hlsl::SYMBOL)])
    }

    pub fn variable(&mut self, op: Op<'c>) -> Result<Value<'c>> {
        let old = op.value().ty().pointee().expect("a variable is a pointer");
        let pointer = self.types.pointer(Storage::Function, self.ty(old)?);
        Ok(self.create(Spirv::Variable, &[], Some(pointer)).with(RELAXED_PRECISION, self.types.is_relaxed(old)).value())
    }

    /// One access chain for all the steps from a variable to an old pointer.
    pub fn pointer(&mut self, mut old: Value<'c>) -> Result<Value<'c>> {
        let mut indices = Values::new();
        let base = loop {
            let Some((op, kind)) = old.definition().and_then(|op| Some((op, op.kind()?))) else {
                break self.values.get(&old).copied();
            };
            match kind {
                Hlsl::Variable => break Some(self.value(old)?),
                Hlsl::AddressOf => break Some(self.global(self.symbols[op.get(hlsl::SYMBOL)])?),
                Hlsl::Member => indices.push(self.uint(op.get(hlsl::PART))),
                Hlsl::Element if op.operand(0).ty().pointee().is_some_and(is_single_row) => {}
                Hlsl::Element => indices.push(self.operand(op, 1)?),
                _ => break None,
            }
            old = op.operand(0);
        };
        let base = base.ok_or_else(|| self.error("SPIR-V needs to know which variable this pointer is into"))?;
        indices.reverse();
        Ok(self.chain(base, &indices))
    }
}
