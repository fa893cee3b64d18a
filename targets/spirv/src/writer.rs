//! The sections of a module as they grow, and how they are put together.

use crate::control::Joins;
use crate::inline::Needs;
use crate::limits::{self, LONGEST_INSTRUCTION};
use crate::requirements::Requirements;
use hlsl_ir::{Context, Error, Location, Module, Op, Result, Type, Value};
use hlsl_language::Options;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{AddressingModel, Capability, Decoration, MemoryModel, Op as Code};

pub(crate) type Id = u32;
pub(crate) type Words = SmallVec<[u32; 12]>;

#[derive(Default)]
pub(crate) struct Section {
    pub words: Vec<u32>,
    /// Whether an instruction was too long to be written.
    overflowed: bool,
}

impl Section {
    pub fn add(&mut self, code: Code, operands: &[u32]) {
        self.add_parts(code, &[operands]);
    }

    pub fn add_parts(&mut self, code: Code, parts: &[&[u32]]) {
        self.add_raw(code as u32, parts);
    }

    /// Adds an instruction, unless the section has it.
    pub fn add_once(&mut self, code: Code, operands: &[u32]) {
        let start = self.words.len();
        self.add(code, operands);
        let (earlier, new) = self.words.split_at(start);
        if earlier.windows(new.len()).any(|words| words == new) {
            self.words.truncate(start);
        }
    }

    pub fn add_raw(&mut self, opcode: u32, parts: &[&[u32]]) {
        let length = 1 + parts.iter().map(|part| part.len()).sum::<usize>();
        self.overflowed |= length > LONGEST_INSTRUCTION;
        self.words.push((length as u32) << 16 | opcode);
        parts.iter().for_each(|part| self.words.extend_from_slice(part));
    }

    pub fn append(&mut self, other: Self) {
        self.overflowed |= other.overflowed;
        self.words.extend(other.words);
    }
}

fn too_long(location: Location<'_>) -> Error {
    Error::new(
        location,
        format!("a name, a string or an instruction needs more than SPIR-V's {LONGEST_INSTRUCTION} words"),
    )
}

/// A literal string: its bytes, and then zeros to the end of a word.
pub(crate) fn string(text: &str) -> Words {
    let mut words = Words::from_elem(0, text.len() / 4 + 1);
    text.bytes().enumerate().for_each(|(index, byte)| words[index / 4] |= u32::from(byte) << (index % 4 * 8));
    words
}

pub(crate) struct Writer<'c, 'o> {
    pub context: &'c Context,
    pub options: &'o Options,
    /// What is being written, for errors.
    pub location: Location<'c>,
    pub requirements: Requirements<'o>,
    pub needs: Needs<'c>,
    pub has_acceleration_structures: bool,
    last_id: Id,

    pub imports: Section,
    pub entry_points: Section,
    pub modes: Section,
    pub strings: Section,
    pub sources: Section,
    pub names: Section,
    pub decorations: Section,
    /// Types, constants and global variables.
    pub globals: Section,
    pub functions: Section,
    /// The variables and the blocks of the current function.
    pub locals: Section,
    pub code: Section,

    pub symbols: FxHashMap<&'c str, (Op<'c>, Id)>,
    pub types: FxHashMap<Type<'c>, Id>,
    /// Constants and most types, by the opcode and the words that follow it, but for the id.
    pub constants: FxHashMap<Words, Id>,
    pub instruction_sets: FxHashMap<&'c str, Id>,
    /// `OpTypeVoid`, and the type of a function that gives it.
    pub void: Option<(Id, Id)>,
    pub values: FxHashMap<Value<'c>, Id>,
    pub joins: Joins<'c>,
    /// The label of the block that is open.
    pub block: Option<Id>,
    /// How many constructs are around that block.
    pub depth: usize,
    /// How many structs deep each struct is, and each array of structs.
    pub struct_depths: FxHashMap<Id, usize>,
    pub debug: crate::debug::Debug<'c>,
}

impl<'c, 'o> Writer<'c, 'o> {
    pub fn new(module: Module<'c>, options: &'o Options) -> Self {
        Self {
            context: module.context(),
            options,
            location: module.location(),
            requirements: Requirements::new(&options.vulkan),
            needs: Needs::default(),
            has_acceleration_structures: false,
            last_id: 0,
            imports: Section::default(),
            entry_points: Section::default(),
            modes: Section::default(),
            strings: Section::default(),
            sources: Section::default(),
            names: Section::default(),
            decorations: Section::default(),
            globals: Section::default(),
            functions: Section::default(),
            locals: Section::default(),
            code: Section::default(),
            symbols: FxHashMap::default(),
            types: FxHashMap::default(),
            constants: FxHashMap::default(),
            instruction_sets: FxHashMap::default(),
            void: None,
            values: FxHashMap::default(),
            joins: Joins::default(),
            block: None,
            depth: 0,
            struct_depths: FxHashMap::default(),
            debug: Default::default(),
        }
    }

    pub fn fresh(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    pub fn error(&self, text: impl Into<String>) -> Error {
        Error::new(self.location, text)
    }

    pub fn require(&mut self, capabilities: impl IntoIterator<Item = Capability>) -> Result {
        let outcome = capabilities.into_iter().try_for_each(|capability| self.requirements.capability(capability));
        outcome.map_err(|text| self.error(text))
    }

    pub fn require_extension(&mut self, extension: Option<crate::requirements::Extension>) -> Result {
        extension.map_or(Ok(()), |extension| self.requirements.extension(extension)).map_err(|text| self.error(text))
    }

    pub fn name(&mut self, id: Id, name: &str) {
        if !name.is_empty() {
            self.names.add_parts(Code::Name, &[&[id], &string(name)]);
        }
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration, operands: &[u32]) {
        self.decorations.add_parts(Code::Decorate, &[&[id, decoration as u32], operands]);
    }

    pub fn instruction_set(&mut self, name: &'c str) -> Id {
        if let Some(&id) = self.instruction_sets.get(name) {
            return id;
        }
        let id = self.fresh();
        self.imports.add_parts(Code::ExtInstImport, &[&[id], &string(name)]);
        self.instruction_sets.insert(name, id);
        id
    }

    /// Checks the limits on all that has been written. An error is about the declaration that was written last.
    pub fn check_size(&self) -> Result {
        let Self { entry_points, strings, names, decorations, globals, functions, .. } = self;
        if [entry_points, strings, names, decorations, globals, functions].iter().any(|section| section.overflowed) {
            return Err(too_long(self.location));
        }
        self.check_limit(limits::IDS, self.last_id as usize)
    }

    pub fn finish(mut self) -> Result<Vec<u32>> {
        self.finish_sources();
        self.globals.append(std::mem::take(&mut self.debug.declarations));
        let requirements = &self.requirements;
        let mut all = Section::default();
        all.words.reserve(256 + self.functions.words.len() + 2 * self.globals.words.len());
        all.words.extend([spirv::MAGIC_NUMBER, 1 << 16 | requirements.version << 8, 0, self.last_id + 1, 0]);
        requirements.capabilities.iter().for_each(|&capability| all.add(Code::Capability, &[capability as u32]));
        requirements.extensions.iter().for_each(|extension| all.add(Code::Extension, &string(extension)));

        let physical = requirements.capabilities.contains(&Capability::PhysicalStorageBufferAddresses);
        let addressing = if physical { AddressingModel::PhysicalStorageBuffer64 } else { AddressingModel::Logical };
        let is_vulkan = requirements.capabilities.contains(&Capability::VulkanMemoryModel);
        let memory = if is_vulkan { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
        self.imports.add(Code::MemoryModel, &[addressing as u32, memory as u32]);

        let Self { imports, entry_points, modes, strings, sources, names, decorations, globals, functions, .. } = self;
        for section in [imports, entry_points, modes, strings, sources, names, decorations, globals, functions] {
            all.append(section);
        }
        if all.overflowed {
            return Err(too_long(self.location));
        }
        Ok(all.words)
    }
}
