//! Lowers a scalarized shader to the `dx` dialect.
//!
//! ```text
//! %v = resource.load %buffer[%i] : vector<2xf32>    =>    %r:5 = dx.raw_buffer_load %handle, %i, %zero mask(3) …
//! %s = hlsl.sin %x fast : f32                       =>    %s = dx.sin %x fast : f32
//! ```
//!
//! One walk builds each new function, in which each old value stands for the list of its scalars. Afterwards nothing of
//! `hlsl` or `resource` is left.

mod buffers;
mod builder;
mod constant_buffers;
mod control;
mod entry_points;
mod handles;
mod intrinsics;
mod linkage;
mod memory;
mod node;
mod payload;
mod pixel;
mod ray;
mod records;
mod reflection;
mod stage;
mod texels;
mod textures;
mod unrolling;

use crate::flatten_memory::is_payload_access;
use crate::rearrange::rearrange;
use crate::signature::Variable;
use builder::Builder;
use hlsl_dialect::{FAST, Hlsl, STAGE, SYMBOL, VALUE, intrinsic_of, scalars_of};
use hlsl_dx_dialect::{Declaration, Operation};
use hlsl_ir::property::NAME;
use hlsl_ir::{Block, Dialect, Effects, Error, Module, Op, Result, Role, Value, Values};
use hlsl_language::{Options, Scalar, Stage, Target};
use hlsl_resource_dialect::{Layout, Resource, Rules};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

pub(crate) fn run(module: Module<'_>, options: &Options) -> Result {
    let old: Vec<_> = module.body().ops().collect();
    let symbols = module.symbols();
    let mut names = FxHashSet::default();
    let entry_points = entry_points::declare(module, options, &mut names)?;
    linkage::declare_subobjects(module, options);
    let Some(&(first, function)) = entry_points.first() else {
        old.into_iter().rev().for_each(Op::erase);
        return Ok(());
    };
    let mut lowering = Lowering {
        options,
        stage: first.get(STAGE),
        builder: Builder::new(function, options.native_16bit),
        function,
        symbols,
        declared: FxHashMap::default(),
        names,
        variables: FxHashMap::default(),
        values: FxHashMap::default(),
        constant_layout: Layout::new(Rules::ConstantBuffer, Target::Dxil, options),
        structured_layout: Layout::new(Rules::Structured, Target::Dxil, options),
        discarded: None,
        reads: Vec::new(),
    };
    lowering.declare_resources(module)?;
    entry_points.into_iter().try_for_each(|(old, new)| lowering.entry_point(module, old, new))?;
    lowering.record_reads();
    old.into_iter().rev().for_each(Op::erase);
    Ok(())
}

pub(crate) fn check(module: Module<'_>, _: &Options) -> Result {
    module.body().try_walk(&mut |op| match op.info().dialect {
        Dialect::Dx => Ok(()),
        _ => Err(op.error(format!("'{}' is not of the dx dialect", op.name()))),
    })
}

/// Erases what was lowered for components that nothing uses, and narrows loads to those that something does.
fn sweep(block: Block<'_>) {
    for op in block.ops_reversed() {
        op.blocks().rev().for_each(sweep);
        if op.role() == Role::Plain && !matches!(op.info().effects, Effects::Write | Effects::Record) && !op.is_used() {
            op.erase();
        } else if op.is(Operation::RawBufferLoad) {
            buffers::narrow_load(op);
        }
    }
}

/// The scalar type of a value that the verifier has found to be a scalar, vector or matrix.
fn scalar_of(value: Value<'_>) -> Scalar {
    value.ty().scalar().expect("the value is numeric")
}

struct Lowering<'a, 'c> {
    options: &'a Options,
    /// That of the entry point which is being lowered.
    stage: Stage,
    builder: Builder<'c>,
    /// The new entry point. Other new declarations go before it.
    function: Op<'c>,
    /// The old declarations.
    symbols: FxHashMap<&'c str, Op<'c>>,
    /// The new declarations for each old name. Only an array of render targets has several.
    declared: FxHashMap<&'c str, SmallVec<[Op<'c>; 1]>>,
    /// The names of the new declarations.
    names: FxHashSet<String>,
    variables: FxHashMap<&'c str, Variable<'c>>,
    /// The scalars of each old value. A pointer has the memory and an index, and a handle or label has itself.
    values: FxHashMap<Value<'c>, Values<'c>>,
    constant_layout: Layout<'c>,
    structured_layout: Layout<'c>,
    /// Memory that says whether the lane has been discarded, where `IsHelperLane` needs it.
    discarded: Option<Value<'c>>,
    reads: Vec<reflection::Read<'c>>,
}

impl<'c> Lowering<'_, 'c> {
    fn body(&mut self, old_name: &str, new: Op<'c>) -> Result {
        self.builder = Builder::new(new, self.options.native_16bit);
        let old = self.symbols[old_name];
        self.track_discards(old);
        self.block(old.block(0))?;
        self.builder.settle_uninitialized();
        sweep(new.block(0));
        Ok(())
    }

    fn block(&mut self, block: Block<'c>) -> Result {
        for op in block.ops() {
            self.builder.inner.location = op.location();
            self.builder.fast = op.has(FAST);
            if op.role() == Role::Plain {
                self.operation(op)?;
            } else {
                self.control(op)?;
            }
            if hlsl_dialect::ends_any_hit(op) {
                self.builder.inner.create(hlsl_dx_dialect::Structure::Return, &[], &[]);
                break;
            }
        }
        Ok(())
    }

    fn operation(&mut self, op: Op<'c>) -> Result {
        let mut scalars = match (intrinsic_of(op), op.kind(), op.kind()) {
            (Some(intrinsic), ..) => self.intrinsic(op, intrinsic)?,
            (_, Some(kind), _) => self.structural(op, kind)?,
            (.., Some(kind)) => self.resource(op, kind)?,
            _ if let Some(kind) = op.kind() => self.ray(op, kind)?,
            _ if let Some(kind) = op.kind() => self.node(op, kind)?,
            _ => return Err(unsupported(op)),
        };
        // The scalars of all results come as one list.
        for result in op.results().into_iter().skip(1).rev() {
            let own = scalars.drain(scalars.len() - result.ty().scalar_count() as usize..).collect();
            self.values.insert(result, own);
        }
        if op.result_count() > 0 {
            self.values.insert(op.value(), scalars);
        }
        Ok(())
    }

    fn structural(&mut self, op: Op<'c>, kind: Hlsl) -> Result<Values<'c>> {
        Ok(match kind {
            Hlsl::Constant => self.literal(op.value(), op.get(VALUE)),
            // Direct3D cannot specialize a shader, so the default stands.
            Hlsl::Specialized => self.literal(op.value(), self.symbols[op.get(SYMBOL)].get(VALUE)),
            Hlsl::Undefined if op.value().ty().contains(&hlsl_ir::Type::is_handle) => Values::new(),
            Hlsl::Undefined => {
                scalars_of(op.value().ty()).into_iter().map(|scalar| self.builder.uninitialized(scalar)).collect()
            }
            Hlsl::Cast => {
                smallvec![self.builder.convert(self.operand(op, 0), scalar_of(op.operand(0)), scalar_of(op.value()))]
            }
            Hlsl::DebugVariable => self.record(op),
            Hlsl::Discard => {
                let always = self.builder.constant(Scalar::Bool, 1);
                self.discard(always)
            }
            _ if is_payload_access(op) => self.payload_access(op, kind)?,
            Hlsl::Variable | Hlsl::AddressOf | Hlsl::Element | Hlsl::Load | Hlsl::Store | Hlsl::Atomic => {
                self.memory(op, kind)?
            }
            Hlsl::Parameter => self.load_parameter(op),
            Hlsl::SetParameter => self.store_parameter(op.get(hlsl_dialect::INDEX), op.operand(0)),
            Hlsl::CallExternal => self.call_external(op),
            Hlsl::LoadInput | Hlsl::LoadOutput => self.load_variable(op),
            Hlsl::StoreOutput => self.store_output(op)?,
            Hlsl::EmitVertex | Hlsl::RestartStrip | Hlsl::SetMeshOutputCounts | Hlsl::DispatchMesh => {
                self.primitive_operation(op, kind)?
            }
            _ => rearrange(op, |value| self.scalars(value)).ok_or_else(|| unsupported(op))?,
        })
    }

    fn resource(&mut self, op: Op<'c>, kind: Resource) -> Result<Values<'c>> {
        match kind {
            Resource::Handle | Resource::HeapHandle => self.handle(op),
            Resource::Load => self.load(op),
            Resource::Store => self.store(op),
            Resource::Atomic => Ok(self.atomic(op)),
            Resource::UpdateCounter => Ok(self.update_counter(op)),
            Resource::LoadTexel => self.load_texel(op),
            Resource::StoreTexel => self.store_texel(op),
            Resource::Sample | Resource::SampleExplicit => self.sample(op),
            Resource::Gather | Resource::GatherRaw => self.gather(op),
            Resource::LevelOfDetail => self.level_of_detail(op),
            Resource::WriteFeedback => Ok(self.write_feedback(op)),
            Resource::Size | Resource::LevelCount | Resource::SampleCount | Resource::SamplePosition => {
                Ok(self.query(op, kind))
            }
            Resource::Address | Resource::LoadDevice | Resource::StoreDevice => {
                Err(op.error("only Vulkan has device addresses"))
            }
            Resource::Declare | Resource::Stride => Err(unsupported(op)),
        }
    }

    fn literal(&mut self, value: Value<'c>, bits: &[u64]) -> Values<'c> {
        if let Some(scalar) = value.ty().as_scalar() {
            return smallvec![self.builder.constant(scalar, bits[0])];
        }
        scalars_of(value.ty())
            .into_iter()
            .zip(bits)
            .map(|(scalar, &bits)| self.builder.constant(scalar, bits))
            .collect()
    }

    fn scalars(&self, value: Value<'c>) -> Values<'c> {
        self.values[&value].clone()
    }

    /// An operand that is a scalar or a handle.
    fn operand(&self, op: Op<'c>, index: usize) -> Value<'c> {
        self.values[&op.operand(index)][0]
    }

    /// The scalars of an operand, or none if it is not given.
    fn named(&self, op: Op<'c>, name: &str) -> Values<'c> {
        op.named_operand(name).map(|operand| self.scalars(operand)).unwrap_or_default()
    }

    /// Makes a declaration for `old`, under its name if that is free.
    fn declare(&mut self, old: Op<'c>, kind: Declaration) -> Op<'c> {
        let name = free_name(&mut self.names, old.get(NAME));
        let new = hlsl_ir::Builder::new(self.function.before(), old.location()).create(kind, &[], &[]);
        self.declared.entry(old.get(NAME)).or_default().push(new.with(NAME, &name));
        new
    }
}

fn free_name(taken: &mut FxHashSet<String>, wanted: &str) -> String {
    let numbered = (1u32..).map(|number| format!("{wanted}.{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| taken.insert(name.clone())).unwrap_or_default()
}

fn unsupported(op: Op<'_>) -> Error {
    op.error(format!("'{}' has no form in DXIL", op.name()))
}
