//! One permutation for one target: its flags, and the names of its files.

use super::Batch;
use super::config::{Mistake, Permutation};
use super::plan::short_hash;
use hlsl_mlir::Settings;
use hlsl_mlir::command_line::CommandLine;
use hlsl_mlir::language::Target;
use std::path::{Component, Path};

/// ShaderMake's default.
const SHADER_MODEL: &str = "6_5";

pub struct Job {
    pub line: usize,
    /// From the working folder.
    pub source: String,
    pub settings: Settings,
    /// The line's own, sorted by name and joined by spaces, as blobs hold them.
    pub defines: String,
    /// The file of all the permutations of this shader, within the output folder.
    pub blob: String,
    /// The file of this one alone.
    pub file: String,
}

impl Batch<'_> {
    pub(super) fn job_count(&self) -> usize {
        self.config.count() * self.targets.len()
    }

    pub(super) fn job(&self, index: usize) -> Result<Job, Mistake> {
        let permutation = self.config.permutation(index / self.targets.len())?;
        let (line, target) = (permutation.line, self.targets[index % self.targets.len()]);
        let settings = self.settings(&permutation, target).map_err(|message| (line, message))?;
        let source = Path::new(self.path).with_file_name(&permutation.source).to_string_lossy().into_owned();
        let stem = stem(&permutation, &settings.source.entry_point).map_err(|message| (line, message))?;

        let mut defines = permutation.defines;
        defines.sort_by(|first, second| first.split('=').next().cmp(&second.split('=').next()));
        let defines = defines.join(" ");
        let mark = if defines.is_empty() { String::new() } else { format!("_{:016X}", short_hash(&defines)) };
        let extension = self.request.extension.clone().unwrap_or_else(|| format!(".{target}"));
        Ok(Job {
            line,
            source,
            settings,
            defines,
            blob: format!("{stem}{extension}"),
            file: format!("{stem}{mark}{extension}"),
        })
    }

    fn settings(&self, permutation: &Permutation, target: Target) -> Result<Settings, String> {
        let stage = permutation.profile.as_deref().ok_or("the line has no -T, such as '-T ps'")?;
        let model = permutation.model.as_deref().or(self.request.shader_model.as_deref()).unwrap_or(SHADER_MODEL);
        let profile = if stage.contains('_') { stage.to_owned() } else { format!("{stage}_{model}") };

        let mut flags = self.flags.clone();
        flags.extend((target == Target::Spirv).then(|| "-spirv".to_owned()));
        flags.extend(["-T".to_owned(), profile]);
        flags.extend(permutation.entry_point.iter().flat_map(|name| ["-E".to_owned(), name.clone()]));
        flags.extend(permutation.defines.iter().flat_map(|define| ["-D".to_owned(), define.clone()]));
        flags.extend(permutation.optimization.iter().map(|level| format!("-O{level}")));
        flags.extend_from_slice(&permutation.flags[usize::from(target == Target::Spirv)]);
        let mut command = CommandLine::parse(flags).map_err(|error| error.to_string())?;
        if !command.has_only_settings() || command.input.is_some() {
            return Err("a batch takes only the flags that decide how a shader is compiled".to_owned());
        }
        if command.settings.options.debug.pdb.as_ref().is_some_and(|path| !path.ends_with(['/', '\\'])) {
            return Err("in a batch, -Fd must name a folder and end in a slash".to_owned());
        }
        command.settings.extension = self.extension;
        Ok(command.settings)
    }
}

/// As ShaderMake names it: the source's path, or with `-o` its last part in that folder, then the entry point unless it
/// is `main`, then the suffix.
fn stem(permutation: &Permutation, entry_point: &str) -> Result<String, String> {
    let source = Path::new(&permutation.source).with_extension("");
    let is_name = |part: &Component<'_>| matches!(part, Component::Normal(_));
    let mut parts: Vec<_> = source.components().filter(is_name).collect();
    if let Some(folder) = &permutation.folder {
        let folder = Path::new(folder).components().filter(|part| *part != Component::CurDir);
        parts = folder.chain(parts.pop()).collect();
    }
    let suffix = permutation.suffix.as_deref().unwrap_or_default();
    if !parts.iter().all(is_name) || [entry_point, suffix].iter().any(|name| name.contains(['/', '\\'])) {
        return Err("an output must stay inside the output folder".to_owned());
    }
    let path = parts.iter().map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/");
    Ok(if entry_point == "main" { path + suffix } else { format!("{path}_{entry_point}{suffix}") })
}

impl Job {
    /// How messages name it.
    pub fn title(&self) -> String {
        let Settings { source, options, .. } = &self.settings;
        let target = if options.target == Target::Spirv { " -spirv" } else { "" };
        format!("{} -T {} -E {}{target} {}", self.source, options.profile, source.entry_point, self.defines)
            .trim_end()
            .to_owned()
    }
}
