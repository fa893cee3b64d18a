//! Functions: their signatures, their redeclarations and their bodies.

use super::modifiers::Site;
use crate::build::Steps;
use crate::checker::{Checked, Checker, Context, Instantiation, Refusal};
use crate::expression::Actual;
use crate::flow::can_complete;
use crate::inline_spirv::{Passing, SpirvFunction};
use crate::library::Declared;
use crate::scope::{Entity, Overload, ScopeId, ScopeKind, Space};
use crate::template::{Argument, TemplateId};
use crate::tree::{Direction, Function, FunctionId, Local, Parameter, Type};
use crate::type_syntax::Qualified;
use crate::types::Kind;
use hlsl_syntax::Span;
use hlsl_syntax::ast::{self, Modifier};

/// What the checker knows of a function, beside its [`Function`].
#[derive(Clone)]
pub(crate) struct Callable<'a> {
    /// The declaration that has the body, and the scope around it.
    pub(crate) definition: Option<(&'a ast::Function<'a>, ScopeId)>,
    /// The function template that this is an instance of, unless it is specialised, and its arguments.
    pub(crate) origin: Option<(TemplateId, &'a [Argument])>,
    /// The function whose body this one has, with lengths for its array parameters.
    pub(crate) original: Option<FunctionId>,
    /// Those of all its declarations.
    pub(crate) attributes: Vec<&'a ast::Attribute<'a>>,
    pub(crate) result: Qualified,
    pub(crate) spirv: SpirvFunction<'a>,
    /// For each parameter, its default argument and the scope around that.
    pub(crate) defaults: Vec<Option<(&'a ast::Expression<'a>, ScopeId)>>,
    /// How many arguments a call must have.
    pub(crate) required: usize,
    /// Whether it comes from a template and has not been called, so that its body stays unchecked.
    pub(crate) is_dormant: bool,
    pub(crate) instantiation: Option<&'a Instantiation<'a>>,
    pub(crate) calls: Vec<(FunctionId, Span)>,
    /// Why the entry point must not reach it.
    pub(crate) refusal: Option<Refusal>,
    pub(crate) linkage: Declared<'a>,
    /// The position of its first declaration and, once that is being checked, of its body.
    pub(crate) position: usize,
    pub(crate) body_position: usize,
}

/// The operators that a struct may not overload.
const FIXED_OPERATORS: [&str; 14] =
    ["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--", "->"];

impl<'a> Checker<'a, '_> {
    pub(super) fn function(&mut self, syntax: &'a ast::Function<'a>) -> Checked<()> {
        let name = syntax.name.last.name;
        let named_owner = self.qualifier_scope(syntax.name.global, syntax.name.qualifiers)?;
        let owner = named_owner.unwrap_or(self.owner());
        let scope = named_owner.map_or(self.context.scope, |owner| self.scope_inside(owner));
        let id = match self.in_scope(scope, |this| this.signature(syntax, owner)) {
            Ok(id) => id,
            Err(refusal) => return self.add_overload(owner, name, Overload::Refused(refusal)).and(Err(refusal)),
        };
        let earlier = self.overloads(owner, name).iter().find_map(|overload| match *overload {
            Overload::Function(earlier) if self.has_same_parameters(earlier, id) => Some(earlier),
            _ => None,
        });
        let is_own = |earlier: &FunctionId| self.functions[earlier.index()].name == self.functions[id.index()].name;
        match earlier.filter(is_own) {
            Some(earlier) => self.redeclare(earlier, id),
            None if named_owner.is_some() => self.error(
                name.span,
                format!("out-of-line definition of '{}' does not match any declaration", name.symbol),
            ),
            None => {
                let gap = syntax
                    .parameters
                    .iter()
                    .skip_while(|parameter| parameter.initializer.is_none())
                    .find(|parameter| parameter.initializer.is_none());
                if let Some(name) = gap.map(|parameter| parameter.name.last.name) {
                    self.report(name.span, format!("missing default argument on parameter '{}'", name.symbol));
                }
                self.schedule(id);
                self.add_overload(owner, name, Overload::Function(id))
            }
        }
    }

    pub(crate) fn overloads(&self, owner: ScopeId, name: ast::Identifier<'a>) -> &'a [Overload] {
        match self.declared(owner, name.symbol, Space::Values) {
            Some(Entity::Functions(overloads)) => overloads,
            _ => &[],
        }
    }

    pub(crate) fn add_overload(
        &mut self,
        owner: ScopeId,
        name: ast::Identifier<'a>,
        overload: Overload,
    ) -> Checked<()> {
        let earlier = self.overloads(owner, name);
        if earlier.is_empty() && self.declared(owner, name.symbol, Space::Values).is_some() {
            return self.error(name.span, format!("redefinition of '{}' as different kind of symbol", name.symbol));
        }
        self.bind_name(owner, name, Space::Values, Entity::Functions(self.merge_overloads(earlier, &[overload])));
        Ok(())
    }

    fn schedule(&mut self, id: FunctionId) {
        let callable = &self.callables[id.index()];
        if callable.definition.is_some() && !callable.is_dormant {
            self.pending_bodies.push_back(id);
        }
    }

    pub(crate) fn has_same_parameters(&self, first: FunctionId, second: FunctionId) -> bool {
        let keys = |id: FunctionId| {
            let parameters = self.functions[id.index()].parameters.iter();
            parameters.map(|parameter| (self.local_type(parameter.local), parameter.direction == Direction::In))
        };
        keys(first).eq(keys(second))
    }

    /// Merges the function `new`, which nothing refers to, into the earlier declaration of it.
    pub(crate) fn redeclare(&mut self, earlier: FunctionId, new: FunctionId) -> Checked<()> {
        let (old, function) = (&self.functions[earlier.index()], self.functions[new.index()].clone());
        let Ok([kept, merged]) = self.callables.get_disjoint_mut([earlier.index(), new.index()]) else { return Ok(()) };
        // A member of a template may be specialised.
        let is_twice = kept.definition.is_some() && merged.definition.is_some() && !kept.is_dormant;
        if is_twice || old.result != function.result {
            let name = function.short_name();
            let message = match is_twice {
                true => format!("redefinition of '{name}'"),
                false => "functions that differ only in their return type cannot be overloaded".to_owned(),
            };
            let previous = old.span;
            self.report(function.span, message).note(previous, "previous declaration is here");
            return Err(Refusal::Reported);
        }
        if let Some((_, Some((again, _)))) = kept
            .defaults
            .iter()
            .zip(&merged.defaults)
            .find(|(old, new)| old.is_some() && new.is_some() && !kept.is_dormant)
        {
            let span = again.span;
            return self.error(span, "redefinition of default argument");
        }
        kept.attributes.append(&mut merged.attributes);
        kept.linkage.merge(&merged.linkage, kept.origin.filter(|_| merged.definition.is_some()));
        kept.defaults.iter_mut().zip(&merged.defaults).for_each(|(old, new)| *old = old.or(*new));
        let requirements = [kept.spirv.attributes.requirements, merged.spirv.attributes.requirements].concat();
        if merged.spirv.is_inline() || merged.definition.is_some() {
            kept.spirv = merged.spirv;
        }
        kept.spirv.attributes.requirements = self.arena.alloc_slice_copy(&requirements);
        kept.required = kept.required.min(merged.required);
        if merged.definition.is_some() {
            (kept.definition, kept.origin) = (merged.definition.take(), None);
            self.functions[earlier.index()] = Function { this: old.this, ..function };
            if kept.instantiation.is_none() {
                self.schedule(earlier);
            }
        }
        Ok(())
    }

    /// Makes a function from a declaration in the current scope. It belongs to `owner`, but gets no name there.
    pub(crate) fn signature(&mut self, syntax: &'a ast::Function<'a>, owner: ScopeId) -> Checked<FunctionId> {
        let ast::Identifier { symbol, span } = syntax.name.last.name;
        let record = if let ScopeKind::Record(id) = self.scope(owner).kind { Some(id) } else { None };
        self.check_operator_name(symbol.as_str(), record.is_some(), span)?;
        self.check_modifiers(&syntax.result, Site::Function)?;
        self.check_placement(syntax.attributes, Site::Function)?;
        self.check_operator_form(syntax)?;
        if let ast::TypeKind::Record(ast::Record { members: Some(_), span, .. }) = syntax.result.kind {
            return self.error(*span, "a struct cannot be defined in the result type of a function");
        }
        let result = self.resolve_type(&syntax.result)?;
        if result.ty == Type::STRING || matches!(self.types.kind(result.ty), Kind::Array { length: None, .. }) {
            return self.error(span, format!("a function cannot return '{}'", self.show(result.ty)));
        }
        let mut parameters =
            syntax.parameters.iter().map(|parameter| self.parameter(parameter)).collect::<Checked<Vec<_>>>()?;
        for (parameter, syntax) in parameters.iter().zip(syntax.parameters) {
            self.node_port(syntax.attributes, parameter.local)?;
        }
        let spirv = self.spirv_function(syntax)?;
        for (index, parameter) in parameters.iter_mut().enumerate().filter(|_| !spirv.is_inline()) {
            if spirv.passing(index) == Passing::Reference && !self.holds_resources(self.local_type(parameter.local)) {
                parameter.direction = Direction::InOut;
            }
        }
        let scope = self.context.scope;
        let defaults: Vec<_> =
            syntax.parameters.iter().map(|parameter| Some((parameter.initializer?, scope))).collect();
        let this = record.filter(|_| !syntax.result.modifiers.contains(Modifier::Static));
        let function = Function {
            name: self.qualified_name(owner, symbol.as_str()),
            span,
            this: this.map(|id| self.types.intern(Kind::Struct(id))),
            parameters,
            result: result.ty,
            result_row_major: self.is_row_major(result),
            result_precise: result.precise,
            result_interface: self.interface(&syntax.result, syntax.annotations, syntax.attributes)?,
            body: None,
            link_name: None,
        };
        let callable = Callable {
            definition: syntax.body.map(|_| (syntax, scope)),
            origin: None,
            original: None,
            attributes: syntax.attributes.iter().collect(),
            result,
            spirv,
            required: defaults.iter().rposition(Option::is_none).map_or(0, |last| last + 1),
            defaults,
            is_dormant: self.context.instantiation.is_some(),
            instantiation: None,
            calls: Vec::new(),
            refusal: None,
            position: syntax.position,
            body_position: usize::MAX,
            linkage: Declared::new(syntax, owner, record.is_some() && !syntax.name.is_qualified()),
        };
        Ok(self.new_function(function, callable))
    }

    pub(crate) fn check_operator_name(&mut self, name: &str, is_member: bool, span: Span) -> Checked<()> {
        let is_symbol = |rest: &&str| !rest.starts_with(|next: char| next == '_' || next.is_alphanumeric());
        match name.strip_prefix("operator").filter(is_symbol) {
            None => Ok(()),
            Some("") => {
                self.warn(
                    span,
                    "ignored-conversion",
                    "a conversion function is never called: a cast flattens the struct",
                );
                Ok(())
            }
            Some(operator) if FIXED_OPERATORS.contains(&operator) => {
                self.error(span, format!("overloading '{name}' is not allowed"))
            }
            Some(_) if !is_member => self.error(span, format!("overloading non-member '{name}' is not allowed")),
            Some(_) => Ok(()),
        }
    }

    fn check_operator_form(&mut self, syntax: &ast::Function<'a>) -> Checked<()> {
        let ast::Identifier { symbol, span } = syntax.name.last.name;
        let counts = match symbol.as_str().strip_prefix("operator") {
            Some("()") => 0..=usize::MAX,
            Some("!" | "~") => 0..=0,
            Some("+" | "-" | "*" | "&") => 0..=1,
            Some(rest) if rest.starts_with(|first: char| first.is_ascii_punctuation() && first != '_') => 1..=1,
            _ => return Ok(()),
        };
        if syntax.result.modifiers.contains(Modifier::Static) {
            return self.error(span, format!("'{symbol}' cannot be static"));
        }
        if !counts.contains(&syntax.parameters.len()) {
            return self.error(span, format!("'{symbol}' has the wrong number of parameters"));
        }
        Ok(())
    }

    fn parameter(&mut self, syntax: &'a ast::Variable<'a>) -> Checked<Parameter<'a>> {
        let (name, has) = (syntax.name.last.name, |modifier| syntax.ty.modifiers.contains(modifier));
        self.check_modifiers(&syntax.ty, Site::Parameter)?;
        self.refuse_payload_access(syntax);
        self.check_placement(syntax.attributes, Site::Parameter)?;
        let qualified = self.resolve_type(&syntax.ty)?;
        let direction = match (has(Modifier::In), has(Modifier::Out)) {
            _ if has(Modifier::InOut) => Direction::InOut,
            (true, true) => Direction::InOut,
            // The callee works on the caller's queries.
            (false, true) if self.holds_queries(qualified.ty) => Direction::InOut,
            (false, true) => Direction::Out,
            (_, false) => Direction::In,
        };
        match self.types.kind(qualified.ty) {
            Kind::Void => return self.error(name.span, "argument may not have 'void' type"),
            Kind::String => return self.error(name.span, "parameter of type string is not supported"),
            Kind::Stream { .. } if direction != Direction::InOut => {
                return self.error(syntax.ty.span, "stream-output object must be an inout parameter");
            }
            _ => {}
        }
        Ok(Parameter {
            local: self.declared_local(name, qualified),
            direction,
            purpose: self.purpose(syntax.ty.modifiers, qualified.ty),
            row_major: self.is_row_major(qualified),
            interface: self.interface(&syntax.ty, syntax.annotations, syntax.attributes)?,
        })
    }

    /// An array parameter without a length takes that of each argument, in a copy of the function.
    pub(crate) fn with_array_lengths(&mut self, id: FunctionId, actuals: &[Actual<'a>]) -> FunctionId {
        let takes_length = |this: &Self, parameter: &Parameter<'a>, actual: &Actual<'a>| {
            this.is_unsized(this.local_type(parameter.local)) && !this.is_unsized(actual.value.ty)
        };
        let function = &self.functions[id.index()];
        if !function.parameters.iter().zip(actuals).any(|(parameter, actual)| takes_length(self, parameter, actual)) {
            return id;
        }
        let key = (id, actuals.iter().map(|actual| actual.value.ty).collect());
        if let Some(&known) = self.sized_copies.get(&key) {
            return known;
        }
        let mut function = Function { body: None, ..function.clone() };
        for (index, parameter) in function.parameters.iter_mut().enumerate() {
            let local = self.locals[parameter.local.index()];
            let actual = actuals.get(index).filter(|actual| takes_length(self, parameter, actual));
            parameter.local = self.new_local(Local { ty: actual.map_or(local.ty, |actual| actual.value.ty), ..local });
        }
        let callable =
            Callable { original: Some(id), is_dormant: true, calls: Vec::new(), ..self.callables[id.index()].clone() };
        let copy = self.new_function(function, callable);
        self.sized_copies.insert(key, copy);
        copy
    }

    fn new_function(&mut self, function: Function<'a>, callable: Callable<'a>) -> FunctionId {
        self.functions.push(function);
        self.callables.push(callable);
        FunctionId(self.functions.len() as u32 - 1)
    }

    /// Records a call, which wakes a function from a template.
    pub(crate) fn note_call(&mut self, callee: FunctionId, span: Span) {
        if self.context.is_unevaluated {
            return;
        }
        self.note_dead_call(callee, span);
        match self.context.function {
            Some(caller) => self.callables[caller.index()].calls.push((callee, span)),
            None => self.initializer_calls.push((callee, span)),
        }
        if self.callables[callee.index()].is_dormant
            && let Ok(link) = self.instantiation(self.functions[callee.index()].name, span)
        {
            let callable = &mut self.callables[callee.index()];
            (callable.is_dormant, callable.instantiation) = (false, Some(link));
            self.pending_instances.push_back(callee);
        }
    }

    pub(crate) fn check_body(&mut self, id: FunctionId) {
        let instantiation = self.callables[id.index()].instantiation;
        let callable = &self.callables[self.callables[id.index()].original.unwrap_or(id).index()];
        let definition = match callable.origin {
            Some((template, arguments)) => self.instance_definition(template, arguments),
            None => callable.definition,
        };
        let Some((syntax @ ast::Function { body: Some(body), .. }, scope)) = definition else { return };
        self.callables[id.index()].body_position = syntax.position;
        let context =
            Context { function: Some(id), ..Context::at(self.new_scope(scope, ScopeKind::Block), instantiation) };
        let mut steps = Steps::new();
        self.within(context, |this| {
            let declared = this.declare_parameters(id, syntax);
            if this.recover(declared).is_none() {
                return;
            }
            this.watching_variables(id, syntax, body.end, |this| this.statements(body.statements, &mut steps));
            if this.functions[id.index()].result != Type::VOID
                && this.callables[id.index()].refusal.is_none()
                && can_complete(&steps)
            {
                this.warn(body.end, "return-type", "control may reach end of non-void function");
            }
        });
        steps.splice(..0, self.callables[id.index()].spirv.attributes.requirements.iter().copied());
        self.functions[id.index()].body = Some(self.arena.alloc_slice_copy(&steps));
    }

    fn declare_parameters(&mut self, id: FunctionId, syntax: &'a ast::Function<'a>) -> Checked<()> {
        self.require_complete(self.functions[id.index()].result, syntax.name.span())?;
        for (index, parameter) in syntax.parameters.iter().enumerate() {
            let (name, local) = (parameter.name.last.name, self.functions[id.index()].parameters[index].local);
            self.require_complete(self.local_type(local), name.span)?;
            self.declare(name, Space::Values, Entity::Local(local, Some(id)))?;
        }
        Ok(())
    }
}
