//! Libraries: which functions are their shaders, which they export, and which they take from others.

mod mangle;
mod subobject;

use crate::attribute::is_named;
use crate::checker::{Checked, Checker};
use crate::node::is_node_attribute;
use crate::scope::{Overload, ScopeId};
use crate::template::{Argument, TemplateId};
use crate::tree::{EntryPoint, FunctionId};
use hlsl_language::{Linkage, ShaderModel, Stage};
use hlsl_syntax::Span;
use hlsl_syntax::ast::{self, Modifier};

/// The attributes that make sense only on a shader.
const SHADER_ATTRIBUTES: &str = "domain earlydepthstencil instance maxtessfactor maxvertexcount numthreads \
    outputcontrolpoints outputtopology partitioning patchconstantfunc wavesize";

const IMPLIED_STAGES: [(&str, Stage); 5] = [
    ("patchconstantfunc", Stage::Hull),
    ("domain", Stage::Domain),
    ("maxvertexcount", Stage::Geometry),
    ("earlydepthstencil", Stage::Pixel),
    ("clipplanes", Stage::Vertex),
];

/// What the declarations of a function say about who can see it.
#[derive(Clone, Copy)]
pub(crate) struct Declared<'a> {
    /// The namespace or struct that it is a member of.
    pub(crate) owner: ScopeId,
    is_export: bool,
    is_static: bool,
    is_inline: bool,
    /// The template that it is an explicit specialisation of, and its arguments.
    specializes: Option<(TemplateId, &'a [Argument])>,
}

impl<'a> Declared<'a> {
    pub(crate) fn new(syntax: &ast::Function<'a>, owner: ScopeId, is_inside_struct: bool) -> Self {
        let has = |modifier| syntax.result.modifiers.contains(modifier);
        Self {
            owner,
            is_export: has(Modifier::Export),
            is_static: has(Modifier::Static) && !is_inside_struct,
            is_inline: has(Modifier::Inline) || is_inside_struct && syntax.body.is_some(),
            specializes: None,
        }
    }

    pub(crate) fn merge(&mut self, later: &Self, specializes: Option<(TemplateId, &'a [Argument])>) {
        self.is_export |= later.is_export;
        self.is_static |= later.is_static;
        self.is_inline |= later.is_inline;
        self.specializes = self.specializes.or(specializes);
    }
}

impl<'a> Checker<'a, '_> {
    pub(crate) fn is_linkable(&self) -> bool {
        self.options.profile.is_library() || self.source.is_unit
    }

    /// The functions that the source defines, and no template or built-in header.
    fn written_functions(&self) -> impl Iterator<Item = FunctionId> + use<'_, 'a> {
        let written = (0..).zip(&self.callables).filter(|(_, callable)| {
            let is_generated = callable.is_dormant || callable.instantiation.is_some();
            callable.definition.is_some()
                && callable.original.is_none()
                && (!is_generated || callable.linkage.specializes.is_some())
        });
        written.map(|(number, _)| FunctionId(number))
    }

    fn shader_attribute(&self, id: FunctionId) -> Option<&'a ast::Attribute<'a>> {
        self.callables[id.index()].attributes.iter().copied().rfind(|attribute| is_named(attribute, "shader"))
    }

    /// The functions that have `[shader]`.
    pub(crate) fn marked_shaders(&self) -> Vec<FunctionId> {
        self.written_functions().filter(|&id| self.shader_attribute(id).is_some()).collect()
    }

    /// For DXIL, as in DXC, an attribute that only one stage has does the work of `[shader]`.
    fn implied_stage(&self, id: FunctionId) -> Option<Stage> {
        let has = |name| self.callables[id.index()].attributes.iter().any(|attribute| is_named(attribute, name));
        IMPLIED_STAGES.iter().find(|(name, _)| has(name) && !self.targets_vulkan()).map(|&(_, stage)| stage)
    }

    fn is_exported(&self, id: FunctionId) -> bool {
        let (options, declared) = (self.options, self.callables[id.index()].linkage);
        let is_open = options.profile.model == ShaderModel::OFFLINE || !options.exports.is_empty();
        let by_default = self.source.default_linkage.map_or(is_open, |linkage| linkage == Linkage::External);
        // Each call of a function whose array has no length has a copy of its own.
        let parameters = &self.functions[id.index()].parameters;
        let is_open_ended = parameters.iter().any(|parameter| self.is_unsized(self.local_type(parameter.local)));
        (declared.is_export || by_default && !is_open_ended)
            && !declared.is_static
            && !declared.is_inline
            && self.shader_attribute(id).is_none()
    }

    /// Has the bodies of exported specialisations checked, although nothing may call them.
    pub(crate) fn wake_exported_specializations(&mut self) {
        if self.is_linkable() {
            let is_asleep = |id: &FunctionId| self.callables[id.index()].is_dormant && self.is_exported(*id);
            for id in self.written_functions().filter(is_asleep).collect::<Vec<_>>() {
                self.note_call(id, self.functions[id.index()].span);
            }
        }
    }

    /// Whether a function that has no body may be another library's.
    pub(crate) fn may_be_external(&self, id: FunctionId) -> bool {
        self.is_linkable() && !self.callables[id.index()].linkage.is_static
    }

    pub(crate) fn give_link_name(&mut self, id: FunctionId) {
        let parameters = self.functions[id.index()].parameters.iter().map(|it| &self.locals[it.local.index()]);
        let mut of_numbers = parameters.filter(|local| !self.holds_resources(local.ty));
        if let Some(span) = of_numbers.find(|local| self.is_unsized(local.ty)).map(|local| local.span) {
            _ = self.error::<()>(span, "an array that is passed between libraries needs a length");
        }
        self.functions[id.index()].link_name = Some(self.arena.alloc_str(&mangle::function(self, id)));
    }

    /// The shaders and exported functions, in the order of the source.
    pub(crate) fn library(&mut self) -> Checked<Vec<EntryPoint<'a>>> {
        let (mut entries, mut outcome) = (Vec::new(), Ok(()));
        let profile = self.options.profile;
        // A unit with the profile of a stage need not hold that stage's shader.
        let name = ast::Identifier { symbol: self.interner.intern(&self.source.entry_point), span: Span::NONE };
        let named = if profile.is_library() { &[] } else { self.overloads(ScopeId::FILE, name) };
        for id in self.written_functions().collect::<Vec<_>>() {
            let stage = match self.shader_attribute(id) {
                _ if named.contains(&Overload::Function(id)) => Some(Ok(profile.stage)),
                Some(attribute) => Some(self.named_stage(attribute)),
                None => self.implied_stage(id).map(Ok),
            };
            if let Some(stage) = stage {
                outcome = outcome.and(stage.and_then(|stage| self.library_shader(id, stage, &mut entries)));
                continue;
            }
            self.warn_of_shader_attributes(id);
            entries.extend(self.is_exported(id).then(|| EntryPoint::new(id, Stage::Library)));
        }
        let patch_functions: Vec<_> = entries.iter().filter_map(|entry| entry.primitives.patch_function).collect();
        entries.retain(|entry| entry.stage != Stage::Library || !patch_functions.contains(&entry.function));
        entries.iter().filter(|entry| entry.stage == Stage::Library).for_each(|entry| self.check_demands(entry));
        let functions: Vec<_> = entries.iter().flat_map(EntryPoint::functions).collect();
        functions.iter().for_each(|&function| self.give_link_name(function));
        self.check_reach(functions.into_iter());
        outcome.map(|()| entries)
    }

    fn library_shader(&mut self, id: FunctionId, stage: Stage, entries: &mut Vec<EntryPoint<'a>>) -> Checked<()> {
        let mut entry = EntryPoint::new(id, stage);
        let outcome = self.read_attributes(&mut entry).and_then(|()| self.check_entry_point(&mut entry));
        entries.push(entry);
        outcome
    }

    fn warn_of_shader_attributes(&mut self, id: FunctionId) {
        for attribute in self.callables[id.index()].attributes.clone() {
            if SHADER_ATTRIBUTES.split_whitespace().any(|name| is_named(attribute, name))
                || is_node_attribute(attribute)
            {
                let ast::Identifier { symbol, span } = attribute.name;
                let message = format!("attribute '{symbol}' ignored without accompanying shader attribute");
                self.warn(span, "misplaced-attributes", message);
            }
        }
    }
}
