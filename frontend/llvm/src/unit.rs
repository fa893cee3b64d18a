//! What the functions of one import share.

use crate::forms::Forms;
use crate::memory::Storage;
use crate::outline::Outline;
use crate::reference::Base;
use crate::types::Types;
use crate::{Result, dxil, kernels, malformed};
use hlsl_dialect::{ENTRY_NAME, Hlsl, STAGE, SYMBOL};
use hlsl_dxil::assembly::Extensions;
use hlsl_dxil::bitcode;
use hlsl_ir::property::NAME;
use hlsl_ir::{Context, Module, Op, OpKind, OwnedModule};
use hlsl_language::{Options, Stage, VulkanEnvironment};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

pub(crate) struct Unit<'m, 'c> {
    pub source: &'m bitcode::Module,
    pub module: Module<'c>,
    pub options: Options,
    pub types: Types<'m>,
    pub forms: Forms,
    /// The memory of each global that has been used.
    pub globals: FxHashMap<u32, Storage<'c>>,
    /// The globals that stand for a resource, or for a member of a constant buffer at an offset.
    pub aliases: FxHashMap<u32, (Base<'c>, u32)>,
    pub outlines: FxHashMap<u32, Rc<Outline>>,
    pub dxil: dxil::Declarations<'m, 'c>,
    pub kernels: kernels::Declarations<'m, 'c>,
    /// How many instructions have been imported, counting those of a function at each call.
    pub instructions: usize,
    may_raise_vulkan: bool,
    names: FxHashSet<String>,
    first_function: Option<Op<'c>>,
}

/// Makes a module of what `fill` declares.
pub(crate) fn import<'m>(
    source: &'m bitcode::Module,
    extensions: Option<&'m Extensions>,
    options: Options,
    fill: impl for<'c> FnOnce(&mut Unit<'m, 'c>) -> Result,
) -> Result<OwnedModule> {
    let owned = OwnedModule::new();
    let mut unit = Unit {
        source,
        module: owned.module(),
        types: Types::new(source, extensions, options.native_16bit),
        may_raise_vulkan: options.vulkan.environment == VulkanEnvironment::default(),
        options,
        forms: Forms::new(),
        globals: FxHashMap::default(),
        aliases: FxHashMap::default(),
        outlines: FxHashMap::default(),
        dxil: dxil::Declarations::default(),
        kernels: kernels::Declarations::new(extensions),
        instructions: 0,
        names: FxHashSet::default(),
        first_function: None,
    };
    fill(&mut unit)?;
    hlsl_dialect::set_options(unit.module, &unit.options);
    // No validator has seen the input, and the passes trust what they are given.
    unit.module.verify().map_err(|error| malformed(error.message.text))?;
    drop(unit);
    Ok(owned)
}

impl<'c> Unit<'_, 'c> {
    pub fn context(&self) -> &'c Context {
        self.module.context()
    }

    /// Makes a declaration with this name, or one like it if that is taken. Functions come last.
    pub fn declare(&mut self, kind: impl OpKind, name: &str) -> Op<'c> {
        let is_function = kind.info().role == hlsl_ir::Role::Function;
        let point = self.first_function.filter(|_| !is_function).map_or(self.module.body().end(), Op::before);
        let op = hlsl_ir::Builder::new(point, self.context().unknown_location()).create(kind, &[], &[]);
        self.first_function = self.first_function.or(is_function.then_some(op));
        let numbered = (self.names.len()..).map(|number| format!("{name}.{number}"));
        let mut candidates = std::iter::once(name.to_owned()).chain(numbered).filter(|name| !name.is_empty());
        op.with(NAME, &candidates.find(|name| self.names.insert(name.clone())).unwrap_or_default())
    }

    /// Declares an entry point, and gives it with its empty function.
    pub fn declare_entry_point(&mut self, name: &str, stage: Stage) -> (Op<'c>, Op<'c>) {
        let function = self.declare(Hlsl::Func, name);
        let entry_point = hlsl_ir::Builder::before(function).create(Hlsl::EntryPoint, &[], &[]);
        self.first_function = self.first_function.map(|first| if first == function { entry_point } else { first });
        (entry_point.with(SYMBOL, function.get(NAME)).with(ENTRY_NAME, name).with(STAGE, stage), function)
    }

    /// What marks a declaration as that of an entry point, in a module that may have several.
    pub fn owner(&self, entry_point: Op<'c>) -> Option<&'c str> {
        self.options.profile.is_library().then(|| entry_point.get(ENTRY_NAME))
    }

    /// Whoever translates a shader has not seen what is in it, so the default version of Vulkan gives way.
    pub fn needs_vulkan(&mut self, environment: VulkanEnvironment) {
        if self.may_raise_vulkan {
            self.options.vulkan.environment = self.options.vulkan.environment.max(environment);
        }
    }
}
