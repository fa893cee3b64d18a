//! Prepares DXIL for the runner, which takes SPIR-V.

use crate::program::Failure;
use hlsl_mlir::language::{DescriptorBinding, RegisterBinding};
use hlsl_mlir::reflection::{Binding, Reflection, Resource};
use hlsl_mlir::translate::{self, Format};
use hlsl_mlir::{Extension, Settings, Source};
use hlsl_runner::Script;

/// The bindings before this one are left to counters.
const FIRST_BINDING: usize = 64;

/// Translates the containers of one run. A resource gets the same binding in each, whatever its registers are.
pub struct Translator {
    settings: Settings,
    names: Vec<String>,
}

impl Translator {
    pub fn new(settings: &Settings) -> Self {
        let mut settings = settings.clone();
        settings.options.vulkan.shifts.clear();
        // Its passes have run when the container was made.
        settings.extension = Extension::NONE;
        Self { settings, names: Vec::new() }
    }

    /// Gives SPIR-V, whose buffers are only words. So the script learns their types from the container's reflection.
    pub fn translate(&mut self, container: Source<'_>, script: &mut Script) -> Result<Vec<u8>, Failure> {
        let reflection = Reflection::of_object(container.contents)
            .map_err(|error| Failure::new(format!("'{}': {error}", container.name)))?;
        self.settings.options.vulkan.register_bindings =
            reflection.resources.iter().filter_map(|resource| self.bind(resource)).collect();
        reflection.resources.iter().for_each(|resource| script.declare(resource));
        Ok(translate::from_dxil(container, &self.settings, Format::Spirv)?.bytes)
    }

    fn bind(&mut self, resource: &Resource) -> Option<RegisterBinding> {
        let Binding::Register { class, space, register } = resource.binding else { return None };
        let name = if resource.name.is_empty() { format!("{class}{register} {space}") } else { resource.name.clone() };
        let place = self.names.iter().position(|known| *known == name).unwrap_or(self.names.len());
        self.names.extend((place == self.names.len()).then_some(name));
        let descriptor = DescriptorBinding { set: 0, binding: (FIRST_BINDING + place) as u32 };
        Some(RegisterBinding { class, register, space, descriptor })
    }
}
