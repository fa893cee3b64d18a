//! Kernels in LLVM IR whose control flow is a random graph, held to a walk through that graph.

use hlsl_mlir::translate::{self, Format, Selection};
use std::fmt::Write;

const LANES: u32 = 8;
/// After so many blocks a lane takes only first successors, which lead forwards.
const FUEL: u32 = 60;
const HANDLE: &str = r#"target("dx.RawBuffer", i32, 1, 0)"#;

struct Block {
    successors: Vec<usize>,
    /// A block that dominates this one, and whose value it uses too.
    earlier: Option<usize>,
}

fn mix(value: u32) -> u32 {
    value.wrapping_mul(1664525).wrapping_add(1013904223)
}

fn reaches(blocks: &[Block], target: usize, avoided: usize) -> bool {
    let (mut seen, mut pending) = (vec![false; blocks.len()], vec![0]);
    while let Some(block) = pending.pop() {
        if block != avoided && !std::mem::replace(&mut seen[block], true) {
            pending.extend(&blocks[block].successors);
        }
    }
    seen[target]
}

fn graph(mut state: u32) -> Vec<Block> {
    let mut below = |limit: usize| {
        state = mix(state);
        (state >> 8) as usize % limit
    };
    let count = 3 + below(25);
    let mut blocks: Vec<_> = (0..count).map(|_| Block { successors: Vec::new(), earlier: None }).collect();
    for (index, block) in blocks[..count - 1].iter_mut().enumerate() {
        let others = (0..[0, 1, 1, 1, 3][below(5)]).map(|_| 1 + below(count - 1));
        block.successors = [index + 1].into_iter().chain(others).collect();
    }
    for index in 1..count {
        let dominators: Vec<_> = (0..index).filter(|&other| !reaches(&blocks, index, other)).collect();
        blocks[index].earlier = Some(dominators[below(dominators.len())]);
    }
    blocks
}

fn walk(blocks: &[Block], lane: u32) -> u32 {
    let (mut values, mut value, mut index) = (vec![0; blocks.len()], lane, 0);
    for steps in 1.. {
        let Block { successors, earlier } = &blocks[index];
        value = mix(value) ^ earlier.map_or(0, |earlier| values[earlier] >> 3);
        values[index] = value;
        let choice = if steps > FUEL { 0 } else { (value >> 16) as usize % successors.len().max(1) };
        let Some(&next) = successors.get(choice) else { break };
        index = next;
    }
    value
}

fn kernel(blocks: &[Block]) -> Result<String, std::fmt::Error> {
    let mut text = format!("define void @main() \"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"{LANES},1,1\" {{\n");
    for (b, Block { successors, earlier }) in blocks.iter().enumerate() {
        let edges = blocks
            .iter()
            .enumerate()
            .flat_map(|(from, block)| block.successors.iter().filter(|&&to| to == b).map(move |_| from));
        let phi = |name| edges.clone().map(|from| format!("[%{name}{from}, %b{from}]")).collect::<Vec<_>>().join(", ");
        match earlier {
            None => {
                writeln!(text, "b0: %x0 = call i32 @llvm.dx.thread.id(i32 0) %s0 = add i32 0, 0 %e0 = add i32 0, 0")?
            }
            Some(earlier) => writeln!(
                text,
                "b{b}: %x{b} = phi i32 {} %s{b} = phi i32 {} %e{b} = lshr i32 %y{earlier}, 3",
                phi("y"),
                phi("t")
            )?,
        }
        writeln!(
            text,
            "%m{b} = mul i32 %x{b}, 1664525 %a{b} = add i32 %m{b}, 1013904223 %y{b} = xor i32 %a{b}, %e{b}"
        )?;
        let Some((first, others)) = successors.split_first() else { break };
        writeln!(
            text,
            "%t{b} = add i32 %s{b}, 1 %h{b} = lshr i32 %y{b}, 16 %r{b} = urem i32 %h{b}, {}",
            successors.len()
        )?;
        writeln!(text, "%f{b} = icmp ugt i32 %t{b}, {FUEL} %c{b} = select i1 %f{b}, i32 0, i32 %r{b}")?;
        let cases: String = others.iter().zip(1..).map(|(to, case)| format!("i32 {case}, label %b{to} ")).collect();
        writeln!(text, "switch i32 %c{b}, label %b{first} [{cases}]")?;
    }
    writeln!(text, "%out = call {HANDLE} @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)")?;
    writeln!(
        text,
        "call void @llvm.dx.resource.store.rawbuffer({HANDLE} %out, i32 %x0, i32 0, i32 %y{})",
        blocks.len() - 1
    )?;
    Ok(text + "ret void }")
}

#[test]
fn random_graphs_compute_what_they_mean() {
    let seeds = std::env::var("RANDOM_GRAPHS").unwrap_or("0..20".into());
    let (first, end) = seeds.split_once("..").expect("RANDOM_GRAPHS is FIRST..END");
    let data = crate::scratch_file("data", format!("u0 = uint 0*{LANES}").as_bytes());
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let blocks = graph(seed);
        let (text, level) = (kernel(&blocks).unwrap(), ["-O3", "-Od"][seed as usize % 2]);
        let expected: String = (0..LANES).map(|lane| format!(" {}", walk(&blocks, lane))).collect();
        for format in [Format::Spirv, Format::Dxil] {
            let shader =
                translate::from_llvm(crate::source(&text), &Selection::default(), &crate::settings(level), format);
            let shader = shader.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            let results = crate::hlsl_run(&shader.bytes, &[level, "--data", data.to_str().unwrap()]);
            assert_eq!(results.trim_end(), format!("u0 = uint{expected}"), "seed {seed} as {format:?}:\n{text}");
        }
    }
}
