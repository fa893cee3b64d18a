//! Gives each member of a struct a variable of its own, and each element of an array whose indices are all constant.
//! Structs that come out of control flow are taken apart too.
//!
//! ```text
//! %s = variable : {a, b}                 %a = variable; %b = variable
//! store (member %s, 0), %x        =>     store %a, %x
//! %v = load %s                           %v = construct (load %a), (load %b)
//! ```

use crate::structure::{functions, joins, with_results};
use hlsl_dialect::{Builder, Hlsl, PART, constant_step};
use hlsl_ir::control::Join;
use hlsl_ir::debug::{Holding, Record};
use hlsl_ir::{Module, Op, Result, Type, TypeKind, Types, Value, Values};
use hlsl_language::Options;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// An array with more elements than this stays in memory.
const MOST_ELEMENTS: u32 = 1 << 12;

pub fn run(module: Module<'_>, _: &Options) -> Result {
    functions(module).for_each(|function| _ = split(&mut Builder::new(function), function));
    Ok(())
}

/// Gives whether anything was split.
pub fn split<'c>(builder: &mut Builder<'c>, function: Op<'c>) -> bool {
    let mut splitter = Splitter { builder, places: FxHashMap::default(), replaced: Vec::new() };
    let mut constructs = Vec::new();
    function.walk(&mut |op| {
        if !op.role().is_construct() {
            splitter.visit(op);
        } else if joins(op).into_iter().any(has_structs) {
            constructs.push(op);
        }
    });
    let changed = !splitter.replaced.is_empty() || !constructs.is_empty();
    splitter.replaced.into_iter().rev().for_each(Op::erase);
    constructs.into_iter().flat_map(joins).filter(|&join| has_structs(join)).for_each(|join| split_join(builder, join));
    changed
}

/// What has become of a variable, or of a part of one.
#[derive(Clone)]
enum Place<'c> {
    Variable(Value<'c>),
    Parts(Type<'c>, Rc<[Place<'c>]>),
}

impl<'c> Place<'c> {
    /// Gives each variable a record of its share of `whole`, starting at the scalar `next`.
    fn describe(&self, whole: Record<'c>, next: &mut u64) {
        match self {
            Self::Parts(_, parts) => parts.iter().for_each(|part| part.describe(whole, next)),
            &Self::Variable(variable) => {
                let first = *next;
                *next += variable.ty().pointee().map_or(0, Type::scalar_count);
                if first < *next {
                    whole.part(whole.op().before(), Hlsl::DebugVariable, first..*next).hold(Holding::Memory(variable));
                }
            }
        }
    }
}

struct Splitter<'a, 'c> {
    builder: &'a mut Builder<'c>,
    /// The pointers to what was split.
    places: FxHashMap<Value<'c>, Place<'c>>,
    /// The variables and steps that go once nothing uses them.
    replaced: Vec<Op<'c>>,
}

impl<'c> Splitter<'_, 'c> {
    fn visit(&mut self, op: Op<'c>) -> Option<()> {
        if let Some(record) = Record::of(op) {
            self.places.get(op.operands().first()?)?.describe(record, &mut 0);
            op.erase();
            return Some(());
        }
        let kind @ (Hlsl::Variable | Hlsl::Member | Hlsl::Element | Hlsl::Load | Hlsl::Store) = op.kind()? else {
            return None;
        };
        if kind == Hlsl::Variable {
            let ty = op.value().ty().pointee()?;
            let pointers = part_pointers(ty, &[op.value()])?;
            self.builder.replace(op);
            let place = self.declare_parts(ty, &pointers);
            self.stand_for(op, place);
            return Some(());
        }
        let place = self.places.get(&op.operand(0))?.clone();
        self.builder.replace(op);
        match (kind, &place) {
            (Hlsl::Load, _) => op.replace_with(&[self.load(&place)]),
            (Hlsl::Store, _) => {
                self.store(&place, op.operand(1));
                op.erase();
            }
            (_, Place::Parts(_, parts)) => {
                // An index that is out of range may be in code that never runs, so it gets a variable that is no part.
                let stray = || op.value().ty().pointee().map(|ty| self.declare(ty, &[op.value()]));
                let part = parts.get(constant_step(op)? as usize).cloned().or_else(stray)?;
                self.stand_for(op, part);
            }
            (_, Place::Variable(_)) => {}
        }
        Some(())
    }

    fn stand_for(&mut self, pointer: Op<'c>, place: Place<'c>) {
        match place {
            Place::Variable(variable) => pointer.value().replace_uses_with(variable),
            parts => _ = self.places.insert(pointer.value(), parts),
        }
        self.replaced.push(pointer);
    }

    /// Makes the variables for something that `pointers` point to.
    fn declare(&mut self, ty: Type<'c>, pointers: &[Value<'c>]) -> Place<'c> {
        match part_pointers(ty, pointers) {
            Some(pointers) => self.declare_parts(ty, &pointers),
            None => Place::Variable(self.builder.variable(ty)),
        }
    }

    fn declare_parts(&mut self, ty: Type<'c>, pointers: &[Values<'c>]) -> Place<'c> {
        Place::Parts(ty, ty.parts().zip(pointers).map(|(part, pointers)| self.declare(part, pointers)).collect())
    }

    fn load(&mut self, place: &Place<'c>) -> Value<'c> {
        match place {
            Place::Variable(variable) => self.builder.load(*variable),
            Place::Parts(ty, parts) => {
                let values: Values = parts.iter().map(|part| self.load(part)).collect();
                self.builder.construct(*ty, &values)
            }
        }
    }

    fn store(&mut self, place: &Place<'c>, value: Value<'c>) {
        match place {
            Place::Variable(variable) => self.builder.store(*variable, value),
            Place::Parts(_, parts) => {
                parts.iter().zip(self.builder.parts(value)).for_each(|(part, value)| self.store(part, value));
            }
        }
    }
}

/// The pointers to each part of what `pointers` point to, if it is to be split. An array that is only ever used whole
/// is not, since it can be promoted whole.
fn part_pointers<'c>(ty: Type<'c>, pointers: &[Value<'c>]) -> Option<Vec<Values<'c>>> {
    let (count, mut is_wanted) = match ty.kind() {
        TypeKind::Struct { members, .. } => (members.len(), true),
        TypeKind::Array { length: Some(length @ ..=MOST_ELEMENTS), .. } => (length as usize, false),
        _ => return None,
    };
    let mut parts = vec![Values::new(); count];
    for user in pointers.iter().flat_map(|pointer| pointer.uses()).map(|user| user.op) {
        if !matches!(user.kind(), Some(Hlsl::Load | Hlsl::Store)) {
            parts.get_mut(constant_step(user)? as usize).into_iter().for_each(|part| part.push(user.value()));
            is_wanted = true;
        }
    }
    is_wanted.then_some(parts)
}

/// Whether a value of this type is taken apart where control flow meets.
fn is_compound(ty: Type<'_>) -> bool {
    let element = ty.without_arrays();
    element.members().is_some() && (element == ty || element.contains(&Type::is_handle))
}

fn has_structs(join: Join<'_>) -> bool {
    join.values().iter().any(|value| is_compound(value.ty()))
}

fn leaf_types(ty: Type<'_>) -> Types<'_> {
    if is_compound(ty) { ty.parts().flat_map(leaf_types).collect() } else { smallvec::smallvec![ty] }
}

/// Nothing is folded here, since that would make constants in the order of the edges.
fn leaves<'c>(builder: &hlsl_ir::Builder<'c>, value: Value<'c>) -> Values<'c> {
    if !is_compound(value.ty()) {
        return smallvec::smallvec![value];
    }
    let part = |(ty, index)| builder.create(Hlsl::Extract, &[value], &[ty]).with(PART, index).value();
    value.ty().parts().zip(0..).map(part).flat_map(|part| leaves(builder, part)).collect()
}

fn from_leaves<'c>(builder: &mut Builder<'c>, ty: Type<'c>, leaves: &mut impl Iterator<Item = Value<'c>>) -> Value<'c> {
    if !is_compound(ty) {
        return leaves.next().expect("there is a value for each leaf");
    }
    let parts: Values = ty.parts().map(|part| from_leaves(builder, part, leaves)).collect();
    builder.construct(ty, &parts)
}

fn split_join<'c>(builder: &mut Builder<'c>, join: Join<'c>) {
    for edge in join.edges() {
        let before = hlsl_ir::Builder::before(edge.op);
        edge.set_values(&edge.values().into_iter().flat_map(|value| leaves(&before, value)).collect::<Values>());
    }
    let old = join.values();
    let types: Types = old.iter().flat_map(|value| leaf_types(value.ty())).collect();
    let mut reassemble = |point, location, new: Values<'c>| {
        (builder.point, builder.location) = (point, location);
        let mut new = new.into_iter();
        old.iter().for_each(|value| value.replace_uses_with(from_leaves(builder, value.ty(), &mut new)));
    };
    match join {
        Join::Results(construct) => {
            with_results(construct, &types, |rebuilt| {
                reassemble(construct.before(), rebuilt.location(), rebuilt.results())
            });
        }
        Join::Arguments(block) => {
            let arguments = types.iter().map(|&ty| block.add_argument(ty)).collect();
            reassemble(block.start(), block.parent().location(), arguments);
            (1..=old.len()).rev().for_each(|index| block.remove_argument(index));
        }
    }
}
