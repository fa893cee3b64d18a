//! The source files, and how they were compiled.

use super::Operand::{self, Number, Of, Text};
use crate::writer::{Id, Writer, string};
use hlsl_ir::{Module, Result};
use hlsl_language::{PRODUCER, ShaderModel, SpirvDebug, command_line};
use spirv::{NonsemanticShaderDebuginfo100Op as Info, Op as Code, SourceLanguage};

/// The bytes of text that fit into one instruction, beside its other operands.
const MOST_BYTES: usize = 4 * (u16::MAX as usize - 8);

pub(super) struct File<'c> {
    name: &'c str,
    /// Its `DebugSource` and the length of each line, if that has the text.
    embedded: Option<(Id, Vec<u32>)>,
}

/// A text in pieces that each fit into an instruction, and end with a line if they can.
fn pieces(mut text: &str) -> impl Iterator<Item = String> {
    let mut is_first = true;
    std::iter::from_fn(move || {
        let most = (0..=text.len().min(MOST_BYTES)).rfind(|&end| text.is_char_boundary(end))?;
        let line_end = text[..most].rfind('\n').filter(|_| most < text.len());
        let piece;
        (piece, text) = text.split_at(line_end.map_or(most, |at| at + 1));
        // A null would end the string.
        (std::mem::take(&mut is_first) || !piece.is_empty()).then(|| piece.replace('\0', " "))
    })
}

impl<'c> Writer<'c, '_> {
    pub(super) fn describe_sources(&mut self, module: Module<'c>) -> Result {
        use SpirvDebug::{Line, RichWithSource, Source, VulkanWithSource};
        let has_text = self.options.debug.spirv_has(&[Source, Line, RichWithSource, VulkanWithSource]);
        for (name, text) in module.sources() {
            let embedded =
                (has_text && self.debug.set.is_some()).then(|| self.embed(name, text)).transpose()?.flatten();
            self.debug.files.push(File { name, embedded });
            if !self.debug.is_vulkan
                && (has_text || self.debug.has_lines || self.options.debug.spirv_has(&[SpirvDebug::File]))
            {
                self.source(Some(name), has_text.then_some(text));
            }
        }
        Ok(())
    }

    /// An `OpSource`.
    fn source(&mut self, name: Option<&'c str>, text: Option<&str>) {
        let ShaderModel(major, minor) = self.options.profile.model;
        let head = [SourceLanguage::HLSL as u32, u32::from(major) * 100 + u32::from(minor) * 10];
        let (file, mut pieces) = (name.map(|name| self.debug_string(name)), text.into_iter().flat_map(pieces));
        let first = pieces.next().map(|piece| string(&piece)).unwrap_or_default();
        self.sources.add_parts(Code::Source, &[&head, file.as_slice(), &first]);
        pieces.for_each(|piece| self.sources.add(Code::SourceContinued, &string(&piece)));
    }

    /// A `DebugSource` with its text. OpenCL's set has no way to continue a long one, which `OpSource` then has alone.
    fn embed(&mut self, name: &'c str, text: &str) -> Result<Option<(Id, Vec<u32>)>> {
        if text.len() > MOST_BYTES && !self.debug.is_vulkan {
            return Ok(None);
        }
        let mut source = None;
        for piece in pieces(text) {
            let piece = Of(self.new_string(&piece));
            match source {
                None => source = Some(self.declare(Info::DebugSource, &[Text(name), piece])?),
                Some(_) => _ = self.declare(Info::DebugSourceContinued, &[piece])?,
            }
        }
        Ok(source.map(|source| (source, text.split('\n').map(|line| line.len() as u32).collect())))
    }

    /// The source, the line and the column of a place. `#line` can name one that an embedded text lacks, which is not
    /// valid; that is in a source of the same name with no text.
    pub(super) fn position(&mut self, (file, line, column): (&'c str, u32, u32)) -> Result<[Operand<'c>; 3]> {
        let embedded = self.debug.files.iter().find(|known| known.name == file).and_then(|file| file.embedded.as_ref());
        let inside = embedded.and_then(|(id, lengths)| Some((*id, *lengths.get(line.saturating_sub(1) as usize)?)));
        let (source, length) = match inside {
            Some(found) => found,
            None => (self.declare(Info::DebugSource, &[Text(file)])?, u32::MAX),
        };
        Ok([Of(source), Number(line), Number(column.min(length))])
    }

    pub(super) fn main_file(&self) -> &'c str {
        self.debug.files.first().map_or("", |file| file.name)
    }

    /// The compilation unit of a file. RenderDoc takes a function's file from its unit, so each file has its own.
    pub(super) fn unit(&mut self, file: &'c str) -> Result<Id> {
        const VERSION: u32 = 1;
        const DWARF_VERSION: u32 = 4;

        let [source, ..] = self.position((file, 0, 0))?;
        let operands = [Number(VERSION), Number(DWARF_VERSION), source, Number(SourceLanguage::HLSL as u32)];
        self.declare(Info::DebugCompilationUnit, &operands)
    }

    /// The arguments, with quotes around any that a shell would split.
    fn arguments(&self) -> String {
        let quoted = |word: String| if word.contains(' ') { format!("\"{word}\"") } else { word };
        command_line(&self.options.debug.arguments).into_iter().map(quoted).collect::<Vec<_>>().join(" ")
    }

    /// Tells a debugger how to compile an edited shader.
    pub(super) fn describe_entry_point(&mut self, function: Id) -> Result {
        let (unit, arguments) = (self.unit(self.main_file())?, self.new_string(&self.arguments()));
        self.declare(Info::DebugEntryPoint, &[Of(function), Of(unit), Text(PRODUCER), Of(arguments)]).map(drop)
    }

    /// Adds what must come after all strings and names.
    pub fn finish_sources(&mut self) {
        if self.sources.words.is_empty() {
            self.source(None, None);
        }
        // SPIR-V 1.0 lacks the instruction.
        if self.options.debug.spirv_has(&[SpirvDebug::Tool]) && self.requirements.version >= 1 {
            for text in [PRODUCER.to_owned(), format!("dxc-cl-option: {} {}", self.main_file(), self.arguments())] {
                self.names.add(Code::ModuleProcessed, &string(&text));
            }
        }
    }
}
