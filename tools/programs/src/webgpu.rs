//! The flags that describe the pipeline of a WGSL or SPIR-V input.

use hlsl_mlir::language::Profile;
use hlsl_mlir::translate::{Pipeline, Register};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "WGSL and SPIR-V")]
pub struct PipelineFlags {
    /// Give an override a value, by its @id or else its name
    #[arg(long = "override", value_name = "NAME=VALUE", value_parser = parse_override)]
    overrides: Vec<(String, f64)>,
    /// Give a resource a register [default: BINDING,GROUP]
    #[arg(long = "bind", value_name = "GROUP:BINDING=REGISTER[,SPACE[,COUNT]]", value_parser = parse_binding)]
    bindings: Vec<((u32, u32), Register)>,
    /// The constant buffer of var<immediate>
    #[arg(long, value_name = "REGISTER[,SPACE]", value_parser = parse_register)]
    immediates: Option<Register>,
    /// The constant buffer of the first vertex and instance, or of the group counts
    #[arg(long, value_name = "REGISTER[,SPACE]", value_parser = parse_register)]
    special_constants: Option<Register>,
    /// Keep only these locations of a vertex shader's outputs
    #[arg(long, value_name = "LOCATION,...", value_delimiter = ',')]
    fragment_inputs: Option<Vec<u32>>,
    /// Leave indices unchecked
    #[arg(long)]
    unchecked_indices: bool,
    /// Leave workgroup memory undefined at the start
    #[arg(long)]
    uninitialized_workgroup_memory: bool,
}

impl PipelineFlags {
    pub fn pipeline(&self, entry_point: Option<String>, profile: Option<Profile>) -> Pipeline {
        let mut pipeline = Pipeline::default();
        pipeline.entry_point = entry_point;
        pipeline.profile = profile;
        pipeline.overrides.extend(self.overrides.iter().cloned());
        pipeline.bindings.extend(self.bindings.iter().copied());
        pipeline.immediates = self.immediates;
        pipeline.special_constants = self.special_constants;
        pipeline.fragment_inputs.clone_from(&self.fragment_inputs);
        pipeline.unchecked_indices = self.unchecked_indices;
        pipeline.uninitialized_workgroup_memory = self.uninitialized_workgroup_memory;
        pipeline
    }
}

fn parse_override(text: &str) -> Result<(String, f64), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    let value = value.parse::<bool>().map(f64::from).or_else(|_| value.parse());
    Ok((name.to_owned(), value.map_err(|_| "the value must be a number, true or false")?))
}

fn numbers(text: &str, separator: char) -> Option<Vec<u32>> {
    text.split(separator).map(|number| number.parse().ok()).collect()
}

fn parse_register(text: &str) -> Result<Register, &'static str> {
    match numbers(text, ',').as_deref() {
        Some(&[number]) => Ok(Register { number, space: 0, count: None }),
        Some(&[number, space]) => Ok(Register { number, space, count: None }),
        Some(&[number, space, count]) if count > 0 => Ok(Register { number, space, count: Some(count) }),
        _ => Err("expected the number of a register, then perhaps its space, then perhaps a positive count"),
    }
}

fn parse_binding(text: &str) -> Result<((u32, u32), Register), &'static str> {
    const EXPECTED: &str = "expected GROUP:BINDING=REGISTER";
    let (place, register) = text.split_once('=').ok_or(EXPECTED)?;
    let Some(&[group, binding]) = numbers(place, ':').as_deref() else { return Err(EXPECTED) };
    Ok(((group, binding), parse_register(register)?))
}
