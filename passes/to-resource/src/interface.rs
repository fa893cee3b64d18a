//! Flattens the parameters of an entry point into stage variables, one for each member that is not a struct.
//!
//! An array of structs becomes an array for each member. A semantic on a struct covers all that is inside it, and
//! its index counts up row by row.

use crate::port::{Port, is_leaf};
use hlsl_dialect::{
    COUNT, DECORATIONS, DIRECTION, Direction, GROUP, Group, Hlsl, MEMBER_PLACE, PARAMETER_PLACE, SEMANTIC,
    SEMANTIC_INDICES, STREAM, declaration_error, decoration, member_place_name, semantic_rows,
};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Attribute, Error, Location, Member, Op, Result, Type};
use hlsl_language::Target;
use rustc_hash::{FxHashMap, FxHashSet};

/// Far more than any stage has room for. It bounds the work on a huge array.
const MOST_ROWS: u64 = 4096;

/// The symbols that are taken.
pub(crate) struct Names(FxHashSet<String>);

impl Names {
    pub fn new<'n>(taken: impl Iterator<Item = &'n str>) -> Self {
        Self(taken.map(str::to_owned).collect())
    }

    pub fn unique(&mut self, mut name: String) -> String {
        while !self.0.insert(name.clone()) {
            name.push('_');
        }
        name
    }
}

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

/// A member of a struct, or else a parameter.
#[derive(Clone, Copy)]
struct Origin<'c> {
    structure: Option<&'c str>,
    member: &'c str,
}

/// A stage variable that is not yet declared.
struct Planned<'c> {
    /// What has the semantic.
    origin: Origin<'c>,
    leaf: Type<'c>,
    /// How many leaves it holds, if it is inside an array of structs.
    count: Option<u32>,
    semantic: &'c str,
    /// The semantic as written, if it is on this member and not on a struct around it.
    spelling: Option<&'c str>,
    indices: Vec<u64>,
    decorations: Vec<(&'c str, Attribute<'c>)>,
}

#[derive(Default)]
struct Plan<'c> {
    variables: Vec<Planned<'c>>,
    /// The members from the parameter down to the one that is being visited, and their numbers.
    members: Vec<Member<'c>>,
    path: Vec<usize>,
    variable_at: FxHashMap<Vec<usize>, usize>,
    /// By the path of the member that has the semantic.
    next_index: FxHashMap<Vec<usize>, u64>,
}

/// `TEXCOORD3` is `TEXCOORD` and 3.
fn split_semantic(semantic: &str) -> Option<(&str, u64)> {
    let name = semantic.trim_end_matches(|character: char| character.is_ascii_digit());
    let digits = &semantic[name.len()..];
    Some((name, if digits.is_empty() { 0 } else { digits.parse::<u32>().ok()?.into() }))
}

impl<'c> Plan<'c> {
    fn origin(&self, depth: usize) -> Origin<'c> {
        let structure = depth.checked_sub(1).and_then(|outer| self.members[outer].ty.without_arrays().struct_name());
        Origin { structure, member: self.members[depth].name() }
    }

    fn visit_member(&mut self, member: Member<'c>, number: usize, in_array: bool) -> Result<(), String> {
        self.members.push(member);
        self.path.push(number);
        self.visit(member.ty, in_array)?;
        self.members.pop();
        self.path.pop();
        Ok(())
    }

    fn visit(&mut self, ty: Type<'c>, in_array: bool) -> Result<(), String> {
        match ty.members() {
            _ if is_leaf(ty) => self.visit_leaf(ty, in_array),
            _ if ty.scalar_count() == 0 => Ok(()),
            Some(members) => {
                members.iter().enumerate().try_for_each(|(number, member)| self.visit_member(member, number, in_array))
            }
            None => ty.parts().try_for_each(|element| self.visit(element, true)),
        }
    }

    fn visit_leaf(&mut self, leaf: Type<'c>, in_array: bool) -> Result<(), String> {
        let own = self.members[self.members.len() - 1];
        let semantic_of =
            |(depth, member): (usize, &Member<'c>)| Some((depth, member.decoration(decoration::SEMANTIC)?.as_text()?));
        let (depth, written) = (self.members.iter().enumerate().find_map(semantic_of)).ok_or_else(|| {
            format!("'{}' needs a semantic, as all inputs and outputs of an entry point do", own.name())
        })?;
        let (semantic, first) =
            split_semantic(written).ok_or_else(|| format!("the index of '{written}' is too large"))?;

        let rows = semantic_rows(leaf, own.decoration(decoration::ROW_MAJOR).is_some());
        let next = self.next_index.entry(self.path[..=depth].to_vec()).or_insert(first);
        let indices = *next..*next + rows;
        *next += rows;

        let variable = *self.variable_at.entry(self.path.clone()).or_insert(self.variables.len());
        if variable == self.variables.len() {
            let spelling = (depth + 1 == self.members.len()).then_some(written);
            let decorations = self.decorations();
            self.variables.push(Planned {
                origin: self.origin(depth),
                leaf,
                count: None,
                semantic,
                spelling,
                indices: Vec::new(),
                decorations,
            });
        }
        let planned = &mut self.variables[variable];
        planned.count = in_array.then(|| planned.count.unwrap_or(0) + 1);
        planned.indices.extend(indices);
        Ok(())
    }

    /// Those of the leaf, with what it inherits: `precise`, and the nearest interpolation modifiers.
    fn decorations(&self) -> Vec<(&'c str, Attribute<'c>)> {
        let nearest = |names: &'static [&'static str], reach: usize| {
            let of = |member: &Member<'c>| -> Vec<_> {
                names.iter().filter_map(|&name| Some((name, member.decoration(name)?))).collect()
            };
            self.members.iter().rev().take(reach).map(of).find(|found| !found.is_empty()).unwrap_or_default()
        };
        use decoration::{BUILTIN, INDEX, INOUT, LOCATION, OUT, ROW_MAJOR, SPIRV};
        let own = nearest(&[ROW_MAJOR, LOCATION, INDEX, BUILTIN, SPIRV, OUT, INOUT], 1);
        let mut interpolation = nearest(&decoration::INTERPOLATION, usize::MAX);
        if interpolation != nearest(&decoration::INTERPOLATION, 1) {
            interpolation.push((decoration::INHERITED, interpolation[0].1));
        }
        [own, interpolation, nearest(&[decoration::PRECISE], usize::MAX)].concat()
    }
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
        let mut plan = Plan::default();
        plan.visit_member(parameter, 0, false).map_err(|text| self.error(plan.origin(plan.members.len() - 1), text))?;
        Ok(plan.variables)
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
            let missing = || {
                self.error(
                    planned.origin,
                    format!("the hull shader has no output '{}' of type {}", planned.name(), planned.ty()),
                )
            };
            self.shared(&planned, multiplicity).ok_or_else(missing)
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
            return Err(self.error(
                planned.origin,
                format!("{direction} semantic '{}{index}' is used more than once", planned.semantic),
            ));
        }
        if slots.iter().any(|slot| self.declared.contains_key(slot)) {
            let differs = || {
                self.error(
                    planned.origin,
                    format!("the hull shader's {direction} '{}' has another type", planned.name()),
                )
            };
            return self.shared(&planned, multiplicity).ok_or_else(differs);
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

impl<'c> Planned<'c> {
    fn ty(&self) -> Type<'c> {
        self.count.map_or(self.leaf, |_| self.leaf.context().array(self.leaf, self.count))
    }

    fn name(&self) -> String {
        self.spelling.map_or_else(|| format!("{}{}", self.semantic, self.indices[0]), str::to_owned)
    }

    fn slots(&self, Multiplicity { group, stream, .. }: Multiplicity) -> impl Iterator<Item = Slot> {
        self.indices.iter().map(move |&index| (self.semantic.to_ascii_uppercase(), index, group, stream))
    }
}
