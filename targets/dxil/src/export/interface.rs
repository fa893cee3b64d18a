//! What the declarations of a module say of a shader, before its code has been exported.

use crate::flags::ShaderFlags;
use crate::shader::{Element, Resource, Shader, Signature};
use hlsl_dx_dialect::{Binding, Declaration, EntryPoint, Operation, ResourceProperties, SignatureElement, keys};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Module, Op, Space};
use hlsl_language::{Options, Stage};

pub(super) fn declared_resources(source: Module<'_>) -> Vec<Resource> {
    let resource = |op: Op<'_>| Resource {
        name: op.try_get(keys::SOURCE_NAME).unwrap_or(op.get(NAME)).to_owned(),
        binding: Binding::of(op),
        properties: ResourceProperties::of(op),
        has_64bit_atomics: false,
    };
    source.declarations(Declaration::Resource).map(resource).collect()
}

pub(super) fn empty_shader(options: &Options, resources: Vec<Resource>) -> Shader {
    Shader {
        profile: options.profile,
        in_library: options.profile.is_library(),
        native_16bit: options.native_16bit,
        validator: options.validator,
        entry: EntryPoint::default(),
        flags: ShaderFlags::default(),
        resources,
        inputs: Signature::default(),
        outputs: Signature::default(),
        third: Signature::default(),
        streams: 1,
        dependencies: Vec::new(),
        payload_bytes: 0,
        attribute_bytes: 0,
        groupshared_bytes: 0,
        root_signature: None,
    }
}

pub(super) fn declared_shader(
    source: Module<'_>,
    function: Op<'_>,
    options: &Options,
    resources: Vec<Resource>,
) -> Shader {
    let mut shader = Shader { entry: EntryPoint::of(function), ..empty_shader(options, resources) };
    shader.profile.stage = function.try_get(keys::STAGE).unwrap_or(options.profile.stage);
    for kind in Declaration::SIGNATURES {
        let element = |op| Element { declared: SignatureElement::of(op), used: 0, indexed: 0 };
        shader.signature_mut(kind).elements = shader.declarations(source, kind).map(element).collect();
    }
    if shader.profile.stage == Stage::Geometry {
        shader.streams = streams(function, &shader.outputs);
    }
    let payload = shader.declarations(source, Declaration::Global).find(|it| it.get(keys::MEMORY) == Space::Payload);
    shader.payload_bytes = payload.map_or(0, |payload| shader.extent(payload.get(TYPE)).0);
    if shader.profile.stage.is_ray_tracing() {
        let bytes = |index| function.try_get(keys::PARAMETERS)?.part(index).map(|ty| shader.extent(ty).0);
        [shader.payload_bytes, shader.attribute_bytes] = [0, 1].map(|index| bytes(index).unwrap_or(0));
    }
    shader
}

/// A stream whose vertices are empty shows only in the code.
fn streams(function: Op<'_>, outputs: &Signature) -> u32 {
    let mut streams = outputs.declared().fold(1, |streams, output| streams | 1 << output.stream);
    function.walk(&mut |op| {
        if let Some(operation @ (Operation::EmitStream | Operation::CutStream)) = op.kind() {
            streams |= 1u32.unbounded_shl(op.get(operation.form().parameters[0].key()));
        }
    });
    streams
}
