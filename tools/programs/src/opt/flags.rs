//! The flags that `hlsl-opt` has beside `mlir-opt`'s. They are taken out before LLVM reads the rest.

use crate::program::Failure;

pub const HELP: &str = "\
Runs passes of hlsl-mlir.

  --print-passes       List the passes with what each needs and establishes
  --print-pass-graph   Print the pass graph as DOT
  --explain            Say why --lower-to runs each pass
  --disable-pass=NAME  Plan without a pass
  --print-counts       Print how each pass changes the number of each operation
  --report=FILE.html   Write a page that shows the source beside the IR after each pass
";

#[derive(Default)]
pub struct Flags {
    pub print_passes: bool,
    pub print_graph: bool,
    pub explain: bool,
    pub disabled: Vec<String>,
    pub print_counts: bool,
    pub report: Option<String>,
}

impl Flags {
    /// Gives the other arguments too.
    pub fn take(arguments: Vec<String>) -> Result<(Self, Vec<String>), Failure> {
        let (mut flags, mut others) = (Self::default(), Vec::new());
        let mut arguments = arguments.into_iter();
        while let Some(argument) = arguments.next() {
            let (name, joined) =
                argument.split_once('=').map_or((&*argument, None), |(name, value)| (name, Some(value)));
            let mut value = || {
                let value = joined.map(str::to_owned).or_else(|| arguments.next());
                value.ok_or_else(|| Failure::new(format!("{name} needs a value")))
            };
            // As for LLVM's flags, one dash is as good as two.
            match (name.strip_prefix('-').map(|name| name.trim_start_matches('-')), joined) {
                (Some("print-passes"), None) => flags.print_passes = true,
                (Some("print-pass-graph"), None) => flags.print_graph = true,
                (Some("explain"), None) => flags.explain = true,
                (Some("print-counts"), None) => flags.print_counts = true,
                (Some("disable-pass"), _) => flags.disabled.push(value()?),
                (Some("report"), _) => flags.report = Some(value()?),
                _ => others.push(argument),
            }
        }
        Ok((flags, others))
    }
}
