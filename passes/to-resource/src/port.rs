//! Moves the value of one parameter, vertex or primitive to and from its stage variables.

use hlsl_dialect::{Builder, DECORATIONS, DIRECTION, Direction, Hlsl, SYMBOL, VARIABLES, constant_index, decoration};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Op, Space, Type, Value, Values};
use hlsl_language::Intrinsic;

/// A type, and a variable for each of its members that is not a struct. Inside an array of structs, that variable is
/// an array.
pub(crate) struct Port<'c> {
    pub ty: Type<'c>,
    pub variables: Vec<Op<'c>>,
}

/// Whether one variable holds the whole of a type.
pub(crate) fn is_leaf(ty: Type<'_>) -> bool {
    ty.without_arrays().members().is_none()
}

/// A part of a port's type.
#[derive(Clone, Copy)]
struct Part<'c> {
    ty: Type<'c>,
    /// The first of its variables.
    variable: usize,
}

impl<'c> Part<'c> {
    fn variable_count(ty: Type<'c>) -> usize {
        if is_leaf(ty) { 1 } else { ty.without_arrays().parts().map(Self::variable_count).sum() }
    }

    fn part(self, index: u32) -> Self {
        match self.ty.element() {
            Some(ty) => Self { ty, ..self },
            None => {
                let before: usize = self.ty.parts().take(index as usize).map(Self::variable_count).sum();
                Self { ty: self.ty.part(index).expect("the struct has the member"), variable: self.variable + before }
            }
        }
    }

    fn parts(self) -> impl Iterator<Item = (u32, Self)> {
        (0..self.ty.part_count().unwrap_or(0)).map(move |index| (index, self.part(index)))
    }

    /// The type of each variable, inside arrays of structs with `count` elements in all.
    fn variable_types(self, count: Option<u32>, types: &mut Vec<Type<'c>>) {
        if is_leaf(self.ty) {
            types.push(count.map_or(self.ty, |_| self.ty.context().array(self.ty, count)));
        } else if self.ty.members().is_some() {
            self.parts().for_each(|(_, part)| part.variable_types(count, types));
        } else {
            self.part(0)
                .variable_types(self.ty.part_count().map(|length| length.saturating_mul(count.unwrap_or(1))), types);
        }
    }
}

impl<'c> Port<'c> {
    /// The port of variables that were declared before, if they suit the type.
    pub fn of(ty: Type<'c>, variables: Vec<Op<'c>>) -> Option<Self> {
        let mut types = Vec::new();
        Part { ty, variable: 0 }.variable_types(None, &mut types);
        variables.iter().map(|variable| variable.get(TYPE)).eq(types).then_some(Self { ty, variables })
    }

    fn whole(&self) -> Part<'c> {
        Part { ty: self.ty, variable: 0 }
    }

    /// A pointer to an array of such values.
    pub fn memory(&self, builder: &mut Builder<'c>, array: Type<'c>, space: Space) -> Value<'c> {
        let context = builder.context();
        let names = context.list(self.variables.iter().map(|variable| context.text(variable.get(NAME))));
        builder.create(Hlsl::StageMemory, &[], &[context.pointer(array, space)]).with(VARIABLES, names).value()
    }

    pub fn load(&self, builder: &mut Builder<'c>, vertex: Option<Value<'c>>) -> Value<'c> {
        let load = |variable: &Op<'c>| {
            let results = [variable.get(TYPE)];
            let op = match variable.get(DIRECTION) {
                Direction::Input => builder.create_with_optional(Hlsl::LoadInput, &[], &[("vertex", vertex)], &results),
                Direction::Output => builder.create(Hlsl::LoadOutput, vertex.as_slice(), &results),
            };
            (op.with(SYMBOL, variable.get(NAME)).value(), 0)
        };
        let mut loaded: Vec<_> = self.variables.iter().map(load).collect();
        assemble(builder, self.whole(), &mut loaded)
    }

    /// Sets the outputs of the invocation.
    pub fn store(&self, builder: &mut Builder<'c>, value: Value<'c>) {
        let mut leaves = vec![Values::new(); self.variables.len()];
        disassemble(builder, self.whole(), value, &mut leaves);
        for (&variable, leaves) in self.variables.iter().zip(leaves) {
            let ty = variable.get(TYPE);
            let value = if leaves[0].ty() == ty { leaves[0] } else { builder.construct(ty, &leaves) };
            store_output(builder, variable, value, None, &[]);
        }
    }

    /// Sets the part of a mesh's vertex or primitive that `path` leads to, and nothing else.
    pub fn store_part(&self, builder: &mut Builder<'c>, vertex: Value<'c>, path: &[Value<'c>], value: Value<'c>) {
        self.store_within(builder, self.whole(), None, vertex, path, value);
    }

    /// `element` counts through the arrays of structs around `part`.
    fn store_within(
        &self,
        builder: &mut Builder<'c>,
        part: Part<'c>,
        element: Option<Value<'c>>,
        vertex: Value<'c>,
        path: &[Value<'c>],
        value: Value<'c>,
    ) {
        if is_leaf(part.ty) {
            return store_output(
                builder,
                self.variables[part.variable],
                value,
                Some(vertex),
                &[element.as_slice(), path].concat(),
            );
        }
        let [step, rest @ ..] = path else {
            for (index, _) in part.parts().filter(|(_, inner)| inner.ty.scalar_count() > 0) {
                let (step, inner) = (builder.uint(index), builder.extract(value, index));
                self.store_within(builder, part, element, vertex, &[step], inner);
            }
            return;
        };
        let element = match element {
            _ if part.ty.members().is_some() => element,
            None => Some(*step),
            Some(outer) => {
                let length = builder.uint(part.ty.part_count().unwrap_or(0));
                let start = builder.intrinsic(Intrinsic::Mul, &[outer, length]);
                Some(builder.intrinsic(Intrinsic::Add, &[start, *step]))
            }
        };
        self.store_within(builder, part.part(constant_index(*step).unwrap_or(0)), element, vertex, rest, value);
    }
}

fn store_output<'c>(
    builder: &mut Builder<'c>,
    variable: Op<'c>,
    value: Value<'c>,
    vertex: Option<Value<'c>>,
    path: &[Value<'c>],
) {
    let precise =
        variable.try_get(DECORATIONS).is_some_and(|decorations| decorations.entry(decoration::PRECISE).is_some());
    let value = if precise { builder.value(Hlsl::Precise, &[value], value.ty()) } else { value };
    let operands = [&[value], path].concat();
    builder
        .create_with_optional(Hlsl::StoreOutput, &operands, &[("vertex", vertex)], &[])
        .set(SYMBOL, variable.get(NAME));
}

/// `loaded` has each variable's value, and how many of its elements are taken.
fn assemble<'c>(builder: &mut Builder<'c>, part: Part<'c>, loaded: &mut [(Value<'c>, u32)]) -> Value<'c> {
    if is_leaf(part.ty) {
        let (value, taken) = &mut loaded[part.variable];
        *taken += 1;
        return if value.ty() == part.ty { *value } else { builder.extract(*value, *taken - 1) };
    }
    if part.ty.scalar_count() == 0 {
        return builder.zero(part.ty);
    }
    let parts: Values = part.parts().map(|(_, inner)| assemble(builder, inner, loaded)).collect();
    builder.construct(part.ty, &parts)
}

fn disassemble<'c>(builder: &mut Builder<'c>, part: Part<'c>, value: Value<'c>, leaves: &mut [Values<'c>]) {
    if is_leaf(part.ty) {
        return leaves[part.variable].push(value);
    }
    for (index, inner) in part.parts().take_while(|_| part.ty.scalar_count() > 0) {
        let value = builder.extract(value, index);
        disassemble(builder, inner, value, leaves);
    }
}
