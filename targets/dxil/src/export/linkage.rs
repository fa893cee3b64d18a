//! DXC's calling convention, from both sides.
//!
//! A scalar, vector or matrix is passed and returned as a value. A struct or array is passed by its address, and so is
//! all that is `out` or `inout`. A struct or array is returned through a pointer that comes before the parameters.

use super::Exporter;
use super::abi::{Cell, cells};
use super::memory::Memory;
use crate::llvm::{self, Attribute};
use hlsl_dialect::{is_by_address, is_written, split_signature};
use hlsl_dx_dialect::{Declaration, Linkage, keys};
use hlsl_ir::property::NAME;
use hlsl_ir::{Member, Module, Op, Type, TypeKind, Value};
use rustc_hash::FxHashMap;

/// What the exporter knows only in a library.
#[derive(Default)]
pub(super) struct State<'c, 'm> {
    /// The global of each of the shader's resources.
    pub(super) resources: Vec<llvm::Value<'m>>,
    /// Each external function, and its declaration once it has been called.
    externals: FxHashMap<&'c str, (Op<'c>, Option<llvm::Value<'m>>)>,
    /// The parameters of the function that is being exported, and then its result.
    slots: Vec<Slot<'c, 'm>>,
}

struct Slot<'c, 'm> {
    member: Member<'c>,
    cells: Vec<Cell>,
    holder: Holder<'m>,
}

enum Holder<'m> {
    /// The address of a value of this type.
    Memory(llvm::Type<'m>, llvm::Value<'m>),
    Value(llvm::Value<'m>),
    /// The scalars that are to be returned as a value.
    Result(Vec<llvm::Value<'m>>),
}

fn is_matrix(ty: Type<'_>) -> bool {
    matches!(ty.kind(), TypeKind::Matrix { .. })
}

/// The name of a function in the LLVM module. The first byte of a mangled one tells LLVM to leave it as it is.
pub(super) fn symbol_of(function: Op<'_>) -> String {
    match function.try_get(keys::LINK_NAME) {
        Some(name) if name.starts_with('?') => format!("\u{1}{name}"),
        name => name.unwrap_or(function.get(NAME)).to_owned(),
    }
}

impl<'c, 'm> Exporter<'_, 'c, 'm> {
    pub(super) fn declare_externals(&mut self, source: Module<'c>) {
        self.linkage.externals =
            source.declarations(Declaration::External).map(|op| (op.get(NAME), (op, None))).collect();
    }

    /// The type of a scalar, vector or matrix that is passed as a value.
    fn value_type(&mut self, ty: Type<'c>) -> llvm::Type<'m> {
        match (ty.kind(), ty.scalar()) {
            (TypeKind::Scalar(scalar), _) => self.scalar(scalar),
            (TypeKind::Vector { length, .. }, Some(scalar)) => self.scalar(scalar).vector(length),
            _ => self.stored_type(ty),
        }
    }

    pub(super) fn declare_function(&mut self, symbol: &str, signature: Option<Type<'c>>) -> llvm::Value<'m> {
        let (mut members, result) = split_signature(signature);
        let returned = result.filter(|&result| !is_by_address(result));
        let has_result_pointer = result.is_some() && returned.is_none();
        members.splice(..0, result.filter(|_| has_result_pointer));

        let pointer = self.module.pointer_type();
        let types: Vec<_> =
            members.iter().map(|&it| if is_by_address(it) { pointer } else { self.value_type(it.ty) }).collect();
        let returned = returned.map_or(self.module.void_type(), |result| self.value_type(result.ty));
        let function = self.module.add_function(symbol, returned.function(&types));
        for (place, member) in (0..).zip(members).filter(|&(_, member)| is_by_address(member)) {
            let attribute = if place == 0 && has_result_pointer { "sret" } else { "byref" };
            self.module.set_pointee(function, place, attribute, self.stored_type(member.ty));
        }
        self.module.add_attribute(function, &Attribute::Known("nounwind", 0));
        function
    }

    /// Finds where the parameters of the function that is exported next are.
    pub(super) fn receive_parameters(&mut self, source: Op<'c>, function: llvm::Value<'m>) {
        let (parameters, result) = split_signature(source.try_get(keys::PARAMETERS));
        let mut values: Vec<_> = function.parameters().collect();
        if values.len() > parameters.len() {
            values.rotate_left(1);
        }
        self.linkage.slots.clear();
        for (place, member) in parameters.into_iter().chain(result).enumerate() {
            let cells = cells(member);
            let holder = match values.get(place) {
                Some(&address) if is_by_address(member) => Holder::Memory(self.stored_type(member.ty), address),
                Some(&value) => Holder::Value(value),
                None => Holder::Result(cells.iter().map(|cell| self.scalar(cell.scalar).undefined()).collect()),
            };
            self.linkage.slots.push(Slot { member, cells, holder });
        }
    }

    pub(super) fn first_parameter(&self) -> Memory<'m> {
        let Holder::Memory(ty, address) = self.linkage.slots[0].holder else {
            unreachable!("the rules check a payload")
        };
        Memory { ty, address }
    }

    pub(super) fn link(&mut self, op: Op<'c>, kind: Linkage) {
        if kind == Linkage::Call {
            return self.call_external(op);
        }
        let (index, place) = (op.get(keys::INDEX) as usize, op.get(keys::SCALAR));
        if let Slot { member, holder: Holder::Value(matrix), .. } = self.linkage.slots[index]
            && is_matrix(member.ty)
        {
            let memory = self.builder.at_entry(|builder| {
                let memory = builder.allocate(matrix.ty());
                builder.store(memory, matrix);
                memory
            });
            self.linkage.slots[index].holder = Holder::Memory(matrix.ty(), memory);
        }
        let stored = (kind == Linkage::StoreParameter).then(|| self.operand(op, 0));
        let slot = &self.linkage.slots[index];
        let cell = &slot.cells[place as usize];
        match (&slot.holder, stored) {
            (&Holder::Memory(ty, base), Some(value)) => self.store_cell(ty, base, cell, value),
            (&Holder::Memory(ty, base), None) => _ = self.values.insert(op.value(), self.load_cell(ty, base, cell)),
            (&Holder::Value(value), _) => _ = self.values.insert(op.value(), self.component(value, place)),
            (Holder::Result(_), _) => {
                if let (Holder::Result(scalars), Some(value)) = (&mut self.linkage.slots[index].holder, stored) {
                    scalars[place as usize] = value;
                }
            }
        }
    }

    fn component(&self, value: llvm::Value<'m>, place: u32) -> llvm::Value<'m> {
        if value.ty().is_number() { value } else { self.builder.extract_element(value, self.word(place)) }
    }

    /// A scalar, vector or matrix as one value.
    fn pack(&mut self, member: Member<'c>, scalars: &[llvm::Value<'m>]) -> llvm::Value<'m> {
        let ty = self.value_type(member.ty);
        if is_matrix(member.ty) {
            let memory = self.spill(member, scalars);
            return self.builder.load(ty, memory);
        }
        let insert = |vector, (place, scalar): (u32, &llvm::Value<'m>)| {
            self.builder.insert_element(vector, scalar.or_zero(), self.word(place))
        };
        if ty.is_number() { scalars[0].or_zero() } else { (0..).zip(scalars).fold(ty.undefined(), insert) }
    }

    /// Defines `results` as the scalars of such a value.
    fn unpack(&mut self, value: llvm::Value<'m>, member: Member<'c>, results: &[Value<'c>]) {
        if is_matrix(member.ty) {
            let memory = self.spill(member, &[]);
            self.builder.store(memory, value);
            return self.reload(memory, member, results);
        }
        for (place, &result) in (0..).zip(results).filter(|(_, result)| result.is_used()) {
            self.values.insert(result, self.component(value, place));
        }
    }

    pub(super) fn leave_function(&mut self) {
        let Some(Slot { member, holder: Holder::Result(scalars), .. }) = self.linkage.slots.last_mut() else {
            return self.builder.return_void();
        };
        // Another return must not find values that do not dominate it.
        let given: Vec<_> =
            scalars.iter_mut().map(|scalar| std::mem::replace(scalar, scalar.ty().undefined())).collect();
        let member = *member;
        let value = self.pack(member, &given);
        self.builder.return_value(value);
    }

    /// The validator refuses a function that is declared and not called.
    fn external(&mut self, name: &'c str) -> (Op<'c>, llvm::Value<'m>) {
        let (op, known) = self.linkage.externals[name];
        let function = known.unwrap_or_else(|| self.declare_function(&symbol_of(op), op.try_get(keys::SIGNATURE)));
        self.linkage.externals.insert(name, (op, Some(function)));
        (op, function)
    }

    fn call_external(&mut self, op: Op<'c>) {
        let (callee, function) = self.external(op.get(keys::SYMBOL));
        let (parameters, result) = split_signature(callee.try_get(keys::SIGNATURE));
        let mut scalars = op.operands().into_iter();
        let result_memory = result.filter(|&result| is_by_address(result)).map(|result| self.spill(result, &[]));
        let (mut arguments, mut outputs) = (Vec::from_iter(result_memory), Vec::new());
        for member in parameters {
            let own: Vec<_> =
                scalars.by_ref().take(member.ty.scalar_count() as usize).map(|it| self.values[&it]).collect();
            let argument = if is_by_address(member) { self.spill(member, &own) } else { self.pack(member, &own) };
            outputs.extend(is_written(member).then_some((member, argument)));
            arguments.push(argument);
        }
        let returned = self.builder.call(function, &arguments);
        outputs.extend(result.map(|result| (result, result_memory.unwrap_or(returned))));
        let mut results = op.results().into_iter();
        for (member, output) in outputs {
            let own: Vec<_> = results.by_ref().take(member.ty.scalar_count() as usize).collect();
            if is_by_address(member) { self.reload(output, member, &own) } else { self.unpack(output, member, &own) }
        }
    }
}
