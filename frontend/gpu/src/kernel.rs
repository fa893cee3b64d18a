//! One launch as an entry point: its parameters, and the walk over its operations.

use crate::interface::{self, Interface};
use crate::launch::Launch;
use crate::memory::{Base, Memory};
use crate::syntax::{self, MemoryType, Numeric, unsupported};
use hlsl_dialect::{Builder, Kernel};
use hlsl_ir::{Block, Module, Op, Result, Value};
use hlsl_language::Scalar;
use rustc_hash::FxHashMap;

/// What stands for a value of the source.
#[derive(Clone)]
pub enum Item<'c> {
    /// A scalar, or those of a vector row by row.
    Scalars(Vec<Value<'c>>),
    Memory(Memory<'c>),
}

pub struct Importer<'a, 'c> {
    pub module: Module<'c>,
    pub interface: &'a Interface<'c>,
    pub launch: &'a Launch<'c>,
    pub builder: Builder<'c>,
    /// `SV_GroupThreadID`, `SV_GroupID` and `SV_DispatchThreadID`.
    pub identifiers: [Value<'c>; 3],
    pub items: FxHashMap<Value<'c>, Item<'c>>,
    /// The functions that are being inlined.
    pub calls: Vec<Op<'c>>,
    /// How many operations have been imported.
    work: usize,
    native_16bit: bool,
}

/// Calls are inlined, so a few lines can stand for very many operations.
const MOST_OPERATIONS: usize = 1 << 20;

pub fn import<'c>(module: Module<'c>, interface: &Interface<'c>, launch: &Launch<'c>, native_16bit: bool) -> Result {
    let Kernel { builder, thread_in_group, group, thread, .. } =
        Kernel::new(module, launch.kernel.location(), &launch.name, launch.threads);
    let (identifiers, items) = ([thread_in_group, group, thread], FxHashMap::default());
    let mut importer =
        Importer { module, interface, launch, builder, identifiers, items, calls: Vec::new(), work: 0, native_16bit };
    importer.bind_parameters()?;
    importer.block(launch.kernel.block(0)).map(drop)
}

impl<'c> Importer<'_, 'c> {
    fn bind_parameters(&mut self) -> Result {
        let (kernel, arguments) = (self.launch.kernel, &self.launch.arguments);
        let shared = arguments.len() + syntax::number(kernel, "workgroup_attributions").unwrap_or(0) as usize;
        for (index, parameter) in kernel.block(0).arguments().into_iter().enumerate() {
            let item = match (arguments.get(index), self.memory_type(kernel, parameter)?) {
                (Some((_, name)), Some(ty)) => {
                    let base = Base::Buffer(self.interface.buffer(&self.builder, name));
                    let extent = |(known, name): (Option<i64>, String)| match known {
                        Some(number) => self.builder.uint(number as u32),
                        None => self.interface.number(&mut self.builder, &name),
                    };
                    let extents = interface::extents(name, &ty).into_iter().map(extent).collect();
                    Item::Memory(self.view(base, &ty, extents))
                }
                (Some((value, _)), None) if interface::is_constant(*value) => {
                    Item::Scalars(self.constant(value.definition().expect("it is a constant"))?)
                }
                (Some((_, name)), None) => Item::Scalars(vec![self.interface.number(&mut self.builder, name)]),
                (None, _) => Item::Memory(self.allocate(kernel, parameter, index < shared)?),
            };
            self.items.insert(parameter, item);
        }
        Ok(())
    }

    /// Imports all but the terminator, and gives what stands for its operands.
    pub fn block(&mut self, block: Block<'c>) -> Result<Vec<Item<'c>>> {
        for op in block.ops() {
            self.builder.location = op.location();
            self.work += 1;
            if self.work > MOST_OPERATIONS {
                return unsupported(op, format_args!("a kernel of more than {MOST_OPERATIONS} operations"));
            }
            let (dialect, name) = op.name().split_once('.').unwrap_or_default();
            let results = match (dialect, name) {
                ("gpu" | "func", "return") | ("scf", "yield" | "condition") => return Ok(self.operands(op)),
                ("arith", "constant") => vec![Item::Scalars(self.constant(op)?)],
                ("arith" | "math", _) | ("vector", "fma") => vec![Item::Scalars(self.element_wise(op, name)?)],
                ("ub", "poison") => {
                    let ty = self.numeric(op, op.value())?;
                    vec![Item::Scalars(vec![self.builder.zero(self.builder.context().scalar(ty.scalar)); ty.count()])]
                }
                ("scf", _) | ("func", "call") => self.control(op, name)?,
                ("memref", _) => Vec::from_iter(self.memory(op, name)?),
                ("vector", _) => self.vector(op, name)?.into_iter().map(Item::Scalars).collect(),
                ("gpu", _) => self.thread(op, name)?.into_iter().map(|value| Item::Scalars(vec![value])).collect(),
                ("affine", _) => {
                    return Err(op.error(format!("'{}' cannot be imported; run 'mlir-opt --lower-affine'", op.name())));
                }
                _ => return self.refuse(op),
            };
            self.items.extend(op.each_result().zip(results));
        }
        Ok(Vec::new())
    }

    pub fn refuse<T>(&self, op: Op<'c>) -> Result<T> {
        unsupported(op, format_args!("'{}'", op.name()))
    }

    fn constant(&mut self, op: Op<'c>) -> Result<Vec<Value<'c>>> {
        self.numeric(op, op.value())?;
        Ok(syntax::constants(op)?.into_iter().map(|constant| self.builder.scalar(constant)).collect())
    }

    fn check_width(&self, op: Op<'c>, scalar: Scalar) -> Result {
        if scalar.bits() == 16 && !self.native_16bit {
            return Err(op.error("16-bit types need shader model 6.2 or newer"));
        }
        Ok(())
    }

    pub fn numeric(&self, op: Op<'c>, value: Value<'c>) -> Result<Numeric> {
        Numeric::of(op, value).and_then(|ty| self.check_width(op, ty.scalar).map(|()| ty))
    }

    pub fn memory_type(&self, op: Op<'c>, value: Value<'c>) -> Result<Option<MemoryType>> {
        MemoryType::of(op, value)?.map(|ty| self.check_width(op, ty.element.scalar).map(|()| ty)).transpose()
    }

    pub fn operands(&self, op: Op<'c>) -> Vec<Item<'c>> {
        op.each_operand().map(|operand| self.items[&operand].clone()).collect()
    }

    /// The scalars of a value that upstream's verifier has found to be no memref.
    pub fn scalars(&self, value: Value<'c>) -> Vec<Value<'c>> {
        if let Item::Scalars(scalars) = &self.items[&value] { scalars.clone() } else { Vec::new() }
    }

    /// The first scalar of each value.
    pub fn each(&self, values: &[Value<'c>]) -> Vec<Value<'c>> {
        values.iter().flat_map(|&value| self.scalars(value).first().copied()).collect()
    }
}
