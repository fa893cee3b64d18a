//! Which kernels run, with what. Of a host's code, only its `gpu.launch_func`s are read.

use crate::syntax::{self, constant_number, segment, unsupported};
use hlsl_ir::{Attribute, Module, Op, Result, Value};
use rustc_hash::FxHashMap;

/// The groups of the operands of `gpu.launch_func`. A size has one for each axis.
const GRID_SIZE: usize = 1;
const BLOCK_SIZE: usize = 4;
const ARGUMENTS: usize = 11;

/// One run of a kernel, which becomes an entry point.
pub struct Launch<'c> {
    pub name: String,
    pub kernel: Op<'c>,
    pub threads: [u32; 3],
    pub groups: Option<[u32; 3]>,
    /// For each parameter, the host's value and its name. Without a host, that is the parameter itself.
    pub arguments: Vec<(Value<'c>, String)>,
}

pub fn symbol(op: Op<'_>) -> Option<&str> {
    op.upstream_attribute("sym_name")?.as_text()
}

/// The declaration that a reference such as `@outer::@inner` names, from within `scope`.
pub fn resolve<'c>(scope: Op<'c>, reference: &str) -> Option<Op<'c>> {
    reference.split("::").try_fold(scope, |scope, part| {
        scope.blocks().next()?.ops().find(|&op| symbol(op) == Some(part.trim_start_matches('@').trim_matches('"')))
    })
}

/// The `hlsl.name` of a function's argument, or else `arg` and its number. Other values are numbered as they are met.
fn name_of<'c>(value: Value<'c>, others: &mut FxHashMap<Value<'c>, usize>) -> String {
    let given = |attribute: Option<Attribute<'_>>| attribute?.as_text().map(str::to_owned);
    let Some(op) = value.definition() else {
        let attributes = value.block().parent().upstream_attribute("arg_attrs").and_then(Attribute::as_list);
        let name = attributes.and_then(|list| list.get(value.position())?.entry("hlsl.name"));
        return given(name).unwrap_or_else(|| format!("arg{}", value.position()));
    };
    let next = others.len();
    given(op.upstream_attribute("hlsl.name")).unwrap_or_else(|| format!("value{}", others.entry(value).or_insert(next)))
}

fn known_size(kernel: Op<'_>, name: &str) -> Option<[u32; 3]> {
    let sizes = syntax::numbers(kernel, name).into_iter().map(|size| size?.try_into().ok());
    sizes.collect::<Option<Vec<u32>>>()?.try_into().ok()
}

/// The host's launches in order or, if it has none, each kernel once.
pub fn find(module: Module<'_>) -> Result<Vec<Launch<'_>>> {
    let (mut sites, mut kernels) = (Vec::new(), Vec::new());
    module.body().walk(&mut |op| match op.name() {
        "gpu.launch_func" | "gpu.launch" => sites.push(op),
        "gpu.func" if op.upstream_attribute("gpu.kernel").is_some() => kernels.push(op),
        _ => {}
    });
    let (mut launches, mut others) = (Vec::<Launch<'_>>::new(), FxHashMap::default());
    for &op in if sites.is_empty() { &kernels } else { &sites } {
        let (kernel, values) =
            if sites.is_empty() { (op, parameters(op)) } else { (launched(op)?, segment(op, ARGUMENTS)) };
        let size = |first: usize, attribute| {
            let constants = [0, 1, 2].map(|axis| constant_number(*segment(op, first + axis).first()?));
            constants
                .into_iter()
                .collect::<Option<Vec<_>>>()
                .and_then(|sizes| sizes.try_into().ok())
                .or_else(|| known_size(kernel, attribute))
        };
        let unknown = || op.error("the size of a block must be constant, or be the kernel's 'known_block_size'");
        let own = symbol(kernel).unwrap_or_default();
        // Outlining gives all the kernels of one function the same name.
        let names = std::iter::once(own.to_owned()).chain((1..).map(|count| format!("{own}_{count}")));
        let name = names.into_iter().find(|name| launches.iter().all(|other| other.name != *name)).unwrap_or_default();
        let arguments = values.into_iter().map(|value| (value, name_of(value, &mut others))).collect();
        let (threads, groups) =
            (size(BLOCK_SIZE, "known_block_size").ok_or_else(unknown)?, size(GRID_SIZE, "known_grid_size"));
        launches.push(Launch { name, kernel, threads, groups, arguments });
    }
    Ok(launches)
}

/// The arguments of a kernel's block that are not its attributions of memory.
fn parameters(kernel: Op<'_>) -> Vec<Value<'_>> {
    let signature = syntax::text(kernel, "function_type");
    let arguments = kernel.block(0).arguments();
    let spelt = |count: usize| arguments[..count].iter().map(|it| it.ty().to_string()).collect::<Vec<_>>().join(", ");
    let count = (0..=arguments.len()).find(|&count| signature == format!("({}) -> ()", spelt(count)));
    arguments[..count.unwrap_or(0)].to_vec()
}

fn launched(site: Op<'_>) -> Result<Op<'_>> {
    if site.name() == "gpu.launch" {
        return Err(
            site.error("'gpu.launch' cannot be imported; 'mlir-opt --gpu-kernel-outlining' makes a kernel of it")
        );
    }
    let function = site.parent().filter(|parent| parent.name() == "func.func");
    let Some(scope) = function.and_then(Op::parent) else { return unsupported(site, "a launch inside control flow") };
    let view = segment(site, ARGUMENTS).into_iter().filter_map(Value::definition).find(|op| {
        op.each_operand().any(|operand| operand.ty().to_string().starts_with("memref<"))
            && op.value().ty().to_string().starts_with("memref<")
    });
    if let Some(view) = view {
        return unsupported(view, format_args!("a host's '{}' of a buffer", view.name()));
    }
    let kernel = resolve(scope, &syntax::text(site, "kernel")).filter(|kernel| kernel.name() == "gpu.func");
    kernel.ok_or_else(|| site.error("this launches no 'gpu.func'"))
}
