//! MLIR's objects as they lie in memory. `cpp/Layout.cpp` holds the offsets to MLIR's headers, so a release that moves
//! a field does not build. Each function needs what its namesake does, and the test holds it to that one's answers.

#![allow(non_snake_case, unsafe_op_in_unsafe_fn)]

use crate::ffi::{Properties, Raw};
use mlir_sys::{MlirBlock, MlirLocation, MlirOpOperand, MlirOperation, MlirRegion, MlirType, MlirValue};
use std::mem::offset_of;
use std::ptr::{null, null_mut};

/// `llvm::ilist_node`. A list is a ring, closed by a node in its owner.
#[repr(C)]
struct Node {
    previous: *mut Node,
    next: *mut Node,
}

/// `mlir::Operation`. Its results lie before it, the first one last. After it come [`Operands`], the properties, the
/// successors and the regions.
#[repr(C)]
struct Operation {
    node: Node,
    block: *mut Block,
    location: Raw,
    order: u32,
    result_count: u32,
    successor_count: u32,
    /// From the lowest bit: 23 for the number of regions, one for whether there are [`Operands`], and 8 for the size of
    /// the properties in words.
    counts: u32,
    name: *const Name,
    attributes: Raw,
}

const HAS_OPERANDS: u32 = 1 << 23;

/// `mlir::detail::OperandStorage`.
#[repr(C)]
struct Operands {
    capacity: u32,
    count: u32,
    first: *mut Operand,
}

/// `mlir::OpOperand`, and likewise a successor.
#[repr(C)]
struct Operand {
    next_use: *mut Operand,
    back: Raw,
    owner: *mut Operation,
    value: *mut Value,
}

/// `TableOp`. Any other `mlir::OperationName::Impl` ends before `info`.
#[repr(C)]
struct Name {
    methods: Raw,
    text: Raw,
    type_id: *const Name,
    rest: [usize; 11],
    info: Raw,
}

/// `mlir::detail::ValueImpl`.
#[repr(C)]
struct Value {
    first_use: *mut Operand,
    /// The type's address, with the kind in the three lowest bits. A kind below [`FAR_RESULT`] is a result's position.
    type_and_kind: Raw,
}

const FAR_RESULT: usize = 6;
const ARGUMENT: usize = 7;

/// `mlir::detail::OutOfLineOpResult`: a result after the sixth.
#[repr(C)]
struct FarResult {
    value: Value,
    index: usize,
}

/// `mlir::detail::BlockArgumentImpl`.
#[repr(C)]
struct Argument {
    value: Value,
    owner: *mut Block,
    index: isize,
}

/// `mlir::Block`.
#[repr(C)]
struct Block {
    first_use: Raw,
    node: Node,
    /// With a flag in its three lowest bits.
    region: *mut Region,
    operations: Node,
    arguments: *const *mut Value,
    arguments_end: *const *mut Value,
}

/// `mlir::Region`.
#[repr(C)]
struct Region {
    blocks: Node,
    owner: *mut Operation,
}

/// The object behind a handle of the C API.
macro_rules! fields {
    ($handle:ident as $mirror:ident) => {
        (*($handle.ptr as *mut $mirror))
    };
}

/// Declares functions that are inlined even in debug builds.
macro_rules! readers {
    ($($(#[$meta:meta])* fn $name:ident $parameters:tt -> $result:ty $body:block)*) => {
        $($(#[$meta])* #[inline(always)] pub(crate) unsafe fn $name $parameters -> $result $body)*
    };
}

#[inline(always)]
unsafe fn operands(op: MlirOperation) -> *mut Operands {
    op.ptr.byte_add(size_of::<Operation>()).cast()
}

#[inline(always)]
unsafe fn kind(value: MlirValue) -> usize {
    fields!(value as Value).type_and_kind.addr() & 7
}

/// An LLVM that is built with assertions keeps a flag in the lowest bit.
#[inline(always)]
unsafe fn previous(node: *mut Node) -> *mut Node {
    (*node).previous.byte_sub((*node).previous.addr() & 1)
}

/// The operation that a link of a block's list leads to, or none at either end.
#[inline(always)]
unsafe fn operation_at(block: *mut Block, link: *mut Node) -> MlirOperation {
    MlirOperation { ptr: if link == &raw mut (*block).operations { null_mut() } else { link.cast() } }
}

readers! {
    fn hlslOperationInfo(op: MlirOperation) -> Raw {
        let name = fields!(op as Operation).name;
        if (*name).type_id == name { (*name).info } else { null() }
    }

    /// An operation from a table always has [`Operands`].
    fn hlslOperationProperties(op: MlirOperation) -> *mut Properties {
        operands(op).add(1).cast()
    }

    fn mlirOperationGetLocation(op: MlirOperation) -> MlirLocation {
        MlirLocation { ptr: fields!(op as Operation).location }
    }

    fn mlirOperationGetBlock(op: MlirOperation) -> MlirBlock {
        MlirBlock { ptr: fields!(op as Operation).block.cast() }
    }

    fn mlirOperationGetNextInBlock(op: MlirOperation) -> MlirOperation {
        operation_at(fields!(op as Operation).block, fields!(op as Operation).node.next)
    }

    fn hlslOperationPrevious(op: MlirOperation) -> MlirOperation {
        operation_at(fields!(op as Operation).block, previous(op.ptr.cast()))
    }

    fn mlirOperationGetNumOperands(op: MlirOperation) -> isize {
        if fields!(op as Operation).counts & HAS_OPERANDS != 0 { (*operands(op)).count as isize } else { 0 }
    }

    fn mlirOperationGetOperand(op: MlirOperation, index: isize) -> MlirValue {
        MlirValue { ptr: (*(*operands(op)).first.offset(index)).value.cast() }
    }

    fn mlirOperationGetNumResults(op: MlirOperation) -> isize {
        fields!(op as Operation).result_count as isize
    }

    fn mlirOperationGetResult(op: MlirOperation, index: isize) -> MlirValue {
        let (near, index) = (op.ptr.cast::<Value>(), index as usize);
        MlirValue {
            ptr: match index < FAR_RESULT {
                true => near.sub(index + 1).cast(),
                false => near.sub(FAR_RESULT).cast::<FarResult>().sub(index - FAR_RESULT + 1).cast(),
            },
        }
    }

    fn mlirOperationGetNumRegions(op: MlirOperation) -> isize {
        (fields!(op as Operation).counts & (HAS_OPERANDS - 1)) as isize
    }

    fn mlirOperationGetRegion(op: MlirOperation, index: isize) -> MlirRegion {
        let Operation { counts, successor_count, .. } = fields!(op as Operation);
        let properties = operands(op).add((counts & HAS_OPERANDS != 0) as usize).cast::<u64>();
        let successors = properties.add(counts as usize >> 24).cast::<Operand>();
        MlirRegion { ptr: successors.add(successor_count as usize).cast::<Region>().offset(index).cast() }
    }

    fn mlirRegionGetFirstBlock(region: MlirRegion) -> MlirBlock {
        let first = fields!(region as Region).blocks.next;
        let is_empty = first == &raw mut fields!(region as Region).blocks;
        MlirBlock { ptr: if is_empty { null_mut() } else { first.byte_sub(offset_of!(Block, node)).cast() } }
    }

    /// The block must be in a region.
    fn mlirBlockGetParentOperation(block: MlirBlock) -> MlirOperation {
        let region = fields!(block as Block).region;
        MlirOperation { ptr: (*region.byte_sub(region.addr() & 7)).owner.cast() }
    }

    fn mlirBlockGetFirstOperation(block: MlirBlock) -> MlirOperation {
        operation_at(block.ptr.cast(), fields!(block as Block).operations.next)
    }

    fn hlslBlockLast(block: MlirBlock) -> MlirOperation {
        operation_at(block.ptr.cast(), previous(&raw mut fields!(block as Block).operations))
    }

    fn mlirBlockGetNumArguments(block: MlirBlock) -> isize {
        let Block { arguments, arguments_end, .. } = fields!(block as Block);
        ((arguments_end.addr() - arguments.addr()) / size_of::<*mut Value>()) as isize
    }

    fn mlirBlockGetArgument(block: MlirBlock, index: isize) -> MlirValue {
        MlirValue { ptr: (*fields!(block as Block).arguments.offset(index)).cast() }
    }

    fn mlirValueGetType(value: MlirValue) -> MlirType {
        MlirType { ptr: fields!(value as Value).type_and_kind.byte_sub(kind(value)) }
    }

    fn mlirValueIsAOpResult(value: MlirValue) -> bool {
        kind(value) != ARGUMENT
    }

    fn mlirOpResultGetOwner(value: MlirValue) -> MlirOperation {
        let after = match kind(value) {
            FAR_RESULT => {
                let near = value.ptr.cast::<FarResult>().add(fields!(value as FarResult).index + 1);
                near.cast::<Value>().add(FAR_RESULT)
            }
            position => value.ptr.cast::<Value>().add(position + 1),
        };
        MlirOperation { ptr: after.cast_mut().cast() }
    }

    fn mlirOpResultGetResultNumber(value: MlirValue) -> isize {
        (if kind(value) == FAR_RESULT { FAR_RESULT + fields!(value as FarResult).index } else { kind(value) }) as isize
    }

    fn mlirBlockArgumentGetOwner(value: MlirValue) -> MlirBlock {
        MlirBlock { ptr: fields!(value as Argument).owner.cast() }
    }

    fn mlirBlockArgumentGetArgNumber(value: MlirValue) -> isize {
        fields!(value as Argument).index
    }

    fn mlirValueGetFirstUse(value: MlirValue) -> MlirOpOperand {
        MlirOpOperand { ptr: fields!(value as Value).first_use.cast() }
    }

    fn mlirOpOperandGetNextUse(operand: MlirOpOperand) -> MlirOpOperand {
        MlirOpOperand { ptr: fields!(operand as Operand).next_use.cast() }
    }

    fn mlirOpOperandGetOwner(operand: MlirOpOperand) -> MlirOperation {
        MlirOperation { ptr: fields!(operand as Operand).owner.cast() }
    }

    fn mlirOpOperandGetOperandNumber(operand: MlirOpOperand) -> u32 {
        operand.ptr.cast::<Operand>().offset_from((*operands(mlirOpOperandGetOwner(operand))).first) as u32
    }
}

#[cfg(test)]
mod tests {
    use crate::{Block, Builder, Op, OpInfo, OwnedModule, Value, control};

    mod c {
        pub(super) use {crate::ffi::*, mlir_sys::*};
    }

    /// Asserts that each function gives what MLIR's does.
    macro_rules! same {
        ($($name:ident $arguments:tt $(.$field:ident)?),* $(,)?) => {
            $(unsafe { assert_eq!(super::$name $arguments $(.$field)?, c::$name $arguments $(.$field)?, stringify!($name)) };)*
        };
    }

    fn compare_value(value: Value<'_>) {
        let raw = value.raw();
        same!(mlirValueGetType(raw).ptr, mlirValueIsAOpResult(raw), mlirValueGetFirstUse(raw).ptr);
        if value.definition().is_some() {
            same!(mlirOpResultGetOwner(raw).ptr, mlirOpResultGetResultNumber(raw));
        } else {
            same!(mlirBlockArgumentGetOwner(raw).ptr, mlirBlockArgumentGetArgNumber(raw));
        }
        let mut next = unsafe { c::mlirValueGetFirstUse(raw) };
        while !next.ptr.is_null() {
            same!(mlirOpOperandGetNextUse(next).ptr, mlirOpOperandGetOwner(next).ptr);
            same!(mlirOpOperandGetOperandNumber(next));
            next = unsafe { c::mlirOpOperandGetNextUse(next) };
        }
    }

    fn compare_block(block: Block<'_>) {
        let raw = block.raw();
        same!(mlirBlockGetParentOperation(raw).ptr, mlirBlockGetFirstOperation(raw).ptr, hlslBlockLast(raw).ptr);
        same!(mlirBlockGetNumArguments(raw));
        for index in 0..block.argument_count() as isize {
            same!(mlirBlockGetArgument(raw, index).ptr);
        }
        block.arguments().into_iter().for_each(compare_value);
        for op in block.ops() {
            same!(mlirOperationGetNextInBlock(op.raw()).ptr, hlslOperationPrevious(op.raw()).ptr);
            same!(hlslOperationProperties(op.raw()));
            compare_op(op);
        }
    }

    fn compare_op(op: Op<'_>) {
        let raw = op.raw();
        same!(hlslOperationInfo(raw), mlirOperationGetLocation(raw).ptr, mlirOperationGetBlock(raw).ptr);
        same!(mlirOperationGetNumOperands(raw), mlirOperationGetNumResults(raw), mlirOperationGetNumRegions(raw));
        for index in 0..op.operand_count() as isize {
            same!(mlirOperationGetOperand(raw, index).ptr);
        }
        for index in 0..op.result_count() as isize {
            same!(mlirOperationGetResult(raw, index).ptr);
        }
        for index in 0..op.block_count() {
            same!(mlirOperationGetRegion(raw, index as isize).ptr, mlirRegionGetFirstBlock(op.region(index)).ptr);
        }
        op.results().into_iter().for_each(compare_value);
        op.blocks().for_each(compare_block);
    }

    #[test]
    fn the_mirrors_read_what_the_c_api_does() {
        static MANY: OpInfo = OpInfo::new("many").list("values").results_between(0, 9);
        static LOOP: OpInfo = control::LOOP;
        let owned = OwnedModule::new();
        let module = owned.module();
        let (builder, ty) = (module.builder(module.location()), module.context().signless(8));
        let values = builder.create(&MANY, &[], &[ty; 9]).results();
        let repeat = builder.create(&LOOP, &values[5..], &[ty]);
        let user = Builder::new(repeat.block(0).end(), module.location()).create(&MANY, &values[..1], &[]);
        user.set_operands(&[&values[..], &repeat.block(0).carried()].concat());
        builder.rebuild(repeat, &LOOP, &values[5..], &[]);
        compare_op(module.body().parent());
    }
}
