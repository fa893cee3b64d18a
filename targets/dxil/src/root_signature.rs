//! Checks a shader's resources against its root signature.

use crate::shader::Shader;
use hlsl_dx_dialect::Declaration;
use hlsl_ir::{Module, Op, Result};
use hlsl_language::{Options, ResourceKind};
use hlsl_root_signature::{Binding, RootSignature};

/// The root signature that goes into the container, if any.
pub(crate) fn checked(
    module: Module<'_>,
    function: Op<'_>,
    shader: &Shader,
    options: &Options,
) -> Result<Option<RootSignature>> {
    let Some(text) = &shader.entry.root_signature else { return Ok(None) };
    let signature = RootSignature::parse(text, options.root_signature_version)
        .map_err(|error| function.error(error.to_string()))?;
    for (op, resource) in module.declarations(Declaration::Resource).zip(&shader.resources) {
        let (properties, hlsl_dx_dialect::Binding { space, register, count }) = (resource.properties, resource.binding);
        let has_format = properties.kind.axes() > 0 || properties.kind == ResourceKind::TextureBuffer;
        let needs_descriptor = has_format || properties.counter;
        signature
            .check_binding(
                shader.profile.stage,
                Binding { class: properties.class(), space, register, count, needs_descriptor },
            )
            .map_err(|complaint| op.error(format!("'{}' {complaint}", resource.name)))?;
    }
    Ok(Some(signature).filter(|_| !options.strip_root_signature))
}
