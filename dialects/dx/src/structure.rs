//! What DXIL does not say with a numbered operation: control flow, constants, handles and memory.

use crate::declarations::{self, Declaration};
use crate::keys::{ATOMIC, MEMORY, NON_UNIFORM, SYMBOL, VALUE};
use crate::{flat_array, handle_type, scalar_type, stored_scalar};
use hlsl_ir::property::TYPE;
use hlsl_ir::verify::{self, Verdict, has_type, have_types};
use hlsl_ir::{Effects, Op, OpInfo, Space, Type, Value, control, operations, require};
use hlsl_language::{Scalar, keywords};

keywords! {
    /// What `dx.atomic` stores.
    pub enum AtomicOperation {
        Add = "add",
        And = "and",
        Or = "or",
        Xor = "xor",
        SignedMinimum = "smin",
        SignedMaximum = "smax",
        UnsignedMinimum = "umin",
        UnsignedMaximum = "umax",
        Exchange = "exchange",
    }
}

/// A construct through which only scalars pass. DXIL has no phi of handles or pointers.
macro_rules! of_scalars {
    ($row:expr) => {
        $row.verify(|op| ($row.verify)(op).and_then(|()| verify_joins(op)))
    };
}

operations! {
    pub enum Structure in Dx {
        If = of_scalars!(control::IF),
        Loop = of_scalars!(control::LOOP),
        Switch = of_scalars!(control::SWITCH),
        Scope = of_scalars!(control::SCOPE),
        Yield = control::YIELD,
        Break = control::BREAK,
        Continue = control::CONTINUE,
        Return = control::RETURN,
        Unreachable = control::UNREACHABLE,
        DebugVariable = hlsl_ir::debug::RECORD,

        /// A scalar constant.
        Constant = OpInfo::new("constant").properties(&[VALUE.required()])
            .verify(|op| verify_scalar(op.value()).and_then(|()| verify::literal(op.get(VALUE), op.value().ty()))),
        /// Any value. DXIL wants it for each operand that a resource of the given kind has no use for.
        Undefined = OpInfo::new("undefined").verify(|op| verify_scalar(op.value())),

        /// The handle of a declared resource. `register` is its first register plus the index into its array,
        /// or in a library only the index. It is exported as `CreateHandle`, and from shader model 6.6 on as
        /// `CreateHandleFromBinding` and `AnnotateHandle`. A library has `CreateHandleForLib`.
        CreateHandle = OpInfo::new("create_handle").operands(&["register"])
            .properties(&[SYMBOL.required(), NON_UNIFORM.optional()])
            .verify(verify_handle)
            .verify_reference(|_, target| {
                require!(target.is(Declaration::Resource), "must name a resource");
                Ok(())
            }),
        /// The handle of a descriptor in the resource heap or, for a sampler, the sampler heap. It has the
        /// properties of `dx.resource`, but for the registers. It is exported as `CreateHandleFromHeap` and
        /// `AnnotateHandle`.
        CreateHandleFromHeap = OpInfo::new("create_handle_from_heap").operands(&["index"])
            .properties(declarations::HEAP_PROPERTIES)
            .verify(|op| verify_handle(op).and_then(|()| declarations::verify_resource_properties(op))),

        /// A pointer to a new array of numbers, of which each thread has its own.
        Allocate = OpInfo::new("allocate").effects(Effects::Allocate).verify(|op| {
            let ty = op.value().ty();
            require!(ty.space() == Some(Space::Function), "gives a pointer to local memory");
            require!(ty.pointee().and_then(flat_array).is_some(), "needs a pointer to an array of numbers, not {ty}");
            Ok(())
        }),
        /// A pointer to a `dx.global`. A mesh shader's payload comes from `GetMeshPayload`.
        AddressOf = OpInfo::new("address_of").properties(&[SYMBOL.required()]).verify_reference(|op, target| {
            require!(target.is(Declaration::Global), "must name a global");
            has_type("result", op.value(), op.context().pointer(target.get(TYPE), target.get(MEMORY)))
        }),
        /// Reads the number that the `path` leads to: an index into an array or, in a payload or record, several steps.
        Load = access("load", &["memory"]).effects(Effects::Read)
            .verify(|op| has_type("result", op.value(), verify_access(op)?)),
        /// Writes a number.
        Store = access("store", &["memory", "value"]).results(0).verify(|op| {
            require!(op.operand(0).ty().space() != Some(Space::Constant), "cannot write to a constant");
            has_type("value", op.operand(1), verify_access(op)?)
        }),
        /// Combines a number that the group shares with a value, and gives what it was. The number may be a float as
        /// wide as the value.
        Atomic = access("atomic", &["memory", "value"]).properties(&[ATOMIC.required()]).verify(verify_atomic),
        /// Replaces a number that the group shares if its bits are those expected, and gives what it was.
        CompareExchange = access("compare_exchange", &["memory", "expected", "value"]).verify(verify_atomic),
        /// Waits for the group, and launches groups of mesh shaders with the payload: DXIL's `DispatchMesh`.
        DispatchMesh = OpInfo::new("dispatch_mesh").effects(Effects::Write).operands(&["x", "y", "z", "payload"])
            .results(0).verify(|op| {
                require!(op.operand(3).ty().space() == Some(Space::Payload), "needs a pointer to the payload");
                have_types("counts", &op.operands()[..3], [scalar_type(op.context(), Scalar::U32); 3])
            }),
    }
}

const fn access(name: &'static str, operands: &'static [&'static str]) -> OpInfo {
    OpInfo::new(name).effects(Effects::Write).operands(operands).indices("path")
}

/// The bits of a `dx.constant`.
pub fn constant_of(value: Value<'_>) -> Option<u64> {
    value.defined_by(Structure::Constant).map(|op| op.get(VALUE)[0])
}

/// Whether a value is a `dx.undefined`.
pub fn is_undefined(value: Value<'_>) -> bool {
    value.defined_by(Structure::Undefined).is_some()
}

fn verify_scalar(value: Value<'_>) -> Verdict {
    require!(stored_scalar(value.ty()).is_some(), "takes only signless scalars, not {}", value.ty());
    Ok(())
}

fn verify_joins(op: Op<'_>) -> Verdict {
    let selector = op.is(Structure::Switch).then(|| op.operand(0));
    op.blocks().flat_map(|block| block.carried()).chain(op.results()).chain(selector).try_for_each(verify_scalar)
}

fn verify_handle(op: Op<'_>) -> Verdict {
    has_type("operand", op.operand(0), scalar_type(op.context(), Scalar::U32))?;
    has_type("result", op.value(), handle_type(op.context()))
}

/// Follows the path of an access, and gives the type of the number that it leads to.
fn verify_access(op: Op<'_>) -> Result<Type<'_>, String> {
    let mut ty = op.operand(0).ty().pointee().ok_or("needs a pointer")?;
    for step in op.rest() {
        has_type("path", step, scalar_type(op.context(), Scalar::U32))?;
        let part = match constant_of(step) {
            Some(index) => ty.part(index as u32),
            None => ty.element(),
        };
        ty = part.ok_or_else(|| format!("has a path that names no part of {ty}"))?;
    }
    require!(stored_scalar(ty).is_some(), "needs a path to a number, not to {ty}");
    Ok(ty)
}

fn verify_atomic(op: Op<'_>) -> Verdict {
    let (element, ty) = (verify_access(op)?, op.value().ty());
    let word = stored_scalar(element).map(Scalar::unsigned).filter(|word| word.bits() >= 32);
    require!(
        word.is_some() && stored_scalar(ty) == word,
        "works on an integer of 32 or 64 bits, as wide as the element"
    );
    require!(
        matches!(op.operand(0).ty().space(), Some(Space::Groupshared | Space::Payload | Space::Record)),
        "needs groupshared memory or a record"
    );
    let values = &op.operands()[1..op.info().operands.len()];
    have_types("values", values, vec![ty; values.len()])
}
