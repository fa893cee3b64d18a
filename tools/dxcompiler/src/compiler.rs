//! The compiler, in its three generations of interface.

use crate::arguments::{self, Define};
use crate::blob::{self, Buffer};
use crate::com::{
    Array, Borrowed, Com, Guid, IUnknown, Out, OutObject, Raw, Result, Status, WideText, interface, object,
    task_memory, to_wide,
};
use crate::includes;
use crate::result::{Kind, Outcome};
use crate::version::{IDxcVersionInfo2, IDxcVersionInfo3, Versioned};
use hlsl_mlir::command_line::{Action, CommandLine};
use hlsl_mlir::{Diagnostic, Output, Source};

interface! {
    IDxcCompiler3: IUnknown = 0x228b4687_5a6a_4730_900c_9702b2203f54 {
        fn compile(
            source: Option<&Buffer>,
            arguments: Array<WideText>,
            count: u32,
            includes: Borrowed,
            id: Option<&Guid>,
            result: OutObject,
        ) -> Result;
        fn disassemble(object: Option<&Buffer>, id: Option<&Guid>, result: OutObject) -> Result;
    }

    IDxcCompiler: IUnknown = 0x8c210bf3_011f_4422_8d70_6f9acb8db617 {
        fn compile_blob(
            source: Borrowed,
            name: WideText,
            entry_point: WideText,
            profile: WideText,
            arguments: Array<WideText>,
            count: u32,
            defines: Array<Define>,
            define_count: u32,
            includes: Borrowed,
            result: OutObject,
        ) -> Result;
        fn preprocess(
            source: Borrowed,
            name: WideText,
            arguments: Array<WideText>,
            count: u32,
            defines: Array<Define>,
            define_count: u32,
            includes: Borrowed,
            result: OutObject,
        ) -> Result;
        fn disassemble_blob(object: Borrowed, listing: OutObject) -> Result;
    }

    IDxcCompiler2: IDxcCompiler = 0xa005a9d9_b8bb_4594_b5c9_0e633bec4d37 {
        fn compile_with_debug(
            source: Borrowed,
            name: WideText,
            entry_point: WideText,
            profile: WideText,
            arguments: Array<WideText>,
            count: u32,
            defines: Array<Define>,
            define_count: u32,
            includes: Borrowed,
            result: OutObject,
            pdb_name: Out<Raw>,
            pdb: OutObject,
        ) -> Result;
    }
}

/// What DXC calls a source that the arguments do not name.
const UNNAMED_SOURCE: &str = "hlsl.hlsl";

struct Compiler;

impl Versioned for Compiler {}

pub fn create() -> Com {
    object!(Compiler => IDxcCompiler3, IDxcCompiler2, IDxcVersionInfo2, IDxcVersionInfo3)
}

/// Reads arguments, or gives the result that refuses them.
pub fn parse(arguments: &[String]) -> std::result::Result<CommandLine, Outcome> {
    CommandLine::parse(arguments).map_err(|error| Outcome::failure(Status::INVALID_ARGUMENT, format!("error: {error}")))
}

/// Does what the arguments ask with a source in UTF-8.
pub fn run(contents: &[u8], arguments: &[String], handler: Option<&Com>) -> Result<Outcome> {
    let command = match parse(arguments) {
        Ok(command) => command,
        Err(refusal) => return Ok(refusal),
    };
    let source = Source { name: command.input.as_deref().unwrap_or(UNNAMED_SOURCE), contents };
    // The `dxc` program passes `-MD` and `-MF` on, and writes what it gets back as the dependency file.
    let lists_dependencies = command.action == Action::ListDependencies || command.files.dependencies.is_some();
    let refusal = || Ok(Outcome::failure(Status::INVALID_ARGUMENT, "error: only the program takes these arguments"));
    let translate = match command.action {
        _ if command.batch.file.is_some() => return refusal(),
        Action::Compile if !lists_dependencies => hlsl_mlir::compile,
        Action::EmitModule if !lists_dependencies => hlsl_mlir::emit_module,
        Action::Compile | Action::EmitModule | Action::Preprocess | Action::ListDependencies => hlsl_mlir::preprocess,
        _ => return refusal(),
    };
    let output = match includes::with_handler(handler, |includes| translate(source, &command.settings, includes))? {
        Ok(output) => output,
        Err(error) => return Ok(failure(&command, &error.diagnostics)),
    };
    let mut outcome = if lists_dependencies {
        Outcome::new(Kind::Object, text(&command, &output.make_rule(command.main_output(), source.name)), None)
    } else if command.action == Action::Preprocess {
        let preprocessed = text(&command, &String::from_utf8_lossy(&output.bytes));
        Outcome::new(Kind::Hlsl, preprocessed, command.files.preprocessed.clone())
    } else {
        compiled(&command, &output)
    };
    if command.show_includes {
        outcome.add(Kind::Remarks, text(&command, &output.include_report()), None);
    }
    if let Some(report) = &output.time_report {
        outcome.add(Kind::TimeReport, text(&command, report), None);
    }
    add_messages(&mut outcome, &command, &output.warnings);
    Ok(outcome)
}

/// The object and its by-products.
pub fn compiled(command: &CommandLine, output: &Output) -> Outcome {
    let files = &command.files;
    let mut outcome = Outcome::new(Kind::Object, blob::binary(output.bytes.clone()), files.object.clone());
    for (kind, contents, name) in [
        (Kind::ShaderHash, output.part(*b"HASH"), &files.hash),
        (Kind::Reflection, output.reflection_parts(), &files.reflection_part),
        (Kind::RootSignature, output.root_signature(), &files.root_signature),
    ] {
        if let Some(contents) = contents {
            outcome.add(kind, blob::binary(contents), name.clone());
        }
    }
    if let Some(pdb) = &output.pdb {
        outcome.add(Kind::Pdb, blob::binary(pdb.bytes.clone()), Some(pdb.name.clone()));
    }
    outcome
}

pub fn failure(command: &CommandLine, diagnostics: &[Diagnostic]) -> Outcome {
    let mut outcome = Outcome::failure(Status::FAILED, "");
    add_messages(&mut outcome, command, diagnostics);
    outcome
}

pub fn add_messages(outcome: &mut Outcome, command: &CommandLine, diagnostics: &[Diagnostic]) {
    let messages: String = diagnostics.iter().map(|diagnostic| diagnostic.render(command.diagnostics) + "\n").collect();
    outcome.add(Kind::Errors, text(command, &messages), command.files.messages.clone());
}

fn text(command: &CommandLine, text: &str) -> Com {
    if command.wide_text { blob::wide(text) } else { blob::utf8(text) }
}

fn listing(object: &[u8]) -> Outcome {
    match hlsl_mlir::host::on_large_stack(|| hlsl_mlir::reflection::disassemble(object)) {
        Ok(text) => Outcome::new(Kind::Disassembly, blob::utf8(text), None),
        Err(error) => Outcome::failure(Status::INVALID_CONTAINER, format_args!("error: {error}")),
    }
}

impl IDxcCompiler3 for Compiler {
    fn compile(
        &self,
        source: Option<&Buffer>,
        arguments: Array<WideText>,
        count: u32,
        includes: Borrowed,
        id: Option<&Guid>,
        result: OutObject,
    ) -> Result {
        result.object(|| {
            let contents = source.ok_or(Status::INVALID_ARGUMENT)?.text()?;
            run(&contents, &arguments::read(arguments, count)?, includes.optional())?.into_object().query(id)
        })
    }

    fn disassemble(&self, object: Option<&Buffer>, id: Option<&Guid>, result: OutObject) -> Result {
        result.object(|| listing(object.ok_or(Status::INVALID_ARGUMENT)?.bytes()?).into_object().query(id))
    }
}

impl IDxcCompiler for Compiler {
    fn compile_blob(
        &self,
        source: Borrowed,
        name: WideText,
        entry_point: WideText,
        profile: WideText,
        arguments: Array<WideText>,
        count: u32,
        defines: Array<Define>,
        define_count: u32,
        includes: Borrowed,
        result: OutObject,
    ) -> Result {
        let (pdb_name, pdb) = (Out::UNWANTED, Out::UNWANTED);
        self.compile_with_debug(
            source,
            name,
            entry_point,
            profile,
            arguments,
            count,
            defines,
            define_count,
            includes,
            result,
            pdb_name,
            pdb,
        )
    }

    fn preprocess(
        &self,
        source: Borrowed,
        name: WideText,
        arguments: Array<WideText>,
        count: u32,
        defines: Array<Define>,
        define_count: u32,
        includes: Borrowed,
        result: OutObject,
    ) -> Result {
        result.object(|| {
            let arguments = [arguments::read(arguments, count)?, vec!["-P".to_owned()]].concat();
            let defines = arguments::read_defines(defines, define_count)?;
            let arguments = arguments::combine([name.optional()?, None, None], arguments, defines);
            run(&blob::text(source.get()?)?, &arguments, includes.optional()).map(Outcome::into_object)
        })
    }

    fn disassemble_blob(&self, object: Borrowed, result: OutObject) -> Result {
        result.object(|| {
            let outcome = listing(blob::bytes(object.get()?)?);
            outcome.get(Kind::Disassembly).map(|(text, _)| text.clone()).ok_or(outcome.status())
        })
    }
}

impl IDxcCompiler2 for Compiler {
    fn compile_with_debug(
        &self,
        source: Borrowed,
        name: WideText,
        entry_point: WideText,
        profile: WideText,
        arguments: Array<WideText>,
        count: u32,
        defines: Array<Define>,
        define_count: u32,
        includes: Borrowed,
        result: OutObject,
        pdb_name: Out<Raw>,
        pdb: OutObject,
    ) -> Result {
        pdb_name.offer(Raw::default);
        let mut wants_pdb = false;
        pdb.offer(|| {
            wants_pdb = true;
            None
        });
        result.object(|| {
            let names = [name.optional()?, entry_point.optional()?, profile.optional()?];
            let (arguments, defines) =
                (arguments::read(arguments, count)?, arguments::read_defines(defines, define_count)?);
            let mut arguments = arguments::combine(names, arguments, defines);
            if !wants_pdb && parse(&arguments).is_ok_and(|command| command.has_unplaced_debug_info()) {
                arguments.push("-Qembed_debug".to_owned());
            }
            let outcome = run(&blob::text(source.get()?)?, &arguments, includes.optional())?;
            if let Some((contents, name)) = outcome.get(Kind::Pdb) {
                pdb.offer(|| Some(contents.clone()));
                pdb_name.offer(|| task_memory(&to_wide(name.unwrap_or_default())).unwrap_or_default());
            }
            Ok(outcome.into_object())
        })
    }
}
