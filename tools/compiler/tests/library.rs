//! The library as its host sees it.

use hlsl_mlir::language::{Keyword, ShaderModel};
use hlsl_mlir::translate::{self, Format, Printing};
use hlsl_mlir::{Error, Extension, Includes, NoIncludes, Output, Position, Settings, Source, compile};
use hlsl_pass_graph::{Fact, Facts, Goal, Lowering, Pass};
use std::io;

fn settings(flags: &str) -> Settings {
    Settings::from_flags(flags.split(' ')).unwrap()
}

fn compile_text(text: &str, flags: &str, includes: &mut (dyn Includes + Send)) -> Result<Output, Error> {
    compile(Source { name: "a.hlsl", contents: text.as_bytes() }, &settings(flags), includes)
}

fn storing(value: &str) -> String {
    format!("RWBuffer<uint> Out; [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {{ Out[0] = {value}; }}")
}

struct Header(fn(&str) -> io::Result<Vec<u8>>);

impl Includes for Header {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        self.0(path)
    }
}

#[test]
fn includes_come_from_the_host() {
    let text = format!("#include \"seven.h\"\n{}", storing("SEVEN"));
    let included = compile_text(&text, "-T cs_6_0", &mut Header(|_| Ok(b"#define SEVEN 7".into())));
    assert_eq!(included.unwrap().bytes, compile_text(&storing("7"), "-T cs_6_0", &mut NoIncludes).unwrap().bytes);
}

#[test]
fn an_error_has_its_place_as_data() {
    let error = compile_text("\n  nothing here;", "-T cs_6_0", &mut NoIncludes).unwrap_err();
    assert_eq!(error.diagnostics[0].position(), Some(Position { file: "a.hlsl".into(), line: 2, column: 3 }));
}

#[test]
fn a_panic_comes_back_as_an_error() {
    let error = compile_text("#include \"a.h\"", "-T cs_6_0", &mut Header(|_| panic!("no disk"))).unwrap_err();
    assert_eq!(error.diagnostics[0].message(), "internal compiler error in the front end: no disk");
}

#[test]
fn settings_made_by_hand_are_checked() {
    let mut settings = Settings::default();
    settings.options.profile.model = ShaderModel(6, 9);
    let error = compile(Source { name: "a.hlsl", contents: b"" }, &settings, &mut NoIncludes).unwrap_err();
    assert_eq!(error.to_string(), "error: the profile cs_6_9 is not supported: shader models 6.0 to 6.8 are");
}

#[test]
fn threads_with_small_stacks_compile_deep_input_to_the_same_bytes() {
    let text = storing(&("i * i + ".repeat(2000) + "1"));
    for flags in ["-T cs_6_0", "-T cs_6_0 -spirv"] {
        let work = || compile_text(&text, flags, &mut NoIncludes).unwrap();
        let outputs = std::thread::scope(|scope| {
            let start = || std::thread::Builder::new().stack_size(64 << 10).spawn_scoped(scope, work).unwrap();
            [start(), start(), start()].map(|thread| thread.join().unwrap())
        });
        assert!(outputs.iter().all(|output| *output == outputs[0]));
    }
}

#[test]
fn a_small_stack_is_enough_to_list_reflect_link_and_translate() {
    let structs: String = (1..50).map(|depth| format!("struct S{depth} {{ S{} x; }};", depth - 1)).collect();
    let shader = storing(&format!("s{}", ".x".repeat(50)));
    let text = format!("struct S0 {{ uint x; }}; {structs} S49 s; {shader}");
    let work = || {
        let source = Source { name: "a.hlsl", contents: text.as_bytes() };
        for flags in ["-T cs_6_0 -spirv", "-T cs_6_0"] {
            let unit = hlsl_mlir::emit_module(source, &settings(flags), &mut NoIncludes).unwrap();
            let linked = hlsl_mlir::link(&[Source { name: "unit", contents: &unit.bytes }], &settings(flags)).unwrap();
            assert!(linked.listing().unwrap().contains("S49"));
            assert_eq!(linked.reflection().unwrap().resources.len(), 2);
        }
        let dxil = compile(source, &settings("-T cs_6_0 -Zi"), &mut NoIncludes).unwrap();
        assert_eq!(hlsl_mlir::object::debug_info(&dxil.pdb.unwrap().bytes).unwrap().sources.len(), 1);
        let container = Source { name: "a.dxil", contents: &dxil.bytes };
        assert!(translate::from_dxil(container, &Settings::default(), Format::Dxil).is_ok());
    };
    std::thread::scope(|scope| {
        drop(std::thread::Builder::new().stack_size(64 << 10).spawn_scoped(scope, work).unwrap())
    });
}

#[test]
fn every_way_in_runs_the_passes_of_the_extension() {
    const PASSES: &[Pass] = &[Pass::new("refuse", "Refuse every shader", |module, _| {
        Err(hlsl_ir::Error::new(module.location(), "not today"))
    })
    .establishes(&[Fact::Custom("refused")])
    .precedes(&[Fact::Resource])];

    let (text, mut settings) = (storing("i"), settings("-T cs_6_0"));
    let source = Source { name: "a.hlsl", contents: text.as_bytes() };
    let [ir, dxil] = [Format::Ir(Printing::Text), Format::Dxil]
        .map(|format| translate::from_hlsl(source, &settings, &mut NoIncludes, format).unwrap().bytes);
    assert_eq!(dxil, compile(source, &settings, &mut NoIncludes).unwrap().bytes);

    settings.extension = Extension::new(PASSES);
    let [ir, dxil] = [&ir, &dxil].map(|contents| Source { name: "stored", contents });
    for error in [
        translate::from_ir(ir, settings.extension, Format::Spirv).unwrap_err(),
        translate::kernels(ir, settings.extension, Format::Dxil).unwrap_err(),
        translate::from_dxil(dxil, &settings, Format::Spirv).unwrap_err(),
        hlsl_mlir::link(&[ir], &settings).unwrap_err(),
    ] {
        assert!(error.diagnostics[0].message().ends_with("not today"), "{error}");
    }
}

#[test]
fn every_plan_begins_with_the_shared_one_and_can_be_resumed_after_any_pass() {
    let graph = Extension::NONE.graph();
    for (lowering, optimization) in
        Lowering::ALL.iter().flat_map(|&lowering| (0..4).map(move |level| (lowering, level)))
    {
        let plan = |facts, lowering| graph.plan(facts, Goal { lowering, optimization }).unwrap();
        let names = |facts, lowering| plan(facts, lowering).iter().map(|pass| pass.name).collect::<Vec<_>>();
        let mut facts = Facts::default();
        let whole = names(facts.clone(), lowering);
        assert!(whole.starts_with(&names(facts.clone(), Lowering::Resource)));
        for (index, pass) in plan(facts.clone(), lowering).into_iter().enumerate() {
            facts = pass.facts_after(facts);
            assert_eq!(names(facts.clone(), lowering), whole[index + 1..]);
        }
    }
}

#[test]
fn every_fact_that_a_pass_needs_has_a_check() {
    let graph = Extension::NONE.graph();
    let needed: Facts = graph.passes().iter().flat_map(|pass| pass.needs).copied().collect();
    let checked: Vec<_> = graph.checks().iter().map(|check| check.fact).collect();
    // Only simplifying again would tell whether a module is simplified.
    assert_eq!(needed.with(&[Fact::Dx, Fact::Spirv]).without(&checked), Facts::from_iter([Fact::Simplified]));
}
