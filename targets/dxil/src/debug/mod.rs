//! Debug information. The `DXIL` part never has any: a copy of its module gets it, and becomes the `ILDB` part.
//!
//! ```text
//! container:  … ILDB (-Qembed_debug)  ILDN  HASH  DXIL
//! PDB:        stream 5 is a container of  ILDN  HASH  SRCI  STAT  VERS  ILDB (-Zi)
//! ```

mod bodies;
mod pdb;
mod read;
mod scopes;
mod source_info;
mod types;

pub(crate) use bodies::{Held, Mark, Trace};
pub use pdb::Pdb;
pub use read::{CompilerVersion, DebugInfo};

use crate::bitcode::nodes::Nodes;
use crate::bitcode::{self, Metadata};
use crate::container::{self, Bytes, Container, md5};
use crate::statistics::{RESOURCE_NAME, resource_records};
use hlsl_ir::Module;
use hlsl_ir::debug::Scope;
use hlsl_language::{DebugLevel, DebugOptions, HashInput, Options, PRODUCER};

/// What a shader was compiled from.
#[derive(Clone, Copy)]
struct Origin<'a> {
    /// Names and texts, starting with the main file.
    sources: &'a [(&'a str, &'a str)],
    arguments: &'a [(String, String)],
}

/// Gives `module` the resource names, lines, scopes and variables of `source`, from which it was exported.
fn describe<'c>(
    mut module: bitcode::Module,
    source: Module<'c>,
    traces: &[Trace<'c>],
    options: &Options,
) -> bitcode::Module {
    for (_, name, record) in resource_records(&module, source) {
        let name = Nodes::new(&mut module).add(Metadata::String(name.to_owned()));
        if let Metadata::Node(operands) = &mut module.metadata[record as usize] {
            operands[RESOURCE_NAME] = Some(name);
        }
    }
    let mut describer = scopes::Describer::new(&mut module, source, options);
    traces.iter().for_each(|trace| describer.define(Scope::of(trace.function), &trace.name));
    traces.iter().for_each(|trace| describer.body(trace));
    describer.finish(source);
    module
}

/// Adds the debug parts that the options ask for to the finished container of `module`, and makes the PDB.
pub(crate) fn attach<'c>(
    finished: Vec<u8>,
    module: bitcode::Module,
    source: Module<'c>,
    traces: &[Trace<'c>],
    options: &Options,
) -> (Vec<u8>, Option<Pdb>) {
    if matches!(options.debug, DebugOptions { level: DebugLevel::None, hash: None, pdb: None, .. }) {
        return (finished, None);
    }
    let described = options.describes_variables().then(|| describe(module, source, traces, options));
    let mut container = Container::parse_ignoring_checksum(&finished).expect("the container was just written");
    let (sources, debug) = (source.sources(), &options.debug);
    let implied = [("T".to_owned(), options.profile.to_string())];
    let origin =
        Origin { sources: &sources, arguments: if debug.arguments.is_empty() { &implied } else { &debug.arguments } };
    let source_info = (debug.level != DebugLevel::None).then(|| source_info::write(origin));

    let [mut hash, program] = [*b"HASH", *b"DXIL"].map(|name| container.remove_part(name).unwrap_or_default());
    if let Some(source_info) = source_info.as_ref().filter(|_| debug.hash == Some(HashInput::Source)) {
        const INCLUDES_SOURCE: u32 = 1;
        hash = [&INCLUDES_SOURCE.to_le_bytes()[..], &md5(&[&program[..], source_info].concat())].concat().into();
    }
    let digest = hash.last_chunk().copied().unwrap_or_default();
    let name = debug.pdb.clone().filter(|name| !name.ends_with(['/', '\\']));
    let name = name.unwrap_or_else(|| format!("{:032x}.pdb", u128::from_be_bytes(digest)));
    let debug_program = |with_origin: bool| {
        let mut module = described.clone()?;
        add_origin(&mut module, if with_origin { origin } else { Origin { sources: &[("", "")], arguments: &[] } });
        Some(container::with_bitcode(&program, &bitcode::write(&module)))
    };

    let pdb = source_info.map(|source_info| {
        let parts = [
            (*b"ILDN", Some(name_part(&name))),
            (*b"HASH", Some(hash.to_vec())),
            (*b"SRCI", Some(source_info).filter(|_| !debug.sources_in_module)),
            (*b"STAT", container.part(*b"STAT").map(<[u8]>::to_vec)),
            (*b"VERS", Some(version_part())),
            (*b"ILDB", debug_program(debug.sources_in_module)),
        ];
        let mut contents = Container::default();
        parts
            .into_iter()
            .filter_map(|(name, part)| Some((name, part?)))
            .for_each(|(name, part)| contents.set_part(name, part));
        Pdb { name: name.clone(), bytes: pdb::write(digest, &contents.to_bytes()) }
    });
    if let Some(embedded) = debug.embed.then(|| debug_program(true)).flatten() {
        container.set_part(*b"ILDB", embedded);
    }
    container.set_part(*b"ILDN", name_part(&name));
    container.set_part(*b"HASH", hash);
    container.set_part(*b"DXIL", program);
    (container.to_bytes(), pdb)
}

/// Adds the `dx.source.*` metadata. Readers expect it even where a PDB has the sources in another part.
fn add_origin(module: &mut bitcode::Module, origin: Origin<'_>) {
    let mut nodes = Nodes::new(module);
    let mut texts = |texts: &[&str]| {
        let operands = texts.iter().map(|&text| Some(nodes.add(Metadata::String(text.to_owned())))).collect();
        nodes.add(Metadata::Node(operands))
    };
    let defines: Vec<_> =
        origin.arguments.iter().filter(|(name, _)| name == "D").map(|(_, value)| &value[..]).collect();
    let arguments = hlsl_language::command_line(origin.arguments);
    let named = [
        ("contents", origin.sources.iter().map(|&(name, text)| texts(&[name, text])).collect()),
        ("defines", vec![texts(&defines)]),
        ("mainFileName", vec![texts(&[origin.sources.first().map_or("", |main| main.0)])]),
        ("args", vec![texts(&arguments.iter().map(String::as_str).collect::<Vec<_>>())]),
    ];
    module.named_metadata.extend(named.map(|(name, nodes)| (format!("dx.source.{name}"), nodes)));
}

fn name_part(name: &str) -> Vec<u8> {
    let mut part = Bytes::default();
    part.word((name.len() as u32) << 16);
    part.text(name);
    part.pad_to_word();
    part.0
}

/// The version is DXC's 1.8, since tools choose features by it. The texts are those of a commit and of a release.
fn version_part() -> Vec<u8> {
    let mut part = Bytes::default();
    part.words([8 << 16 | 1, 0, 0, 2 * (PRODUCER.len() as u32 + 1)]);
    part.text(PRODUCER);
    part.text(PRODUCER);
    part.pad_to_word();
    part.0
}
