//! Gives each entry point a function with no parameters, which moves values between stage variables and the
//! shader's own function.
//!
//! ```text
//! hlsl.entry_point @main … signature(<{id: ui32 {semantic = "SV_GroupIndex"}}>) initializer(@statics)
//! ```
//! becomes
//! ```text
//! hlsl.stage_variable @in.var.SV_GroupIndex direction(input) semantic("SV_GroupIndex") indices(0) : ui32
//! hlsl.entry_point @main.entry …
//! hlsl.func @main.entry() {
//!   hlsl.call @statics()
//!   %id = hlsl.load_input @in.var.SV_GroupIndex : ui32
//!   hlsl.call @main(%id) : ui32 -> ()
//!   hlsl.return
//! }
//! ```

use crate::interface::{Interface, Multiplicity};
use crate::names::Names;
use crate::port::Port;
use hlsl_dialect::{
    Builder, CLIP_PLANES, Direction, ENTRY_NAME, Group, Hlsl, INDEX, INITIALIZER, NodeOperation, OUTPUT_VERTICES,
    OWNER, PATCH_FUNCTION, PATCH_SIGNATURE, SEMANTIC, SIGNATURE, SPACE, STAGE, SYMBOL, decoration, is_written,
};
use hlsl_ir::control::RESULT;
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Attribute, Error, Member, Module, Op, Result, Space, Type, TypeKind, Value, Values};
use hlsl_language::{Intrinsic, Options, Stage};
use hlsl_resource_dialect::NodeObject;

fn is_unexpanded(entry_point: &Op<'_>) -> bool {
    entry_point.has(SIGNATURE)
        || entry_point.has(PATCH_SIGNATURE)
        || entry_point.has(INITIALIZER)
        || entry_point.has(CLIP_PLANES)
}

pub(crate) fn check(module: Module<'_>, _: &Options) -> Result {
    let unexpanded = module.declarations(Hlsl::EntryPoint).find(is_unexpanded);
    unexpanded
        .map_or(Ok(()), |entry_point| Err(entry_point.error("this entry point has a signature or an initializer")))
}

pub(crate) fn run(module: Module<'_>, options: &Options) -> Result {
    let mut names = Names::new(module.symbols().into_keys());
    crate::library::prepare(module, options, &mut names)?;
    let symbols = module.symbols();
    // Entry points may share a function, and each is to have one of its own.
    let is_one_of_several = module.declarations(Hlsl::EntryPoint).nth(1).is_some();
    for entry_point in module.declarations(Hlsl::EntryPoint).filter(|op| is_one_of_several || is_unexpanded(op)) {
        if entry_point.get(STAGE).takes_arguments() {
            crate::library::wrap_with_arguments(module, entry_point, symbols[entry_point.get(SYMBOL)], &mut names)?;
            continue;
        }
        let mut expansion = Expansion {
            module,
            entry_point,
            names: &mut names,
            inputs: Interface::new(Direction::Input, entry_point, options.target),
            outputs: Interface::new(Direction::Output, entry_point, options.target),
            streams: 0,
            node_outputs: 0,
        };
        let stage = entry_point.get(STAGE);
        let control_point =
            Multiplicity { group: Some(Group::Vertex), count: entry_point.try_get(OUTPUT_VERTICES), stream: None };
        let patch = Multiplicity { group: Some(Group::Patch), ..Multiplicity::default() };
        let own = Sides {
            input: if stage == Stage::Domain { patch } else { Multiplicity::default() },
            output: if stage == Stage::Hull { control_point } else { Multiplicity::default() },
        };
        let of_patch = Sides { input: Multiplicity::default(), output: patch };
        for (function, signature, sides) in [(SYMBOL, SIGNATURE, own), (PATCH_FUNCTION, PATCH_SIGNATURE, of_patch)] {
            if let Some(name) = entry_point.try_get(function) {
                let wrapper = expansion.wrap(symbols[name], entry_point.try_get(signature), sides)?;
                entry_point.with(function, wrapper.get(NAME)).with_optional(signature, None);
            }
        }
        if let Some(planes) = entry_point.try_get(CLIP_PLANES) {
            expansion.clip(symbols[planes])?;
        }
        entry_point.with_optional(INITIALIZER, None).with_optional(CLIP_PLANES, None);
    }
    Ok(())
}

/// What a function's ordinary inputs and outputs are.
#[derive(Clone, Copy)]
struct Sides {
    input: Multiplicity,
    output: Multiplicity,
}

struct Expansion<'a, 'c> {
    module: Module<'c>,
    entry_point: Op<'c>,
    names: &'a mut Names,
    inputs: Interface<'c>,
    outputs: Interface<'c>,
    streams: u32,
    node_outputs: u32,
}

/// An array for each vertex or primitive, as the parameter of one and their number.
fn one_of<'c>(builder: &Builder<'c>, parameter: Member<'c>, group: Group) -> Result<(Member<'c>, Multiplicity)> {
    let TypeKind::Array { length: count @ Some(_), element } = parameter.ty.kind() else {
        return Err(Error::new(builder.location, format!("'{}' must be an array", parameter.name())));
    };
    Ok((parameter.with_type(element), Multiplicity { group: Some(group), count, stream: None }))
}

impl<'c> Expansion<'_, 'c> {
    fn wrap(&mut self, function: Op<'c>, signature: Option<Type<'c>>, sides: Sides) -> Result<Op<'c>> {
        let members: Vec<Member> = signature.into_iter().flat_map(Type::each_member).collect();
        let (parameters, result) = members.split_at(function.block(0).argument_count());
        let name = self.names.unique(format!("{}.entry", function.get(NAME)));
        let wrapper = self.module.builder(function.location()).create(Hlsl::Func, &[], &[]).with(NAME, &name);
        let mut builder = Builder::new(wrapper);
        self.inputs.begin(function, signature);
        self.outputs.begin(function, signature);
        // The result comes first among the outputs, as in DXC.
        let result = result.first().map(|&member| self.outputs.add(member, sides.output, self.names)).transpose()?;

        if let Some(initializer) = self.entry_point.try_get(INITIALIZER) {
            builder.create(Hlsl::Call, &[], &[]).with(SYMBOL, initializer);
        }
        let (mut arguments, mut written) = (Values::new(), Vec::new());
        for &parameter in parameters {
            arguments.push(match self.special_argument(&mut builder, parameter)? {
                Some(argument) => argument,
                None => self.ordinary_argument(&mut builder, parameter, sides, &mut written)?,
            });
        }
        let call = builder
            .create(Hlsl::Call, &arguments, function.try_get(RESULT).as_slice())
            .with(SYMBOL, function.get(NAME));
        // For a debugger, the outputs are written where the function ends.
        if let Some(end) = function.block(0).terminator().filter(|end| end.location().scope().is_some()) {
            builder.location = end.location();
        }
        if let Some(result) = result {
            result.store(&mut builder, call.value());
        }
        for (port, variable) in written {
            let value = builder.load(variable);
            port.store(&mut builder, value);
        }
        builder.create(Hlsl::Return, &[], &[]);
        Ok(wrapper)
    }

    /// Ends the wrapper with an output for the distance of the position from each plane that a function gives.
    fn clip(&mut self, planes: Op<'c>) -> Result {
        let (symbols, context, ty) = (self.module.symbols(), self.module.context(), planes.get(RESULT));
        let wrapper = symbols[self.entry_point.get(SYMBOL)];
        let is_position = |store: &Op<'c>| {
            store.is(Hlsl::StoreOutput)
                && symbols[store.get(SYMBOL)].get(SEMANTIC).eq_ignore_ascii_case("SV_Position")
                && Some(store.operand(0).ty()) == ty.element()
        };
        let missing = || self.entry_point.error("clip planes need a float4 output with the semantic SV_Position");
        let position = wrapper.block(0).ops().find(is_position).ok_or_else(missing)?.operand(0);
        let mut builder = Builder::new(wrapper);
        builder.point = wrapper.block(0).terminator().expect("the wrapper returns").before();
        let list = builder.create(Hlsl::Call, &[], &[ty]).with(SYMBOL, planes.get(NAME)).value();
        for index in 0..ty.part_count().unwrap_or(0) {
            let plane = builder.extract(list, index);
            let distance = builder.intrinsic(Intrinsic::Dot, &[position, plane]);
            let semantic = [(decoration::SEMANTIC, context.text(&format!("SV_ClipDistance{index}")))];
            let output =
                self.outputs.add(Member::new("", distance.ty(), semantic), Multiplicity::default(), self.names)?;
            output.store(&mut builder, distance);
        }
        Ok(())
    }

    /// `written` gains the variable that is to be copied out after the call, if any.
    fn ordinary_argument(
        &mut self,
        builder: &mut Builder<'c>,
        parameter: Member<'c>,
        sides: Sides,
        written: &mut Vec<(Port<'c>, Value<'c>)>,
    ) -> Result<Value<'c>> {
        let [out, inout] = [decoration::OUT, decoration::INOUT].map(|name| parameter.decoration(name).is_some());
        let input =
            if out { None } else { Some(self.inputs.add(parameter, sides.input, self.names)?.load(builder, None)) };
        if let Some(value) = input.filter(|_| !inout) {
            return Ok(value);
        }
        let variable = builder.variable(parameter.ty);
        input.into_iter().for_each(|value| builder.store(variable, value));
        written.push((self.outputs.add(parameter, sides.output, self.names)?, variable));
        Ok(variable)
    }

    /// The argument for a stream, a payload, an object of a node, or an array of vertices or primitives.
    fn special_argument(&mut self, builder: &mut Builder<'c>, parameter: Member<'c>) -> Result<Option<Value<'c>>> {
        let is = |name| parameter.decoration(name).is_some();
        let passed = |builder: &mut Builder<'c>, value: Value<'c>| {
            if !is_written(parameter) {
                return value;
            }
            let variable = builder.variable(value.ty());
            builder.store(variable, value);
            variable
        };
        let argument = if let Some(vertex) = parameter.decoration(decoration::STREAM).and_then(Attribute::as_type) {
            let number = self.stream(builder, parameter.with_type(vertex))?;
            passed(builder, number)
        } else if let Some(NodeObject { kind, .. }) = NodeObject::of(parameter.ty) {
            let index = kind.is_output().then_some(self.node_outputs);
            self.node_outputs += u32::from(kind.is_output());
            let port = builder.create(NodeOperation::Port, &[], &[parameter.ty]).with_optional(INDEX, index);
            passed(builder, port.value())
        } else if is(decoration::PAYLOAD) {
            let payload = payload(self.module, builder, self.names, parameter.ty, owner_name(self.entry_point));
            builder.load(payload)
        } else if is(decoration::PER_PRIMITIVE) || (is(decoration::PER_VERTEX) && is(decoration::OUT)) {
            let group = if is(decoration::PER_VERTEX) { Group::Vertex } else { Group::Primitive };
            let (element, multiplicity) = one_of(builder, parameter, group)?;
            self.outputs.add(element, multiplicity, self.names)?.memory(builder, parameter.ty, Space::Output)
        } else if is(decoration::INDICES) {
            let (element, multiplicity) = one_of(builder, parameter, Group::Indices)?;
            let named =
                Member::new(element.name(), element.ty, [(decoration::SEMANTIC, builder.context().text("indices"))]);
            self.outputs.add(named, multiplicity, self.names)?.memory(builder, parameter.ty, Space::Output)
        } else if is(decoration::PER_VERTEX) || is(decoration::OUTPUT_PATCH) {
            let (element, multiplicity) = one_of(builder, parameter, Group::Vertex)?;
            let port = match is(decoration::OUTPUT_PATCH) {
                true => self.outputs.find(element)?,
                false => self.inputs.add(element, multiplicity, self.names)?,
            };
            // Forwarding the copy makes the shader read each vertex where it uses it.
            let memory = port.memory(builder, parameter.ty, Space::Input);
            builder.load(memory)
        } else {
            return Ok(None);
        };
        Ok(Some(argument))
    }

    fn stream(&mut self, builder: &mut Builder<'c>, vertex: Member<'c>) -> Result<Value<'c>> {
        self.outputs.add(vertex, Multiplicity { stream: Some(self.streams), ..Multiplicity::default() }, self.names)?;
        self.streams += 1;
        Ok(builder.uint(self.streams - 1))
    }
}

/// What the declarations that belong to an entry point call it, if the module has others.
pub(crate) fn owner_name(entry_point: Op<'_>) -> Option<&str> {
    Module::of(entry_point)?.declarations(Hlsl::EntryPoint).nth(1).map(|_| entry_point.get(ENTRY_NAME))
}

/// Declares a payload, and gives a pointer to it.
pub(crate) fn payload<'c>(
    module: Module<'c>,
    builder: &mut Builder<'c>,
    names: &mut Names,
    ty: Type<'c>,
    owner: Option<&str>,
) -> Value<'c> {
    let global = hlsl_ir::Builder::new(module.body().start(), builder.location).create(Hlsl::Global, &[], &[]);
    global
        .with(NAME, &names.unique("payload".to_owned()))
        .with(TYPE, ty)
        .with(SPACE, Space::Payload)
        .with_optional(OWNER, owner);
    builder.address_of(global)
}
