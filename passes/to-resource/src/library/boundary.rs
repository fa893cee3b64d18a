//! Makes values of what crosses between libraries, so that no pass meets a pointer to memory of another's.
//!
//! ```text
//! entry_point @f stage(library) signature(<{x: f32 {inout}}>)
//! external @g signature(<{x: f32 {inout}}>)
//! ```
//! becomes
//! ```text
//! entry_point @f.entry stage(library) parameters(<{x: f32 {inout}}>)
//! func @f.entry() { %x = variable; store %x, (parameter index(0)); call @f(%x); set_parameter (load %x) index(0) }
//! func @g.call(%x) { store %x, (call_external @g (load %x)) }
//! ```
//!
//! An `out` parameter is read as an `inout` one is, so that what is not assigned keeps the value that it had.
//!
//! The payload of a ray-tracing stage stays in the caller's memory, as a `payload` global: `IgnoreHit` never comes back to
//! write a copy out, and a stage that touches one element of an array should not pay for all.

use crate::entry_points::{owner_name, payload};
use crate::names::Names;
use hlsl_dialect::{
    Builder, ENTRY_NAME, Hlsl, INDEX, INITIALIZER, LINK_NAME, PARAMETERS, SIGNATURE, STAGE, SYMBOL, decoration,
    is_written, split_signature, unmangled,
};
use hlsl_ir::control::RESULT;
use hlsl_ir::property::NAME;
use hlsl_ir::{Module, Op, Result, Space, Type, Types, Values};
use hlsl_language::{Options, Target};
use rustc_hash::FxHashMap;

/// Refuses the parameters that have no form outside the library. `declaration` has the signature.
fn check_signature(declaration: Op<'_>, name: &str) -> Result {
    for member in declaration.try_get(SIGNATURE).into_iter().flat_map(Type::each_member) {
        let fault = match member.ty {
            ty if ty.contains(&|part| hlsl_resource_dialect::NodeObject::of(part).is_some()) => "a node object",
            ty if ty.contains(&Type::is_handle) => "a resource",
            ty if ty.contains(&|part| part.element().is_some() && part.part_count().is_none()) => "an unsized array",
            _ if member.decoration(decoration::STREAM).is_some() => "a stream",
            _ => continue,
        };
        let text = format!("'{name}' is shared between libraries, so it cannot take or give {fault}");
        return Err(declaration.error(text));
    }
    Ok(())
}

fn new_function<'c>(module: Module<'c>, like: Op<'c>, name: String, names: &mut Names) -> Op<'c> {
    let function = module.builder(like.location()).create(Hlsl::Func, &[], &[]);
    function.with(NAME, &names.unique(name)).with_optional(RESULT, like.try_get(RESULT))
}

/// Expands the entry point of an exported function or a ray-tracing stage, which starts at `function`.
pub(crate) fn wrap_with_arguments<'c>(
    module: Module<'c>,
    entry_point: Op<'c>,
    function: Op<'c>,
    names: &mut Names,
) -> Result {
    check_signature(entry_point, entry_point.get(ENTRY_NAME))?;
    let signature = entry_point.try_get(SIGNATURE);
    let wrapper = new_function(module, function, format!("{}.entry", function.get(NAME)), names);
    let mut builder = Builder::new(wrapper);
    if let Some(initializer) = entry_point.try_get(INITIALIZER) {
        builder.create(Hlsl::Call, &[], &[]).with(SYMBOL, initializer);
    }
    let (mut arguments, mut written) = (Values::new(), Vec::new());
    for (index, parameter) in (0..).zip(split_signature(signature).0) {
        if is_written(parameter) && entry_point.get(STAGE).is_ray_tracing() {
            arguments.push(payload(module, &mut builder, names, parameter.ty, owner_name(entry_point)));
            continue;
        }
        let mut argument = builder.create(Hlsl::Parameter, &[], &[parameter.ty]).with(INDEX, index).value();
        if is_written(parameter) {
            let variable = builder.variable(parameter.ty);
            builder.store(variable, std::mem::replace(&mut argument, variable));
            written.push((index, variable));
        }
        arguments.push(argument);
    }
    let call = builder.create(Hlsl::Call, &arguments, function.try_get(RESULT).as_slice());
    for (index, variable) in written {
        let value = builder.load(variable);
        builder.create(Hlsl::SetParameter, &[value], &[]).set(INDEX, index);
    }
    builder.create(Hlsl::Return, &call.with(SYMBOL, function.get(NAME)).results(), &[]);
    (entry_point.with(SYMBOL, wrapper.get(NAME)).with_optional(PARAMETERS, signature))
        .with_optional(SIGNATURE, None)
        .with_optional(INITIALIZER, None);
    Ok(())
}

/// Sends each call of an external function through a function that copies its arguments in and out.
pub(super) fn wrap_externals(module: Module<'_>, options: &Options, names: &mut Names) -> Result {
    if module.declarations(Hlsl::External).next().is_none() {
        return Ok(());
    }
    let (symbols, mut wrappers) = (module.symbols(), FxHashMap::default());
    let reached = super::statics::reached(&symbols, module.declarations(Hlsl::EntryPoint), true);
    for function in module.functions().collect::<Vec<_>>() {
        function.try_walk(&mut |call| {
            let callee = call.is(Hlsl::Call).then(|| symbols[call.get(SYMBOL)]);
            let Some(external) = callee.filter(|callee| callee.is(Hlsl::External)) else { return Ok(()) };
            if reached.contains(&function) {
                let name = unmangled(external.get(LINK_NAME));
                if options.target == Target::Spirv || !options.profile.is_library() {
                    return Err(call.error(format!("function '{name}' is called but never defined")));
                }
                check_signature(external, name)?;
            }
            let wrapper = wrappers.entry(external).or_insert_with(|| wrap_external(module, external, names));
            call.set(SYMBOL, wrapper.get(NAME));
            Ok(())
        })?;
    }
    Ok(())
}

fn wrap_external<'c>(module: Module<'c>, external: Op<'c>, names: &mut Names) -> Op<'c> {
    let wrapper = new_function(module, external, format!("{}.call", external.get(NAME)), names);
    let mut builder = Builder::new(wrapper);
    let (mut arguments, mut written, mut results) = (Values::new(), Values::new(), Types::new());
    for parameter in split_signature(external.try_get(SIGNATURE)).0 {
        if is_written(parameter) {
            let pointer = wrapper.block(0).add_argument(module.context().pointer(parameter.ty, Space::Function));
            arguments.push(builder.load(pointer));
            written.push(pointer);
            results.push(parameter.ty);
        } else {
            arguments.push(wrapper.block(0).add_argument(parameter.ty));
        }
    }
    results.extend(external.try_get(RESULT));
    let results = builder.create(Hlsl::CallExternal, &arguments, &results).with(SYMBOL, external.get(NAME)).results();
    written.iter().zip(&results).for_each(|(&pointer, &value)| builder.store(pointer, value));
    builder.create(Hlsl::Return, &results[written.len()..], &[]);
    wrapper
}
