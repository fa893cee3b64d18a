//! Builds the `spirv` form of each entry point beside the old one, in one walk, and then erases the old.
//!
//! ```text
//! %buffer = resource.handle @Out : …                   %base = spirv.address_of @Out : …
//! %sum = hlsl.add %x, %y fast : f32              =>    %sum = spirv.FAdd %x, %y : f32
//! resource.store %buffer, %sum[%index] : …             %element = spirv.AccessChain %base[%zero, %index] : …
//!                                                      spirv.Store %element, %sum : …
//! ```
//!
//! Constants, pointers, handles and global variables are lowered where they are first needed, so unused ones vanish.

mod atomics;
mod attributes;
mod bindings;
mod buffers;
mod build;
mod byte_address;
mod control;
mod entry_point;
mod formats;
mod images;
mod inline;
mod interface;
mod intrinsics;
mod linkage;
mod locations;
mod memory;
mod mesh;
mod modes;
mod placement;
mod ray;
mod ray_query;
mod records;
mod semantics;
mod stage_access;
mod stage_rules;
mod types;
mod values;
mod waves;
mod whole_structs;

use crate::names::Names;
use hlsl_dialect::{Hlsl, intrinsic_of};
use hlsl_ir::property::NAME;
use hlsl_ir::{Builder, Context, Dialect, Error, Module, Op, Result, Type, Value, Values};
use hlsl_language::{Options, Stage};
use hlsl_resource_dialect::Resource;
use hlsl_spirv_dialect::Spirv;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

pub(crate) fn check(module: Module<'_>, _: &Options) -> Result {
    module.body().try_walk(&mut |op| match op.info().dialect {
        Dialect::Spirv => Ok(()),
        _ => Err(op.error(format!("'{}' is not of the spirv dialect", op.name()))),
    })
}

pub(crate) fn run(module: Module<'_>, options: &Options) -> Result {
    let old: Vec<_> = module.body().ops().collect();
    let (symbols, entry_points) = (module.symbols(), module.declarations(Hlsl::EntryPoint).collect::<Vec<_>>());
    if entry_points.is_empty() && !options.profile.is_library() {
        return Err(Error::new(module.location(), "the module has no entry point"));
    }
    let mut shared = Shared::default();
    for entry_point in entry_points {
        let mut lowering = Lowering::new(module, options, entry_point, symbols.clone(), shared);
        if lowering.stage() == Stage::Library { lowering.exported_function() } else { lowering.entry_point() }?;
        shared = Shared { names: lowering.names, declarations: lowering.declared };
    }
    old.into_iter().for_each(Op::erase);
    Ok(())
}

/// What the entry points of a module have in common.
#[derive(Default)]
struct Shared<'c> {
    names: Names,
    declarations: FxHashMap<memory::Global<'c>, Op<'c>>,
}

struct Lowering<'c, 'o> {
    context: &'c Context,
    options: &'o Options,
    module: Module<'c>,
    /// The old declarations, and the old entry point.
    symbols: FxHashMap<&'c str, Op<'c>>,
    entry_point: Op<'c>,
    /// The new function. Declarations go before it, and constants at its start.
    function: Op<'c>,
    builder: Builder<'c>,
    /// The last instruction made for the operation that is being lowered.
    latest: Option<Op<'c>>,

    names: Names,
    types: types::Types<'c>,
    values: FxHashMap<Value<'c>, Value<'c>>,
    constants: FxHashMap<(Type<'c>, SmallVec<[u64; 4]>), Value<'c>>,
    /// The latest access chain, or load of a descriptor, with each list of operands.
    addresses: FxHashMap<Values<'c>, Value<'c>>,
    /// A pointer to each global variable, and their names in order.
    globals: FxHashMap<memory::Global<'c>, Value<'c>>,
    global_names: Vec<&'c str>,
    /// The declarations that later entry points may use too.
    declared: FxHashMap<memory::Global<'c>, Op<'c>>,
    interface: semantics::Interface<'c>,
    uses_derivatives: bool,
    /// Whether the function has a critical section.
    is_interlocked: bool,
    /// The execution modes that inline SPIR-V gives, each with its new instruction.
    inline_modes: Vec<(spirv::ExecutionMode, Op<'c>)>,
    shared_queries: Option<ray_query::SharedQueries<'c>>,
}

impl<'c, 'o> Lowering<'c, 'o> {
    fn new(
        module: Module<'c>,
        options: &'o Options,
        entry_point: Op<'c>,
        symbols: FxHashMap<&'c str, Op<'c>>,
        shared: Shared<'c>,
    ) -> Self {
        let Shared { mut names, declarations: declared } = shared;
        let function = module.builder(entry_point.location()).create(Spirv::Func, &[], &[]);
        let name = entry_point.get(hlsl_dialect::ENTRY_NAME);
        let is_taken = symbols.get(name).is_some_and(|op| !op.is(Hlsl::Func));
        function.set(NAME, &names.unique(&if is_taken { format!("{name}.entry") } else { name.to_owned() }));
        Self {
            context: module.context(),
            options,
            module,
            symbols,
            entry_point,
            function,
            builder: Builder::new(function.block(0).end(), entry_point.location()),
            latest: None,
            names,
            types: types::Types::new(module.context(), options),
            values: FxHashMap::default(),
            constants: FxHashMap::default(),
            addresses: FxHashMap::default(),
            globals: FxHashMap::default(),
            global_names: Vec::new(),
            declared,
            interface: semantics::Interface::default(),
            uses_derivatives: false,
            is_interlocked: false,
            inline_modes: Vec::new(),
            shared_queries: None,
        }
    }

    fn error(&self, text: impl Into<String>) -> Error {
        Error::new(self.builder.location, text)
    }

    /// The new form of an old value.
    fn value(&mut self, old: Value<'c>) -> Result<Value<'c>> {
        if let Some(&new) = self.values.get(&old) {
            return Ok(new);
        }
        let new = match old.definition().and_then(|op| Some((op, op.kind()?))) {
            Some((op, Hlsl::Constant)) => self.literal(old.ty(), op.get(hlsl_dialect::VALUE))?,
            Some((_, Hlsl::Undefined)) => self.undefined(self.ty(old.ty())?),
            _ => return Err(self.error(format!("SPIR-V cannot use a {} as a value", old.ty()))),
        };
        self.values.insert(old, new);
        Ok(new)
    }

    fn values(&mut self, old: &[Value<'c>]) -> Result<Values<'c>> {
        old.iter().map(|&old| self.value(old)).collect()
    }

    fn operand(&mut self, op: Op<'c>, index: usize) -> Result<Value<'c>> {
        self.value(op.operand(index))
    }

    fn optional(&mut self, op: Op<'c>, name: &str) -> Result<Option<Value<'c>>> {
        op.named_operand(name).map(|old| self.value(old)).transpose()
    }

    /// Lowers an operation that has no regions and is no terminator.
    fn operation(&mut self, op: Op<'c>) -> Result {
        self.latest = None;
        let results = if let Some(intrinsic) = intrinsic_of(op) {
            self.intrinsic(op, intrinsic)?
        } else if let Some(kind) = op.kind::<Hlsl>() {
            self.structural(op, kind)?.into_iter().collect()
        } else if let Some(kind) = op.kind::<Resource>() {
            self.resource(op, kind)?
        } else if let Some(kind) = op.kind() {
            self.ray(op, kind)?
        } else {
            return Err(unexpected(op));
        };
        if let Some(&result) = results.first() {
            self.keep_precision(op, result);
        }
        self.values.extend(op.results().into_iter().zip(results));
        Ok(())
    }

    fn structural(&mut self, op: Op<'c>, kind: Hlsl) -> Result<Option<Value<'c>>> {
        Ok(Some(match kind {
            Hlsl::Constant | Hlsl::Undefined | Hlsl::AddressOf | Hlsl::Member | Hlsl::Element => return Ok(None),
            Hlsl::Splat if op.value().uses().iter().all(|it| intrinsics::scale_of(it.op) == Some(it.operand)) => {
                return Ok(None);
            }
            Hlsl::Precise | Hlsl::NonUniform => self.operand(op, 0)?,
            Hlsl::DebugVariable => return self.record(op).map(|()| None),
            Hlsl::InlineSpirv => return self.inline_instruction(op),
            Hlsl::Specialized => self.specialized(op)?,
            Hlsl::Variable => self.variable(op)?,
            Hlsl::Load => {
                let pointer = self.pointer(op.operand(0))?;
                self.load(pointer)
            }
            Hlsl::Store => {
                let (pointer, value) = (self.pointer(op.operand(0))?, self.operand(op, 1)?);
                self.store(pointer, value);
                return Ok(None);
            }
            Hlsl::Atomic => {
                let pointer = self.pointer(op.operand(0))?;
                self.atomic(op, pointer)?
            }
            Hlsl::Parameter | Hlsl::SetParameter => return self.access_parameter(op),
            Hlsl::EmitVertex | Hlsl::RestartStrip => return self.stream_operation(op).map(|()| None),
            Hlsl::SetMeshOutputCounts => return self.set_mesh_output_counts(op).map(|()| None),
            Hlsl::LoadInput | Hlsl::LoadOutput => self.load_input(op, attributes::Reading::Plain)?,
            Hlsl::StoreOutput => return self.store_output(op).map(|()| None),
            _ => self.composite(op)?,
        }))
    }

    fn resource(&mut self, op: Op<'c>, kind: Resource) -> Result<Values<'c>> {
        let nothing = |()| Values::new();
        let result = match kind {
            Resource::Handle => return Ok(Values::new()),
            Resource::Address => self.buffer_address(op)?,
            Resource::Load => self.load_buffer(op)?,
            Resource::Store => return self.store_buffer(op).map(nothing),
            Resource::Atomic => {
                let pointer = self.atomic_pointer(op)?;
                self.atomic(op, pointer)?
            }
            Resource::UpdateCounter => self.update_counter(op)?,
            Resource::LoadDevice | Resource::StoreDevice => return self.access_device(op),
            Resource::LoadTexel => return self.load_texel(op),
            Resource::StoreTexel => return self.store_texel(op).map(nothing),
            Resource::Sample | Resource::SampleExplicit => return self.sample(op),
            Resource::Gather | Resource::GatherRaw => return self.gather(op),
            Resource::LevelOfDetail => self.level_of_detail(op)?,
            Resource::Size => self.size(op)?,
            Resource::LevelCount | Resource::SampleCount => self.count(op)?,
            Resource::Stride => self.stride(op),
            Resource::SamplePosition => self.sample_position(op)?,
            Resource::WriteFeedback => return Err(self.error("Vulkan has no sampler feedback")),
            Resource::Declare | Resource::HeapHandle => return Err(unexpected(op)),
        };
        Ok(smallvec![result])
    }
}

fn unexpected(op: Op<'_>) -> Error {
    op.error(format!("'{}' cannot be lowered to SPIR-V", op.name()))
}
