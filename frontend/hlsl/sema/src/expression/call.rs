//! Calls: finding what is called, and passing arguments to it.

use super::Actual;
use crate::build::{Steps, Values, has_effects};
use crate::checker::{Checked, Checker, Context, Value};
use crate::conversion::Mode;
use crate::inline_spirv::Passing;
use crate::ray::ray_function;
use crate::scope::{Entity, Overload, Space};
use crate::stage::tessellation_function;
use crate::tree::{Direction, ExpressionKind, FunctionId, LocalId, Type};
use crate::types::Kind;
use hlsl_language::Intrinsic;
use hlsl_syntax::{Span, ast};
use smallvec::SmallVec;

/// The places that receive `out` values after a call, each with where its value will be.
pub(crate) type CopyOuts<'a> = SmallVec<[(Value<'a>, Value<'a>); 2]>;

impl<'a> Checker<'a, '_> {
    pub(super) fn call(
        &mut self,
        callee: &'a ast::Expression<'a>,
        arguments: &'a [ast::Expression<'a>],
        span: Span,
    ) -> Checked<Value<'a>> {
        let object = match callee.kind {
            ast::ExpressionKind::Name(path) => match self.find_path(path, Space::Values)? {
                Some(Entity::Functions(overloads)) => return self.call_named(path, overloads, arguments),
                None => return self.call_undeclared(path, arguments),
                Some(_) => self.expression(callee)?,
            },
            ast::ExpressionKind::Member { object, qualifiers, member } => {
                let object = self.expression(object).map(|object| self.contents(object))?;
                match self.types.kind(object.ty) {
                    Kind::Stream { vertex, .. } => return self.stream_method(object, vertex, member.name, arguments),
                    Kind::RayQuery { flags } => return self.query_method(object, flags, member.name, arguments),
                    Kind::Node(node) => return self.node_method(object, node, member.name, arguments),
                    Kind::Resource(resource) => return self.resource_method(object, resource, member, arguments),
                    Kind::Struct(id)
                        if let Entity::Functions(overloads) = self.find_member(id, qualifiers, member.name)? =>
                    {
                        let actuals = self.actuals(arguments)?;
                        let function = self.choose_overload(overloads, member, &actuals)?;
                        return self.invoke(function, Some(object), &actuals, span);
                    }
                    _ => self.member_access(object, qualifiers, member)?,
                }
            }
            _ => self.expression(callee)?,
        };
        let actuals = self.actuals(arguments)?;
        match self.overloaded_operator("()", object, &actuals, span)? {
            Some(result) => Ok(result),
            None => self.error(span, format!("called object type '{}' is not a function", self.show(object.ty))),
        }
    }

    fn call_named(
        &mut self,
        path: &'a ast::Path<'a>,
        overloads: &'a [Overload],
        arguments: &'a [ast::Expression<'a>],
    ) -> Checked<Value<'a>> {
        let actuals = self.actuals(arguments)?;
        let overloads = self.visible_overloads(path, overloads, &actuals);
        let overloads = self.with_associated_overloads(path, overloads, &actuals);
        // The program's functions overload the intrinsics of their name, and win unless they fit worse.
        if path.qualifiers.is_empty()
            && let Some(cost) = self.intrinsic_cost(path.last.name, &actuals)
            && self.least_cost(overloads, &path.last, &actuals).is_none_or(|least| cost < least)
        {
            return self.intrinsic_call(path.last.name, &actuals);
        }
        if path.qualifiers.is_empty()
            && let Some(function) = ray_function(path.last.name.symbol.as_str())
            && self.least_cost(overloads, &path.last, &actuals).is_none()
        {
            return self.ray_call(path.last.name, function, &actuals);
        }
        let function = self.choose_overload(overloads, &path.last, &actuals)?;
        self.invoke(function, None, &actuals, path.span())
    }

    fn call_undeclared(&mut self, path: &'a ast::Path<'a>, arguments: &'a [ast::Expression<'a>]) -> Checked<Value<'a>> {
        let name = path.last.name;
        if let Some(entity) = self.find_path(path, Space::Types)? {
            let ty = self.type_of_entity(entity, &path.last)?.ty;
            return self.constructor(ty, arguments, name.span);
        }
        if self.is_vulkan_name(path) {
            return self.vulkan_call(path, arguments);
        }
        let actuals = self.actuals(arguments)?;
        if path.qualifiers.is_empty() && !Intrinsic::named(name.symbol.as_str()).is_empty() {
            return self.intrinsic_call(name, &actuals);
        }
        match self.with_associated_overloads(path, &[], &actuals) {
            [] if matches!(name.symbol.as_str(), "SetMeshOutputCounts" | "DispatchMesh") => {
                self.mesh_call(name, &actuals)
            }
            [] if let Some(function) = tessellation_function(name.symbol.as_str()) => {
                self.tessellation_call(name, function, &actuals)
            }
            [] if path.qualifiers.is_empty()
                && let Some(function) = ray_function(name.symbol.as_str()) =>
            {
                self.ray_call(name, function, &actuals)
            }
            [] if path.qualifiers.is_empty() && name.symbol == "GetRemainingRecursionLevels" => {
                self.remaining_recursion_levels(name, &actuals)
            }
            [] => self.undeclared(path, Space::Values),
            overloads => {
                let function = self.choose_overload(overloads, &path.last, &actuals)?;
                self.invoke(function, None, &actuals, name.span)
            }
        }
    }

    /// Adds the functions in the namespaces of the arguments' types, for a name without qualifiers.
    fn with_associated_overloads(
        &self,
        path: &ast::Path<'a>,
        mut overloads: &'a [Overload],
        actuals: &[Actual<'a>],
    ) -> &'a [Overload] {
        let is_method = |overload: &Overload| match overload {
            Overload::Function(id) => self.functions[id.index()].this.is_some(),
            _ => false,
        };
        if path.is_qualified() || overloads.iter().any(is_method) {
            return overloads;
        }
        for namespace in actuals.iter().filter_map(|actual| self.namespace_of(actual.value.ty)) {
            if let Some(Entity::Functions(more)) = self.declared(namespace, path.last.name.symbol, Space::Values) {
                overloads = self.merge_overloads(overloads, more);
            }
        }
        overloads
    }

    /// Calls the method `operator…` of a struct, if there is one.
    pub(super) fn overloaded_operator(
        &mut self,
        spelling: &str,
        object: Value<'a>,
        actuals: &[Actual<'a>],
        span: Span,
    ) -> Checked<Option<Value<'a>>> {
        let object = self.contents(object);
        let Some(id) = self.struct_id(object.ty) else { return Ok(None) };
        let symbol = self.interner.intern(&format!("operator{spelling}"));
        let Some(Entity::Functions(overloads)) = self.find_in(self.records[id.index()].scope, symbol, Space::Values)
        else {
            return Ok(None);
        };
        let name = ast::Segment { name: ast::Identifier { symbol, span }, arguments: None };
        let function = self.choose_overload(overloads, &name, actuals)?;
        self.invoke(function, Some(object), actuals, span).map(Some)
    }

    pub(crate) fn invoke(
        &mut self,
        function: FunctionId,
        object: Option<Value<'a>>,
        actuals: &[Actual<'a>],
        span: Span,
    ) -> Checked<Value<'a>> {
        let function = self.with_array_lengths(function, actuals);
        let result = self.functions[function.index()].result;
        self.require_complete(result, span)?;
        let (mut steps, mut copy_outs) = (Steps::new(), CopyOuts::new());
        let mut arguments: Values<'a> = self.object_argument(&mut steps, function, object, span)?.into_iter().collect();
        let parameters = &self.functions[function.index()].parameters;
        let outputs = parameters.iter().zip(actuals).filter(|(parameter, _)| parameter.direction != Direction::In);
        let references: Values<'a> = outputs.map(|(_, actual)| actual.value).chain(object).collect();
        let has_outputs = parameters.iter().any(|parameter| parameter.direction != Direction::In);
        let mut inputs = SmallVec::<[usize; 8]>::new();
        for index in 0..parameters.len() {
            let parameter = self.functions[function.index()].parameters[index];
            let ty = self.local_type(parameter.local);
            self.require_complete(ty, span)?;
            let is_reference = self.callables[function.index()].spirv.passing(index) == Passing::Reference;
            let argument = match (actuals.get(index), parameter.direction) {
                (Some(actual), direction)
                    if is_reference && (direction == Direction::In || !self.holds_resources(ty)) =>
                {
                    arguments.push(self.reference_argument(&mut steps, actual.value, ty)?);
                    continue;
                }
                (None, _) if is_reference => {
                    return self.error(span, "a vk::ext_reference parameter needs an argument");
                }
                (None, Direction::In) => self.default_argument(function, index, ty, span)?,
                (None, _) => {
                    let initial = self.default_argument(function, index, ty, span)?;
                    arguments.push(self.scratch(&mut steps, ty, Some(initial), span));
                    continue;
                }
                (Some(actual), Direction::In) => {
                    self.lint_conversion(actual.syntax, actual.value, ty);
                    if parameter.interface.interpolation.no_interpolation {
                        self.require_uninterpolated(actual.value, span);
                    }
                    self.implicit(actual.value, ty, actual.value.span)?
                }
                // A resource that the application binds cannot change, so nothing is copied back to it.
                (Some(actual), Direction::InOut) if self.is_bound_resource(actual.value) && actual.value.ty == ty => {
                    arguments.push(self.scratch(&mut steps, ty, Some(actual.value), span));
                    continue;
                }
                (Some(&actual), direction) => {
                    let place = self.output_place(&mut steps, actual, ty)?;
                    if place.ty == ty && self.needs_no_copy(actual.value, &references) {
                        arguments.push(place);
                        continue;
                    }
                    // DXC passes the variable itself, so another library's function may leave it as it is.
                    let is_read = direction == Direction::InOut || place.ty == ty && self.is_external(function);
                    let initial = is_read.then(|| self.convert(place, ty));
                    let copy = self.scratch(&mut steps, ty, initial, actual.value.span);
                    copy_outs.push((place, copy));
                    arguments.push(copy);
                    continue;
                }
            };
            let argument = self.describe_local_descriptor(argument, parameter.local);
            inputs.push(arguments.len());
            arguments.push(if has_outputs && self.targets_vulkan() {
                self.bind(&mut steps, argument)
            } else {
                argument
            });
        }
        self.order_arguments(&mut steps, &mut arguments, inputs);
        if self.callables[function.index()].spirv.is_inline() {
            return self.spirv_call(function, &arguments, span).map(|call| self.copy_out(steps, call, &copy_outs));
        }
        self.note_call(function, span);
        let arguments = self.arena.alloc_slice_copy(&arguments);
        let call = self.node(ExpressionKind::Call { function, arguments }, result, span);
        Ok(self.copy_out(steps, call, &copy_outs))
    }

    /// The language leaves the order of arguments open. DXC goes from right to left for DXIL alone, and shaders that
    /// call `f(random(), random())` keep their results only if that stays. `inputs` are the arguments that are values.
    pub(crate) fn order_arguments(
        &self,
        steps: &mut Steps<'a>,
        arguments: &mut [Value<'a>],
        inputs: impl IntoIterator<Item = usize, IntoIter: DoubleEndedIterator>,
    ) {
        if !self.targets_vulkan() && arguments.len() > 1 && arguments.iter().copied().any(has_effects) {
            for index in inputs.into_iter().rev() {
                // A literal has no type to be kept in until its use decides one.
                if !arguments[index].ty.numeric().is_some_and(|numeric| numeric.basic.is_literal()) {
                    arguments[index] = self.bind(steps, arguments[index]);
                }
            }
        }
    }

    /// The place to pass as `this`. The object of a static method is only evaluated.
    fn object_argument(
        &mut self,
        steps: &mut Steps<'a>,
        function: FunctionId,
        object: Option<Value<'a>>,
        span: Span,
    ) -> Checked<Option<Value<'a>>> {
        let Some(owner) = self.functions[function.index()].this.and_then(|ty| self.struct_id(ty)) else {
            object.into_iter().for_each(|object| self.evaluate(steps, object));
            return Ok(None);
        };
        let Some(object) = self.object_as(object, owner, span) else {
            return self.error(span, "call to non-static member function without an object argument");
        };
        self.note_write(object);
        let is_constant = matches!(object.root().kind, ExpressionKind::Global(id) if self.const_globals.contains(&id));
        if object.is_place() && !is_constant {
            return Ok(Some(self.alias(steps, object)));
        }
        Ok(Some(self.scratch(steps, object.ty, Some(object), span)))
    }

    fn is_external(&self, function: FunctionId) -> bool {
        self.may_be_external(function) && self.callables[function.index()].definition.is_none()
    }

    fn is_bound_resource(&self, value: Value<'a>) -> bool {
        matches!(value.root().kind, ExpressionKind::Uniform(_)) && self.holds_resources(value.ty)
    }

    /// Whether a callee could not tell a place from a copy: it is a local variable, or a member or element of one,
    /// that no other of the call's `references` reaches.
    fn needs_no_copy(&self, place: Value<'a>, references: &[Value<'a>]) -> bool {
        match place.kind {
            ExpressionKind::Member { base, .. } | ExpressionKind::Index { base, .. } => {
                self.is_aggregate(base.ty) && self.needs_no_copy(base, references)
            }
            ExpressionKind::Local(id) => {
                references.iter().filter(|other| root_variable(other) == Some(id)).count() == 1
            }
            _ => false,
        }
    }

    /// Checks an argument that receives a value of type `ty`, and evaluates it.
    pub(crate) fn output_place(&mut self, steps: &mut Steps<'a>, actual: Actual<'a>, ty: Type) -> Checked<Value<'a>> {
        let (value, span) = (actual.value, actual.value.span);
        self.require_writable(actual, span)?;
        if value.ty.numeric().zip(ty.numeric()).is_some_and(|(place, given)| given.count() < place.count()) {
            return self.error(span, "cannot truncate lvalue vector/matrix");
        }
        let bases =
            self.struct_id(value.ty).zip(self.struct_id(ty)).and_then(|(derived, base)| self.base_path(derived, base));
        let place = self.written_place(steps, if bases.is_some() { self.convert(value, ty) } else { value });
        if !self.converts(ty, place.ty, Mode::Implicit) {
            return self.error(
                span,
                format!("cannot implicitly convert from '{}' to '{}'", self.show(ty), self.show(place.ty)),
            );
        }
        self.warn_of_truncation(ty, place.ty, span);
        Ok(place)
    }

    /// Runs `steps` and `call`, stores the outputs from left to right, and gives the value of the call.
    pub(crate) fn copy_out(&self, mut steps: Steps<'a>, call: Value<'a>, copy_outs: &CopyOuts<'a>) -> Value<'a> {
        if copy_outs.is_empty() {
            return self.sequence(&steps, call);
        }
        let result = if call.ty == Type::VOID {
            self.evaluate(&mut steps, call);
            self.effects(&[], call.span)
        } else {
            self.bind(&mut steps, call)
        };
        for &(place, value) in copy_outs {
            self.evaluate(&mut steps, self.assign(place, value, place.span));
        }
        self.sequence(&steps, result)
    }

    /// Checks a default argument anew for each call, in the scope of its declaration.
    fn default_argument(&mut self, function: FunctionId, index: usize, ty: Type, span: Span) -> Checked<Value<'a>> {
        let Some((syntax, scope)) = self.callables[function.index()].defaults[index].take() else {
            return self.error(span, "a default argument cannot use itself");
        };
        // Default arguments that call functions with default arguments multiply as templates do.
        let is_computed = !matches!(
            syntax.kind,
            ast::ExpressionKind::Bool(_) | ast::ExpressionKind::Integer(_) | ast::ExpressionKind::Float(..)
        );
        let link = is_computed.then(|| self.instantiation(self.functions[function.index()].name, span)).transpose();
        let context =
            Context { scope, instantiation: link.ok().flatten().or(self.context.instantiation), ..self.context };
        let result =
            link.and_then(|_| self.within(context, |this| this.initial_value("a parameter", syntax, ty, syntax.span)));
        self.callables[function.index()].defaults[index] = Some((syntax, scope));
        result
    }
}

/// The local variable that a place is part of.
pub(crate) fn root_variable(place: Value<'_>) -> Option<LocalId> {
    match place.root().kind {
        ExpressionKind::Local(id) => Some(id),
        ExpressionKind::Convert(inner) | ExpressionKind::Assign { target: inner, .. } => root_variable(inner),
        ExpressionKind::Sequence { result, .. } => root_variable(result?),
        _ => None,
    }
}
