//! The compile unit, its functions, blocks and variables, and places in them.

use crate::bitcode;
use crate::bitcode::nodes::{Kind, Link, Nodes, id_of};
use hlsl_dx_dialect::{Declaration, keys};
use hlsl_ir::debug::{ARGUMENT, Frame, STATIC, Scope, VARIABLE};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Location, Module, Op, Type};
use hlsl_language::Options;
use rustc_hash::FxHashMap;

/// A place in the source, as an instruction has it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub line: u32,
    pub column: u32,
    pub scope: Link,
    pub inlined_at: Link,
}

pub(super) struct Describer<'a, 'c> {
    pub nodes: Nodes<'a>,
    pub options: &'a Options,
    pub main_file: Link,
    pub types: FxHashMap<Type<'c>, Link>,
    pub layouts: FxHashMap<Type<'c>, (Vec<u64>, u64)>,
    /// The address of each function of the source that is one of the module too.
    functions: FxHashMap<Scope<'c>, Link>,
    subprograms: Vec<Link>,
    scopes: FxHashMap<Scope<'c>, Link>,
    /// By the location and the function that it is in.
    places: FxHashMap<(Location<'c>, Scope<'c>), (Place, Frame<'c>)>,
}

impl<'a, 'c> Describer<'a, 'c> {
    pub fn new(module: &'a mut bitcode::Module, source: Module<'c>, options: &'a Options) -> Self {
        let (types, layouts, functions, subprograms, scopes, places) = Default::default();
        let nodes = Nodes::new(module);
        let mut describer =
            Self { nodes, options, main_file: 0, types, layouts, functions, subprograms, scopes, places };
        describer.main_file = describer.file(source.sources().first().map_or("", |main| main.0));
        describer
    }

    /// Says which function of the module a scope is. That must come before any use of the scope.
    pub fn define(&mut self, scope: Scope<'c>, name: &str) {
        let address = self.nodes.symbol(name).map_or(0, |function| self.nodes.value(function));
        self.functions.insert(scope, address);
    }

    fn file(&mut self, name: &str) -> Link {
        let fields = [self.nodes.text(name), self.nodes.text("")];
        self.nodes.record(Kind::File, &fields)
    }

    fn scope(&mut self, scope: Scope<'c>) -> Link {
        if let Some(&known) = self.scopes.get(&scope) {
            return known;
        }
        let Frame { file, line, column, .. } = scope.start();
        let node = match (scope.parent(), self.file(file)) {
            (Some(parent), file) => {
                let fields = [self.scope(parent), file, line.into(), column.into()];
                self.nodes.distinct(Kind::LexicalBlock, &fields)
            }
            (None, file) => self.subprogram(scope, file, line.into()),
        };
        *self.scopes.entry(scope).or_insert(node)
    }

    fn subprogram(&mut self, scope: Scope<'c>, file: Link, line: u64) -> Link {
        const PROTOTYPED: u64 = 1 << 8;

        let declared = scope.subprogram();
        let types = std::iter::once(declared.result).chain(declared.parameters.into_iter().map(Some));
        let types: Vec<_> = types.map(|ty| ty.map_or(0, |ty| self.ty(ty))).collect();
        let signature = [0, self.nodes.list(&types)];
        let (name, ty) = (self.nodes.text(declared.name), self.nodes.record(Kind::SubroutineType, &signature));
        let (optimized, address) =
            ((self.options.optimization > 0).into(), self.functions.get(&scope).copied().unwrap_or(0));
        let fields = [file, name, 0, file, line, ty, 0, 1, line, 0, 0, 0, PROTOTYPED, optimized, address, 0, 0, 0];
        let node = self.nodes.record(Kind::Subprogram, &fields);
        self.subprograms.push(node);
        node
    }

    /// The place of a location inside a function, and its innermost frame.
    pub fn place(&mut self, location: Location<'c>, function: Scope<'c>) -> (Place, Frame<'c>) {
        if let Some(&known) = self.places.get(&(location, function)) {
            return known;
        }
        let frames = location.frames(function);
        let inlined_at = frames[1..].iter().rev().fold(0, |inlined_at, &call| {
            let fields = [call.line.into(), call.column.into(), self.scope_of(call) - 1, inlined_at];
            self.nodes.record(Kind::Location, &fields)
        });
        let place =
            Place { line: frames[0].line, column: frames[0].column, scope: self.scope_of(frames[0]), inlined_at };
        *self.places.entry((location, function)).or_insert((place, frames[0]))
    }

    /// A place names no file of its own, so one in another file than its scope needs a scope that says so.
    fn scope_of(&mut self, frame: Frame<'c>) -> Link {
        let scope = self.scope(frame.scope);
        if frame.file == frame.scope.start().file {
            return scope;
        }
        let fields = [scope, self.file(frame.file), 0];
        self.nodes.record(Kind::LexicalBlockFile, &fields)
    }

    /// The variable that a record is about, which is declared in a frame.
    pub fn variable(&mut self, record: Op<'c>, frame: Frame<'c>) -> Link {
        const AUTOMATIC: u64 = 0x100;
        const PARAMETER: u64 = 0x101;

        // PIX shows a variable with this prefix in every function.
        let prefix = if record.has(STATIC) { "global." } else { "" };
        let (name, argument) =
            (self.nodes.text(&format!("{prefix}{}", record.get(VARIABLE))), record.try_get(ARGUMENT));
        let tag = if argument.is_some() { PARAMETER } else { AUTOMATIC };
        let (scope, file, ty) = (self.scope(frame.scope), self.file(frame.file), self.ty(record.get(TYPE)));
        let fields = [tag, scope, name, file, frame.line.into(), ty, argument.unwrap_or(0).into(), 0];
        self.nodes.record(Kind::LocalVariable, &fields)
    }

    /// A constant table or groupshared memory, in the flat form that it has in DXIL.
    fn global(&mut self, op: Op<'c>) -> Option<Link> {
        let address = self.nodes.symbol(&format!("global.{}", op.get(NAME)))?;
        let ((file, line, _), is_local) = (op.location().place(), op.has(keys::INITIAL).into());
        let (name, file, ty) = (self.nodes.text(op.get(NAME)), self.file(file), self.ty(op.get(TYPE)));
        let fields = [file, name, 0, file, line.into(), ty, is_local, 1, self.nodes.value(address), 0];
        Some(self.nodes.record(Kind::GlobalVariable, &fields))
    }

    /// Adds the compile unit, and the flags without which a reader drops debug information.
    pub fn finish(mut self, source: Module<'c>) {
        const C_PLUS_PLUS: u64 = 4;
        const FULL: u64 = 1;
        const WARN_ON_MISMATCH: u64 = 2;

        let globals: Vec<_> = source.declarations(Declaration::Global).filter_map(|op| self.global(op)).collect();
        let Self { mut nodes, options, main_file, subprograms, .. } = self;
        let (producer, optimized) = (nodes.text(hlsl_language::PRODUCER), (options.optimization > 0).into());
        let [enums, subprograms, globals] = [&[][..], &subprograms, &globals].map(|items| nodes.list(items));
        let fields = [C_PLUS_PLUS, main_file, producer, optimized, 0, 0, 0, FULL, enums, 0, subprograms, globals, 0, 0];
        let unit = nodes.distinct(Kind::CompileUnit, &fields);
        let flags = [("Dwarf Version", 4), ("Debug Info Version", 3)].map(|(name, version)| {
            let flag = [nodes.word(WARN_ON_MISMATCH), nodes.text(name), nodes.word(version)];
            nodes.list(&flag)
        });
        for (name, links) in [("llvm.dbg.cu", &[unit][..]), ("llvm.module.flags", &flags)] {
            nodes.module.named_metadata.push((name.to_owned(), links.iter().copied().filter_map(id_of).collect()));
        }
    }
}
