//! Reading what a shader was compiled from, out of the debug information of any compiler.

use super::{Pdb, source_info};
use crate::bitcode;
use crate::container::{Container, Fields, program_bitcode};
use crate::error::{ReadError, Result};
use crate::program::{Node, Program};
use hlsl_language::command_line;

/// What a PDB, or a container with debug parts, says about its shader.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DebugInfo {
    /// Names and texts. The main file is the first.
    pub sources: Vec<(String, String)>,
    /// The name of each flag without its dash, and its value. An argument that is no flag has no name.
    pub arguments: Vec<(String, String)>,
    /// A library has none.
    pub entry_point: Option<String>,
    pub profile: Option<String>,
    /// The name of the PDB.
    pub name: Option<String>,
    /// A word of flags, which is 1 if the hash is of the sources too, and the digest.
    pub hash: Option<[u8; 20]>,
    pub compiler: Option<CompilerVersion>,
    /// Whether there are lines and variables, and not only sources.
    pub is_full: bool,
}

/// The compiler that made a PDB.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CompilerVersion {
    pub major: u32,
    pub minor: u32,
    pub flags: u32,
    pub commit_count: u32,
    pub commit: String,
    pub description: String,
}

/// Texts that each end in a null.
pub(super) fn texts(bytes: &[u8]) -> impl Iterator<Item = String> {
    bytes.split(|&byte| byte == 0).map(|text| String::from_utf8_lossy(text).into_owned())
}

impl DebugInfo {
    /// Reads a PDB, a container, or a debug program alone. An LLVM module records a plain command line, in which
    /// `pair_up` finds the flags and their values.
    pub fn read(bytes: &[u8], pair_up: impl FnOnce(&[&str]) -> Vec<(String, String)>) -> Result<Self> {
        let mut info = Self::default();
        let inside = Pdb::is_one(bytes).then(|| Pdb::contents(bytes)).transpose()?;
        let bytes = inside.as_ref().map_or(bytes, |(_, container)| container);
        let container = Container::is_one(bytes).then(|| Container::parse_ignoring_checksum(bytes)).transpose()?;
        let bitcode = match &container {
            Some(container) => {
                info.read_parts(container)?;
                container.part(*b"ILDB").map(program_bitcode).transpose()?
            }
            None if bytes.starts_with(b"BC") => Some(bytes),
            None => Some(program_bitcode(bytes).map_err(|_| ReadError::NotAContainer)?),
        };
        info.is_full = bitcode.is_some();
        match bitcode {
            Some(bitcode) if info.sources.is_empty() => info.read_module(&bitcode::read(bitcode)?, pair_up)?,
            None if info.sources.is_empty() && inside.is_some() => return Err(ReadError::MissingPart(*b"SRCI")),
            _ => {}
        }
        let [entry_point, profile] = ["E", "T"].map(|flag| info.values(flag).last().map(str::to_owned));
        let default = profile.as_ref().filter(|profile| !profile.starts_with("lib")).map(|_| "main".to_owned());
        Ok(Self {
            entry_point: entry_point.or(info.entry_point).or(default),
            profile: profile.or(info.profile),
            ..info
        })
    }

    /// The value of each use of a flag. Those of `D` are the macros.
    pub fn values(&self, flag: &str) -> impl Iterator<Item = &str> {
        self.arguments.iter().filter(move |(name, _)| name == flag).map(|(_, value)| value.as_str())
    }

    /// The arguments with which to compile the shader again.
    pub fn command_line(&self) -> Vec<String> {
        command_line(&self.arguments)
    }

    /// The command line without the entry point, the profile and the macros.
    pub fn flags(&self) -> Vec<String> {
        let others = self.arguments.iter().filter(|(name, _)| !["E", "T", "D"].contains(&name.as_str()));
        command_line(&others.cloned().collect::<Vec<_>>())
    }

    fn read_parts(&mut self, container: &Container<'_>) -> Result<()> {
        self.hash = container.part(*b"HASH").and_then(|hash| hash.first_chunk().copied());
        self.name = container.part(*b"ILDN").and_then(|part| texts(part.get(4..)?).next());
        if let Some(part) = container.part(*b"VERS") {
            let mut fields = Fields::new(part, "the compiler's version");
            let [version, flags, commit_count, size] = fields.words()?;
            let mut texts = texts(fields.bytes(size)?);
            let [commit, description] = [(); 2].map(|()| texts.next().unwrap_or_default());
            let (major, minor) = (version & 0xFFFF, version >> 16);
            self.compiler = Some(CompilerVersion { major, minor, flags, commit_count, commit, description });
        }
        container.part(*b"SRCI").map_or(Ok(()), |part| source_info::read(part, self))
    }

    fn read_module(
        &mut self,
        module: &bitcode::Module,
        pair_up: impl FnOnce(&[&str]) -> Vec<(String, String)>,
    ) -> Result<()> {
        let source = |file: Node<'_>| Ok((file.text(0)?.to_owned(), file.text(1)?.to_owned()));
        self.sources = Node::named(module, "dx.source.contents").map(source).collect::<Result<_>>()?;
        if let Some(main) = Node::named(module, "dx.source.mainFileName").next() {
            let main = main.text(0)?;
            self.sources.sort_by_key(|(name, _)| name != main);
        }
        let arguments =
            Node::named(module, "dx.source.args").flat_map(|list| (0..list.len()).map(move |at| list.text(at)));
        self.arguments = pair_up(&arguments.collect::<Result<Vec<_>>>()?);
        self.profile = Some(Program::read(module)?.profile.to_string());
        let entry_point = Node::named(module, "dx.entryPoints").next().and_then(|entry| entry.text(1).ok());
        self.entry_point = entry_point.filter(|name| !name.is_empty()).map(str::to_owned);
        Ok(())
    }
}
