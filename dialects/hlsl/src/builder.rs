//! Building the operations of one function, folding as they are made.

use crate::ops::*;
use crate::{IntrinsicOp, fold, numeric_of, numeric_type};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Block, InsertionPoint, Op, OpKind, Space, Type, TypeKind, Value, Values};
use hlsl_language::{Constant, Intrinsic, Scalar};
use hlsl_resource_dialect::{DECLARATION, Handle, Resource};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Makes operations in one function. Methods that give a value fold exactly, so the value may be one that was there
/// before. It derefs to [`hlsl_ir::Builder`] for the point, the location, control flow and other dialects.
pub struct Builder<'c> {
    inner: hlsl_ir::Builder<'c>,
    /// Whether operations on floats are marked [`FAST`].
    pub fast: bool,
    /// The function's block, at whose start constants go.
    entry: Block<'c>,
    /// With no bits, an undefined value.
    constants: FxHashMap<(Type<'c>, SmallVec<[u64; 4]>), Op<'c>>,
}

impl<'c> std::ops::Deref for Builder<'c> {
    type Target = hlsl_ir::Builder<'c>;

    fn deref(&self) -> &Self::Target {
        &self.inner
    }
}

impl std::ops::DerefMut for Builder<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.inner
    }
}

impl<'c> Builder<'c> {
    /// A builder at the end of a function. Keep it for a whole pass, so that constants are shared.
    pub fn new(function: Op<'c>) -> Self {
        let entry = function.block(0);
        let inner = hlsl_ir::Builder::new(entry.end(), function.location());
        Self { inner, fast: false, entry, constants: FxHashMap::default() }
    }

    /// Prepares to build what replaces `op`: before it, with its location, and `fast` if it is.
    pub fn replace(&mut self, op: Op<'c>) -> &mut Self {
        self.inner = hlsl_ir::Builder::before(op);
        self.fast = op.has(FAST);
        self
    }

    /// Builds at another point, and comes back.
    pub fn at<T>(&mut self, point: InsertionPoint<'c>, build: impl FnOnce(&mut Self) -> T) -> T {
        let saved = std::mem::replace(&mut self.point, point);
        let built = build(self);
        self.point = saved;
        built
    }

    /// The value of an operation that was just made. If it folds, the operation is erased.
    pub fn folded(&mut self, op: Op<'c>) -> Value<'c> {
        let Some(value) = self.at(op.before(), |builder| fold::fold(builder, op)).filter(|&value| value != op.value())
        else {
            return op.value();
        };
        op.erase();
        value
    }

    fn make(&mut self, kind: impl OpKind, operands: &[Value<'c>], result: Type<'c>) -> Value<'c> {
        self.folded(self.create(kind, operands, &[result]))
    }

    fn mark_fast(&self, op: Op<'c>) -> Op<'c> {
        let is_float = |value: Value<'c>| value.ty().scalar().is_some_and(Scalar::is_float);
        let fast = self.fast && op.accepts(FAST) && op.each_operand().chain(op.each_result()).any(is_float);
        if fast { op.with(FAST, true) } else { op }
    }
}

/// Constants.
impl<'c> Builder<'c> {
    fn shared(&mut self, kind: Hlsl, ty: Type<'c>, bits: &[u64]) -> Value<'c> {
        let key = (ty, SmallVec::from_slice(bits));
        if let Some(known) = self.constants.get(&key).filter(|known| !known.is_erased() && known.is(kind)) {
            return known.value();
        }
        let op = hlsl_ir::Builder::new(self.entry.start(), self.location).create(kind, &[], &[ty]);
        self.constants.insert(key, if kind == Hlsl::Constant { op.with(VALUE, bits) } else { op });
        op.value()
    }

    /// A constant from the bits of each of its scalars.
    pub fn constant(&mut self, ty: Type<'c>, bits: &[u64]) -> Value<'c> {
        self.shared(Hlsl::Constant, ty, bits)
    }

    /// A scalar constant.
    pub fn scalar(&mut self, value: Constant) -> Value<'c> {
        self.constant(self.context().scalar(value.scalar()), &[value.bits()])
    }

    /// A `ui32` constant.
    pub fn uint(&mut self, value: u32) -> Value<'c> {
        self.scalar(Constant::from_bits(Scalar::U32, value.into()))
    }

    /// An `i1` constant.
    pub fn boolean(&mut self, value: bool) -> Value<'c> {
        self.scalar(Constant::from_bool(value))
    }

    /// A scalar, vector or matrix with `value`, converted, in every component.
    #[track_caller]
    pub fn filled(&mut self, ty: Type<'c>, value: Constant) -> Value<'c> {
        let bits = value.cast(ty.expect_scalar()).bits();
        self.constant(ty, &SmallVec::<[_; 16]>::from_elem(bits, ty.scalar_count() as usize))
    }

    /// Zero in every scalar. Resources inside are undefined.
    pub fn zero(&mut self, ty: Type<'c>) -> Value<'c> {
        let has_no_zero = |ty: Type<'c>| ty.is_handle() || ty.is_inline_spirv();
        if has_no_zero(ty.without_arrays()) {
            self.undefined(ty)
        } else if ty.contains(&has_no_zero) {
            let parts: Values = ty.parts().map(|part| self.zero(part)).collect();
            self.construct(ty, &parts)
        } else {
            self.constant(ty, &vec![0; ty.scalar_count() as usize])
        }
    }

    /// Any value at all of a type.
    pub fn undefined(&mut self, ty: Type<'c>) -> Value<'c> {
        self.shared(Hlsl::Undefined, ty, &[])
    }
}

/// Values.
impl<'c> Builder<'c> {
    /// An intrinsic's operation, unfolded, with the results that its signature gives for these operands. Panics if they
    /// do not fit it.
    #[track_caller]
    pub fn intrinsic_op(&mut self, intrinsic: Intrinsic, operands: &[Value<'c>]) -> Op<'c> {
        match self.try_intrinsic_op(intrinsic, operands) {
            Ok(op) => op,
            Err(complaint) => panic!("{intrinsic:?} {complaint}"),
        }
    }

    #[inline]
    fn try_intrinsic_op(&mut self, intrinsic: Intrinsic, operands: &[Value<'c>]) -> Result<Op<'c>, String> {
        let numerics: SmallVec<[_; 4]> = operands.iter().filter_map(|operand| numeric_of(operand.ty())).collect();
        let results = intrinsic.row().signature.result_types(&numerics)?;
        let results: hlsl_ir::Types = results.into_iter().map(|result| numeric_type(self.context(), result)).collect();
        Ok(self.mark_fast(self.create(IntrinsicOp(intrinsic), operands, &results)))
    }

    /// An operator or intrinsic with one result.
    #[track_caller]
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, operands: &[Value<'c>]) -> Value<'c> {
        let op = self.intrinsic_op(intrinsic, operands);
        self.folded(op)
    }

    /// As [`Self::intrinsic`], for operands that may not fit. The complaint reads on from the intrinsic's name.
    pub fn try_intrinsic(&mut self, intrinsic: Intrinsic, operands: &[Value<'c>]) -> Result<Value<'c>, String> {
        let op = self.try_intrinsic_op(intrinsic, operands)?;
        Ok(self.folded(op))
    }

    /// Converts each component.
    pub fn cast(&mut self, value: Value<'c>, scalar: Scalar) -> Value<'c> {
        if value.ty().scalar() == Some(scalar) {
            return value;
        }
        self.folded(self.mark_fast(self.create(Hlsl::Cast, &[value], &[value.ty().with_scalar(scalar)])))
    }

    /// Takes the bits of each component as another scalar type of the same width.
    pub fn bitcast(&mut self, value: Value<'c>, scalar: Scalar) -> Value<'c> {
        if value.ty().scalar() == Some(scalar) {
            return value;
        }
        self.make(IntrinsicOp(Intrinsic::Bitcast), &[value], value.ty().with_scalar(scalar))
    }

    /// A composite from its parts. For a scalar type, the one part itself.
    pub fn construct(&mut self, ty: Type<'c>, parts: &[Value<'c>]) -> Value<'c> {
        if ty.part_count().is_none() { parts[0] } else { self.make(Hlsl::Construct, parts, ty) }
    }

    /// A vector of scalars of one type, or the one scalar itself.
    #[track_caller]
    pub fn vector(&mut self, components: &[Value<'c>]) -> Value<'c> {
        self.construct(self.context().vector(components[0].scalar(), components.len() as u32), components)
    }

    /// A part of a composite. Part 0 of a scalar is the scalar.
    #[track_caller]
    pub fn extract(&mut self, composite: Value<'c>, part: u32) -> Value<'c> {
        let Some(ty) = composite.ty().part(part) else {
            assert!(part == 0, "{} has no part {part}", composite.ty());
            return composite;
        };
        self.folded(self.create(Hlsl::Extract, &[composite], &[ty]).with(PART, part))
    }

    /// Replaces a part of a composite. Part 0 of a scalar is the scalar.
    pub fn insert(&mut self, composite: Value<'c>, part: u32, value: Value<'c>) -> Value<'c> {
        if composite.ty().part_count().is_none() {
            return value;
        }
        self.folded(self.create(Hlsl::Insert, &[composite, value], &[composite.ty()]).with(PART, part))
    }

    /// A component, row or element. Any index of a scalar is the scalar.
    pub fn index(&mut self, composite: Value<'c>, index: Value<'c>) -> Value<'c> {
        composite.ty().element().map_or(composite, |element| self.make(Hlsl::Index, &[composite, index], element))
    }

    /// The part of any composite that an index names. That of a struct's member is a constant.
    pub fn part_at(&mut self, composite: Value<'c>, index: Value<'c>) -> Value<'c> {
        match crate::constant_index(index).filter(|&part| composite.ty().part(part).is_some()) {
            Some(part) => self.extract(composite, part),
            None => self.index(composite, index),
        }
    }

    /// Chosen components of a vector, and then of a second. The sources and the result may be scalars.
    #[track_caller]
    pub fn shuffle(&mut self, first: Value<'c>, second: Option<Value<'c>>, lanes: &[u32]) -> Value<'c> {
        let (scalar, count) = first.ty().scalar().zip(first.ty().lanes()).expect("the value is a scalar or vector");
        let ty = self.context().vector(scalar, lanes.len() as u32);
        if lanes.len() == 1 || count == 1 || second.is_some_and(|second| second.ty().lanes() == Some(1)) {
            let mut pick = |lane: u32| match second.filter(|_| lane >= count) {
                Some(second) => self.extract(second, lane - count),
                None => self.extract(first, lane),
            };
            let parts: Values = lanes.iter().map(|&lane| pick(lane)).collect();
            return self.construct(ty, &parts);
        }
        let lanes: SmallVec<[u64; 4]> = lanes.iter().map(|&lane| lane.into()).collect();
        self.folded(
            self.create_with_optional(Hlsl::Shuffle, &[first], &[("second", second)], &[ty]).with(LANES, &lanes),
        )
    }

    /// A scalar, vector or matrix with `scalar` in every component.
    pub fn splat(&mut self, ty: Type<'c>, scalar: Value<'c>) -> Value<'c> {
        if ty == scalar.ty() { scalar } else { self.make(Hlsl::Splat, &[scalar], ty) }
    }

    /// Each part of a composite, or a scalar alone.
    pub fn parts(&mut self, value: Value<'c>) -> Values<'c> {
        // Extracting one by one would count the scalars before each member of a struct again.
        if let Some(mut bits) = crate::constant_bits(value).filter(|_| value.ty().members().is_some()) {
            let next =
                |ty: Type<'c>| self.constant(ty, bits.split_off(..ty.scalar_count() as usize).unwrap_or_default());
            return value.ty().parts().map(next).collect();
        }
        (0..value.ty().part_count().unwrap_or(1)).map(|part| self.extract(value, part)).collect()
    }

    /// Every scalar (or handle) in a value, in order.
    pub fn flatten(&mut self, value: Value<'c>) -> Values<'c> {
        if value.ty().part_count().is_none() {
            return smallvec::smallvec![value];
        }
        if is_array_of_nothing(value.ty()) {
            return Values::new();
        }
        self.parts(value).into_iter().flat_map(|part| self.flatten(part)).collect()
    }

    /// The inverse of [`Self::flatten`]. Each scalar is converted to the type that it needs to have.
    #[track_caller]
    pub fn assemble(&mut self, ty: Type<'c>, scalars: &mut dyn Iterator<Item = Value<'c>>) -> Value<'c> {
        if ty.part_count().is_none() {
            let next = scalars.next().expect("there is a value for each scalar");
            return ty.as_scalar().map_or(next, |scalar| self.cast(next, scalar));
        }
        if is_array_of_nothing(ty) {
            return self.zero(ty);
        }
        let parts: Values = ty.parts().map(|part| self.assemble(part, scalars)).collect();
        self.construct(ty, &parts)
    }

    /// The element of a texture or typed buffer, as the source declares it, from its [texel](Handle::texel).
    #[track_caller]
    pub fn texel_to_element(&mut self, handle: Handle<'c>, texel: Value<'c>) -> Value<'c> {
        let element = handle.element.expect("the resource has texels");
        if let Some(scalar) = element.lanes().and(element.scalar()) {
            return self.cast(texel, scalar);
        }
        let stored = self.parts(texel);
        self.assemble(element, &mut texel_order(handle).map(|place| stored[place]))
    }

    /// The inverse of [`Self::texel_to_element`].
    #[track_caller]
    pub fn element_to_texel(&mut self, handle: Handle<'c>, element: Value<'c>) -> Value<'c> {
        let texel = handle.texel().expect("the resource has texels");
        if let Some(scalar) = element.ty().lanes().and(texel.scalar()) {
            return self.cast(element, scalar);
        }
        let mut stored: Vec<_> = texel_order(handle).zip(self.flatten(element)).collect();
        stored.sort_by_key(|&(place, _)| place);
        self.assemble(texel, &mut stored.into_iter().map(|(_, scalar)| scalar))
    }
}

/// No limit on scalars bounds the length of an array of empty structs, so it must not be gone through part by part.
fn is_array_of_nothing(ty: Type<'_>) -> bool {
    matches!(ty.kind(), TypeKind::Array { element, .. } if element.scalar_count() == 0)
}

/// For each scalar of an element, the component of the texel that holds it.
fn texel_order(handle: Handle<'_>) -> impl Iterator<Item = usize> {
    let (rows, columns) = match handle.element.map(Type::kind) {
        Some(TypeKind::Matrix { rows, columns, .. }) if !handle.row_major => (rows as usize, columns as usize),
        _ => (1, 4),
    };
    (0..rows * columns).map(move |index| index % columns * rows + index / columns)
}

/// Memory.
impl<'c> Builder<'c> {
    /// A pointer to a new local variable, which is undefined.
    pub fn variable(&mut self, ty: Type<'c>) -> Value<'c> {
        self.value(Hlsl::Variable, &[], self.context().pointer(ty, Space::Function))
    }

    /// A pointer to an `hlsl.global`.
    #[track_caller]
    pub fn address_of(&self, global: Op<'c>) -> Value<'c> {
        let pointer = self.context().pointer(global.get(TYPE), global.get(SPACE));
        self.create(Hlsl::AddressOf, &[], &[pointer]).with(SYMBOL, global.get(NAME)).value()
    }

    /// The handle of a `resource.declare`.
    pub fn handle(&self, declaration: Op<'c>) -> Value<'c> {
        self.create(Resource::Handle, &[], &[declaration.get(TYPE)]).with(DECLARATION, declaration.get(NAME)).value()
    }

    /// A pointer to an element of a structured buffer or, without an index, to the struct of a constant buffer.
    #[track_caller]
    pub fn buffer_pointer(&self, buffer: Value<'c>, index: Option<Value<'c>>) -> Value<'c> {
        let element = Handle::of_value(buffer).element.expect("the buffer has elements");
        let pointer = self.context().pointer(element, Space::Resource);
        match index {
            Some(index) => self.value(Hlsl::BufferElement, &[buffer, index], pointer),
            None => self.value(Hlsl::BufferContents, &[buffer], pointer),
        }
    }

    #[track_caller]
    fn step(&self, pointer: Value<'c>, part: impl FnOnce(Type<'c>) -> Option<Type<'c>>) -> Option<Type<'c>> {
        let TypeKind::Pointer { pointee, space } = pointer.ty().kind() else {
            panic!("{} is no pointer", pointer.ty())
        };
        Some(self.context().pointer(part(pointee)?, space))
    }

    /// A pointer to a member of a struct.
    #[track_caller]
    pub fn member(&mut self, pointer: Value<'c>, part: u32) -> Value<'c> {
        let ty = self.step(pointer, |structure| structure.part(part)).expect("the struct has the member");
        self.create(Hlsl::Member, &[pointer], &[ty]).with(PART, part).value()
    }

    /// A pointer to an element, row or component. Any element of a scalar is the scalar.
    #[track_caller]
    pub fn element(&mut self, pointer: Value<'c>, index: Value<'c>) -> Value<'c> {
        self.step(pointer, Type::element).map_or(pointer, |ty| self.value(Hlsl::Element, &[pointer, index], ty))
    }

    /// Reads what a pointer points to.
    #[track_caller]
    pub fn load(&mut self, pointer: Value<'c>) -> Value<'c> {
        self.value(Hlsl::Load, &[pointer], pointer.ty().pointee().expect("the value is a pointer"))
    }

    /// Writes a value of the type that a pointer points to.
    pub fn store(&mut self, pointer: Value<'c>, value: Value<'c>) {
        self.create(Hlsl::Store, &[pointer, value], &[]);
    }
}

/// Control flow that carries no values.
impl<'c> Builder<'c> {
    /// Makes an `if`, and gives its two blocks. Each ends in a `yield`, so build at its start or before that.
    pub fn branch(&self, condition: Value<'c>) -> [Block<'c>; 2] {
        self.with_yields(self.create(Hlsl::If, &[condition], &[]))
    }

    /// Likewise makes a `loop`, and gives its body and the block that runs between two iterations.
    pub fn repeat(&self) -> [Block<'c>; 2] {
        self.with_yields(self.create(Hlsl::Loop, &[], &[]))
    }

    /// Leaves the loop with this body unless a condition holds.
    pub fn break_unless(&mut self, condition: Value<'c>, body: Block<'c>) {
        let [_, otherwise] = self.branch(condition);
        otherwise.ops().for_each(Op::erase);
        self.at(otherwise.end(), |builder| builder.create(Hlsl::Break, &[body.argument(0)], &[]));
    }

    fn with_yields(&self, construct: Op<'c>) -> [Block<'c>; 2] {
        let blocks = [0, 1].map(|index| construct.block(index));
        for block in blocks {
            hlsl_ir::Builder::new(block.end(), self.location).create(Hlsl::Yield, &[], &[]);
        }
        blocks
    }
}
