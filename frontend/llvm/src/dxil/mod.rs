//! DXIL: its entry points, signatures and resources, and the calls of `dx.op.*`.

mod buffers;
mod calls;
mod handles;
mod library;
mod rays;
mod signatures;
mod textures;
mod unlisted;

pub(crate) use calls::{PREFIX, is_convergent};
pub(crate) use library::StandIn;

use crate::reference::{Base, View};
use crate::resources::Registers;
use crate::stage::Interface;
use crate::unit::{self, Unit};
use crate::{Result, malformed};
use hlsl_dialect::*;
use hlsl_dx_dialect::{EntryPoint, ResourceProperties};
use hlsl_dxil::Container;
use hlsl_dxil::bitcode::{self, Attribute, Type, ValueId};
use hlsl_dxil::program::{Entry, Program, Resource};
use hlsl_ir::{Op, OwnedModule};
use hlsl_language::{Denormals, Keyword, Options, Scalar, ShaderModel, Stage, VulkanEnvironment};
use hlsl_root_signature::RootSignature;

#[derive(Default)]
pub(crate) struct Declarations<'m, 'c> {
    resources: Vec<(&'m Resource, View<'c>)>,
    /// The flags of each ray query.
    query_flags: Vec<u32>,
    pub is_library: bool,
    /// By their places among the source's functions.
    externals: rustc_hash::FxHashMap<u32, Op<'c>>,
}

fn read(container: &Container<'_>, part: hlsl_dxil::PartName) -> Result<(bitcode::Module, Program)> {
    let read = || {
        let module = bitcode::read(container.bitcode(part)?)?;
        Program::read(&module).map(|program| (module, program))
    };
    read().map_err(|error| error.to_string())
}

/// Imports a container. Of `options`, those that the program itself states are replaced.
pub fn import_dxil(bytes: &[u8], options: &Options) -> Result<OwnedModule> {
    // A shader that was never signed, or has been patched, means what it says all the same.
    let container = Container::parse_ignoring_checksum(bytes).map_err(|error| error.to_string())?;
    let (source, program) = read(&container, *b"DXIL")?;
    if !(ShaderModel::OLDEST..=ShaderModel::NEWEST).contains(&program.profile.model) {
        return Err(format!("the profile {} is not supported", program.profile));
    }
    // Compilers leave the names of a shader's resources to its reflection.
    let named = read(&container, *b"STAT").map(|(_, reflection)| reflection.resources).unwrap_or_default();
    let mut options = options_of(&source, &program, options);
    // Vulkan has no use for it, so one of a version that is not known is only left out.
    let root_signature = container.part(*b"RTS0").and_then(|bytes| RootSignature::from_bytes(bytes).ok());
    options.root_signature_version =
        root_signature.as_ref().map_or(options.root_signature_version, RootSignature::version);
    unit::import(&source, None, options, |unit| {
        unit.dxil.is_library = program.profile.is_library();
        program.resources.iter().try_for_each(|resource| unit.declare_bound(resource, &named))?;
        program.entry_points.iter().try_for_each(|entry| unit.import_entry_point(entry))?;
        if let Some((entry_point, signature)) = unit.module.declarations(Hlsl::EntryPoint).next().zip(root_signature) {
            entry_point.set(ROOT_SIGNATURE, &signature.to_string());
        }
        if unit.dxil.is_library { unit.import_exports(&program) } else { Ok(()) }
    })
}

fn options_of(source: &bitcode::Module, program: &Program, given: &Options) -> Options {
    let functions = program.entry_points.iter().filter_map(|entry| entry.function);
    let mut attributes =
        functions.flat_map(|place| source.function_attributes(source.functions[place as usize].attributes));
    let denormals = attributes.find_map(|attribute| match attribute {
        Attribute::Text(key, mode) if key == "fp32-denorm-mode" => Denormals::from_word(mode),
        _ => None,
    });
    let mut options = given.clone();
    options.profile = program.profile;
    options.native_16bit = program.native_16bit();
    options.all_resources_bound = program.all_resources_bound();
    options.resources_may_alias = program.resources_may_alias();
    options.denormals = denormals.unwrap_or_default();
    options.legacy_semantics = false;
    options
}

impl<'m, 'c> Unit<'m, 'c> {
    fn declare_bound(&mut self, resource: &'m Resource, named: &[Resource]) -> Result {
        let Resource { binding, properties, symbol, .. } = resource;
        let is_same = |other: &&Resource| (other.properties.class(), other.binding) == (properties.class(), *binding);
        let name =
            named.iter().find(is_same).filter(|_| resource.name.is_empty()).map_or(&resource.name, |other| &other.name);
        let [space, first] = [binding.space, binding.register].map(|number| (number != u32::MAX).then_some(number));
        let view = self.declare_resource(
            name,
            &self.with_true_texel(resource),
            Registers { space, first, count: binding.count },
        )?;
        // From shader model 6.6 on, the variable is of handles, and the record casts it.
        let variable = self.source.constant(*symbol).and_then(|cast| cast.operands().first()).unwrap_or(symbol);
        if let ValueId::Global(global) = variable.id {
            let size =
                self.types.size(Resource { symbol: *variable, ..resource.clone() }.declared_type(self.source)).max(1);
            self.aliases.insert(global, (Base::Symbol { view, size }, 0));
        }
        self.dxil.resources.push((resource, view));
        Ok(())
    }

    /// The record says nothing of a texel that is a struct or a matrix, and calls a 64-bit integer a `uint`.
    fn with_true_texel(&self, resource: &Resource) -> ResourceProperties {
        let mut properties = resource.properties;
        let Some(contents) = resource.contents(self.source).filter(|_| properties.kind.has_texels()) else {
            return ResourceProperties { components: 4, ..properties };
        };
        let (class, count) =
            (self.source.ty(resource.declared_type(self.source)), self.types.leaf_count(contents).min(4) as u32);
        let (component, components) = match self.types.numbers_in(contents).first().map(|number| number.scalar) {
            _ if resource.has_64bit_atomics => (Some(Scalar::U64), 1),
            // What was converted from DXBC has lost the count.
            _ if matches!(class, Type::Struct { name: Some(name), .. } if name.starts_with("dx.types.")) => {
                (properties.component, 4)
            }
            Some(Scalar::U64) => (Some(Scalar::U64), count),
            Some(Scalar::F64) => (Some(Scalar::U32), 2 * count),
            _ => (properties.component, count),
        };
        (properties.component, properties.components) = (component, components);
        properties
    }

    fn import_entry_point(&mut self, entry: &Entry) -> Result {
        use Stage::*;
        let name = &entry.properties.name;
        if let Some(place) = entry.function.filter(|_| entry.stage.is_ray_tracing()) {
            self.needs_vulkan(VulkanEnvironment::Vulkan12);
            return self.import_with_arguments(place, entry.stage).map(drop);
        }
        if !matches!(entry.stage, Compute | Vertex | Hull | Domain | Geometry | Pixel | Amplification | Mesh) {
            return Err(format!("'{}' is a {} shader, which cannot be imported", name.escape_debug(), entry.stage));
        }
        if matches!(entry.stage, Amplification | Mesh) {
            self.needs_vulkan(VulkanEnvironment::Vulkan11Spirv14);
        }
        let (entry_point, function) = self.declare_entry_point(name, entry.stage);
        describe(entry_point, &entry.properties);
        let mut interface = self.declare_signatures(entry_point, entry);
        match entry.function {
            Some(place) => self.import_function(place, function, &mut interface)?,
            None if entry.stage == Hull => self.pass_control_points(function, &mut interface)?,
            None => return Err(malformed("an entry point has no function")),
        }
        if let Some(place) = entry.patch_function {
            let function = self.declare(Hlsl::Func, &format!("{name}.patch"));
            entry_point.set(PATCH_FUNCTION, function.get(hlsl_ir::property::NAME));
            let link_name = library::link_name(&self.source.functions[place as usize]);
            entry_point.with_optional(PATCH_LINK_NAME, self.dxil.is_library.then_some(link_name));
            self.import_function(place, function, &mut interface)?;
        }
        self.keep_payload(entry, &interface)
    }

    /// A mesh shader states the size of its payload even if it reads none of it.
    fn keep_payload(&mut self, entry: &Entry, interface: &Interface<'c>) -> Result {
        if entry.stage == Stage::Mesh && entry.payload_bytes > 0 && interface.payload.is_none() {
            self.declare_payload(interface.entry_point, None, entry.payload_bytes)?;
        }
        Ok(())
    }
}

fn describe(entry_point: Op<'_>, entry: &EntryPoint) {
    let stage = entry_point.get(STAGE);
    let wave_size = entry.wave_size.map(|size| [size.minimum, size.maximum, size.preferred].map(u64::from));
    let wave_size = wave_size.as_ref().map(|sizes| &sizes[..sizes.iter().take_while(|&&size| size > 0).count()]);
    let has_vertices = matches!(stage, Stage::Geometry | Stage::Hull) || entry.output_vertices > 0;
    entry_point
        .with_optional(
            THREADS,
            entry.threads.map(|threads| threads.map(u64::from)).as_ref().map(|threads| &threads[..]),
        )
        .with_optional(WAVE_SIZE, wave_size.filter(|sizes| !sizes.is_empty()))
        .with(EARLY_DEPTH_STENCIL, entry.early_depth_stencil)
        .with(WAVE_OPS_INCLUDE_HELPER_LANES, entry.waves_include_helper_lanes)
        .with_optional(INPUT_PRIMITIVE, entry.input_primitive)
        .with_optional(INPUT_VERTICES, (entry.input_vertices > 0).then_some(entry.input_vertices))
        .with_optional(TOPOLOGY, entry.topology)
        .with_optional(OUTPUT_VERTICES, has_vertices.then_some(entry.output_vertices))
        .with_optional(OUTPUT_PRIMITIVES, (entry.output_primitives > 0).then_some(entry.output_primitives))
        .with_optional(INSTANCES, (entry.instances > 1).then_some(entry.instances))
        .with_optional(DOMAIN, entry.domain)
        .with_optional(PARTITIONING, entry.partitioning)
        .with_optional(MAX_TESS_FACTOR_BITS, (stage == Stage::Hull).then_some(entry.max_tessellation_factor.to_bits()));
}
