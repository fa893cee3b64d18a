//! Flattens the parameters of an entry point into stage variables, one for each member that is not a struct.

mod plan;

use crate::names::Names;
use crate::port::Port;
use hlsl_dialect::{
    COUNT, DECORATIONS, DIRECTION, Direction, GROUP, Group, Hlsl, MEMBER_PLACE, PARAMETER_PLACE, SEMANTIC,
    SEMANTIC_INDICES, STREAM, declaration_error, decoration, member_place_name,
};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Error, Location, Member, Op, Result, Type};
use hlsl_language::Target;
use plan::{Origin, Planned};
use rustc_hash::{FxHashMap, FxHashSet};

/// Far more than any stage has room for. It bounds the work on a huge array.
const MOST_ROWS: u64 = 4096;

/// A semantic in capitals and its index, within a group and a stream.
type Slot = (String, u64, Option<Group>, Option<u32>);

/// The inputs of one entry point, or its outputs.
pub(crate) struct Interface<'c> {
    direction: Direction,
    target: Target,
    builder: hlsl_ir::Builder<'c>,
    /// The entry point's location, which has the places of the parameters and members.
    places: Location<'c>,
    /// The location of the current function, and the name of its signature.
    function: (Location<'c>, &'c str),
    /// The variable of each semantic that is in use.
    declared: FxHashMap<Slot, Op<'c>>,
    /// The slots that the current function has named. A hull shader's two functions may share an input.
    used: FxHashSet<Slot>,
    /// Whether a semantic may be named twice. So it is for the inputs of a thread group, which are in no signature.
    allows_repeats: bool,
    owner: Option<&'c str>,
}

/// What the variables of a parameter have a value for, beside the invocation.
#[derive(Clone, Copy, Default)]
pub(crate) struct Multiplicity {
    pub group: Option<Group>,
    pub count: Option<u32>,
    pub stream: Option<u32>,
}

impl<'c> Interface<'c> {
    /// The variables are declared before `entry_point`.
    pub fn new(direction: Direction, entry_point: Op<'c>, target: Target) -> Self {
        let builder = hlsl_ir::Builder::before(entry_point);
        Self {
            direction,
            target,
            builder,
            places: entry_point.location(),
            function: (entry_point.location(), ""),
            declared: FxHashMap::default(),
            used: FxHashSet::default(),
            allows_repeats: direction == Direction::Input && entry_point.has(hlsl_dialect::THREADS),
            owner: crate::entry_points::owner_name(entry_point),
        }
    }

    /// Goes on to the parameters of a function.
    pub fn begin(&mut self, function: Op<'c>, signature: Option<Type<'c>>) {
        self.function = (function.location(), signature.and_then(Type::struct_name).unwrap_or_default());
        self.used.clear();
    }

    /// The location of what is declared for a member, or for a parameter.
    fn location(&self, Origin { structure, member }: Origin<'c>) -> Location<'c> {
        let (function, signature) = self.function;
        match (self.places.place_of(&member_place_name(structure.unwrap_or(signature), member)), self.target) {
            (None, _) => function,
            (Some(place), Target::Spirv) => place,
            (Some(place), Target::Dxil) => {
                function.with_places([(structure.map_or(PARAMETER_PLACE, |_| MEMBER_PLACE), place)])
            }
        }
    }

    fn error(&self, origin: Origin<'c>, text: String) -> Error {
        declaration_error(self.location(origin), text)
    }

    fn plan(&self, parameter: Member<'c>) -> Result<Vec<Planned<'c>>> {
        let origin = Origin { structure: None, member: parameter.name() };
        let refuse = |why| Err(self.error(origin, format!("the {} '{}' {why}", self.direction, parameter.name())));
        if parameter.ty.contains(&Type::is_handle) {
            return refuse("cannot hold a resource");
        }
        if parameter.ty.scalar_count() > 4 * MOST_ROWS {
            return refuse("is too large");
        }
        plan::variables_of(parameter).map_err(|(origin, text)| self.error(origin, text))
    }

    /// Declares the stage variables of a parameter or result, whose type is that of one vertex or primitive.
    pub fn add(&mut self, parameter: Member<'c>, multiplicity: Multiplicity, names: &mut Names) -> Result<Port<'c>> {
        let variables = self.plan(parameter)?.into_iter().map(|planned| self.declare(planned, multiplicity, names));
        Ok(Port { ty: parameter.ty, variables: variables.collect::<Result<_>>()? })
    }

    /// The variables that another function has declared for the control points.
    pub fn find(&self, parameter: Member<'c>) -> Result<Port<'c>> {
        let multiplicity = Multiplicity { group: Some(Group::Vertex), ..Multiplicity::default() };
        let find = |planned: Planned<'c>| {
            let missing = || format!("the hull shader has no output '{}' of type {}", planned.name(), planned.ty());
            self.shared(&planned, multiplicity).ok_or_else(|| self.error(planned.origin, missing()))
        };
        Ok(Port { ty: parameter.ty, variables: self.plan(parameter)?.into_iter().map(find).collect::<Result<_>>()? })
    }

    fn shared(&self, planned: &Planned<'c>, multiplicity: Multiplicity) -> Option<Op<'c>> {
        let variable = *self.declared.get(&planned.slots(multiplicity).next()?)?;
        (variable.get(TYPE) == planned.ty() && variable.get(SEMANTIC_INDICES) == planned.indices).then_some(variable)
    }

    fn declare(&mut self, planned: Planned<'c>, multiplicity: Multiplicity, names: &mut Names) -> Result<Op<'c>> {
        let (context, direction) = (self.builder.context(), self.direction);
        // The semantic of a Vulkan built-in means nothing.
        let is_builtin = planned.decorations.iter().any(|&(name, _)| name == decoration::BUILTIN);
        // For Vulkan a semantic is only a name, so the rows of an array or matrix take no further indices.
        let rows = if self.target == Target::Spirv { 1 } else { usize::MAX };
        let slots: Vec<_> =
            planned.slots(multiplicity).take(rows).filter(|_| !is_builtin && !self.allows_repeats).collect();
        if let Some((_, index, ..)) = slots.iter().find(|&slot| !self.used.insert(slot.clone())) {
            let text = format!("{direction} semantic '{}{index}' is used more than once", planned.semantic);
            return Err(self.error(planned.origin, text));
        }
        if slots.iter().any(|slot| self.declared.contains_key(slot)) {
            let differs = || format!("the hull shader's {direction} '{}' has another type", planned.name());
            return self.shared(&planned, multiplicity).ok_or_else(|| self.error(planned.origin, differs()));
        }
        self.builder.location = self.location(planned.origin);
        let prefix = if direction == Direction::Input { "in" } else { "out" };
        let variable = (self.builder.create(Hlsl::StageVariable, &[], &[]))
            .with(NAME, &names.unique(format!("{prefix}.var.{}", planned.name())))
            .with(TYPE, planned.ty())
            .with(DIRECTION, direction)
            .with(SEMANTIC, planned.semantic)
            .with(SEMANTIC_INDICES, &planned.indices)
            .with_optional(GROUP, multiplicity.group)
            .with_optional(COUNT, multiplicity.count)
            .with_optional(STREAM, multiplicity.stream)
            .with_optional(hlsl_dialect::OWNER, self.owner)
            .with_optional(
                DECORATIONS,
                (!planned.decorations.is_empty()).then(|| context.dictionary(planned.decorations)),
            );
        self.declared.extend(slots.into_iter().map(|slot| (slot, variable)));
        Ok(variable)
    }
}
