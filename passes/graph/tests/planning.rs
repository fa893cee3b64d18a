//! The planner's promises, on a small made-up graph.

use hlsl_pass_graph::Fact::{Dx, IntrinsicsExpanded, NoCalls, NoDeadCode, NoFallthrough, Resource, Simplified, Spirv};
use hlsl_pass_graph::{Facts, Goal, Lowering, Pass, PassGraph, PlanError};

const fn pass(name: &'static str) -> Pass {
    Pass::new(name, "", |_, _| Ok(()))
}

const PASSES: &[Pass] = &[
    pass("dce").establishes(&[NoDeadCode]),
    pass("simplify").needs(&[NoCalls]).establishes(&[Simplified, NoDeadCode]),
    pass("inline").establishes(&[NoCalls]).destroys(&[Simplified, NoDeadCode]),
    pass("bind").needs(&[NoDeadCode, NoCalls]).wants(&[Simplified]).establishes(&[Resource]),
    pass("expand").establishes(&[IntrinsicsExpanded]).destroys(&[Simplified, NoDeadCode]),
    pass("to-dx").needs(&[IntrinsicsExpanded, NoDeadCode]).wants(&[Simplified]).establishes(&[Dx]),
    pass("to-spirv").needs(&[IntrinsicsExpanded]).establishes(&[Spirv]),
];

fn plan(passes: &[Pass], facts: Facts, lowering: Lowering, optimization: u8) -> Result<Vec<&'static str>, PlanError> {
    let graph = PassGraph::new(passes.iter().copied());
    Ok(graph.plan(facts, Goal { lowering, optimization })?.iter().map(|pass| pass.name).collect())
}

fn whole_plan(lowering: Lowering, optimization: u8) -> Vec<&'static str> {
    plan(PASSES, Facts::default(), lowering, optimization).unwrap()
}

#[test]
fn a_pass_waits_for_those_that_would_undo_it() {
    assert_eq!(whole_plan(Lowering::Resource, 0), ["inline", "dce", "bind"]);
}

#[test]
fn optimizing_adds_wanted_facts_and_drops_the_passes_that_they_cover() {
    assert_eq!(whole_plan(Lowering::Resource, 3), ["inline", "simplify", "bind"]);
}

#[test]
fn a_destroyed_fact_is_established_again_only_where_it_is_needed() {
    assert_eq!(whole_plan(Lowering::Dx, 0), ["inline", "dce", "bind", "expand", "dce", "to-dx"]);
    assert_eq!(whole_plan(Lowering::Dx, 3), ["inline", "simplify", "bind", "expand", "simplify", "to-dx"]);
    assert_eq!(whole_plan(Lowering::Spirv, 3), ["inline", "simplify", "bind", "expand", "to-spirv"]);
}

#[test]
fn planning_again_after_any_pass_gives_the_rest() {
    for (lowering, optimization) in [(Lowering::Dx, 0), (Lowering::Dx, 3), (Lowering::Spirv, 3)] {
        let whole = whole_plan(lowering, optimization);
        let mut facts = Facts::default();
        for (index, name) in whole.iter().enumerate() {
            facts = PASSES.iter().find(|pass| pass.name == *name).unwrap().facts_after(facts);
            assert_eq!(plan(PASSES, facts.clone(), lowering, optimization).unwrap(), whole[index + 1..]);
        }
    }
}

#[test]
fn independent_needs_are_met_in_the_order_given() {
    let providers = [pass("inline").establishes(&[NoCalls]), pass("cases").establishes(&[NoFallthrough])];
    let first = |last: Pass| plan(&[providers[0], providers[1], last], Facts::default(), Lowering::Resource, 0);
    let bind = pass("bind").establishes(&[Resource]);
    assert_eq!(first(bind.needs(&[NoCalls, NoFallthrough])).unwrap(), ["inline", "cases", "bind"]);
    assert_eq!(first(bind.needs(&[NoFallthrough, NoCalls])).unwrap(), ["cases", "inline", "bind"]);
}

#[test]
fn an_earlier_pass_replaces_a_later_one_with_the_same_fact() {
    let passes = [&[pass("my-lowering").establishes(&[Spirv])], PASSES].concat();
    let facts = Facts::default().with(&[Resource]);
    assert_eq!(plan(&passes, facts, Lowering::Spirv, 3).unwrap(), ["my-lowering"]);
}

#[test]
fn a_fact_without_a_pass_is_named() {
    assert_eq!(
        plan(&PASSES[3..], Facts::default(), Lowering::Dx, 0),
        Err(PlanError::NoProvider { fact: NoDeadCode, passes: vec!["bind", "to-dx"] })
    );
}

#[test]
fn circles_are_refused() {
    let bind = pass("bind").needs(&[NoCalls, Simplified]).establishes(&[Resource]);
    let (inline, simplify) = (pass("inline").establishes(&[NoCalls]), pass("simplify").establishes(&[Simplified]));
    for passes in [
        [bind, inline.needs(&[Simplified]), simplify.needs(&[NoCalls])],
        [bind, inline.destroys(&[Simplified]), simplify.destroys(&[NoCalls])],
    ] {
        let Err(PlanError::Circle(mut names)) = plan(&passes, Facts::default(), Lowering::Resource, 0) else {
            panic!()
        };
        names.sort_unstable();
        assert_eq!(names, ["inline", "simplify"]);
    }
}

#[test]
fn one_target_does_not_lead_to_the_other() {
    let error = plan(PASSES, Facts::default().with(&[Resource, Dx]), Lowering::Spirv, 0).unwrap_err();
    assert_eq!(error.to_string(), "the module is already lowered to 'dx', so it cannot be lowered to 'spirv'");
}

#[test]
fn the_drawing_has_every_relation() {
    let dot = PassGraph::new(PASSES.iter().copied()).to_dot();
    assert!(dot.starts_with("digraph {") && dot.contains("label = \"to-dx\", shape = box"));
    let counts = ["needs", "wants", "establishes", "destroys"].map(|word| dot.matches(word).count());
    assert_eq!(counts, [6, 2, 8, 4]);
}

#[test]
fn a_pass_from_outside_is_planned_before_what_it_precedes() {
    const MINE: hlsl_pass_graph::Fact = hlsl_pass_graph::Fact::Custom("mine.done");
    let mine = pass("mine").establishes(&[MINE]).precedes(&[Spirv]);
    let passes = [mine, pass("lower").establishes(&[Spirv]), pass("other").establishes(&[Dx])];
    let facts = || Facts::default().with(&[Resource]);
    assert_eq!(plan(&passes, facts(), Lowering::Spirv, 0).unwrap(), ["mine", "lower"]);
    assert_eq!(plan(&passes, facts().with(&[MINE]), Lowering::Spirv, 0).unwrap(), ["lower"]);
    assert_eq!(plan(&passes, facts(), Lowering::Dx, 0).unwrap(), ["other"]);

    let circle = plan(&[mine.needs(&[Spirv]), passes[1]], facts(), Lowering::Spirv, 0).unwrap_err();
    assert_eq!(circle.to_string(), "the passes 'mine', 'lower' need or undo one another in a circle");
}
