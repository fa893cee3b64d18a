//! The comments on `dx.viewIdState`: which outputs depend on the view, and on which inputs.

use super::joined;
use crate::bitcode::{Constant, Module};
use crate::error::{ReadError, Result};
use crate::flags::ShaderFlags;
use crate::program::{Node, Program};
use hlsl_dx_dialect::{SIGNATURE_REGISTERS, STREAMS};
use hlsl_language::Stage;

/// How the components of one signature or stream depend on those of another. Each list has a bit for each target.
struct Table<'a> {
    sources: &'static str,
    name: String,
    targets: usize,
    on_view: Option<&'a [u64]>,
    on_sources: &'a [u64],
}

/// The words that are still to be read.
struct Words<'a>(&'a [u64]);

impl<'a> Words<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u64]> {
        self.0.split_off(..count).ok_or_else(|| ReadError::Metadata("the state of view instancing is cut short".into()))
    }

    fn count(&mut self) -> Result<usize> {
        Ok(self.take(1)?[0].min((4 * SIGNATURE_REGISTERS).into()) as usize)
    }

    fn table(&mut self, name: String, inputs: usize, has_view: bool) -> Result<Table<'a>> {
        let targets = self.count()?;
        let on_view = Some(self.take(if has_view { targets.div_ceil(32) } else { 0 })?);
        Ok(Table { sources: "Inputs", name, targets, on_view, on_sources: self.take(inputs * targets.div_ceil(32))? })
    }
}

pub(super) fn state(text: &mut String, module: &Module, program: &Program) -> Result<()> {
    let Some(value) = Node::named(module, "dx.viewIdState").next().and_then(|node| node.value(0)) else {
        return Ok(());
    };
    let Some(Constant::Data(words)) = module.constant(value) else { return Ok(()) };
    let (words, stage) = (&mut Words(words), program.profile.stage);
    let (inputs, has_view) = (words.count()?, ShaderFlags(program.flags).contains(ShaderFlags::VIEW_ID));

    put!(text, ";\n; ViewId state:\n;\n; Number of inputs: {inputs}");
    let mut tables: Vec<_>;
    if stage == Stage::Geometry {
        let table = |stream| words.table(format!("Outputs for Stream {stream}"), inputs, has_view);
        tables = (0..STREAMS).map(table).collect::<Result<_>>()?;
        put!(text, ", outputs per stream: {{ {} }}", joined(tables.iter().map(|table| table.targets), ", "));
        tables.retain(|table| table.targets > 0);
    } else {
        tables = vec![words.table("Outputs".to_owned(), inputs, has_view)?];
        put!(text, ", outputs: {}", tables[0].targets);
    }
    if let Stage::Hull | Stage::Mesh = stage {
        let (name, label) =
            if stage == Stage::Hull { ("PCOutputs", "patchconst") } else { ("Primitive Outputs", "primitive outputs") };
        tables.push(words.table(name.to_owned(), inputs, has_view)?);
        put!(text, ", {label}: {}", tables[1].targets);
    } else if stage == Stage::Domain {
        let (constants, targets) = (words.count()?, tables[0].targets);
        let on_sources = words.take(constants * targets.div_ceil(32))?;
        tables.push(Table { sources: "PCInputs", name: "Outputs".to_owned(), targets, on_view: None, on_sources });
        put!(text, ", patchconst: {constants}");
    }
    put!(text, "\n");
    tables.iter().for_each(|table| table.print_view(text));
    tables.iter().for_each(|table| table.print_sources(text));
    put!(text, ";\n");
    Ok(())
}

fn has(mask: &[u64], target: usize) -> bool {
    mask.get(target / 32).is_some_and(|word| word >> (target % 32) & 1 == 1)
}

impl Table<'_> {
    fn print_view(&self, text: &mut String) {
        if let Some(mask) = self.on_view {
            let targets = joined((0..self.targets).filter(|&target| has(mask, target)), ", ");
            put!(text, "; {} dependent on ViewId: {{ {targets} }}\n", self.name);
        }
    }

    fn print_sources(&self, text: &mut String) {
        put!(text, "; {} contributing to computation of {}:\n", self.sources, self.name);
        for target in 0..self.targets {
            let masks = self.on_sources.chunks(self.targets.div_ceil(32)).enumerate();
            let sources = joined(masks.filter(|(_, mask)| has(mask, target)).map(|(source, _)| source), ", ");
            if !sources.is_empty() {
                put!(text, ";   output {target} depends on inputs: {{ {sources} }}\n");
            }
        }
    }
}
