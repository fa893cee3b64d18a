//! Gives memory the only shape that DXIL has for it: a number, or a flat array of numbers.
//!
//! ```text
//! groupshared struct { float3 colour; bool hit; } rays[64];    =>    float rays.0[192];  uint rays.1[64];
//! rays[i].colour.y                                             =>    rays.0[i * 3 + 1]
//! ```
//!
//! Each member that is not a struct gets an array of its own, so no two types share memory. An array that is a value
//! and has an index that is not constant is put into memory first. A payload or a record stays as it is, since the next
//! shader reads it by its layout.

use hlsl_dialect::{Builder, Hlsl, INITIAL, PART, SPACE, SYMBOL, constant_index};
use hlsl_dx_dialect::in_memory;
use hlsl_ir::debug::{Holding, Record};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Module, Op, Result, Space, Type, TypeKind, Value, Values};
use hlsl_language::{Intrinsic, Options, Scalar};
use rustc_hash::{FxHashMap, FxHashSet};

/// Arrays up to this long are indexed by selects, which is cheaper than storing them.
const LONGEST_SELECTED: u32 = 4;

pub(crate) fn run(module: Module<'_>, _: &Options) -> Result {
    let mut names = Names(module.symbols().into_keys().map(str::to_owned).collect());
    module.functions().for_each(store_indexed_arrays);
    let originals: Vec<_> = module.declarations(Hlsl::Global).filter(|&global| !is_flat_global(global)).collect();
    let mut globals = FxHashMap::default();
    for &global in &originals {
        globals.insert(global.get(NAME), split_global(global, &mut names)?);
    }
    for function in module.functions() {
        let builder = Builder::new(function);
        let mut pass = Flattener { builder, globals: &globals, arrays: Vec::new(), places: FxHashMap::default() };
        let mut pointers = Vec::new();
        function.try_walk(&mut |op| pass.operation(op, &mut pointers))?;
        pointers.into_iter().rev().for_each(Op::erase);
    }
    originals.into_iter().for_each(Op::erase);
    Ok(())
}

pub(crate) fn check(module: Module<'_>, _: &Options) -> Result {
    module.body().try_walk(&mut |op| {
        let holds = match op.kind() {
            Some(Hlsl::Global) => is_flat_global(op),
            _ if is_payload_access(op) => true,
            Some(Hlsl::Variable) => op.value().ty().pointee().is_some_and(is_flat),
            Some(Hlsl::Load | Hlsl::Store) => op.operand(0).ty().pointee().and_then(Type::as_scalar).is_some(),
            _ => true,
        };
        if holds { Ok(()) } else { Err(op.error("this memory is not flat, or not accessed number by number")) }
    })
}

fn is_flat_global(global: Op<'_>) -> bool {
    global.get(SPACE) == Space::Payload || is_flat(global.get(TYPE))
}

/// Whether an operation takes or gives a pointer into the payload or a record.
pub(crate) fn is_payload_access(op: Op<'_>) -> bool {
    let pointer = match op.kind() {
        Some(Hlsl::AddressOf) => op.value(),
        Some(Hlsl::Member | Hlsl::Element | Hlsl::Load | Hlsl::Store | Hlsl::Atomic) => op.operand(0),
        _ => return false,
    };
    matches!(pointer.ty().space(), Some(Space::Payload | Space::Record))
}

fn is_flat(ty: Type<'_>) -> bool {
    let element = if let TypeKind::Array { element, .. } = ty.kind() { element } else { ty };
    element.as_scalar().is_some_and(|scalar| scalar != Scalar::Bool)
}

/// The names that the module's declarations have.
struct Names(FxHashSet<String>);

impl Names {
    fn fresh(&mut self, stem: &str) -> String {
        let mut candidates = (0u32..).map(|number| format!("{stem}.{number}"));
        candidates.find(|name| self.0.insert(name.clone())).unwrap_or_default()
    }
}

fn store_indexed_arrays(function: Op<'_>) {
    let mut builder = Builder::new(function);
    let mut stored = FxHashMap::default();
    function.walk(&mut |op| {
        let Some(array) = op.is(Hlsl::Index).then(|| op.operand(0)) else { return };
        let is_long =
            matches!(array.ty().kind(), TypeKind::Array { length: Some(length), .. } if length > LONGEST_SELECTED);
        if !is_long || constant_index(op.operand(1)).is_some() {
            return;
        }
        builder.replace(op);
        let pointer = *stored.entry(array).or_insert_with(|| {
            let point = array.definition().map_or(array.block().start(), Op::after);
            builder.at(point, |builder| {
                let variable = builder.variable(array.ty());
                builder.store(variable, array);
                variable
            })
        });
        let element = builder.element(pointer, op.operand(1));
        op.replace_with(&[builder.load(element)]);
    });
}

fn address_of<'c>(builder: &Builder<'c>, global: Op<'c>) -> Value<'c> {
    let pointer = builder.context().pointer(global.get(TYPE), global.get(SPACE));
    builder.create(Hlsl::AddressOf, &[], &[pointer]).with(SYMBOL, global.get(NAME)).value()
}

/// The types of the flat arrays that hold what `owner` declares.
fn flat_types<'c>(owner: Op<'c>, ty: Type<'c>) -> Result<Vec<Type<'c>>> {
    fn gather(ty: Type<'_>, count: u32, arrays: &mut Vec<(Scalar, u32)>) -> Option<()> {
        match (ty.as_scalar(), ty.element()) {
            (Some(scalar), _) => arrays.push((in_memory(scalar), count)),
            (_, Some(element)) => gather(element, count.checked_mul(ty.part_count()?)?, arrays)?,
            _ => ty.members()?.iter().try_for_each(|member| gather(member.ty, count, arrays))?,
        }
        Some(())
    }
    let (context, mut arrays) = (ty.context(), Vec::new());
    gather(ty, 1, &mut arrays).ok_or_else(|| owner.error(format!("DXIL cannot keep {ty} in memory")))?;
    let flat = |(scalar, count)| {
        if count == 1 { context.scalar(scalar) } else { context.array(context.scalar(scalar), Some(count)) }
    };
    Ok(arrays.into_iter().map(flat).collect())
}

/// For each flat array, which of a type's scalars is its first, and the distance and number of the others in each
/// dimension.
fn flat_layouts(ty: Type<'_>) -> Vec<(u64, Vec<[u64; 2]>)> {
    let (mut layouts, mut before) = (Vec::new(), 0);
    if let Some(element) = ty.element() {
        layouts = flat_layouts(element);
        let dimension = [element.scalar_count(), ty.part_count().unwrap_or(1).into()];
        layouts.iter_mut().for_each(|(_, strides)| strides.insert(0, dimension));
    } else if ty.members().is_some() {
        for member in ty.parts() {
            layouts.extend(flat_layouts(member).into_iter().map(|(first, strides)| (before + first, strides)));
            before += member.scalar_count();
        }
    } else {
        layouts.push((0, Vec::new()));
    }
    layouts
}

/// How many flat arrays hold a type.
fn array_count(ty: Type<'_>) -> usize {
    ty.without_arrays().members().map_or(1, |members| members.iter().map(|member| array_count(member.ty)).sum())
}

/// Which flat array, counted from the first of `whole`, is the first of its part.
fn first_array(whole: Type<'_>, part: u32) -> usize {
    whole.members().map_or(0, |members| members.iter().take(part as usize).map(|member| array_count(member.ty)).sum())
}

fn split_global<'c>(global: Op<'c>, names: &mut Names) -> Result<Vec<Op<'c>>> {
    fn distribute(ty: Type<'_>, bits: &mut dyn Iterator<Item = u64>, arrays: &mut [Vec<u64>]) {
        if ty.as_scalar().is_some() {
            arrays[0].extend(bits.next());
        }
        (0..).zip(ty.parts()).for_each(|(index, part)| distribute(part, bits, &mut arrays[first_array(ty, index)..]));
    }
    let types = flat_types(global, global.get(TYPE))?;
    let mut initial = vec![Vec::new(); types.len()];
    if let Some(bits) = global.try_get(INITIAL) {
        distribute(global.get(TYPE), &mut bits.iter().copied(), &mut initial);
    }
    let declare = |(ty, bits): (Type<'c>, &Vec<u64>)| {
        let part = hlsl_ir::Builder::before(global).create_like(global, &[], &[]);
        let bits = global.has(INITIAL).then_some(&bits[..]);
        part.with(NAME, &names.fresh(global.get(NAME))).with(TYPE, ty).with_optional(INITIAL, bits)
    };
    Ok(types.into_iter().zip(&initial).map(declare).collect())
}

/// What a pointer into the old memory stands for.
#[derive(Clone, Copy)]
struct Place<'c> {
    ty: Type<'c>,
    /// The first of its arrays, in [`Flattener::arrays`].
    array: usize,
    /// Which of the values of its type it is: the sum of a computed and a constant part.
    computed: Option<Value<'c>>,
    constant: u32,
}

struct Flattener<'a, 'c> {
    builder: Builder<'c>,
    globals: &'a FxHashMap<&'c str, Vec<Op<'c>>>,
    /// Pointers to the new memory.
    arrays: Vec<Value<'c>>,
    places: FxHashMap<Value<'c>, Place<'c>>,
}

impl<'c> Flattener<'_, 'c> {
    /// Rewrites an operation. One that gives an old pointer is added to `pointers`, to be erased after its users.
    fn operation(&mut self, op: Op<'c>, pointers: &mut Vec<Op<'c>>) -> Result {
        let Some(kind) = op.kind::<Hlsl>().filter(|_| !is_payload_access(op)) else { return Ok(()) };
        let place = match kind {
            Hlsl::Variable | Hlsl::AddressOf => self.root(op)?,
            Hlsl::Member | Hlsl::Element => self.operand_place(op).map(|place| self.step(place, op)),
            Hlsl::Load | Hlsl::Store | Hlsl::Atomic => {
                if let Some(place) = self.operand_place(op) {
                    self.access(op, place);
                }
                None
            }
            Hlsl::DebugVariable => {
                self.describe(op);
                None
            }
            _ => None,
        };
        if let Some(place) = place {
            self.places.insert(op.value(), place);
            pointers.push(op);
        }
        Ok(())
    }

    /// Replaces the record of a whole variable by one for each of its flat arrays.
    fn describe(&self, op: Op<'c>) -> Option<()> {
        let (record, pointer) = (Record::of(op)?, op.operands().pop()?);
        let place = self.places.get(&pointer).filter(|_| pointer.defined_by(Hlsl::Variable).is_some())?;
        for (&array, (first, strides)) in self.arrays[place.array..].iter().zip(flat_layouts(place.ty)) {
            let part = record.part(op.before(), Hlsl::DebugVariable, first..first + 1);
            part.spread(&strides).hold(Holding::Memory(array));
        }
        op.erase();
        Some(())
    }

    fn operand_place(&mut self, op: Op<'c>) -> Option<Place<'c>> {
        self.builder.replace(op);
        let pointer = op.operand(0);
        let known = self.places.get(&pointer).copied();
        // Memory that is flat already is left alone, unless all of an array is accessed at once.
        let whole = pointer.ty().pointee().filter(|ty| !op.is(Hlsl::Element) && ty.as_scalar().is_none());
        known.or_else(|| whole.map(|ty| self.new_place(ty, [pointer])))
    }

    fn new_place(&mut self, ty: Type<'c>, arrays: impl IntoIterator<Item = Value<'c>>) -> Place<'c> {
        let array = self.arrays.len();
        self.arrays.extend(arrays);
        Place { ty, array, computed: None, constant: 0 }
    }

    fn root(&mut self, op: Op<'c>) -> Result<Option<Place<'c>>> {
        let Some(ty) = op.value().ty().pointee().filter(|&ty| !is_flat(ty)) else { return Ok(None) };
        let builder = self.builder.replace(op);
        let arrays: Values = match op.try_get(SYMBOL) {
            Some(name) => self.globals[name].iter().map(|&global| address_of(builder, global)).collect(),
            None => flat_types(op, ty)?.into_iter().map(|flat| builder.variable(flat)).collect(),
        };
        Ok(Some(self.new_place(ty, arrays)))
    }

    fn step(&mut self, place: Place<'c>, op: Op<'c>) -> Place<'c> {
        if let Some(part) = op.try_get(PART).or_else(|| constant_index(op.operand(1))) {
            let scaled = self.scaled(place);
            return Self::part(scaled, part);
        }
        let (first, index) = (Self::part(self.scaled(place), 0), self.builder.cast(op.operand(1), Scalar::U32));
        let computed = first.computed.map_or(index, |outer| self.builder.intrinsic(Intrinsic::Add, &[outer, index]));
        Place { computed: Some(computed), ..first }
    }

    /// The same place, counted in its elements if it has any.
    fn scaled(&mut self, place: Place<'c>) -> Place<'c> {
        let Some(count) = place.ty.element().and(place.ty.part_count()) else { return place };
        let computed = place.computed.map(|computed| {
            let count = self.builder.uint(count);
            self.builder.intrinsic(Intrinsic::Mul, &[computed, count])
        });
        Place { computed, constant: place.constant.wrapping_mul(count), ..place }
    }

    /// A part of a place that has been [scaled](Self::scaled).
    fn part(scaled: Place<'c>, index: u32) -> Place<'c> {
        match scaled.ty.element() {
            Some(ty) => Place { ty, constant: scaled.constant.wrapping_add(index), ..scaled },
            None => {
                let ty = scaled.ty.part(index).expect("the verifier checks the member");
                Place { ty, array: scaled.array + first_array(scaled.ty, index), ..scaled }
            }
        }
    }

    /// Adds a pointer to each scalar of a place.
    fn scalar_pointers(&mut self, place: Place<'c>, pointers: &mut Values<'c>) {
        if let Some(count) = place.ty.part_count() {
            let scaled = self.scaled(place);
            return (0..count).for_each(|index| self.scalar_pointers(Self::part(scaled, index), pointers));
        }
        let constant = self.builder.uint(place.constant);
        let index =
            place.computed.map_or(constant, |computed| self.builder.intrinsic(Intrinsic::Add, &[computed, constant]));
        pointers.push(self.builder.element(self.arrays[place.array], index));
    }

    fn access(&mut self, op: Op<'c>, place: Place<'c>) {
        let mut pointers = Values::new();
        self.scalar_pointers(place, &mut pointers);
        let builder = &mut self.builder;
        if op.is(Hlsl::Atomic) {
            op.set_operand(0, pointers[0]);
        } else if op.is(Hlsl::Load) {
            let scalars: Values = pointers.into_iter().map(|pointer| builder.load(pointer)).collect();
            op.replace_with(&[builder.assemble(place.ty, &mut scalars.into_iter())]);
        } else {
            for (pointer, scalar) in pointers.into_iter().zip(builder.flatten(op.operand(1))) {
                let stored = if scalar.ty().as_scalar() == Some(Scalar::Bool) {
                    builder.cast(scalar, Scalar::U32)
                } else {
                    scalar
                };
                builder.store(pointer, stored);
            }
            op.erase();
        }
    }
}
