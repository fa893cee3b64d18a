//! The capabilities and extensions that the grammar asks for.
//!
//! It often gives a choice, which the shader may make anywhere in the module. So these are settled last.

use crate::requirements::{self, Requirements};
use crate::writer::Writer;
use hlsl_ir::{Location, Module, Result};
use hlsl_language::VulkanEnvironment;
use hlsl_spirv_dialect::{Core, Spirv, VALUE};
use rspirv::dr::Operand;
use rspirv::grammar::INSTRUCTION_TABLE;
use spirv::{Capability, Scope};

#[derive(Default)]
pub(crate) struct Needs<'c> {
    choices: Vec<Choice<'c>>,
    /// The errors about what the grammar lacks, which stand unless the shader names an extension that it lacks too.
    unknown: Vec<(Location<'c>, String)>,
    /// The first use of a decoration that Vulkan's memory model replaces.
    pub older_memory_model: Option<Location<'c>>,
    /// Whether an inline instruction has the scope `Device`.
    pub has_device_scope: bool,
}

/// Something that needs one of some capabilities, and one of some extensions. An empty list asks for nothing.
struct Choice<'c> {
    location: Location<'c>,
    owner: String,
    capabilities: Vec<Capability>,
    extensions: Vec<&'static str>,
}

/// A capability, and all that declaring it declares.
fn with_implied(capability: Capability) -> Vec<Capability> {
    let implied = Operand::Capability(capability).required_capabilities();
    implied.into_iter().flat_map(with_implied).chain([capability]).collect()
}

fn is_for_vulkan(capability: Capability) -> bool {
    use Capability::*;
    let is_foreign = |capability| {
        matches!(capability, Kernel | Addresses | Linkage | SampledRect | AtomicStorage | UniformDecoration)
    };
    !with_implied(capability).into_iter().any(is_foreign)
}

fn is_in_grammar(extension: &str) -> bool {
    let capabilities = (0..=u16::MAX.into()).filter_map(Capability::from_u32);
    let mut of_capabilities = capabilities.flat_map(|capability| Operand::Capability(capability).required_extensions());
    of_capabilities.any(|known| known == extension)
        || INSTRUCTION_TABLE.iter().any(|instruction| instruction.extensions.contains(&extension))
}

impl Requirements<'_> {
    fn implies(&self, wanted: Capability) -> bool {
        self.capabilities.iter().any(|&declared| with_implied(declared).contains(&wanted))
    }

    fn choose_capability(&mut self, owner: &str, choices: &[Capability]) -> Result<(), String> {
        // A capability that the source names is declared even if another implies it.
        let is_met =
            |&choice: &Capability| self.capabilities.contains(&choice) || choices.len() > 1 && self.implies(choice);
        if choices.is_empty() || choices.iter().any(is_met) {
            return Ok(());
        }
        let is_universal = self.options.environment == VulkanEnvironment::Universal15;
        let usable: Vec<_> = choices.iter().copied().filter(|&choice| is_universal || is_for_vulkan(choice)).collect();
        match usable[..] {
            [] => Err(format!("{owner} needs the capability {:?}, which Vulkan lacks", choices[0])),
            [only] => self.declare_with_extensions(only),
            _ if usable.contains(&self.ray_tracing()) => self.declare_with_extensions(self.ray_tracing()),
            _ => {
                let names: Vec<_> = usable.iter().map(|&choice| format!("{choice:?} ({})", choice as u32)).collect();
                Err(format!("{owner} needs a vk::ext_capability, one of {}", names.join(", ")))
            }
        }
    }

    fn declare_with_extensions(&mut self, capability: Capability) -> Result<(), String> {
        for implied in with_implied(capability) {
            self.check_version(implied)?;
            let mut extensions = Operand::Capability(implied).required_extensions();
            // The compiler's own choice goes first.
            extensions.sort_by_key(|&name| Some(name) != requirements::extension_of(implied));
            self.choose_extension(&extensions)?;
        }
        self.capabilities.insert(capability);
        match capability {
            Capability::CooperativeMatrixKHR => self.declare_with_extensions(Capability::VulkanMemoryModel),
            _ => Ok(()),
        }
    }

    fn choose_extension(&mut self, choices: &[&'static str]) -> Result<(), String> {
        if choices.iter().any(|&name| self.has_extension(name)) {
            return Ok(());
        }
        let best = choices.iter().min_by_key(|name| (!self.allows(name), !name.starts_with("SPV_KHR_")));
        best.map_or(Ok(()), |name| self.extension(name))
    }
}

impl<'c> Writer<'c, '_> {
    /// Notes that `owner` needs one of some capabilities, and one of some extensions.
    pub fn need(&mut self, owner: &str, capabilities: &[Capability], extensions: &[&'static str]) {
        let capabilities = if capabilities.contains(&Capability::Shader) { &[] } else { capabilities };
        if !capabilities.is_empty() || !extensions.is_empty() {
            let (owner, capabilities, extensions) = (owner.to_owned(), capabilities.into(), extensions.into());
            self.needs.choices.push(Choice { location: self.location, owner, capabilities, extensions });
        }
    }

    pub fn need_enumerant(&mut self, owner: &str, enumerant: &Operand) {
        self.need(owner, &enumerant.required_capabilities(), &enumerant.required_extensions());
    }

    /// Notes something that only an extension newer than the grammar could have.
    pub(super) fn need_newer_extension(&mut self, what: &str) {
        let text = format!("SPIR-V has no {what}; if a new extension has, name that with vk::ext_extension");
        self.needs.unknown.push((self.location, text));
    }

    pub fn settle_needs(&mut self, module: Module<'c>) -> Result {
        let Needs { mut choices, unknown, older_memory_model, has_device_scope } = std::mem::take(&mut self.needs);
        if let Some((location, text)) = unknown.into_iter().next()
            && self.requirements.extensions.iter().all(|extension| is_in_grammar(extension))
        {
            return Err(hlsl_ir::Error::new(location, text));
        }
        // What leaves no choice goes first, since it may make the choice for another.
        choices.sort_by_key(|choice| choice.capabilities.len() > 1);
        for Choice { location, owner, capabilities, extensions } in choices {
            let chosen = self.requirements.choose_capability(&owner, &capabilities);
            let chosen = chosen.and_then(|()| self.requirements.choose_extension(&extensions));
            chosen.map_err(|text| hlsl_ir::Error::new(location, text))?;
        }
        if !self.requirements.capabilities.contains(&Capability::VulkanMemoryModel) {
            return Ok(());
        }
        if let Some(location) = older_memory_model {
            let text =
                "this is coherent or volatile, which no decoration can say with the capability VulkanMemoryModel";
            return Err(hlsl_ir::Error::new(location, text));
        }
        self.require(
            (has_device_scope || uses_device_scope(module)).then_some(Capability::VulkanMemoryModelDeviceScope),
        )
    }
}

/// Whether an atomic operation or a barrier of the compiler's own has the scope `Device`.
fn uses_device_scope(module: Module<'_>) -> bool {
    let mut found = false;
    module.body().walk(&mut |op| {
        let scope = op.kind::<Core>().and_then(|_| op.named_operand("memory").or_else(|| op.named_operand("scope")));
        let constant = scope.and_then(|scope| scope.defined_by(Spirv::Constant));
        found |= constant.is_some_and(|constant| constant.get(VALUE) == [Scope::Device as u64]);
    });
    found
}
