//! Builds the LLVM module of a `dx` module, and notes what the shader uses on the way.

mod calls;
mod control;
mod instructions;
mod memory;
mod usage;

use crate::flags::ShaderFlags;
use crate::llvm::{self, Attribute, Builder};
use crate::shader::{Element, Resource, Shader, Signature};
use crate::{dependencies, metadata, rules};
use hlsl_dx_dialect::{Binding, Declaration, EntryPoint, ResourceProperties, SignatureElement, keys, stored_scalar};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Block, Error, Module, Op, Result, Space, Type, Value};
use hlsl_language::{Denormals, Keyword, Options, Scalar, ShaderModel};
use memory::Memory;
pub(crate) use memory::is_private;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

const TRIPLE: &str = "dxil-ms-dx";
const NATIVE_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";
const MINIMUM_PRECISION_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:8-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";

pub(crate) fn export(source: Module<'_>, options: &Options) -> Result<(llvm::Module, Shader)> {
    let functions = functions(source)?;
    let mut shader = declared_shader(source, functions[0], options);
    rules::check(source, &functions, &shader)?;
    shader.root_signature = crate::root_signature::checked(source, functions[0], &shader, options)?;

    let module = llvm::Module::new(TRIPLE, if options.native_16bit { NATIVE_LAYOUT } else { MINIMUM_PRECISION_LAYOUT });
    let exported: Vec<_> = functions.iter().map(|&function| declare_function(&module, function, options)).collect();
    let mut exporter = Exporter {
        module: &module,
        builder: Builder::new(&module),
        types: std::array::from_fn(|index| scalar_type(&module, Scalar::ALL[index])),
        structs: FxHashMap::default(),
        shader: &mut shader,
        promises_no_aliasing: options.profile.model >= ShaderModel(6, 7) && !options.resources_may_alias,
        symbols: FxHashMap::default(),
        values: FxHashMap::default(),
        memories: FxHashMap::default(),
        addresses: RefCell::default(),
        functions: FxHashMap::default(),
        flow: control::Flow::default(),
    };
    exporter.declare_symbols(source);
    functions.iter().zip(&exported).try_for_each(|(&function, &body)| exporter.function(function, body))?;
    exporter.count_groupshared(source);
    drop(exporter);

    shader.flags.add(ShaderFlags::declared(&shader, options));
    exported.iter().for_each(|&function| shader.flags.add_types(function));
    shader.dependencies = dependencies::find(source, &functions, &shader);
    metadata::add(&module, &shader, &exported);
    Ok((module, shader))
}

/// The entry point, and then its patch function if it has one. All else must be a declaration of `dx`.
fn functions(source: Module<'_>) -> Result<Vec<Op<'_>>> {
    if let Some(other) = source.body().ops().find(|op| op.kind::<Declaration>().is_none()) {
        return Err(not_lowered(other));
    }
    let mut functions: Vec<_> = source.functions().collect();
    functions.sort_by_key(|function| !function.has(keys::PATCH_FUNCTION));
    let entry = functions.first().ok_or_else(|| Error::new(source.location(), "the module has no entry point"))?;
    match functions.get(1 + usize::from(entry.has(keys::PATCH_FUNCTION))) {
        Some(extra) => Err(extra.error("libraries of several functions are not supported yet")),
        None => Ok(functions),
    }
}

fn not_lowered(op: Op<'_>) -> Error {
    op.error(format!("'{}' cannot be exported as DXIL; lower the module to 'dx' first", op.name()))
}

fn declared_shader(source: Module<'_>, function: Op<'_>, options: &Options) -> Shader {
    let signature = |kind: Declaration| {
        let element = |op| Element { declared: SignatureElement::of(op), used: 0, indexed: 0 };
        Signature { elements: source.declarations(kind).map(element).collect() }
    };
    let resource = |op: Op<'_>| Resource {
        name: op.get(NAME).to_owned(),
        binding: Binding::of(op),
        properties: ResourceProperties::of(op),
        has_64bit_atomics: false,
    };
    let mut shader = Shader {
        profile: options.profile,
        native_16bit: options.native_16bit,
        entry: EntryPoint::of(function),
        flags: ShaderFlags::default(),
        resources: source.declarations(Declaration::Resource).map(resource).collect(),
        inputs: signature(Declaration::Input),
        outputs: signature(Declaration::Output),
        third: signature(Declaration::PatchOrPrimitive),
        dependencies: Vec::new(),
        payload_bytes: 0,
        groupshared_bytes: 0,
        root_signature: None,
    };
    let payload = source.declarations(Declaration::Global).find(|global| global.get(keys::MEMORY) == Space::Payload);
    shader.payload_bytes = payload.map_or(0, |payload| shader.extent(payload.get(TYPE)).0);
    shader
}

fn declare_function<'m>(module: &'m llvm::Module, source: Op<'_>, options: &Options) -> llvm::Value<'m> {
    let function = module.add_function(source.get(NAME), module.void_type().function(&[]));
    let add = |key: &str, value: &str| module.add_attribute(function, &Attribute::Text(key.into(), value.into()));
    if options.denormals != Denormals::Any {
        add("fp32-denorm-mode", options.denormals.word());
    }
    if EntryPoint::of(source).waves_include_helper_lanes {
        add("waveops-include-helper-lanes", "");
    }
    function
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
}

impl<'c, 'm> Exporter<'_, 'c, 'm> {
    fn declare_symbols(&mut self, source: Module<'c>) {
        let mut counts = [0; 4];
        for (index, op) in source.declarations(Declaration::Resource).enumerate() {
            let count = &mut counts[self.shader.resources[index].properties.class().index()];
            self.symbols.insert(op.get(NAME), Symbol::Resource { index, id: *count });
            *count += 1;
        }
        for kind in Declaration::SIGNATURES {
            let elements = source.declarations(kind).enumerate();
            self.symbols.extend(elements.map(|(index, op)| (op.get(NAME), Symbol::Element(index))));
        }
        for op in source.declarations(Declaration::Global) {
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
