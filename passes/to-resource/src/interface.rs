//! Flattens the parameters of an entry point into stage variables, one for each member that is not a struct.
//!
//! An array of structs becomes an array for each member. A semantic on a struct covers all that is inside it, and
//! its index counts up row by row.

use hlsl_dialect::{Builder, DECORATIONS, DIRECTION, Direction, Hlsl, SEMANTIC, SEMANTIC_INDICES, SYMBOL, decoration};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Attribute, Error, Location, Member, Op, Result, Type, TypeKind, Value, Values};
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

/// The inputs of one entry point, or its outputs.
pub(crate) struct Interface<'c> {
    direction: Direction,
    builder: hlsl_ir::Builder<'c>,
    /// Each semantic that is in use, in capitals, with its index.
    used: FxHashSet<(String, u64)>,
}

/// The stage variables of one parameter or result.
pub(crate) struct Port<'c> {
    ty: Type<'c>,
    variables: Vec<Op<'c>>,
    /// For each leaf of the value, in order, its variable.
    leaves: Vec<usize>,
}

/// A stage variable that is not yet declared.
struct Planned<'c> {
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
    leaves: Vec<usize>,
    /// The members from the parameter down to the one that is being visited, and their numbers.
    members: Vec<Member<'c>>,
    path: Vec<usize>,
    variable_at: FxHashMap<Vec<usize>, usize>,
    /// By the path of the member that has the semantic.
    next_index: FxHashMap<Vec<usize>, u64>,
}

fn is_leaf(ty: Type<'_>) -> bool {
    ty.without_arrays().members().is_none()
}

/// `TEXCOORD3` is `TEXCOORD` and 3.
fn split_semantic(semantic: &str) -> Option<(&str, u64)> {
    let name = semantic.trim_end_matches(|character: char| character.is_ascii_digit());
    let digits = &semantic[name.len()..];
    Some((name, if digits.is_empty() { 0 } else { digits.parse::<u32>().ok()?.into() }))
}

impl<'c> Plan<'c> {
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

        let row_major = own.decoration(decoration::ROW_MAJOR).is_some();
        let inner = leaf.without_arrays();
        let rows = match inner.kind() {
            TypeKind::Matrix { rows, columns, .. } => u64::from(if row_major { rows } else { columns }),
            _ => 1,
        } * (leaf.scalar_count() / inner.scalar_count());
        let next = self.next_index.entry(self.path[..=depth].to_vec()).or_insert(first);
        let indices = *next..*next + rows;
        *next += rows;

        let variable = *self.variable_at.entry(self.path.clone()).or_insert(self.variables.len());
        if variable == self.variables.len() {
            let spelling = (depth + 1 == self.members.len()).then_some(written);
            let decorations = self.decorations();
            self.variables.push(Planned { leaf, count: None, semantic, spelling, indices: Vec::new(), decorations });
        }
        let planned = &mut self.variables[variable];
        planned.count = in_array.then(|| planned.count.unwrap_or(0) + 1);
        planned.indices.extend(indices);
        self.leaves.push(variable);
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
        let own = nearest(&[decoration::ROW_MAJOR, decoration::LOCATION, decoration::INDEX, decoration::BUILTIN], 1);
        [own, nearest(&decoration::INTERPOLATION, usize::MAX), nearest(&[decoration::PRECISE], usize::MAX)].concat()
    }
}

impl<'c> Interface<'c> {
    /// The variables are declared before `entry_point`.
    pub fn new(direction: Direction, entry_point: Op<'c>, location: Location<'c>) -> Self {
        Self { direction, builder: hlsl_ir::Builder::new(entry_point.before(), location), used: FxHashSet::default() }
    }

    /// Declares the stage variables of a parameter or result.
    pub fn add(&mut self, parameter: Member<'c>, names: &mut Names) -> Result<Port<'c>> {
        let location = self.builder.location;
        if parameter.ty.contains(&Type::is_handle) {
            return Err(Error::new(
                location,
                format!("the {} '{}' cannot hold a resource", self.direction, parameter.name()),
            ));
        }
        if parameter.ty.scalar_count() > 4 * MOST_ROWS {
            return Err(Error::new(location, format!("the {} '{}' is too large", self.direction, parameter.name())));
        }
        let mut plan = Plan::default();
        plan.visit_member(parameter, 0, false).map_err(|text| Error::new(location, text))?;
        let variables =
            plan.variables.into_iter().map(|planned| self.declare(planned, names)).collect::<Result<_>>()?;
        Ok(Port { ty: parameter.ty, variables, leaves: plan.leaves })
    }

    fn declare(&mut self, planned: Planned<'c>, names: &mut Names) -> Result<Op<'c>> {
        let Planned { leaf, count, semantic, spelling, indices, decorations } = planned;
        let (context, direction) = (self.builder.context(), self.direction);
        // The semantic of a Vulkan built-in means nothing.
        if !decorations.iter().any(|&(name, _)| name == decoration::BUILTIN)
            && let Some(index) =
                indices.iter().find(|&&index| !self.used.insert((semantic.to_ascii_uppercase(), index)))
        {
            let text = format!("{direction} semantic '{semantic}{index}' is used more than once");
            return Err(Error::new(self.builder.location, text));
        }
        let prefix = if direction == Direction::Input { "in" } else { "out" };
        let spelling = spelling.map_or_else(|| format!("{semantic}{}", indices[0]), str::to_owned);
        Ok((self.builder.create(Hlsl::StageVariable, &[], &[]))
            .with(NAME, &names.unique(format!("{prefix}.var.{spelling}")))
            .with(TYPE, count.map_or(leaf, |_| context.array(leaf, count)))
            .with(DIRECTION, direction)
            .with(SEMANTIC, semantic)
            .with(SEMANTIC_INDICES, &indices)
            .with_optional(DECORATIONS, (!decorations.is_empty()).then(|| context.dictionary(decorations))))
    }
}

impl<'c> Port<'c> {
    /// The value of the parameter.
    pub fn load(&self, builder: &mut Builder<'c>) -> Value<'c> {
        let load = |variable: &Op<'c>| {
            builder.create(Hlsl::LoadInput, &[], &[variable.get(TYPE)]).with(SYMBOL, variable.get(NAME))
        };
        // Each variable's value, and how many of its elements are taken.
        let mut loaded: Vec<_> = self.variables.iter().map(|variable| (load(variable).value(), 0)).collect();
        let mut leaves = self.leaves.iter();
        assemble(builder, self.ty, &mut |builder, ty| {
            let (value, taken) = &mut loaded[*leaves.next().expect("each leaf has a variable")];
            *taken += 1;
            if value.ty() == ty { *value } else { builder.extract(*value, *taken - 1) }
        })
    }

    pub fn store(&self, builder: &mut Builder<'c>, value: Value<'c>) {
        let mut parts = vec![Values::new(); self.variables.len()];
        let mut leaves = self.leaves.iter();
        disassemble(builder, value, &mut |leaf| parts[*leaves.next().expect("each leaf has a variable")].push(leaf));
        for (variable, parts) in self.variables.iter().zip(parts) {
            let ty = variable.get(TYPE);
            let mut value = if parts[0].ty() == ty { parts[0] } else { builder.construct(ty, &parts) };
            if variable.try_get(DECORATIONS).is_some_and(|decorations| decorations.entry(decoration::PRECISE).is_some())
            {
                value = builder.value(Hlsl::Precise, &[value], ty);
            }
            builder.create(Hlsl::StoreOutput, &[value], &[]).with(SYMBOL, variable.get(NAME));
        }
    }
}

fn assemble<'c>(
    builder: &mut Builder<'c>,
    ty: Type<'c>,
    leaf: &mut impl FnMut(&mut Builder<'c>, Type<'c>) -> Value<'c>,
) -> Value<'c> {
    if is_leaf(ty) {
        return leaf(builder, ty);
    }
    if ty.scalar_count() == 0 {
        return builder.zero(ty);
    }
    let parts: Values = ty.parts().map(|part| assemble(builder, part, leaf)).collect();
    builder.construct(ty, &parts)
}

fn disassemble<'c>(builder: &mut Builder<'c>, value: Value<'c>, leaf: &mut impl FnMut(Value<'c>)) {
    if is_leaf(value.ty()) {
        leaf(value);
    } else if value.ty().scalar_count() > 0 {
        builder.parts(value).into_iter().for_each(|part| disassemble(builder, part, leaf));
    }
}
