//! Debug information: `OpSource` and `OpLine`, or one of two sets of extended instructions that also have scopes, types
//! and variables.
//!
//! `NonSemantic.Shader.DebugInfo.100` is `OpenCL.DebugInfo.100` with the id of a constant for each literal, and with
//! instructions of its own for lines.

mod code;
mod scopes;
mod sources;
mod types;

use crate::requirements;
use crate::writer::{Id, Section, Words, Writer, string};
use hlsl_ir::debug::Scope;
use hlsl_ir::{Module, Result, Type};
use hlsl_language::{Scalar, SpirvDebug};
use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as Info, Op as Code};

/// `FlagIsPublic`.
const PUBLIC: u32 = 3;

#[derive(Default)]
pub(crate) struct Debug<'c> {
    /// The extended instructions outside functions, which follow all other declarations.
    pub declarations: Section,
    has_lines: bool,
    /// The extended set, if there is one.
    set: Option<Id>,
    is_vulkan: bool,
    /// The main file is the first.
    files: Vec<sources::File<'c>>,
    strings: FxHashMap<&'c str, Id>,
    /// The instructions that are written once, by their operands.
    shared: FxHashMap<Words, Id>,
    /// With the size in bits.
    types: FxHashMap<Type<'c>, (Id, u32)>,
    scopes: FxHashMap<Scope<'c>, Id>,
    /// The function that is being written, and its id.
    function: Option<(Scope<'c>, Id)>,
    /// What holds in the open block.
    pub current: code::Current<'c>,
    /// The variables that have had a value. Only those can lose one.
    known: rustc_hash::FxHashSet<Id>,
}

/// An operand of an extended instruction.
#[derive(Clone, Copy)]
enum Operand<'t> {
    Of(Id),
    Text(&'t str),
    /// A literal for OpenCL, and a constant for Vulkan.
    Number(u32),
    Constant(u32),
}

impl<'c> Writer<'c, '_> {
    pub fn start_debug_information(&mut self, module: Module<'c>) -> Result {
        use SpirvDebug::*;
        if !self.options.describes_sources() {
            return Ok(());
        }
        let has = |kinds| self.options.debug.spirv_has(kinds);
        self.debug.is_vulkan = has(&[Vulkan, VulkanWithSource]);
        self.debug.has_lines = self.options.describes_variables() || has(&[Line]);
        if self.debug.is_vulkan {
            let lacking = |_| format!("-fspv-debug=vulkan needs -fspv-extension={} too", requirements::NON_SEMANTIC);
            self.requirements
                .extension(requirements::NON_SEMANTIC)
                .map_err(lacking)
                .map_err(|text| self.error(text))?;
        }
        let set = if self.debug.is_vulkan { "NonSemantic.Shader.DebugInfo.100" } else { "OpenCL.DebugInfo.100" };
        self.debug.set = self.options.describes_variables().then(|| self.instruction_set(set));
        self.describe_sources(module)
    }

    fn debug_string(&mut self, text: &'c str) -> Id {
        self.debug.strings.get(text).copied().unwrap_or_else(|| {
            let id = self.new_string(text);
            *self.debug.strings.entry(text).or_insert(id)
        })
    }

    fn new_string(&mut self, text: &str) -> Id {
        let id = self.fresh();
        self.strings.add_parts(Code::String, &[&[id], &string(text)]);
        id
    }

    /// The words of an extended instruction that follow its set.
    fn debug_words(&mut self, instruction: Info, operands: &[Operand<'c>]) -> Result<Words> {
        let word = |&operand| match operand {
            Operand::Of(id) => Ok(id),
            Operand::Text(text) => Ok(self.debug_string(text)),
            Operand::Number(number) if !self.debug.is_vulkan => Ok(number),
            Operand::Number(number) | Operand::Constant(number) => {
                self.constant(self.context.scalar(Scalar::U32), &mut &[number.into()][..])
            }
        };
        std::iter::once(Ok(instruction as u32)).chain(operands.iter().map(word)).collect()
    }

    /// The words of an extended instruction up to its set.
    fn debug_head(&mut self, id: Id) -> [u32; 3] {
        [self.void().0, id, self.debug.set.unwrap_or_default()]
    }

    /// Writes an instruction outside functions, unless it has been written.
    fn declare(&mut self, instruction: Info, operands: &[Operand<'c>]) -> Result<Id> {
        let words = self.debug_words(instruction, operands)?;
        if let Some(&id) = self.debug.shared.get(&words) {
            return Ok(id);
        }
        let id = self.fresh();
        self.declare_as(id, &words);
        Ok(*self.debug.shared.entry(words).or_insert(id))
    }

    fn declare_as(&mut self, id: Id, words: &[u32]) {
        let head = self.debug_head(id);
        self.debug.declarations.add_parts(Code::ExtInst, &[&head, words]);
    }

    /// Writes an instruction into the open block.
    fn state(&mut self, instruction: Info, operands: &[Operand<'c>]) -> Result {
        let (words, id) = (self.debug_words(instruction, operands)?, self.fresh());
        let head = self.debug_head(id);
        self.code.add_parts(Code::ExtInst, &[&head, &words]);
        Ok(())
    }
}
