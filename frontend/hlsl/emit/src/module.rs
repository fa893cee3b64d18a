//! The state that the functions of a module share: names, locations, and what has been emitted.

use crate::function;
use crate::types::Types;
use hlsl_ir::{Attribute, Context, Location, Module, Op};
use hlsl_language::Options;
use hlsl_sema::tree::{FunctionId, GlobalId, Program};
use hlsl_syntax::{SourceMap, Span};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

pub(crate) struct ModuleEmitter<'c, 'p> {
    pub module: Module<'c>,
    pub context: &'c Context,
    pub program: &'p Program<'p>,
    pub options: &'p Options,
    pub types: Types<'c, 'p>,
    sources: &'p SourceMap,
    /// The file of the last location, since the next is nearly always in the same one.
    file: (&'p str, Attribute<'c>),
    /// Each symbol of the module, with how many others have wanted its name.
    symbols: FxHashMap<String, u32>,
    pub globals: FxHashMap<GlobalId, Op<'c>>,
    pub functions: FxHashMap<FunctionId, Op<'c>>,
    /// Functions that have been declared and still need their bodies.
    pub pending: VecDeque<FunctionId>,
}

pub(crate) fn emit<'p>(module: Module<'_>, program: &'p Program<'p>, sources: &'p SourceMap, options: &'p Options) {
    hlsl_dialect::set_options(module, options);
    let context = module.context();
    if let Some((main, _)) = sources.files().next() {
        module.body().parent().set_location(context.location(context.text(main), 1, 1));
    }
    let mut emitter = ModuleEmitter {
        module,
        context,
        program,
        options,
        types: Types::new(context, program),
        sources,
        file: ("", context.text("")),
        symbols: FxHashMap::default(),
        globals: FxHashMap::default(),
        functions: FxHashMap::default(),
        pending: VecDeque::new(),
    };
    for &resource in &program.resources {
        emitter.global(resource);
    }
    program.subobjects.iter().for_each(|subobject| emitter.subobject(subobject));
    emitter.entry_points();
    while let Some(id) = emitter.pending.pop_front() {
        function::define(&mut emitter, id);
    }
}

impl<'c> ModuleEmitter<'c, '_> {
    pub(crate) fn location(&mut self, span: Span) -> Option<Location<'c>> {
        let position = self.sources.position(span)?;
        if !std::ptr::eq(self.file.0, position.file) {
            self.file = (position.file, self.context.text(position.file));
        }
        Some(self.context.location(self.file.1, position.line, position.column))
    }

    /// A builder for a declaration. What is built in takes the place of the entry point.
    pub(crate) fn declaration_builder(&mut self, span: Span) -> hlsl_ir::Builder<'c> {
        let entry_point = self.program.entry_points.first().map(|entry| self.program.function(entry.function).span);
        let location = self.location(span).or_else(|| self.location(entry_point?));
        self.module.builder(location.unwrap_or_else(|| self.context.unknown_location()))
    }

    /// The name itself if it is free, or else `name.1`, `name.2` and so on.
    pub(crate) fn symbol(&mut self, name: &str) -> String {
        let mut symbol = name.to_owned();
        while let Some(count) = self.symbols.get_mut(&symbol) {
            *count += 1;
            symbol = format!("{symbol}.{count}");
        }
        self.symbols.insert(symbol.clone(), 0);
        symbol
    }
}
