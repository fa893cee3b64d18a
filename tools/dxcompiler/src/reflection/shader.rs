//! `ID3D12ShaderReflection`.

use super::bindings::{BindingDescription, Resources};
use super::{Name, requirements, stage_number, version};
use crate::com::{Com, IUnknown, NarrowText, Out, Raw, Result, Status, interface, object};
use hlsl_dxil::bitcode::Module;
use hlsl_dxil::numbers;
use hlsl_dxil::program::{Element, Entry, Node, Program};
use hlsl_mlir::language::{Keyword, Scalar, Stage};

interface! {
    ID3D12ShaderReflection: IUnknown = 0x5a58797d_a72c_478d_8ba2_efc6b0efe88e {
        fn get_description(description: Out<ShaderDescription>) -> Result;
        fn get_constant_buffer_by_index(index: u32) -> Raw;
        fn get_constant_buffer_by_name(name: NarrowText) -> Raw;
        fn get_binding(index: u32, description: Out<BindingDescription>) -> Result;
        fn get_input(index: u32, description: Out<ParameterDescription>) -> Result;
        fn get_output(index: u32, description: Out<ParameterDescription>) -> Result;
        fn get_patch_constant(index: u32, description: Out<ParameterDescription>) -> Result;
        fn get_variable_by_name(name: NarrowText) -> Raw;
        fn get_binding_by_name(name: NarrowText, description: Out<BindingDescription>) -> Result;
        fn get_move_count() -> u32;
        fn get_conditional_move_count() -> u32;
        fn get_conversion_count() -> u32;
        fn get_bitwise_count() -> u32;
        fn get_geometry_input_primitive() -> u32;
        fn is_sample_frequency_shader() -> bool;
        fn get_interface_slot_count() -> u32;
        fn get_minimum_feature_level(level: Out<u32>) -> Result;
        fn get_thread_group_size(x: Out<u32>, y: Out<u32>, z: Out<u32>) -> u32;
        fn get_requirements() -> u64;
    }
}

/// `D3D12_SHADER_DESC`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ShaderDescription {
    version: u32,
    creator: Raw,
    flags: u32,
    buffers: u32,
    bindings: u32,
    inputs: u32,
    outputs: u32,
    /// From `InstructionCount` to `EmitInstructionCount`.
    statistics: [u32; STATISTICS.len()],
    geometry_topology: u32,
    geometry_vertices: u32,
    input_primitive: u32,
    patch_constants: u32,
    geometry_instances: u32,
    control_points: u32,
    tessellator_primitive: u32,
    partitioning: u32,
    domain: u32,
    compute_statistics: [u32; COMPUTE_STATISTICS.len()],
}

/// For each statistic, the names in `dx.counters` that it is the sum of. A `*` stands for any text.
#[rustfmt::skip]
const STATISTICS: [&str; 19] = [
    "insts", "", "array_*_bytes", "", "", "tex_norm", "tex_load", "tex_cmp", "tex_bias", "tex_grad", "floats", "ints",
    "uints", "", "branches", "", "array_*_ldst", "gs_cut", "gs_emit",
];
const COMPUTE_STATISTICS: [&str; 3] = ["barrier", "atomic", "tex_store"];

/// `D3D12_SIGNATURE_PARAMETER_DESC`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ParameterDescription {
    semantic: Raw,
    index: u32,
    register: u32,
    system_value: u32,
    component_type: u32,
    mask: u8,
    /// What an input always reads, or what an output never writes.
    access_mask: u8,
    stream: u32,
    minimum_precision: u32,
}

struct Shader {
    description: ShaderDescription,
    creator: Name,
    resources: Resources,
    signatures: [Vec<(Name, ParameterDescription)>; 3],
    threads: [u32; 3],
    requirements: u64,
    stage: Stage,
}

pub(super) fn create(module: &Module, program: &Program, entry: &Entry, resources: Resources) -> Com {
    let signature = |index: usize| {
        // DXC counts patch constants as outputs, also in a domain shader.
        let is_input = index == 0;
        entry.signatures[index].iter().flat_map(|element| parameters(entry, element, is_input)).collect::<Vec<_>>()
    };
    let signatures = [0, 1, 2].map(signature);
    let [inputs, outputs, patch_constants] = signatures.each_ref().map(|rows| rows.len() as u32);
    let description = ShaderDescription {
        version: version(stage_number(entry.stage), program.profile.model),
        buffers: resources.buffers.len() as u32,
        bindings: resources.bindings.len() as u32,
        inputs,
        outputs,
        patch_constants,
        statistics: STATISTICS.map(|pattern| count(module, pattern)),
        compute_statistics: COMPUTE_STATISTICS.map(|pattern| count(module, pattern)),
        ..stage_description(entry)
    };
    let creator = Node::named(module, "llvm.ident").next().and_then(|node| node.text(0).ok());
    let shader = Shader {
        description,
        creator: Name::new(creator.unwrap_or_default()),
        resources,
        signatures,
        threads: entry.properties.threads.unwrap_or_default(),
        requirements: requirements(program.features(), entry.properties.early_depth_stencil),
        stage: entry.stage,
    };
    object!(shader => ID3D12ShaderReflection)
}

fn count(module: &Module, pattern: &str) -> u32 {
    let matches = |name: &str| {
        pattern.split_once('*').map_or(name == pattern, |(start, end)| name.starts_with(start) && name.ends_with(end))
    };
    let pairs = Node::named(module, "dx.counters").flat_map(|list| (0..list.len()).map(move |index| list.from(index)));
    pairs
        .filter(|pair| pair.text(0).is_ok_and(matches))
        .filter_map(|pair| pair.word(1).ok())
        .fold(0, u32::saturating_add)
}

fn stage_description(Entry { stage, properties, .. }: &Entry) -> ShaderDescription {
    let (topology, input_primitive) = (numbers::topology(properties, *stage), numbers::input_primitive(properties));
    let domain = numbers::counted_from_one(properties.domain);
    let rest = ShaderDescription::default();
    match stage {
        Stage::Geometry => ShaderDescription {
            geometry_topology: topology,
            geometry_vertices: properties.output_vertices,
            geometry_instances: properties.instances,
            input_primitive,
            ..rest
        },
        Stage::Hull => ShaderDescription {
            control_points: properties.output_vertices,
            tessellator_primitive: topology,
            partitioning: numbers::counted_from_one(properties.partitioning),
            input_primitive,
            domain,
            ..rest
        },
        Stage::Domain => ShaderDescription { control_points: properties.input_vertices, domain, ..rest },
        _ => rest,
    }
}

/// One for each row.
fn parameters<'a>(
    entry: &'a Entry,
    element: &'a Element,
    is_input: bool,
) -> impl Iterator<Item = (Name, ParameterDescription)> + 'a {
    let declared = &element.declared;
    let column = declared.place.map_or(0, |place| place.column);
    let is_system_value = declared.system_value.word().starts_with("SV_");
    (0..).zip(&declared.indices).map(move |(row, &index)| {
        let name = Name::new(&if is_system_value {
            declared.semantic.to_ascii_uppercase()
        } else {
            declared.semantic.clone()
        });
        let description = ParameterDescription {
            semantic: name.raw(),
            index,
            register: declared.place.map_or(u32::MAX, |place| place.register + row),
            system_value: numbers::system_value(declared.system_value, entry.properties.domain, row),
            component_type: match declared.scalar {
                Scalar::Bool | Scalar::U16 | Scalar::U32 => 1,
                Scalar::I16 | Scalar::I32 => 2,
                Scalar::F16 | Scalar::F32 => 3,
                _ => 0,
            },
            mask: ((1 << declared.columns) - 1) << column,
            access_mask: if is_input { element.used << column } else { !(element.used << column) & 0xF },
            stream: declared.stream,
            minimum_precision: numbers::minimum_precision(declared.scalar),
        };
        (name, description)
    })
}

impl Shader {
    fn parameter(&self, signature: usize, index: u32, description: Out<ParameterDescription>) -> Result {
        description.set(self.signatures[signature].get(index as usize).ok_or(Status::INVALID_ARGUMENT)?.1)
    }
}

impl ID3D12ShaderReflection for Shader {
    fn get_description(&self, description: Out<ShaderDescription>) -> Result {
        description.set(ShaderDescription { creator: self.creator.raw(), ..self.description })
    }

    fn get_constant_buffer_by_index(&self, index: u32) -> Raw {
        self.resources.buffer(Some(index as usize))
    }

    fn get_constant_buffer_by_name(&self, name: NarrowText) -> Raw {
        self.resources.buffer_by_name(name)
    }

    fn get_binding(&self, index: u32, description: Out<BindingDescription>) -> Result {
        self.resources.binding(Some(index as usize), description)
    }

    fn get_input(&self, index: u32, description: Out<ParameterDescription>) -> Result {
        self.parameter(0, index, description)
    }

    fn get_output(&self, index: u32, description: Out<ParameterDescription>) -> Result {
        self.parameter(1, index, description)
    }

    fn get_patch_constant(&self, index: u32, description: Out<ParameterDescription>) -> Result {
        self.parameter(2, index, description)
    }

    fn get_variable_by_name(&self, name: NarrowText) -> Raw {
        self.resources.variable_by_name(name)
    }

    fn get_binding_by_name(&self, name: NarrowText, description: Out<BindingDescription>) -> Result {
        self.resources.binding_by_name(name, description)
    }

    // These four count instructions of Direct3D 11's bytecode.
    fn get_move_count(&self) -> u32 {
        0
    }

    fn get_conditional_move_count(&self) -> u32 {
        0
    }

    fn get_conversion_count(&self) -> u32 {
        0
    }

    fn get_bitwise_count(&self) -> u32 {
        0
    }

    fn get_geometry_input_primitive(&self) -> u32 {
        if self.stage == Stage::Geometry { self.description.input_primitive } else { 0 }
    }

    /// DXC never says so of DXIL.
    fn is_sample_frequency_shader(&self) -> bool {
        false
    }

    fn get_interface_slot_count(&self) -> u32 {
        0
    }

    fn get_minimum_feature_level(&self, level: Out<u32>) -> Result {
        const LEVEL_12_0: u32 = 0xC000;

        level.set(LEVEL_12_0)
    }

    fn get_thread_group_size(&self, x: Out<u32>, y: Out<u32>, z: Out<u32>) -> u32 {
        [x, y, z].iter().zip(self.threads).for_each(|(place, size)| place.offer(|| size));
        self.threads.into_iter().fold(1, u32::saturating_mul)
    }

    fn get_requirements(&self) -> u64 {
        self.requirements
    }
}
