//! Generated shaders, run and held to values that are computed here, without the compiler's help.

mod cases;
mod element_wise;
mod host;
mod program;
mod properties;
mod random_graphs;
mod random_programs;

use hlsl_ir::OwnedModule;
use hlsl_mlir::{CommandLine, NoIncludes, Printing, Settings, Source, pipeline};
use hlsl_pass_graph::{Facts, Goal, Lowering};
use hlsl_runner::Script;
use hlsl_tools::dxil::{Translator, words};

fn settings(flags: &str) -> Settings {
    let common = "-T cs_6_2 -enable-16bit-types -fspv-target-env=vulkan1.2 generated.hlsl";
    CommandLine::parse(common.split(' ').chain(flags.split_whitespace())).unwrap().settings
}

fn source(text: &str) -> Source<'_> {
    Source { name: "generated.hlsl", contents: text.as_bytes() }
}

fn compile(shader: &str, flags: &str) -> Vec<u8> {
    let compiled = hlsl_mlir::compile(source(shader), &settings(flags), &mut NoIncludes);
    compiled.unwrap_or_else(|error| panic!("{shader}\nwith '{flags}': {error}")).bytes
}

fn lower(shader: &str, flags: &str, lowering: Lowering) -> OwnedModule {
    let (settings, graph) = (settings(flags), pipeline::graph());
    let imported = hlsl_mlir::import(source(shader), &settings, &mut NoIncludes, Printing::Bytecode).unwrap().bytes;
    let owned = OwnedModule::parse(pipeline::DIALECTS, &imported, "imported").unwrap();
    for pass in graph.plan(Facts::default(), Goal { lowering, optimization: settings.options.optimization }).unwrap() {
        graph.run_checked(pass, owned.module(), &settings.options).unwrap_or_else(|error| panic!("{shader}\n{error}"));
    }
    owned
}

/// Runs a shader as SPIR-V or, without `-spirv`, as DXIL, and gives the words that it leaves in `Out`.
fn run(shader: &str, flags: &str) -> Vec<String> {
    let (bytes, mut script) = (compile(shader, flags), Script::from_comments(shader).unwrap());
    let words = if flags.contains("-spirv") {
        words(&bytes)
    } else {
        let container = Source { name: "generated.dxil", contents: &bytes };
        Translator::new(&settings(flags).options).translate(container, &mut script).unwrap()
    };
    let results = hlsl_runner::run(&words, &script).unwrap().results;
    let line = results.lines().find_map(|line| line.strip_prefix("Out = ")).expect("the shader writes Out");
    line.split_whitespace().map(str::to_owned).collect()
}
