//! `--help` and `--completions`, from the table of flags.

use hlsl_mlir::command_line::{CommandLine, FlagDescription, Shell, Support};
use hlsl_mlir::language::{Keyword, Profile, ShaderModel, Stage};

const INTRODUCTION: &str = "\
Compiles HLSL to signed DXIL or to SPIR-V.

Usage: hlslc -T PROFILE [FLAG...] -Fo OUTPUT INPUT

Flags are DXC's, and begin with - or /. As a file, - is standard input or standard output.
@FILE stands for the arguments in that file.
";

fn working_flags() -> impl Iterator<Item = FlagDescription> {
    CommandLine::flags().filter(|flag| !flag.help.is_empty())
}

pub fn text() -> String {
    let mut text = INTRODUCTION.to_owned();
    for group in working_flags().collect::<Vec<_>>().chunk_by(|first, second| first.group == second.group) {
        text += &format!("\n{}:\n", group[0].group);
        let width = group.iter().map(|flag| flag.usage.len()).max().unwrap_or_default();
        group.iter().for_each(|flag| text += &format!("  {:<width$}  {}\n", flag.usage, flag.help));
    }
    text += "\nAccepted, with no effect on the output:\n";
    let idle = CommandLine::flags().filter(|flag| flag.support == Support::NoEffect);
    let names: Vec<_> = idle.map(|flag| format!("-{}", flag.names[0])).collect();
    names.chunks(4).for_each(|line| text += &format!("  {}\n", line.join(" ")));
    text
}

fn profiles() -> String {
    let (ShaderModel(major, oldest), ShaderModel(_, newest)) = (ShaderModel::OLDEST, ShaderModel::NEWEST);
    let models = |&stage| (oldest..=newest).map(move |minor| Profile { stage, model: ShaderModel(major, minor) });
    let names = Stage::ALL.iter().flat_map(models).map(|profile| profile.to_string());
    names.filter(|name| CommandLine::parse(["-T", name]).is_ok()).collect::<Vec<_>>().join(" ")
}

/// Flags and profiles are completed, and any other word is a file.
pub fn completions(shell: Shell) -> String {
    let profiles = profiles();
    match shell {
        Shell::Bash => {
            let flags = working_flags().map(|flag| format!("-{}", flag.names[0])).collect::<Vec<_>>().join(" ");
            format!(
                "_hlslc() {{\n  if [[ $3 == -T ]]; then COMPREPLY=($(compgen -W '{profiles}' -- \"$2\"))\n  \
                 elif [[ $2 == -* ]]; then COMPREPLY=($(compgen -W '{flags}' -- \"$2\"))\n  fi\n}}\n\
                 complete -o default -F _hlslc hlslc\n"
            )
        }
        Shell::Zsh => {
            let row = |flag: FlagDescription| format!("  '-{}:{}'\n", flag.names[0], flag.help.replace('\'', "'\\''"));
            format!(
                "#compdef hlslc\nlocal -a flags=(\n{})\nif [[ $words[CURRENT-1] == -T ]]; then compadd {profiles}\n\
                 elif [[ $PREFIX == -* ]]; then _describe flag flags\nelse _files\nfi\n",
                working_flags().map(row).collect::<String>()
            )
        }
        Shell::Fish => {
            let row = |flag: FlagDescription| {
                let name = flag.names[0].trim_end_matches('=');
                let (kind, name) = name.strip_prefix('-').map_or(("o", name), |long| ("l", long));
                let values = if name == "T" { format!(" -x -a '{profiles}'") } else { String::new() };
                format!("complete -c hlslc -{kind} {name}{values} -d '{}'\n", flag.help.replace('\'', "\\'"))
            };
            working_flags().map(row).collect()
        }
    }
}
