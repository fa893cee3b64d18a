//! The state of one check, and how it reports faults.

use crate::declaration::{Callable, Enumeration, Record, Uniforms};
use crate::scope::{Scope, ScopeId};
use crate::template::{Argument, Template};
use crate::tree::{
    Expression, ExpressionKind, Function, FunctionId, Global, GlobalId, Local, LocalId, Program, Statement, Type,
};
use crate::type_syntax::Qualified;
use crate::types::Types;
use bumpalo::Bump;
use hlsl_language::{LanguageVersion, Options, SourceOptions, Target};
use hlsl_syntax::warning::{Level, default_level};
use hlsl_syntax::{Diagnostic, Diagnostics, Interner, Span, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::Cell;
use std::collections::VecDeque;

pub(crate) type Value<'a> = &'a Expression<'a>;

/// Why something could not be checked. A name whose declaration was refused gives the same refusal at each use,
/// silently, so that one fault gives one error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    Reported,
    /// A feature that is not supported yet, by its number in `Checker::unsupported`. It becomes an error only if the
    /// entry point reaches it.
    Unsupported(usize),
}

pub(crate) type Checked<T> = Result<T, Refusal>;

/// Where the checker is.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) scope: ScopeId,
    pub(crate) function: Option<FunctionId>,
    pub(crate) in_loop: bool,
    pub(crate) in_switch: bool,
    /// Inside `sizeof` or `__decltype`.
    pub(crate) is_unevaluated: bool,
    /// In code that a constant condition or an earlier jump rules out.
    pub(crate) is_dead: bool,
    /// Inside a list of template parameters that is being given its arguments.
    pub(crate) is_binding: bool,
    pub(crate) instantiation: Option<&'a Instantiation<'a>>,
}

/// A link in the chain of uses that led to the instance being checked.
pub(crate) struct Instantiation<'a> {
    pub(crate) name: &'a str,
    pub(crate) span: Span,
    pub(crate) depth: u32,
    pub(crate) outer: Option<&'a Instantiation<'a>>,
}

pub(crate) struct Checker<'a, 'o> {
    pub(crate) arena: &'a Bump,
    pub(crate) interner: &'o Interner<'a>,
    pub(crate) source: &'o SourceOptions,
    pub(crate) options: &'o Options,
    pub(crate) diagnostics: &'o mut Diagnostics,
    /// How many diagnostics a failed attempt cannot take back.
    firm_diagnostics: usize,
    pub(crate) context: Context<'a>,
    pub(crate) unsupported: Vec<(Span, String)>,

    pub(crate) scopes: Vec<Scope<'a>>,
    pub(crate) types: Types<'a>,
    /// One for each of `types.structs`.
    pub(crate) records: Vec<Record<'a>>,
    pub(crate) enumerations: Vec<Enumeration<'a>>,
    pub(crate) templates: Vec<Template<'a>>,
    pub(crate) instantiations: u32,
    /// What the lists of template arguments that hold other lists gave, by their place and their scope.
    pub(crate) argument_lists: FxHashMap<(usize, ScopeId), Vec<Argument>>,
    pub(crate) tessellation_library: Option<ScopeId>,
    /// The namespace `vk`, once it has been named.
    pub(crate) vulkan_namespace: Option<ScopeId>,
    pub(crate) inline_spirv: crate::inline_spirv::InlineSpirv<'a>,
    /// The struct or enum that the declarators of one declaration share, by its place and its scope.
    pub(crate) defined_types: FxHashMap<(usize, ScopeId), Checked<Type>>,

    pub(crate) functions: Vec<Function<'a>>,
    /// One for each of `functions`.
    pub(crate) callables: Vec<Callable<'a>>,
    /// The copies of functions whose array parameters have no length, by the types of the arguments.
    pub(crate) sized_copies: FxHashMap<(FunctionId, Vec<Type>), FunctionId>,
    /// Bodies to check once the declaration at file scope has ended, when its structs are complete.
    pub(crate) pending_bodies: VecDeque<FunctionId>,
    /// Bodies from templates, to check once the file has ended.
    pub(crate) pending_instances: VecDeque<FunctionId>,
    /// The calls in the initialisers of statics.
    pub(crate) initializer_calls: Vec<(FunctionId, Span)>,

    pub(crate) globals: Vec<Global<'a>>,
    pub(crate) uniforms: Uniforms,
    pub(crate) subobjects: Vec<crate::tree::Subobject<'a>>,
    pub(crate) locals: Vec<Local<'a>>,
    pub(crate) const_globals: FxHashSet<GlobalId>,
    /// The modifiers of the variables that have any that matter.
    pub(crate) local_qualifiers: FxHashMap<LocalId, Qualified>,
    /// The variables of `for` loops that may be declared again in their scope.
    pub(crate) leaked_names: FxHashSet<(ScopeId, Symbol<'a>)>,
    pub(crate) spelling_searches: usize,
    pub(crate) unwritten: crate::lint::Unwritten,
    pub(crate) demands: crate::stage::Demands<'a>,
    pub(crate) temporaries: Cell<u32>,
    pub(crate) flattened: Cell<crate::flatten::Flattened>,
    pub(crate) initializers: Vec<Statement<'a>>,
}

/// How many links of a chain of instantiations an error shows.
const INSTANTIATION_NOTES: usize = 8;

fn note_instantiations<'d>(
    diagnostic: &'d mut Diagnostic,
    innermost: Option<&Instantiation<'_>>,
) -> &'d mut Diagnostic {
    for link in std::iter::successors(innermost, |link| link.outer).take(INSTANTIATION_NOTES) {
        diagnostic.note(link.span, format!("in instantiation of '{}' requested here", link.name));
    }
    diagnostic
}

impl<'a, 'o> Checker<'a, 'o> {
    pub(crate) fn new(
        interner: &'o Interner<'a>,
        source: &'o SourceOptions,
        options: &'o Options,
        diagnostics: &'o mut Diagnostics,
    ) -> Self {
        Self {
            arena: interner.arena(),
            interner,
            source,
            options,
            diagnostics,
            context: Context::at(ScopeId::FILE, None),
            unsupported: Vec::new(),
            scopes: vec![Scope::file()],
            types: Types::default(),
            records: Vec::new(),
            enumerations: Vec::new(),
            templates: Vec::new(),
            defined_types: FxHashMap::default(),
            functions: Vec::new(),
            callables: Vec::new(),
            sized_copies: FxHashMap::default(),
            pending_bodies: VecDeque::new(),
            pending_instances: VecDeque::new(),
            initializer_calls: Vec::new(),
            globals: Vec::new(),
            uniforms: Uniforms::default(),
            subobjects: Vec::new(),
            locals: Vec::new(),
            const_globals: FxHashSet::default(),
            local_qualifiers: FxHashMap::default(),
            leaked_names: FxHashSet::default(),
            instantiations: 0,
            argument_lists: FxHashMap::default(),
            tessellation_library: None,
            vulkan_namespace: None,
            inline_spirv: Default::default(),
            firm_diagnostics: 0,
            spelling_searches: 0,
            unwritten: Default::default(),
            demands: Default::default(),
            temporaries: Cell::new(0),
            flattened: Cell::default(),
            initializers: Vec::new(),
        }
    }

    pub(crate) fn finish(mut self) -> Option<Program<'a>> {
        self.wake_exported_specializations();
        while let Some(function) = self.pending_bodies.pop_front().or_else(|| self.pending_instances.pop_front()) {
            self.bind_partitioning();
            self.check_body(function);
        }
        self.require_spirv_types();
        let entry_points = self.entry_points();
        self.report_flattening();
        let entry_points = entry_points.ok()?;
        if self.diagnostics.has_errors() {
            return None;
        }
        Some(Program {
            resources: self.binding_order(),
            types: self.types,
            functions: self.functions,
            globals: self.globals,
            locals: self.locals,
            temporaries: self.temporaries.get() as usize,
            initializers: self.initializers,
            entry_points,
            subobjects: self.subobjects,
        })
    }

    pub(crate) fn since(&self, version: LanguageVersion) -> bool {
        self.source.version >= version
    }

    pub(crate) fn targets_vulkan(&self) -> bool {
        self.options.target == Target::Spirv
    }

    pub(crate) fn within<T>(&mut self, context: Context<'a>, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = check(self);
        self.context = outer;
        result
    }

    pub(crate) fn in_scope<T>(&mut self, scope: ScopeId, check: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Context { scope, ..self.context }, check)
    }

    /// Checks code that runs only if a condition has the value `wanted`.
    pub(crate) fn guarded<T>(
        &mut self,
        condition: Checked<Value<'a>>,
        wanted: bool,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        match condition.map(|condition| condition.kind) {
            Ok(ExpressionKind::Constant([value])) if value.to_bool() != wanted => {
                self.within(Context { is_dead: true, ..self.context }, check)
            }
            _ => check(self),
        }
    }

    /// Reports an error and goes on.
    pub(crate) fn report(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        note_instantiations(self.diagnostics.error(span, message), self.context.instantiation)
    }

    pub(crate) fn error<T>(&mut self, span: Span, message: impl Into<String>) -> Checked<T> {
        self.report(span, message);
        Err(Refusal::Reported)
    }

    pub(crate) fn warn(&mut self, span: Span, flag: &'static str, message: impl Into<String>) {
        let diagnostic = self.diagnostics.warning(span, flag, message);
        if default_level(flag) == Level::Error {
            note_instantiations(diagnostic, self.context.instantiation);
        }
    }

    /// Refuses what hlslc can compile and DXC cannot, unless `-Wno-dxc-compat` allows it.
    pub(crate) fn refuse_as_dxc(&mut self, span: Span, message: impl Into<String>) {
        if span != Span::NONE {
            self.warn(span, "dxc-compat", message);
        }
    }

    pub(crate) fn unsupported<T>(&mut self, span: Span, what: impl std::fmt::Display) -> Checked<T> {
        Err(self.refuse_if_reached(span, format!("{what} is not supported yet")))
    }

    pub(crate) fn refuse_if_reached(&mut self, span: Span, message: String) -> Refusal {
        self.unsupported.push((span, message));
        Refusal::Unsupported(self.unsupported.len() - 1)
    }

    /// Turns a refusal into an error now, for something that matters whether or not it is used.
    pub(crate) fn insist(&mut self, refusal: Refusal) {
        if let Refusal::Unsupported(number) = refusal {
            let (span, message) = self.unsupported[number].clone();
            if !self.diagnostics.iter().any(|earlier| earlier.span == span && earlier.message == message) {
                self.report(span, message);
            }
        }
    }

    /// Goes on after a statement or declaration that was refused.
    pub(crate) fn recover<T>(&mut self, result: Checked<T>) -> Option<T> {
        if let (Err(refusal), Some(function)) = (&result, self.context.function) {
            self.callables[function.index()].refusal.get_or_insert(*refusal);
        }
        result.ok()
    }

    /// Checks something whose failure is no error, such as a substitution into a template.
    pub(crate) fn attempt<T>(&mut self, check: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        let length = self.diagnostics.len();
        let result = check(self);
        if result.is_err() {
            self.diagnostics.split_off(length.max(self.firm_diagnostics));
        }
        result
    }

    /// Checks something that is only checked once, so that its errors must stand even inside an attempt.
    pub(crate) fn firmly<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let length = self.diagnostics.len();
        let result = check(self);
        if self.diagnostics.len() > length {
            self.firm_diagnostics = self.diagnostics.len();
        }
        result
    }
}

impl<'a> Context<'a> {
    pub(crate) fn at(scope: ScopeId, instantiation: Option<&'a Instantiation<'a>>) -> Self {
        Self {
            scope,
            function: None,
            in_loop: false,
            in_switch: false,
            is_unevaluated: false,
            is_dead: false,
            is_binding: false,
            instantiation,
        }
    }
}
