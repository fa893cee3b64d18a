//! The parameters of exported functions and ray-tracing stages, calls of external functions, and subobjects.

use super::Lowering;
use hlsl_dialect::{Hlsl, INDEX, PARAMETERS, SYMBOL, scalars_of, split_signature};
use hlsl_dx_dialect::keys::SCALAR;
use hlsl_dx_dialect::{Declaration, Linkage, is_undefined};
use hlsl_ir::property::NAME;
use hlsl_ir::{Module, Op, Types, Value, Values};
use hlsl_language::Options;

/// Only a library has a place for them.
pub(super) fn declare_subobjects(module: Module<'_>, options: &Options) {
    for old in module.declarations(Hlsl::Subobject).filter(|_| options.profile.is_library()).collect::<Vec<_>>() {
        module.builder(old.location()).create(Declaration::Subobject, &[], &[]).with_properties_of(old);
    }
}

impl<'c> Lowering<'_, 'c> {
    pub(super) fn load_parameter(&mut self, op: Op<'c>) -> Values<'c> {
        let load = |(place, scalar)| {
            let load = self.builder.inner.create(Linkage::LoadParameter, &[], &[self.builder.ty(scalar)]);
            load.with(INDEX, op.get(INDEX)).with(SCALAR, place).value()
        };
        (0..).zip(scalars_of(op.value().ty())).map(load).collect()
    }

    /// What still has the value that it came with is not written, and so need not be read either.
    pub(super) fn store_parameter(&mut self, index: u32, value: Value<'c>) -> Values<'c> {
        for (place, scalar) in (0..).zip(self.scalars(value)) {
            let origin = scalar.defined_by(Linkage::LoadParameter).map(|load| (load.get(INDEX), load.get(SCALAR)));
            if origin != Some((index, place)) && !is_undefined(scalar) {
                self.builder
                    .inner
                    .create(Linkage::StoreParameter, &[scalar], &[])
                    .with(INDEX, index)
                    .set(SCALAR, place);
            }
        }
        Values::new()
    }

    pub(super) fn store_result(&mut self, value: Value<'c>) {
        self.store_parameter(split_signature(self.function.try_get(PARAMETERS)).0.len() as u32, value);
    }

    pub(super) fn call_external(&mut self, op: Op<'c>) -> Values<'c> {
        let old = self.symbols[op.get(SYMBOL)];
        let callee = self.declared.get(old.get(NAME)).map(|known| known[0]).unwrap_or_else(|| {
            let new = self.declare(old, Declaration::External);
            let name = new.get(NAME);
            new.with_properties_of(old).with(NAME, name)
        });
        let arguments: Values = op.operands().into_iter().flat_map(|operand| self.scalars(operand)).collect();
        let results: Types = op.result_types().into_iter().flat_map(scalars_of).map(|it| self.builder.ty(it)).collect();
        self.builder.inner.create(Linkage::Call, &arguments, &results).with(SYMBOL, callee.get(NAME)).results()
    }
}
