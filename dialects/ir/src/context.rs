//! The Rust side of an MLIR context: caches, the registration of rows, and the callbacks from C++.

use crate::ffi::{self, Raw};
use crate::{DialectTable, Op, OpInfo, Type, types::TypeCache, verify};
use mlir_sys::*;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Makes types, attributes and locations. It belongs to the MLIR context, and ends with it.
pub struct Context {
    pub(crate) raw: MlirContext,
    pub(crate) types: TypeCache,
    /// The `OperationName` of each row that is registered.
    names: RefCell<FxHashMap<*const OpInfo, Raw>>,
    /// Operations that are erased but not yet freed.
    pub(crate) erased: RefCell<Vec<MlirOperation>>,
    /// Whether there may be records of variables. Until then, no use need be tested for being one.
    pub(crate) has_records: Cell<bool>,
    /// The dialects that are registered in full, for parsing.
    tables: Cell<&'static [&'static DialectTable]>,
}

impl Context {
    /// # Safety
    /// `raw` must be alive for `'c`.
    pub(crate) unsafe fn attach<'c>(raw: MlirContext) -> &'c Self {
        unsafe { &*ffi::hlslContextAttach(raw, make_host).cast() }
    }

    /// Registers a row the first time that it is used, so that a shader pays only for the operations that it has.
    pub(crate) fn operation_name(&self, info: &'static OpInfo) -> Raw {
        let known = self.names.borrow().get(&std::ptr::from_ref(info)).copied();
        known.unwrap_or_else(|| {
            let name = self.register(info);
            self.names.borrow_mut().insert(info, name);
            name
        })
    }

    pub(crate) fn register_in_full(&self, tables: &'static [&'static DialectTable]) {
        if self.tables.replace(tables).is_empty() {
            for info in tables.iter().flat_map(|table| (table.operations)()) {
                self.operation_name(info);
            }
        }
    }

    #[cold]
    fn register(&self, info: &'static OpInfo) -> Raw {
        unsafe extern "C" fn word(words: Raw, index: usize) -> MlirStringRef {
            ffi::string(unsafe { *words.cast::<&str>().add(index) })
        }
        assert!(info.properties.len() <= ffi::PROPERTY_CAPACITY && info.optional_operands.len() < 32);
        self.has_records.set(self.has_records.get() || info.effects == crate::Effects::Record);
        let optional_operands: Vec<_> = info.optional_operands.iter().map(|&name| ffi::string(name)).collect();
        let properties: Vec<_> = (info.properties.iter())
            .map(|property| ffi::PropertyRow {
                name: ffi::string(property.name),
                kind: property.kind,
                words: property.words.as_ptr().cast(),
                word_count: property.words.len(),
                word,
            })
            .collect();
        let row = ffi::Row {
            identity: std::ptr::from_ref(info).cast(),
            dialect: ffi::string(info.dialect.name()),
            name: ffi::string(info.name),
            role: info.role,
            effects: info.effects,
            rest: info.rest,
            has_results: info.results.1 > 0,
            required_operands: info.operands.len(),
            optional_operands: ffi::Slice::of(&optional_operands),
            properties: ffi::Slice::of(&properties),
        };
        unsafe { ffi::hlslRegisterOperation(self.raw, &row) }
    }

    /// Frees the erased operations.
    ///
    /// # Safety
    /// No handle to one may be used again.
    pub(crate) unsafe fn release_erased(&self) {
        let mut erased = self.erased.borrow_mut();
        let is_unnamed = |value: crate::Value<'_>| value.uses_and_records().next().is_none();
        let unused = erased.iter().all(|&op| Op::wrap(self, op).each_result().all(is_unnamed));
        assert!(unused || std::thread::panicking(), "the result of an erased operation was used");
        erased.drain(..).filter(|_| unused).for_each(|op| unsafe { mlirOperationDestroy(op) });
    }
}

/// Adds the dialects, with all their operations, to a registry that others make contexts from.
///
/// # Safety
/// `registry` must be a live `MlirDialectRegistry`.
pub(crate) unsafe fn register_dialects(
    registry: MlirDialectRegistry,
    tables: &'static &'static [&'static DialectTable],
) {
    unsafe extern "C" fn loaded(context: MlirContext, tables: Raw) {
        unsafe { Context::attach(context).register_in_full(*tables.cast()) }
    }
    unsafe { ffi::hlslRegistryInsertDialects(registry, loaded, std::ptr::from_ref(tables).cast()) }
}

unsafe extern "C" fn make_host(raw: MlirContext) -> ffi::Host {
    let context = Context {
        raw,
        types: TypeCache::default(),
        names: RefCell::default(),
        erased: RefCell::default(),
        has_records: Cell::default(),
        tables: Cell::default(),
    };
    ffi::Host { state: Box::into_raw(Box::new(context)).cast(), release, verify_operation, verify_type }
}

unsafe extern "C" fn release(state: *mut c_void) {
    drop(unsafe { Box::from_raw(state.cast::<Context>()) });
}

/// Runs a verifier, which must not unwind into C++.
unsafe fn report_verdict(report: ffi::Report, sink: *mut c_void, verifier: impl FnOnce() -> verify::Verdict) {
    let verdict = catch_unwind(AssertUnwindSafe(verifier)).unwrap_or_else(|_| Err("is malformed".to_owned()));
    if let Err(complaint) = verdict {
        unsafe { report(sink, ffi::string(complaint.as_str())) }
    }
}

unsafe extern "C" fn verify_operation(
    state: *mut c_void,
    op: MlirOperation,
    target: MlirOperation,
    report: ffi::Report,
    sink: *mut c_void,
) {
    let context = unsafe { &*state.cast::<Context>() };
    let op = Op::wrap(context, op);
    let verifier = || match Op::wrap_optional(context, target) {
        Some(target) => (op.info().verify_reference)(op, target),
        None => verify::operation(op),
    };
    unsafe { report_verdict(report, sink, verifier) }
}

unsafe extern "C" fn verify_type(state: *mut c_void, ty: MlirType, report: ffi::Report, sink: *mut c_void) {
    let context = unsafe { &*state.cast::<Context>() };
    let ty = Type::wrap(context, ty);
    let table = context.tables.get().iter().find(|table| table.dialect == ty.dialect());
    unsafe { report_verdict(report, sink, || table.map_or(Ok(()), |table| (table.verify_type)(ty))) }
}
