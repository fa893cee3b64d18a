//! The reflection of a DXIL container.

mod types;

use crate::{Binding, EntryPoint, Parameter, Reflection, Resource, Texel, VERSION, WaveSize};
use hlsl_dxil::program::{self, Annotations, Element, Entry, Program};
use hlsl_dxil::{Container, LibraryFunction, ReadError, bitcode};
use hlsl_language::{Keyword, Stage, Target};
use types::{Types, scalar_type};

/// By the bits of the `SFI0` part.
const FEATURES: &str = "doubles raw_buffers uavs_at_every_stage 64_uavs minimum_precision double_extensions msad \
    level_9_comparison_filtering tiled_resources stencil_ref inner_coverage typed_uav_load_additional_formats \
    rasterizer_ordered_views array_index_from_any_shader wave_ops int64 view_id barycentrics native_16bit shading_rate \
    raytracing_tier_1_1 sampler_feedback atomic_int64_on_typed_resource atomic_int64_on_groupshared \
    derivatives_in_mesh_and_amplification resource_descriptor_heap sampler_descriptor_heap wave_matrix \
    atomic_int64_on_descriptor_heap advanced_texture_ops writable_msaa_textures sample_cmp_gradient_or_bias \
    extended_command_info";

pub(crate) fn reflect(bytes: &[u8]) -> Result<Reflection, ReadError> {
    let container = Container::open(bytes)?;
    let module = bitcode::read(container.reflected_bitcode()?)?;
    let mut program = Program::read(&module)?;
    program.resources.sort_by_key(binding);
    let annotations = Annotations::read(&module, &program)?;
    let features = FEATURES.split(' ').enumerate().filter(|(bit, _)| program.features() >> bit & 1 == 1);

    let entry_points = if program.profile.stage == Stage::Library {
        let of_function = |function| library_entry_point(&module, &program, function);
        container.library_functions()?.into_iter().map(of_function).collect()
    } else {
        let resources = || (0..program.resources.len()).collect();
        program
            .entry_points
            .iter()
            .map(|entry| EntryPoint { resources: resources(), ..entry_point(&program, entry) })
            .collect()
    };
    Ok(Reflection {
        version: VERSION,
        target: Target::Dxil,
        profile: Some(program.profile),
        requirements: features.map(|(_, name)| name.to_owned()).collect(),
        entry_points,
        resources: program.resources.iter().map(|stored| resource(&program, &annotations, stored)).collect(),
        specialization_constants: Vec::new(),
    })
}

fn library_entry_point(module: &bitcode::Module, program: &Program, function: LibraryFunction) -> EntryPoint {
    let is_used = |(_, resource): &(usize, &program::Resource)| {
        function.resources.contains(&(resource.properties.class(), resource.id))
    };
    let resources = program.resources.iter().enumerate().filter(is_used).map(|(place, _)| place).collect();
    let described = match program.entry_point(module, &function.name) {
        Some(entry) => entry_point(program, entry),
        None => EntryPoint::new(String::new(), Stage::Library),
    };
    EntryPoint { name: function.source_name, resources, ..described }
}

fn positive(number: u32) -> Option<u32> {
    (number > 0).then_some(number)
}

fn entry_point(program: &Program, entry: &Entry) -> EntryPoint {
    let Entry { stage, ref properties, .. } = *entry;
    let parameters = |elements: &Vec<Element>| elements.iter().map(|element| parameter(program, element)).collect();
    let [inputs, outputs, third] = entry.signatures.each_ref().map(parameters);
    let (patch_constants, primitive_outputs) =
        if stage == Stage::Mesh { (Vec::new(), third) } else { (third, Vec::new()) };
    EntryPoint {
        thread_group_size: properties.threads,
        wave_size: properties.wave_size.map(|size| WaveSize {
            minimum: size.minimum,
            maximum: size.maximum.max(size.minimum),
            preferred: positive(size.preferred),
        }),
        early_depth_stencil: properties.early_depth_stencil,
        input_primitive: properties.input_primitive,
        output_topology: properties.topology,
        domain: properties.domain,
        partitioning: properties.partitioning,
        input_vertices: positive(properties.input_vertices),
        output_vertices: positive(properties.output_vertices),
        output_primitives: positive(properties.output_primitives),
        instances: (stage == Stage::Geometry).then_some(properties.instances),
        payload_size: positive(entry.payload_bytes),
        attribute_size: positive(entry.attribute_bytes),
        inputs,
        outputs,
        patch_constants,
        primitive_outputs,
        ..EntryPoint::new(properties.name.clone(), stage)
    }
}

fn parameter(program: &Program, Element { declared, .. }: &Element) -> Parameter {
    Parameter {
        semantic: declared.semantic.clone(),
        semantic_index: declared.indices[0],
        system_value: Some(declared.system_value.word().to_owned()).filter(|word| word.starts_with("SV_")),
        builtin: None,
        location: declared.place.map(|place| place.register),
        component: declared.place.map_or(0, |place| place.column),
        scalar: scalar_type(declared.scalar, program.native_16bit()),
        components: declared.columns,
        rows: declared.rows(),
        stream: declared.stream,
    }
}

fn binding(resource: &program::Resource) -> Binding {
    match (resource.binding.space, resource.binding.register) {
        (_, u32::MAX) => Binding::Unassigned,
        (space, register) => Binding::Register { class: resource.properties.class(), space, register },
    }
}

fn resource(program: &Program, annotations: &Annotations, stored: &program::Resource) -> Resource {
    let (properties, native_16bit) = (&stored.properties, program.native_16bit());
    let types = Types { annotations, native_16bit, in_registers: properties.kind.is_constant_block() };
    let contents = types.contents(stored);
    Resource {
        name: stored.name.clone(),
        kind: properties.kind,
        access: properties.access,
        binding: binding(stored),
        count: stored.binding.count,
        counter: properties.counter.then(|| binding(stored)),
        texel: properties.component.map(|scalar| Texel {
            scalar: scalar_type(scalar, native_16bit),
            components: Some(properties.components),
            normalization: properties.normalization,
            samples: positive(properties.samples),
            format: None,
        }),
        input_attachment: None,
        size: positive(properties.size).or(contents.as_ref().map(crate::Type::size)),
        contents,
    }
}
