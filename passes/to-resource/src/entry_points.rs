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

use crate::interface::{Interface, Names, Port};
use hlsl_dialect::{Builder, Direction, Hlsl, INITIALIZER, SIGNATURE, SYMBOL, decoration};
use hlsl_ir::control::RESULT;
use hlsl_ir::property::NAME;
use hlsl_ir::{Member, Module, Op, Result, Type, Values};
use hlsl_language::Options;

fn is_unexpanded(entry_point: &Op<'_>) -> bool {
    entry_point.has(SIGNATURE) || entry_point.has(INITIALIZER)
}

pub(crate) fn check(module: Module<'_>, _: &Options) -> Result {
    let unexpanded = module.body().ops().find(is_unexpanded);
    unexpanded
        .map_or(Ok(()), |entry_point| Err(entry_point.error("this entry point has a signature or an initializer")))
}

pub(crate) fn run(module: Module<'_>, _: &Options) -> Result {
    let symbols = module.symbols();
    let mut names = Names::new(symbols.keys().copied());
    for entry_point in module.declarations(Hlsl::EntryPoint).filter(is_unexpanded) {
        expand(module, entry_point, symbols[entry_point.get(SYMBOL)], &mut names)?;
    }
    Ok(())
}

fn expand<'c>(module: Module<'c>, entry_point: Op<'c>, function: Op<'c>, names: &mut Names) -> Result {
    let members: Vec<Member> =
        entry_point.try_get(SIGNATURE).and_then(Type::members).into_iter().flat_map(|list| list.iter()).collect();
    let (parameters, result) = members.split_at(function.block(0).argument_count());

    let name = names.unique(format!("{}.entry", function.get(NAME)));
    let wrapper = module.builder(function.location()).create(Hlsl::Func, &[], &[]).with(NAME, &name);
    let mut builder = Builder::new(wrapper);
    let mut inputs = Interface::new(Direction::Input, entry_point, function.location());
    let mut outputs = Interface::new(Direction::Output, entry_point, function.location());
    // The result comes first among the outputs, as in DXC.
    let result = result.first().map(|&member| outputs.add(member, names)).transpose()?;

    if let Some(initializer) = entry_point.try_get(INITIALIZER) {
        builder.create(Hlsl::Call, &[], &[]).with(SYMBOL, initializer);
    }
    let mut arguments = Values::new();
    let mut written: Vec<(Port, _)> = Vec::new();
    for &parameter in parameters {
        let [out, inout] = [decoration::OUT, decoration::INOUT].map(|name| parameter.decoration(name).is_some());
        let value = if out { None } else { Some(inputs.add(parameter, names)?.load(&mut builder)) };
        if !out && !inout {
            arguments.extend(value);
            continue;
        }
        let variable = builder.variable(parameter.ty);
        value.into_iter().for_each(|value| builder.store(variable, value));
        arguments.push(variable);
        written.push((outputs.add(parameter, names)?, variable));
    }
    let call =
        builder.create(Hlsl::Call, &arguments, function.try_get(RESULT).as_slice()).with(SYMBOL, function.get(NAME));
    if let Some(result) = result {
        result.store(&mut builder, call.value());
    }
    for (port, variable) in written {
        let value = builder.load(variable);
        port.store(&mut builder, value);
    }
    builder.create(Hlsl::Return, &[], &[]);
    entry_point.with(SYMBOL, &name).with_optional(SIGNATURE, None).with_optional(INITIALIZER, None);
    Ok(())
}
