//! Passes are held to the facts that they declare.

use hlsl_ir::{Error, Module, OwnedModule, Result};
use hlsl_language::Options;
use hlsl_pass_graph::Fact::{NoCalls, Simplified};
use hlsl_pass_graph::{Check, Facts, Pass, PassGraph};

/// An attribute stands in for the calls of a real module.
fn set_calls(module: Module<'_>, count: i64) -> Result {
    module.set_attribute("test.calls", module.context().integer(count));
    Ok(())
}

fn has_no_calls(module: Module<'_>, _: &Options) -> Result {
    match module.attribute("test.calls").and_then(|count| count.as_integer()) {
        Some(0) => Ok(()),
        _ => Err(Error::new(module.location(), "a call is left")),
    }
}

const INLINE: Pass = Pass::new("inline", "", |module, _| set_calls(module, 0)).establishes(&[NoCalls]);
const SIMPLIFY: Pass = Pass::new("simplify", "", |_, _| Ok(())).needs(&[NoCalls]).establishes(&[Simplified]);
const OUTLINE: Pass = Pass::new("outline", "", |module, _| set_calls(module, 1));

fn run(calls: i64, claimed: Facts, passes: &[Pass]) -> Result<Facts, String> {
    let graph = PassGraph::new([INLINE]).with_checks([Check::new(NoCalls, has_no_calls)]);
    let owned = OwnedModule::new();
    let module = owned.module();
    set_calls(module, calls).unwrap();
    claimed.record(module);
    let outcome = passes.iter().try_for_each(|pass| graph.run_checked(pass, module, &Options::default()));
    outcome.and_then(|()| Facts::of(module)).map_err(|error| error.to_string())
}

#[test]
fn facts_are_recorded_and_removed() {
    let facts = run(1, Facts::default(), &[INLINE, SIMPLIFY, OUTLINE.destroys(&[NoCalls])]);
    assert_eq!(facts, Ok(Facts::from_iter([Simplified])));
}

#[test]
fn a_need_that_holds_does_not_have_to_be_recorded() {
    assert_eq!(run(0, Facts::default(), &[SIMPLIFY]), Ok(Facts::from_iter([Simplified])));
}

#[test]
fn an_unmet_need_names_the_pass_to_run_first() {
    assert_eq!(
        run(1, Facts::default(), &[SIMPLIFY]).unwrap_err(),
        "simplify needs the fact 'no-calls', which inline establishes: a call is left"
    );
}

#[test]
fn a_false_claim_is_refused() {
    assert_eq!(
        run(1, Facts::from_iter([NoCalls]), &[SIMPLIFY]).unwrap_err(),
        "the module records the fact 'no-calls', which does not hold: a call is left"
    );
}

#[test]
fn a_pass_that_destroys_a_fact_silently_is_named() {
    assert_eq!(
        run(1, Facts::default(), &[INLINE, OUTLINE]).unwrap_err(),
        "internal compiler error: 'no-calls' does not hold after outline: a call is left"
    );
}
