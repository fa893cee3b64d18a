//! A command line while it is read, and what is settled at its end.

use super::row::{Effect, Flag};
use super::values::Profile;
use super::{Action, BatchRequest, CommandLine};
use crate::{Settings, UsageError};
use hlsl_language::{LanguageVersion, Options, ShaderModel, SourceOptions, Stage, VulkanOptions};
use std::path::Path;

#[derive(Default)]
pub(super) struct Draft {
    pub command: CommandLine,
    pub profile: Option<Profile>,
    pub version: Option<LanguageVersion>,
    /// `-MD`.
    pub default_dependency_file: bool,
    inputs: Vec<String>,
    /// The argument that follows `-P`.
    after_preprocess: Option<String>,
    given: Vec<&'static Flag>,
    /// What debug information records of the command line.
    arguments: Vec<(String, String)>,
}

/// The starts of the flags that debug information leaves out: where output goes must not change that output.
const NOT_RECORDED: [&str; 6] = ["F", "M", "-cache", "-reflect", "-reproducer", "getprivate"];

/// Pairs of flags that ask for opposite things.
const OPPOSITES: &[(&str, &str)] = &[
    ("Zi", "Zs"),
    ("Zss", "Zsb"),
    ("Zpr", "Zpc"),
    ("Gfa", "Gfp"),
    ("Gec", "Ges"),
    ("fvk-use-dx-layout", "fvk-use-gl-layout"),
    ("pack-prefix-stable", "pack-optimized"),
    ("Qstrip_rootsignature", "extractrootsignature"),
];

impl Draft {
    /// `inputs` are those of the arguments that are not flags.
    pub fn new(mut inputs: Vec<String>, arguments: &[String]) -> Self {
        inputs.retain(|input| !input.is_empty());
        let is_preprocess = |argument: &String| ["-P", "/P", "-Po", "/Po"].contains(&argument.as_str());
        let after_preprocess = arguments.iter().skip_while(|argument| !is_preprocess(argument)).nth(1).cloned();
        Self { inputs, after_preprocess, ..Self::default() }
    }

    /// A question about the program wins over any work.
    pub fn ask(&mut self, action: Action) -> Result<(), String> {
        if !self.command.action.is_question() {
            self.command.action = action;
        }
        Ok(())
    }

    pub fn source(&mut self) -> &mut SourceOptions {
        &mut self.command.settings.source
    }

    pub fn options(&mut self) -> &mut Options {
        &mut self.command.settings.options
    }

    pub fn vulkan(&mut self) -> &mut VulkanOptions {
        &mut self.options().vulkan
    }

    pub fn apply(&mut self, flag: &'static Flag, values: &[&str]) -> Result<(), UsageError> {
        if values.len() < flag.form.values() {
            return Err(UsageError::MissingValue { usage: flag.usage() });
        }
        self.given.push(flag);
        if !NOT_RECORDED.iter().any(|start| flag.names[0].starts_with(start)) {
            self.arguments.extend(flag.pairs(values));
        }
        match flag.effect {
            Effect::Set { apply, .. } => apply(self, values).map_err(|expected| UsageError::InvalidValue {
                flag: flag.names[0].trim_end_matches('='),
                value: values.join(" "),
                expected,
            }),
            Effect::Heading(_) | Effect::None | Effect::Unsupported(_) => Ok(()),
        }
    }

    /// Finds the input, and names the files that are named after it.
    fn place_files(&mut self) -> Result<(), UsageError> {
        let CommandLine { action, input, units, files, batch, .. } = &mut self.command;
        // DXC's older form is `-P OUTPUT INPUT`.
        if *action == Action::Preprocess && files.preprocessed.is_none() && self.inputs.len() == 2 {
            let after_flag =
                self.after_preprocess.as_ref().and_then(|next| self.inputs.iter().position(|it| it == next));
            files.preprocessed = after_flag.map(|index| self.inputs.remove(index));
        }
        if *action == Action::Link {
            let names = self.inputs.iter().flat_map(|input| input.split(';')).filter(|name| !name.is_empty());
            *units = names.map(str::to_owned).collect();
            self.inputs = units.first().cloned().into_iter().collect();
        }
        if let [first, second, ..] = &self.inputs[..] {
            return Err(UsageError::SecondInput { first: first.clone(), second: second.clone() });
        }
        *input = self.inputs.pop();
        let beside = |extension| match input.as_deref()? {
            "-" => Some("-".to_owned()),
            input => Some(Path::new(input).with_extension(extension).to_string_lossy().into_owned()),
        };
        if *action == Action::Preprocess {
            files.preprocessed = files.preprocessed.take().or_else(|| beside("i"));
        }
        if batch.file.is_none() && *batch != BatchRequest::default() {
            return Err(UsageError::Conflict(
                "--out-dir, --out-ext, --targets, --shader-model, --blobs and --jobs need --batch",
            ));
        }
        if self.default_dependency_file {
            if batch.file.is_some() && files.dependencies.is_none() {
                return Err(UsageError::Conflict("a batch has no input for -MD to name its file after; use -MF"));
            }
            files.dependencies = files.dependencies.take().or_else(|| beside("d"));
        }
        Ok(())
    }

    /// Settles what depends on several flags, and checks that they agree.
    pub fn finish(mut self) -> Result<CommandLine, UsageError> {
        if self.command.action.is_question() {
            return Ok(self.command);
        }
        self.place_files()?;
        let Self { mut command, profile, version, given, arguments, .. } = self;
        let Settings { source, options, only_root_signature, .. } = &mut command.settings;
        for flag in &given {
            if matches!(flag.effect, Effect::Unsupported(on) if on.is_none_or(|target| target == options.target)) {
                return Err(UsageError::UnsupportedFlag(flag.names[0].trim_end_matches('=')));
            }
        }
        let is_given = |name: &str| given.iter().any(|flag| flag.names[0] == name);
        if let Some(&(first, second)) = OPPOSITES.iter().find(|(first, second)| is_given(first) && is_given(second)) {
            return Err(UsageError::Opposites(first, second));
        }
        match profile {
            None if matches!(command.action, Action::Compile | Action::Link) && command.batch.file.is_none() => {
                return Err(UsageError::MissingProfile);
            }
            None if command.action == Action::EmitModule => options.profile.stage = Stage::Library,
            None => {}
            Some(Profile::Shader(profile)) => options.profile = profile,
            Some(Profile::RootSignature(version)) => {
                (*only_root_signature, options.root_signature_version) = (true, version);
                source.root_signature_macro = Some(source.entry_point.clone());
            }
        }
        // As the `dxc` program does, for build scripts that were written for FXC.
        if (ShaderModel(4, 0)..=ShaderModel(5, 1)).contains(&options.profile.model) {
            let old = options.profile;
            options.profile.model = ShaderModel::OLDEST;
            command.warnings.push(format!("the profile {old} is compiled as {}", options.profile));
        }
        source.version = version.or(source.legacy_compatibility.then_some(LanguageVersion::V2016)).unwrap_or_default();
        options.legacy_unrolling = source.version == LanguageVersion::V2016;
        // Without a profile, the default one would be blamed for what needs a newer shader model.
        if profile.is_none() {
            options.profile.model = ShaderModel::NEWEST;
        }
        if options.describes_sources() {
            options.debug.arguments = arguments;
        }
        command.settings.check()?;
        Ok(command)
    }
}
