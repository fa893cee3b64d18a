//! Lowers what the geometry, tessellation and mesh stages pass around, once inlining has shown where each thing goes.
//!
//! ```text
//! %patch = hlsl.stage_memory variables(["in.var.P", "in.var.N"])
//! %normal = hlsl.load (hlsl.member (hlsl.element %patch, %i) part(1))
//! hlsl.append %zero, %vertex
//! ```
//! becomes
//! ```text
//! %normal = hlsl.load_input @in.var.N vertex %i
//! hlsl.store_output @out.var.P (hlsl.extract %vertex part(0))
//! hlsl.emit_vertex %zero
//! ```

use crate::entry_points::{owner_name, payload};
use crate::names::Names;
use crate::port::Port;
use hlsl_dialect::{
    Builder, COUNT, Hlsl, OWNER, PART, SPACE, STREAM, SYMBOL, VARIABLES, belongs_to, constant_index, is_step,
    retype_steps,
};
use hlsl_ir::property::NAME;
use hlsl_ir::{Module, Op, Result, Space, Value, Values};
use hlsl_language::{Intrinsic, Options, Scalar};
use rustc_hash::FxHashMap;

fn is_stage_pointer(value: Value<'_>) -> bool {
    matches!(value.ty().space(), Some(Space::Input | Space::Output))
}

fn is_payload(pointer: Value<'_>) -> bool {
    pointer.ty().space() == Some(Space::Payload) && pointer.defined_by(Hlsl::AddressOf).is_some()
}

pub(crate) fn check(module: Module<'_>, _: &Options) -> Result {
    module.body().try_walk(&mut |op| match op.kind() {
        Some(Hlsl::DispatchMesh) if is_payload(op.operand(3)) => Ok(()),
        Some(Hlsl::EmitVertex | Hlsl::RestartStrip) => stream_of(op).map(drop),
        Some(Hlsl::StageMemory | Hlsl::Append | Hlsl::DispatchMesh) => {
            Err(op.error("this is not lowered to stage variables"))
        }
        _ => Ok(()),
    })
}

fn stream_of(op: Op<'_>) -> Result<u32> {
    constant_index(op.operand(0)).ok_or_else(|| op.error("the stream must be known when compiling"))
}

pub(crate) fn run(module: Module<'_>, _: &Options) -> Result {
    let symbols = &module.symbols();
    let entry_points: FxHashMap<_, _> = module.declarations(Hlsl::EntryPoint).map(|op| (op.get(SYMBOL), op)).collect();
    for function in module.functions() {
        let entry_point = entry_points.get(function.get(NAME)).copied();
        let mut lowering = Lowering { module, entry_point, symbols, builder: Builder::new(function) };
        let (mut pointers, mut dispatches) = (Vec::new(), Vec::new());
        function.try_walk(&mut |op| {
            match op.kind() {
                Some(Hlsl::Load | Hlsl::Store) if is_stage_pointer(op.operand(0)) => lowering.access(op)?,
                Some(Hlsl::StageMemory | Hlsl::Member | Hlsl::Element) if is_stage_pointer(op.value()) => {
                    pointers.push(op)
                }
                Some(Hlsl::Append) => lowering.append(op)?,
                Some(Hlsl::EmitVertex | Hlsl::RestartStrip) => _ = stream_of(op)?,
                Some(Hlsl::DispatchMesh) => dispatches.push(op),
                _ => {}
            }
            Ok(())
        })?;
        for pointer in pointers.into_iter().rev() {
            if pointer.is_used() {
                return Err(pointer.error("a stage's inputs can only be read, and a mesh's outputs only written"));
            }
            pointer.erase();
        }
        match dispatches[..] {
            [] => {}
            [dispatch] => lowering.dispatch(dispatch),
            [first, second, ..] => {
                return Err(second
                    .error("DispatchMesh may be called only once")
                    .note(first.location(), "it is called here first"));
            }
        }
    }
    Ok(())
}

struct Lowering<'a, 'c> {
    module: Module<'c>,
    /// The one that starts at the function.
    entry_point: Option<Op<'c>>,
    symbols: &'a FxHashMap<&'c str, Op<'c>>,
    builder: Builder<'c>,
}

impl<'c> Lowering<'_, 'c> {
    /// The `hlsl.stage_memory` that a pointer comes from, and the `ui32` steps from there.
    fn trace(&mut self, pointer: Value<'c>) -> Option<(Op<'c>, Values<'c>)> {
        let op = pointer.definition()?;
        if !is_step(op) {
            return op.is(Hlsl::StageMemory).then(|| (op, Values::new()));
        }
        let (memory, mut path) = self.trace(op.operand(0))?;
        path.push(match op.try_get(PART) {
            Some(member) => self.builder.uint(member),
            None => self.builder.cast(op.operand(1), Scalar::U32),
        });
        Some((memory, path))
    }

    fn port(&self, memory: Op<'c>) -> Option<Port<'c>> {
        let variables = memory.get(VARIABLES).as_list()?.iter().map(|name| self.symbols.get(name.as_text()?).copied());
        let variables =
            variables.map(|variable| variable.filter(|variable| variable.has(COUNT))).collect::<Option<_>>()?;
        Port::of(memory.value().ty().pointee()?.element()?, variables)
    }

    fn access(&mut self, op: Op<'c>) -> Result {
        self.builder.replace(op);
        let (memory, path) =
            self.trace(op.operand(0)).ok_or_else(|| op.error("this pointer does not resolve to one parameter"))?;
        let port = self.port(memory).ok_or_else(|| memory.error("these variables do not suit the type"))?;
        if op.is(Hlsl::Load) && memory.value().ty().space() == Some(Space::Output) {
            return Err(op.error("the outputs of a mesh shader cannot be read"));
        }
        let builder = &mut self.builder;
        let vertices = 0..op.operand(0).ty().pointee().and_then(|array| array.part_count()).unwrap_or(0);
        let mut results = Values::new();
        match (op.is(Hlsl::Load), &path[..]) {
            (true, [vertex, rest @ ..]) => {
                let whole = port.load(builder, Some(*vertex));
                results.push(rest.iter().fold(whole, |composite, &step| builder.part_at(composite, step)));
            }
            (true, []) => {
                let numbers: Values = vertices.map(|vertex| builder.uint(vertex)).collect();
                let parts: Values = numbers.into_iter().map(|vertex| port.load(builder, Some(vertex))).collect();
                results.push(builder.construct(op.value().ty(), &parts));
            }
            (false, [vertex, rest @ ..]) => port.store_part(builder, *vertex, rest, op.operand(1)),
            (false, []) => vertices.for_each(|vertex| {
                let (number, value) = (builder.uint(vertex), builder.extract(op.operand(1), vertex));
                port.store_part(builder, number, &[], value);
            }),
        }
        op.replace_with(&results);
        Ok(())
    }

    fn append(&mut self, op: Op<'c>) -> Result {
        let (stream, vertex) = (stream_of(op)?, op.operand(1));
        let variables =
            self.module.declarations(Hlsl::StageVariable).filter(|variable| variable.try_get(STREAM) == Some(stream));
        let variables = variables.filter(|&variable| self.entry_point.is_none_or(|entry| belongs_to(variable, entry)));
        let port = Port::of(vertex.ty(), variables.collect());
        port.ok_or_else(|| op.error(format!("stream {stream} does not take {}", vertex.ty())))?
            .store(self.builder.replace(op), vertex);
        self.builder.create(Hlsl::EmitVertex, &[op.operand(0)], &[]);
        op.erase();
        Ok(())
    }

    /// Whether another function uses the same global.
    fn is_named_elsewhere(&self, address: Op<'c>) -> bool {
        let mut is_named = false;
        for other in self.module.functions().filter(|&other| Some(other) != address.function()) {
            other.walk(&mut |op| is_named |= op.is(Hlsl::AddressOf) && op.get(SYMBOL) == address.get(SYMBOL));
        }
        is_named
    }

    /// A whole `groupshared` variable becomes the payload itself. Anything else is copied into one.
    fn dispatch(&mut self, op: Op<'c>) {
        let pointer = op.operand(3);
        let ty = pointer.ty().pointee().expect("the payload is a pointer");
        let shared = pointer.ty().space() == Some(Space::Groupshared);
        let owner = self.entry_point.and_then(owner_name);
        let whole = pointer.defined_by(Hlsl::AddressOf).filter(|&address| shared && !self.is_named_elsewhere(address));
        if let Some(name) = whole.map(|address| address.get(SYMBOL)) {
            self.symbols[name].with(SPACE, Space::Payload).with_optional(OWNER, owner);
            return self.module.body().walk(&mut |address| {
                if address.is(Hlsl::AddressOf) && address.get(SYMBOL) == name {
                    address.value().set_type(address.context().pointer(ty, Space::Payload));
                    retype_steps(address.value());
                }
            });
        }
        if is_payload(pointer) {
            return;
        }
        let builder = self.builder.replace(op);
        if shared {
            builder.intrinsic_op(Intrinsic::GroupMemoryBarrierWithGroupSync, &[]);
        }
        // Other functions may have declared their payloads since the symbols were gathered.
        let names = &mut Names::new(self.module.symbols().into_keys());
        let (value, copy) = (builder.load(pointer), payload(self.module, builder, names, ty, owner));
        builder.store(copy, value);
        op.set_operand(3, copy);
    }
}
