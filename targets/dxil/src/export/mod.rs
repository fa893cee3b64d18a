//! Builds the LLVM module of a `dx` module, and notes what the shader uses on the way.

mod abi;
mod bounds;
mod calls;
mod control;
mod instructions;
mod interface;
mod library;
mod linkage;
mod memory;
mod mesh;
mod node;
mod rays;
mod trace;
mod usage;

use crate::debug::Trace;
use crate::flags::ShaderFlags;
use crate::llvm::{self, Attribute, Builder};
use crate::shader::Shader;
use crate::{dependencies, metadata, rules};
use hlsl_dx_dialect::{Declaration, EntryPoint, keys, stored_scalar};
use hlsl_ir::property::NAME;
use hlsl_ir::{Block, Error, Module, Op, Result, Type, Value};
use hlsl_language::{Denormals, Keyword, Options, Scalar, ShaderModel};
use interface::{declared_resources, declared_shader};
pub(crate) use library::export_library;
use memory::Memory;
pub(crate) use memory::is_private_payload;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

const TRIPLE: &str = "dxil-ms-dx";
const NATIVE_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";
const MINIMUM_PRECISION_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:8-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";

/// Where a trace of each function goes, if debug information is wanted.
type Traces<'a, 'c> = Option<&'a mut Vec<Trace<'c>>>;

pub(crate) fn export<'c>(
    source: Module<'c>,
    options: &Options,
    traces: Traces<'_, 'c>,
) -> Result<(llvm::Module, Shader)> {
    let functions = functions(source)?;
    let mut shader = declared_shader(source, functions[0], options, declared_resources(source));
    rules::check_resources(source, &shader)?;
    rules::check(source, &functions, &shader)?;
    shader.root_signature = crate::root_signature::checked(source, functions[0], &shader, options)?;

    let module = new_module(options);
    let declare = |&function: &Op<'_>| module.add_function(function.get(NAME), module.void_type().function(&[]));
    let exported: Vec<_> = functions.iter().map(declare).collect();
    functions.iter().zip(&exported).for_each(|(&function, &new)| add_attributes(&module, function, new, options));
    let mut exporter = Exporter::new(&module, &mut shader, options, traces);
    exporter.declare_symbols(source);
    exporter.declare_interface(source);
    functions.iter().zip(&exported).try_for_each(|(&function, &body)| exporter.function(function, body))?;
    exporter.count_groupshared(source);
    drop(exporter);

    shader.flags.add(ShaderFlags::declared(&shader, options));
    exported.iter().for_each(|&function| shader.flags.add_types(function, false));
    shader.dependencies = dependencies::find(source, &functions, &shader);
    metadata::add(&module, &shader, &exported);
    Ok((module, shader))
}

/// The entry point, and then its patch function if it has one. All else must be a declaration of `dx`.
fn functions(source: Module<'_>) -> Result<Vec<Op<'_>>> {
    require_lowered(source)?;
    let mut functions: Vec<_> = source.functions().collect();
    functions.sort_by_key(|function| !function.has(keys::PATCH_FUNCTION));
    let entry = functions.first().ok_or_else(|| Error::new(source.location(), "the module has no entry point"))?;
    match functions.get(1 + usize::from(entry.has(keys::PATCH_FUNCTION))) {
        Some(extra) => Err(extra.error("only a library can have several entry points")),
        None => Ok(functions),
    }
}

fn require_lowered(source: Module<'_>) -> Result {
    source.body().ops().find(|op| op.kind::<Declaration>().is_none()).map_or(Ok(()), |other| Err(not_lowered(other)))
}

fn not_lowered(op: Op<'_>) -> Error {
    op.error(format!("'{}' cannot be exported as DXIL; lower the module to 'dx' first", op.name()))
}

fn new_module(options: &Options) -> llvm::Module {
    llvm::Module::new(TRIPLE, if options.native_16bit { NATIVE_LAYOUT } else { MINIMUM_PRECISION_LAYOUT })
}

fn add_attributes<'m>(module: &'m llvm::Module, source: Op<'_>, function: llvm::Value<'m>, options: &Options) {
    let add = |key: &str, value: &str| module.add_attribute(function, &Attribute::Text(key.into(), value.into()));
    if options.denormals != Denormals::Any {
        add("fp32-denorm-mode", options.denormals.word());
    }
    if EntryPoint::of(source).waves_include_helper_lanes {
        add("waveops-include-helper-lanes", "");
    }
}

pub(crate) fn scalar_type(module: &llvm::Module, scalar: Scalar) -> llvm::Type<'_> {
    if scalar.is_float() { module.float_type(scalar.bits()) } else { module.integer_type(scalar.bits()) }
}

/// What a name of the module stands for.
#[derive(Clone, Copy)]
enum Symbol<'m> {
    /// A place in [`Shader::resources`], and one among those of its class.
    Resource {
        index: usize,
        id: u32,
    },
    /// A place in a signature.
    Element(usize),
    Global(Memory<'m>),
    /// A payload that is no global of LLVM's, until it is first used.
    Payload(llvm::Type<'m>),
    /// The payload of a ray-tracing stage.
    FirstParameter,
}

struct Exporter<'a, 'c, 'm> {
    module: &'m llvm::Module,
    builder: Builder<'m>,
    /// By [`Scalar`].
    types: [llvm::Type<'m>; Scalar::ALL.len()],
    structs: FxHashMap<Type<'c>, llvm::Type<'m>>,
    shader: &'a mut Shader,
    promises_no_aliasing: bool,
    symbols: FxHashMap<&'c str, Symbol<'m>>,
    values: FxHashMap<Value<'c>, llvm::Value<'m>>,
    memories: FxHashMap<Value<'c>, Memory<'m>>,
    /// The latest address of each element of memory, and the block that it was made in.
    addresses: RefCell<FxHashMap<Vec<Value<'c>>, (Block<'c>, llvm::Value<'m>)>>,
    /// The functions that have been declared, by class and overload.
    functions: FxHashMap<(&'static str, Option<Scalar>), llvm::Value<'m>>,
    flow: control::Flow<'c, 'm>,
    linkage: linkage::State<'c, 'm>,
    traces: Traces<'a, 'c>,
}

impl<'a, 'c, 'm> Exporter<'a, 'c, 'm> {
    fn new(module: &'m llvm::Module, shader: &'a mut Shader, options: &Options, traces: Traces<'a, 'c>) -> Self {
        Self {
            module,
            builder: Builder::new(module),
            types: std::array::from_fn(|index| scalar_type(module, Scalar::ALL[index])),
            structs: FxHashMap::default(),
            shader,
            promises_no_aliasing: options.profile.model >= ShaderModel(6, 7) && !options.resources_may_alias,
            symbols: FxHashMap::default(),
            values: FxHashMap::default(),
            memories: FxHashMap::default(),
            addresses: RefCell::default(),
            functions: FxHashMap::default(),
            flow: control::Flow::default(),
            linkage: linkage::State::default(),
            traces,
        }
    }

    /// Declares what all functions share.
    fn declare_symbols(&mut self, source: Module<'c>) {
        let mut counts = [0; 4];
        for (index, op) in source.declarations(Declaration::Resource).enumerate() {
            let count = &mut counts[self.shader.resources[index].properties.class().index()];
            self.symbols.insert(op.get(NAME), Symbol::Resource { index, id: *count });
            *count += 1;
        }
        self.declare_globals(source, None);
    }

    /// Declares what is the entry point's alone.
    fn declare_interface(&mut self, source: Module<'c>) {
        for kind in Declaration::SIGNATURES {
            let elements = self.shader.declarations(source, kind).enumerate();
            self.symbols.extend(elements.map(|(index, op)| (op.get(NAME), Symbol::Element(index))));
        }
        self.declare_globals(source, Some(&self.shader.entry.name.clone()));
    }

    fn declare_globals(&mut self, source: Module<'c>, owner: Option<&str>) {
        for op in source.declarations(Declaration::Global).filter(|op| op.try_get(keys::OWNER) == owner) {
            let global = self.global(source, op);
            self.symbols.insert(op.get(NAME), global);
        }
    }

    fn symbol(&self, op: Op<'c>) -> Symbol<'m> {
        self.symbols[op.get(keys::SYMBOL)]
    }

    fn scalar(&self, scalar: Scalar) -> llvm::Type<'m> {
        self.types[scalar.index()]
    }

    /// The type of a value that the verifier has found to be a scalar.
    fn type_of(&self, value: Value<'c>) -> llvm::Type<'m> {
        self.scalar(stored_scalar(value.ty()).unwrap_or(Scalar::U32))
    }

    fn operand(&self, op: Op<'c>, index: usize) -> llvm::Value<'m> {
        self.values[&op.operand(index)]
    }

    fn word(&self, value: u32) -> llvm::Value<'m> {
        self.scalar(Scalar::U32).constant(value.into())
    }
}
