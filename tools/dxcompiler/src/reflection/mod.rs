//! `ID3D12ShaderReflection` and `ID3D12LibraryReflection`. Everything is described when the object is made, and lives as
//! long as it does.

mod bindings;
mod buffers;
mod invalid;
mod library;
mod shader;
mod types;

use crate::com::{Com, Guid, NarrowText, Raw, Result, Status};
use hlsl_dxil::program::{Annotations, Program};
use hlsl_dxil::{Container, ReadError, bitcode};
use hlsl_mlir::language::{Keyword, ShaderModel, Stage};
use std::ffi::CString;

/// Takes a container, or the parts of `DXC_OUT_REFLECTION`.
pub fn create(bytes: &[u8], id: Option<&Guid>) -> Result<Com> {
    // Tools edit containers without signing them again, and DXC reflects those.
    let container =
        if Container::is_one(bytes) { Container::parse_ignoring_checksum(bytes) } else { Container::open(bytes) };
    let status = |error| {
        if matches!(error, ReadError::MissingPart(_)) { Status::MISSING_PART } else { Status::INVALID_ARGUMENT }
    };
    container.and_then(|container| hlsl_mlir::host::on_large_stack(|| describe(&container))).map_err(status)?.query(id)
}

fn describe(container: &Container) -> std::result::Result<Com, ReadError> {
    let module = bitcode::read(container.reflected_bitcode()?)?;
    let program = Program::read(&module)?;
    let resources = bindings::Resources::new(&program, &Annotations::read(&module, &program)?);
    Ok(match (program.profile.stage, program.entry_points.first()) {
        (Stage::Library, _) => library::create(&module, &program, container.library_functions()?, resources),
        (_, Some(entry)) => shader::create(&module, &program, entry, resources),
        (_, None) => return Err(ReadError::Metadata("it has no entry point".to_owned())),
    })
}

/// The `Version` of a description.
fn version(stage: u32, ShaderModel(major, minor): ShaderModel) -> u32 {
    stage << 16 | u32::from(major) << 4 | u32::from(minor)
}

fn stage_number(stage: Stage) -> u32 {
    stage.index() as u32
}

/// `D3D_SHADER_REQUIRES_*`. They are the features of the `SFI0` part, but for one bit.
fn requirements(features: u64, early_depth_stencil: bool) -> u64 {
    const EARLY_DEPTH_STENCIL: u64 = 2;

    features & !EARLY_DEPTH_STENCIL | if early_depth_stencil { EARLY_DEPTH_STENCIL } else { 0 }
}

/// A name that the host gets a pointer to.
struct Name(CString);

impl Name {
    fn new(text: &str) -> Self {
        Self(CString::new(text.replace('\0', "")).unwrap_or_default())
    }

    fn raw(&self) -> Raw {
        Raw::of(self.0.as_ptr())
    }
}

/// The first item with the name that the host asks for.
fn find<'a, T>(
    items: impl IntoIterator<Item = &'a T>,
    wanted: NarrowText,
    name: impl Fn(&T) -> &Name,
) -> Option<&'a T> {
    let wanted = wanted.get().ok()?;
    items.into_iter().find(|item| name(item).0.as_bytes() == wanted.as_bytes())
}
