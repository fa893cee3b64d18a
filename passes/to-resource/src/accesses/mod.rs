//! Turns loads, stores and atomics through pointers into resources into operations of the `resource` dialect.
//!
//! ```text
//! %element = hlsl.buffer_element %buffer, %i
//! %member = hlsl.member %element part(1)
//! %flags = hlsl.load %member : … -> vector<2xi1>
//! ```
//! becomes
//! ```text
//! %stored = resource.load %buffer[%i, %one] : … -> vector<2xui32>
//! %flags = hlsl.cast %stored : vector<2xui32> -> vector<2xi1>
//! ```
//!
//! A struct or an array is accessed leaf by leaf, and dead-code removal drops the leaves that nothing uses.

mod address;
mod bytes;
mod inline_spirv;
mod texels;

use address::{Address, Root};
use hlsl_dialect::{Builder, Hlsl, STAGE, SYMBOL, constant_bits};
use hlsl_ir::property::NAME;
use hlsl_ir::{Module, Op, Result, Space, Type, Types, Value, Values};
use hlsl_language::{Options, Scalar, Target};
use hlsl_resource_dialect::{Handle, Layout, OPERATION, Resource, Rules, memory_form};

/// The most scalars that one load or store may move. Each leaf becomes an operation.
const MOST_SCALARS: u64 = 1 << 18;
/// The most that all of a function's loads and stores of arrays and structs may move.
const MOST_SCALARS_IN_ALL: u64 = 1 << 20;

fn points_into_resource(value: Value<'_>) -> bool {
    value.ty().space() == Some(Space::Resource)
}

fn gives_resource_pointer(op: Op<'_>) -> bool {
    op.result_count() > 0 && points_into_resource(op.value())
}

pub(crate) fn check(module: Module<'_>, _: &Options) -> Result {
    module.body().try_walk(&mut |op| match gives_resource_pointer(op) {
        true => Err(op.error("this is a pointer into a resource")),
        false => Ok(()),
    })
}

pub(crate) fn run(module: Module<'_>, options: &Options) -> Result {
    for function in module.functions() {
        let mut lowering = Lowering {
            builder: Builder::new(function),
            byte_layout: Layout::new(Rules::Structured, Target::Dxil, options),
            device_layout: Layout::new(Rules::vulkan(options.vulkan.layout, false), Target::Spirv, options),
            legacy_matrix_order: options.target == Target::Spirv && options.vulkan.legacy_buffer_matrix_order,
            copied: 0,
            wants_status: false,
            status: None,
        };
        let mut pointers = Vec::new();
        function.try_walk(&mut |op| {
            pointers.extend(Some(op).filter(|&op| gives_resource_pointer(op)));
            lowering.lower(op)
        })?;
        for pointer in pointers.into_iter().rev() {
            if pointer.is_used() {
                return Err(pointer.error("a pointer into a resource can only be loaded from or stored to"));
            }
            pointer.erase();
        }
    }
    Ok(())
}

struct Lowering<'c> {
    builder: Builder<'c>,
    byte_layout: Layout<'c>,
    device_layout: Layout<'c>,
    /// Whether byte-address buffers hold all matrices row by row.
    legacy_matrix_order: bool,
    /// How many scalars have been moved in arrays and structs.
    copied: u64,
    /// Whether the load that is being lowered gives a residency status.
    wants_status: bool,
    /// That of the last leaf that was read.
    status: Option<Value<'c>>,
}

impl<'c> Lowering<'c> {
    fn lower(&mut self, op: Op<'c>) -> Result {
        if op.is(Hlsl::InlineSpirv) {
            return self.lower_references(op);
        }
        let Some(kind @ (Hlsl::Load | Hlsl::LoadWithStatus | Hlsl::Store | Hlsl::Atomic)) = op.kind() else {
            return Ok(());
        };
        let pointer = op.operand(0);
        if !points_into_resource(pointer) {
            if kind == Hlsl::Atomic && !is_shared(op, pointer) {
                return Err(op.error("an atomic operation needs groupshared memory or a writable resource"));
            }
            return Ok(());
        }
        self.count_copy(op, pointer)?;
        self.builder.replace(op);
        let address =
            self.address_of(pointer).ok_or_else(|| op.error("this pointer does not resolve to one resource"))?;
        if matches!(kind, Hlsl::Store | Hlsl::Atomic)
            && address.handle().is_some_and(|handle| !Handle::of_value(handle).is_writable())
        {
            return Err(op.error("cannot write to a read-only resource"));
        }
        if matches!(address.root, Root::Bytes(_)) && address.place.ty.contains(&Type::is_inline_spirv) {
            return Err(op.error("a byte-address buffer cannot hold a type of inline SPIR-V"));
        }
        (self.wants_status, self.status) = (kind == Hlsl::LoadWithStatus, None);
        let mut results = Values::new();
        match kind {
            Hlsl::Store => self.store(&address, op.operand(1)),
            Hlsl::Atomic => results.push(self.atomic(&address, op)?),
            _ => results.push(self.load(&address)),
        }
        if self.wants_status {
            results.push(self.status.ok_or_else(|| op.error("this load has no residency status"))?);
        }
        op.replace_with(&results);
        Ok(())
    }

    fn count_copy(&mut self, access: Op<'c>, pointer: Value<'c>) -> Result {
        let count = pointer.ty().pointee().filter(|ty| ty.scalar().is_none()).map_or(0, Type::scalar_count);
        self.copied = self.copied.saturating_add(count);
        let refuse = |most, of| Err(access.error(format!("cannot copy more than {most} scalars to or from {of}")));
        if count > MOST_SCALARS {
            refuse(MOST_SCALARS, "a resource at once")
        } else if self.copied > MOST_SCALARS_IN_ALL {
            refuse(MOST_SCALARS_IN_ALL, "resources in one function")
        } else {
            Ok(())
        }
    }

    fn load(&mut self, address: &Address<'c>) -> Value<'c> {
        let ty = address.place.ty;
        if let Root::Texel(texel) = address.root {
            return self.load_from_texel(texel, &address.path);
        }
        if ty.is_inline_spirv() {
            return self.access_inline(address, None).value();
        }
        let Some(scalar) = ty.scalar() else {
            if ty.scalar_count() == 0 {
                return self.builder.zero(ty);
            }
            let parts: Values = (0..ty.part_count().unwrap_or(0))
                .map(|part| {
                    let part = self.part(address, part);
                    self.load(&part)
                })
                .collect();
            return self.builder.construct(ty, &parts);
        };
        let stored = match address.root {
            Root::Typed(handle) => self.read(handle, &address.path, memory_form(ty)),
            _ => self.load_bytes(address),
        };
        self.builder.cast(stored, scalar)
    }

    fn store(&mut self, address: &Address<'c>, value: Value<'c>) {
        if let Root::Texel(texel) = address.root {
            return self.store_into_texel(texel, &address.path, value);
        }
        if value.ty().is_inline_spirv() {
            self.access_inline(address, Some(value));
            return;
        }
        let Some(stored) = memory_form(value.ty()).scalar() else {
            return self.store_parts(address, value);
        };
        let value = self.builder.cast(value, stored);
        match address.root {
            Root::Typed(handle) => self.write(handle, &address.path, value),
            _ => self.store_bytes(address, value),
        }
    }

    fn store_parts(&mut self, address: &Address<'c>, whole: Value<'c>) {
        if whole.ty().scalar_count() == 0 {
            return;
        }
        // Extracting a member of a constant counts the scalars before it, so those are taken apart in one go.
        let is_constant_struct = whole.ty().members().is_some() && constant_bits(whole).is_some();
        let members = is_constant_struct.then(|| self.builder.parts(whole));
        for part in 0..whole.ty().part_count().unwrap_or(0) {
            let address = self.part(address, part);
            let value = members.as_ref().map_or_else(|| self.builder.extract(whole, part), |all| all[part as usize]);
            self.store(&address, value);
        }
    }

    fn atomic(&mut self, address: &Address<'c>, op: Op<'c>) -> Result<Value<'c>> {
        let (handle, path) = match address.root {
            Root::Typed(handle) => (handle, address.path.clone()),
            Root::Bytes(handle) => (handle, smallvec::smallvec![self.byte_offset(address, 0)]),
            Root::Texel(texel) => (texel.handle, smallvec::smallvec![texel.atomic_coordinate(op)?]),
            Root::Device { .. } => return Err(op.error("an atomic operation on a device address is not supported")),
        };
        let operands = [&[handle, op.operand(1)], &path[..]].concat();
        let comparison = [("comparison", op.named_operand("comparison"))];
        let atomic = self.builder.create_with_optional(Resource::Atomic, &operands, &comparison, &op.result_types());
        Ok(atomic.with(OPERATION, op.get(OPERATION)).value())
    }

    /// The results of an operation that reads a `ty`.
    fn read_results(&self, ty: Type<'c>) -> Types<'c> {
        let status = self.wants_status.then(|| self.builder.context().scalar(Scalar::U32));
        std::iter::once(ty).chain(status).collect()
    }

    /// The value that an operation has read, noting any status.
    fn value_read(&mut self, read: Op<'c>) -> Value<'c> {
        self.status = read.results().get(1).copied();
        read.value()
    }

    fn read(&mut self, handle: Value<'c>, path: &[Value<'c>], ty: Type<'c>) -> Value<'c> {
        self.value_read(self.builder.create(Resource::Load, &[&[handle], path].concat(), &self.read_results(ty)))
    }

    fn write(&mut self, handle: Value<'c>, path: &[Value<'c>], value: Value<'c>) {
        self.builder.create(Resource::Store, &[&[handle, value], path].concat(), &[]);
    }
}

/// Whether an access is of memory that threads share. A ray's payload is one thread's.
fn is_shared<'c>(access: Op<'c>, pointer: Value<'c>) -> bool {
    let is_in_ray_stage = || {
        let mut entry_points = Module::of(access).into_iter().flat_map(|module| module.declarations(Hlsl::EntryPoint));
        let name = access.function().map(|function| function.get(NAME));
        entry_points.any(|entry| Some(entry.get(SYMBOL)) == name && entry.get(STAGE).is_ray_tracing())
    };
    match pointer.ty().space() {
        Some(Space::Payload) => !is_in_ray_stage(),
        space => matches!(space, Some(Space::Groupshared | Space::Record)),
    }
}
