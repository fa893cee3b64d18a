//! Which stage variables a parameter needs, and with which semantics.
//!
//! An array of structs becomes an array for each member. A semantic on a struct covers all that is inside it, and
//! its index counts up row by row.

use super::{Multiplicity, Slot};
use crate::port::is_leaf;
use hlsl_dialect::{decoration, semantic_rows};
use hlsl_ir::{Attribute, Member, Type};
use rustc_hash::FxHashMap;

/// A member of a struct, or else a parameter.
#[derive(Clone, Copy)]
pub(super) struct Origin<'c> {
    pub structure: Option<&'c str>,
    pub member: &'c str,
}

/// A stage variable that is not yet declared.
pub(super) struct Planned<'c> {
    /// What has the semantic.
    pub origin: Origin<'c>,
    leaf: Type<'c>,
    /// How many leaves it holds, if it is inside an array of structs.
    count: Option<u32>,
    pub semantic: &'c str,
    /// The semantic as written, if it is on this member and not on a struct around it.
    spelling: Option<&'c str>,
    pub indices: Vec<u64>,
    pub decorations: Vec<(&'c str, Attribute<'c>)>,
}

impl<'c> Planned<'c> {
    pub fn ty(&self) -> Type<'c> {
        self.count.map_or(self.leaf, |_| self.leaf.context().array(self.leaf, self.count))
    }

    pub fn name(&self) -> String {
        self.spelling.map_or_else(|| format!("{}{}", self.semantic, self.indices[0]), str::to_owned)
    }

    pub fn slots(&self, Multiplicity { group, stream, .. }: Multiplicity) -> impl Iterator<Item = Slot> {
        self.indices.iter().map(move |&index| (self.semantic.to_ascii_uppercase(), index, group, stream))
    }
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

/// The variables of a parameter, in order, or else the member that is at fault and why.
pub(super) fn variables_of(parameter: Member<'_>) -> Result<Vec<Planned<'_>>, (Origin<'_>, String)> {
    let mut plan = Plan::default();
    plan.visit_member(parameter, 0, false).map_err(|text| (plan.origin(plan.members.len() - 1), text))?;
    Ok(plan.variables)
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
