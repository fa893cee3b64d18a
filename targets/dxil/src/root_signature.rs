//! Checks a shader's resources against its root signature.

use crate::shader::Shader;
use hlsl_dx_dialect::{Declaration, ResourceProperties};
use hlsl_ir::{Module, Op, Result};
use hlsl_language::{Options, ResourceKind, Stage};
use hlsl_root_signature::{Binding, RootSignature};

pub(crate) fn parsed(function: Op<'_>, shader: &Shader, options: &Options) -> Result<Option<RootSignature>> {
    let parse = |text| RootSignature::parse(text, options.root_signature_version);
    shader.entry.root_signature.as_deref().map(parse).transpose().map_err(|error| function.error(error.to_string()))
}

/// The root signature that goes into the container, if any.
pub(crate) fn checked(
    module: Module<'_>,
    function: Op<'_>,
    shader: &Shader,
    options: &Options,
) -> Result<Option<RootSignature>> {
    let Some(signature) = parsed(function, shader, options)? else { return Ok(None) };
    for (op, resource) in module.declarations(Declaration::Resource).zip(&shader.resources) {
        check(&signature, shader.profile.stage, resource.binding, resource.properties)
            .map_err(|complaint| op.error(format!("'{}' {complaint}", resource.name)))?;
    }
    Ok(Some(signature))
}

/// Checks that a stage can reach a resource. The complaint reads on from the resource's name.
pub(crate) fn check(
    signature: &RootSignature,
    stage: Stage,
    hlsl_dx_dialect::Binding { space, register, count }: hlsl_dx_dialect::Binding,
    properties: ResourceProperties,
) -> std::result::Result<(), String> {
    let has_format = properties.kind.axes() > 0 || properties.kind == ResourceKind::TextureBuffer;
    let needs_descriptor = has_format || properties.counter;
    signature.check_binding(stage, Binding { class: properties.class(), space, register, count, needs_descriptor })
}
