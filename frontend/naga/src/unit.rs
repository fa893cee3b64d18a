//! What the functions of a module share: declarations, names, and the shader model that they need.

use crate::function::Function;
use crate::text::Text;
use crate::{Pipeline, Register, texture};
use hlsl_dialect::{self as hlsl, Hlsl};
use hlsl_ir::control::RESULT;
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Attribute, Context, Error, Location, Module, Op, Result, Space, Type, Types};
use hlsl_language::{Options, Profile, ShaderModel};
use hlsl_resource_dialect::{self as resource, Resource};
use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{AddressSpace, GlobalVariable, Handle, Span, TypeInner};
use rustc_hash::{FxHashMap, FxHashSet};

/// A function of the source, and what validation found in it.
pub(crate) type Body<'m> = (&'m naga::Function, &'m FunctionInfo);

pub(crate) struct Unit<'c, 'm> {
    pub module: Module<'c>,
    pub context: &'c Context,
    pub source: &'m naga::Module,
    pub info: &'m ModuleInfo,
    pub pipeline: &'m Pipeline,
    pub options: Options,
    text: &'m Text<'m>,
    file: Attribute<'c>,
    /// The place of what is being imported.
    pub location: Location<'c>,
    /// The function that is being imported, for errors that have no position.
    pub function_name: &'m str,
    model: ShaderModel,
    pub types: FxHashMap<Handle<naga::Type>, Type<'c>>,
    symbols: FxHashSet<String>,
    globals: FxHashMap<Handle<GlobalVariable>, Op<'c>>,
    functions: FxHashMap<*const naga::Function, Op<'c>>,
    /// Functions that have been declared and still need their bodies.
    pending: Vec<(Op<'c>, Body<'m>)>,
}

impl<'c, 'm> Unit<'c, 'm> {
    pub(crate) fn new(
        module: Module<'c>,
        source: &'m naga::Module,
        info: &'m ModuleInfo,
        text: &'m Text<'m>,
        pipeline: &'m Pipeline,
        options: &Options,
    ) -> Self {
        let context = module.context();
        Self {
            module,
            context,
            source,
            info,
            pipeline,
            options: options.clone(),
            text,
            file: context.text(text.name),
            location: context.unknown_location(),
            function_name: "",
            model: pipeline.profile.map_or(ShaderModel::OLDEST, |profile| profile.model),
            types: FxHashMap::default(),
            symbols: FxHashSet::default(),
            globals: FxHashMap::default(),
            functions: FxHashMap::default(),
            pending: Vec::new(),
        }
    }

    pub(crate) fn import(mut self, index: usize) -> Result {
        let (entry, info) = (&self.source.entry_points[index], self.info.get_entry_point(index));
        self.function_name = &entry.name;
        let spans = entry.function.body.span_iter().map(|(_, &span)| span);
        spans.filter(Span::is_defined).take(1).for_each(|span| self.at(span));
        let stage = crate::stage_of(entry).ok_or_else(|| self.unsupported(format!("a {:?} shader", entry.stage)))?;
        self.entry_point(entry, info, stage)?;
        while let Some((op, body)) = self.pending.pop() {
            self.location = op.location();
            Function::new(&mut self, op, body).define()?;
        }
        self.options.profile = Profile { stage, model: self.model };
        hlsl::set_options(self.module, &self.options);
        Ok(())
    }

    pub(crate) fn at(&mut self, span: Span) {
        if let Some((line, column)) = self.text.line_and_column(span) {
            self.location = self.context.location(self.file, line, column);
        }
    }

    fn error(&self, text: String) -> Error {
        match self.location.position() {
            Some(_) => Error::new(self.location, text),
            None => Error::new(self.location, format!("in '{}': {text}", self.function_name)),
        }
    }

    pub(crate) fn unsupported(&self, what: impl std::fmt::Display) -> Error {
        self.error(format!("{what} is not supported"))
    }

    /// Raises the shader model to 6.`minor`, unless the caller has chosen one.
    pub(crate) fn demand(&mut self, minor: u8, what: &str) -> Result {
        let needed = ShaderModel(6, minor);
        if self.pipeline.profile.is_some() && self.model < needed {
            return Err(self.error(format!("{what} needs shader model {needed} or later")));
        }
        self.model = self.model.max(needed);
        Ok(())
    }

    /// Makes a declaration with this name, or if that is taken, with a number after it.
    pub(crate) fn declare(&mut self, kind: impl hlsl_ir::OpKind, name: &str) -> Op<'c> {
        let mut symbol = name.to_owned();
        while !self.symbols.insert(symbol.clone()) {
            symbol = format!("{symbol}.{}", self.symbols.len());
        }
        self.module.builder(self.location).create(kind, &[], &[]).with(NAME, &symbol)
    }

    pub(crate) fn function(&mut self, body: Body<'m>, parameters: Types<'c>) -> Result<Op<'c>> {
        let key = std::ptr::from_ref(body.0);
        if let Some(&op) = self.functions.get(&key) {
            return Ok(op);
        }
        let result = body.0.result.as_ref().map(|result| self.ty(result.ty)).transpose()?;
        let op = self.declare(Hlsl::Func, name_or(&body.0.name, "function")).with_optional(RESULT, result);
        parameters.iter().for_each(|&ty| _ = op.block(0).add_argument(ty));
        self.functions.insert(key, op);
        self.pending.push((op, body));
        Ok(op)
    }

    pub(crate) fn global(&mut self, handle: Handle<GlobalVariable>) -> Result<Op<'c>> {
        if let Some(&op) = self.globals.get(&handle) {
            return Ok(op);
        }
        let (global, user) = (&self.source.global_variables[handle], self.location);
        self.at(self.source.global_variables.get_span(handle));
        let op = match global.space {
            AddressSpace::Private => self.variable(global, Space::Private)?,
            AddressSpace::WorkGroup => self.variable(global, Space::Groupshared)?,
            AddressSpace::Uniform | AddressSpace::Storage { .. } | AddressSpace::Handle | AddressSpace::Immediate => {
                self.resource(global)?
            }
            space => return Err(self.unsupported(format!("the address space {space:?}"))),
        };
        self.location = user;
        self.globals.insert(handle, op);
        Ok(op)
    }

    fn variable(&mut self, global: &GlobalVariable, space: Space) -> Result<Op<'c>> {
        let ty = self.ty(global.ty)?;
        Ok(self.declare(Hlsl::Global, name_or(&global.name, "global")).with(TYPE, ty).with(hlsl::SPACE, space))
    }

    fn resource(&mut self, global: &GlobalVariable) -> Result<Op<'c>> {
        let (types, place) = (&self.source.types, global.binding.as_ref().map(|it| (it.group, it.binding)));
        let register = place.map_or(self.pipeline.immediates, |(space, number)| {
            let plain = Register { number, space, count: None };
            Some(self.pipeline.bindings.get(&(space, number)).copied().unwrap_or(plain))
        });
        let (element, size) = match types[global.ty].inner {
            TypeInner::BindingArray { base, size } => (base, Some(size)),
            _ => (global.ty, None),
        };
        let name = name_or(&global.name, "resource");
        let mut ty = match global.space {
            AddressSpace::Handle => self.ty(element)?,
            AddressSpace::Storage { access } => self.storage_buffer(access),
            _ => self.uniform_buffer(name, types[element].inner.size(self.source.to_ctx())),
        };
        if let Some(size) = size {
            ty = self.context.array(ty, register.and_then(|register| register.count).or(self.length(size)?));
        }
        let op = (self.bind(name, ty, register))
            .with_optional(resource::SET, place.map(|(group, _)| group))
            .with_optional(resource::BINDING, place.map(|(_, binding)| binding))
            .with(resource::PUSH_CONSTANT, global.space == AddressSpace::Immediate)
            .with(resource::COHERENT, !global.memory_decorations.is_empty());
        if let TypeInner::Image { class: naga::ImageClass::Storage { format, .. }, .. } = types[element].inner {
            texture::describe_format(op, format);
        }
        Ok(op)
    }

    pub(crate) fn bind(&mut self, name: &str, ty: Type<'c>, register: Option<Register>) -> Op<'c> {
        let op = self.declare(Resource::Declare, name);
        (op.with(TYPE, ty).with_optional(resource::SOURCE_NAME, (op.get(NAME) != name).then_some(name)))
            .with_optional(resource::REGISTER, register.map(|register| register.number))
            .with_optional(resource::REGISTER_SPACE, register.map(|register| register.space))
    }
}

/// SPIR-V's names may be missing or empty.
pub(crate) fn name_or<'n>(name: &'n Option<String>, otherwise: &'n str) -> &'n str {
    name.as_deref().filter(|name| !name.is_empty()).unwrap_or(otherwise)
}
