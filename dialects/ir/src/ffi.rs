//! The functions and structures of `cpp/`.

use crate::property::PropertyKind;
use crate::{Effects, Rest, Role};
use mlir_sys::*;
use std::ffi::c_void;

pub(crate) type Raw = *const c_void;
pub(crate) type Report = unsafe extern "C" fn(sink: *mut c_void, message: MlirStringRef);

#[repr(C)]
pub(crate) struct Host {
    pub state: *mut c_void,
    pub release: unsafe extern "C" fn(*mut c_void),
    pub verify_operation: unsafe extern "C" fn(*mut c_void, MlirOperation, MlirOperation, Report, *mut c_void),
    pub verify_type: unsafe extern "C" fn(*mut c_void, MlirType, Report, *mut c_void),
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Member {
    pub(crate) name: Raw,
    pub(crate) ty: Raw,
    pub(crate) decorations: Raw,
}

/// `llvm::ArrayRef`.
#[repr(C)]
pub(crate) struct Slice<T>(*const T, usize);

impl<T> Slice<T> {
    pub fn of(items: &[T]) -> Self {
        Self(items.as_ptr(), items.len())
    }
}

#[repr(C)]
pub(crate) struct PropertyRow {
    pub name: MlirStringRef,
    pub kind: PropertyKind,
    pub words: Raw,
    pub word_count: usize,
    pub word: unsafe extern "C" fn(Raw, usize) -> MlirStringRef,
}

#[repr(C)]
pub(crate) struct Row {
    pub identity: Raw,
    pub dialect: MlirStringRef,
    pub name: MlirStringRef,
    pub role: Role,
    pub effects: Effects,
    pub rest: Rest,
    pub has_results: bool,
    pub required_operands: usize,
    pub optional_operands: Slice<MlirStringRef>,
    pub properties: Slice<PropertyRow>,
}

/// The head of an operation's properties. One `u64` slot for each property of the row follows.
#[repr(C)]
pub(crate) struct Properties {
    pub present: u32,
    pub optional_operands: u32,
}

pub(crate) const PROPERTY_CAPACITY: usize = 32;

/// The values of [`TypeView::tag`].
pub(crate) mod tag {
    pub const SIGNLESS: u32 = 1;
    pub const SIGNED: u32 = 2;
    pub const UNSIGNED: u32 = 3;
    pub const FLOAT: u32 = 4;
    pub const VECTOR: u32 = 5;
    pub const MATRIX: u32 = 6;
    pub const ARRAY: u32 = 7;
    pub const STRUCT: u32 = 8;
    pub const POINTER: u32 = 9;
    pub const LABEL: u32 = 10;
    pub const TABLE: u32 = 11;
}

#[repr(C)]
pub(crate) struct TypeView {
    pub tag: u32,
    /// A width, a length, a number of rows or a dialect.
    pub first: u32,
    /// A number of columns.
    pub second: u32,
    pub element: Raw,
    /// The name of a struct or table type, or a pointer's space.
    pub name: MlirStringRef,
    /// Members or parameters.
    pub items: Raw,
    pub count: usize,
}

unsafe extern "C" {
    pub(crate) fn hlslContextAttach(
        context: MlirContext,
        make: unsafe extern "C" fn(MlirContext) -> Host,
    ) -> *mut c_void;
    pub(crate) fn hlslRegistryInsertDialects(
        registry: MlirDialectRegistry,
        loaded: unsafe extern "C" fn(MlirContext, Raw),
        data: Raw,
    );
    pub(crate) fn hlslRegisterOperation(context: MlirContext, row: *const Row) -> Raw;

    pub(crate) fn hlslMatrixTypeGet(rows: u32, columns: u32, element: MlirType) -> MlirType;
    pub(crate) fn hlslArrayTypeGet(length: u32, element: MlirType) -> MlirType;
    pub(crate) fn hlslStructTypeGet(name: MlirAttribute, members: *const Member, count: usize) -> MlirType;
    pub(crate) fn hlslPointerTypeGet(pointee: MlirType, space: MlirAttribute) -> MlirType;
    pub(crate) fn hlslLabelTypeGet(context: MlirContext) -> MlirType;
    pub(crate) fn hlslTableTypeGet(dialect: u32, name: MlirAttribute, parameters: MlirAttribute) -> MlirType;
    pub(crate) fn hlslTypeView(ty: MlirType, view: *mut TypeView);

    pub(crate) fn hlslOperationCreate(
        name: Raw,
        like: MlirOperation,
        location: MlirLocation,
        operands: *const MlirValue,
        operand_count: usize,
        results: *const MlirType,
        result_count: usize,
        region_count: usize,
        block: MlirBlock,
        before: MlirOperation,
    ) -> MlirOperation;
    pub(crate) fn hlslOperationMove(op: MlirOperation, block: MlirBlock, before: MlirOperation);
    pub(crate) fn hlslOperationName(op: MlirOperation) -> MlirStringRef;
    pub(crate) fn hlslRegionAddBlock(region: MlirRegion) -> MlirBlock;

    pub(crate) fn hlslNumbersData(numbers: MlirAttribute, count: *mut usize) -> Raw;
    pub(crate) fn hlslListData(list: MlirAttribute, count: *mut usize) -> Raw;
    pub(crate) fn hlslLocationGet(file: MlirAttribute, line: u32, column: u32) -> MlirLocation;
    pub(crate) fn hlslLocationPosition(
        location: MlirLocation,
        file: *mut MlirStringRef,
        line: *mut u32,
        column: *mut u32,
    ) -> bool;
    pub(crate) fn hlslModuleDestroy(module: MlirModule);
    pub(crate) fn hlslModuleParse(context: MlirContext, contents: MlirStringRef, name: MlirStringRef) -> MlirModule;
}

// Where `read` has mirrors of these, only its test calls them.
#[cfg(any(test, not(all(unix, target_pointer_width = "64", target_endian = "little"))))]
unsafe extern "C" {
    pub(crate) fn hlslOperationInfo(op: MlirOperation) -> Raw;
    pub(crate) fn hlslOperationProperties(op: MlirOperation) -> *mut Properties;
    pub(crate) fn hlslOperationPrevious(op: MlirOperation) -> MlirOperation;
    pub(crate) fn hlslBlockLast(block: MlirBlock) -> MlirOperation;
}

pub(crate) const NO_OPERATION: MlirOperation = MlirOperation { ptr: std::ptr::null_mut() };

pub(crate) fn string(text: &(impl AsRef<[u8]> + ?Sized)) -> MlirStringRef {
    let bytes = text.as_ref();
    MlirStringRef { data: bytes.as_ptr().cast(), length: bytes.len() }
}

/// # Safety
/// `data` must hold `count` items that live for `'a`. It may be null if there are none.
pub(crate) unsafe fn slice<'a, T>(data: Raw, count: usize) -> &'a [T] {
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(data.cast(), count) } }
}

/// The text up to its first byte that is not UTF-8.
///
/// # Safety
/// The characters must live for `'a`.
pub(crate) unsafe fn text<'a>(string: MlirStringRef) -> &'a str {
    let bytes: &[u8] = unsafe { slice(string.data.cast(), string.length) };
    if bytes.is_ascii() {
        return unsafe { str::from_utf8_unchecked(bytes) };
    }
    str::from_utf8(bytes).unwrap_or_else(|_| bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()))
}

/// The bytes that one of MLIR's printing functions writes.
pub(crate) fn written(print: impl FnOnce(MlirStringCallback, *mut c_void)) -> Vec<u8> {
    unsafe extern "C" fn append(piece: MlirStringRef, bytes: *mut c_void) {
        unsafe { (*bytes.cast::<Vec<u8>>()).extend_from_slice(slice(piece.data.cast(), piece.length)) }
    }
    let mut bytes = Vec::new();
    print(Some(append), (&raw mut bytes).cast());
    bytes
}
