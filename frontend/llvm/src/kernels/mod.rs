//! Compute kernels in today's LLVM IR: functions with `hlsl.*` attributes, which call `llvm.dx.*` and LLVM's own
//! intrinsics.

mod expansions;
mod intrinsics;
mod resources;

pub(crate) use resources::Declarations;

use crate::Result;
use crate::stage::Interface;
use crate::unit::{self, Unit};
use hlsl_dialect::{THREADS, WAVE_SIZE};
use hlsl_dxil::assembly::Assembly;
use hlsl_dxil::bitcode::{self, Attribute, Type};
use hlsl_dxil::program::Node;
use hlsl_ir::OwnedModule;
use hlsl_language::{Options, Profile, ShaderModel, Stage};

/// The shader model of a module whose triple names none.
const DEFAULT_MODEL: ShaderModel = ShaderModel(6, 6);

/// What to make of a module's kernels. By default one kernel becomes a compute shader and several a library, of the
/// shader model in the module's triple.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Selection {
    /// That of a compute shader, or of a library.
    pub profile: Option<Profile>,
    /// The name of the only kernel to import.
    pub kernel: Option<String>,
}

fn attribute<'m>(source: &'m bitcode::Module, function: u32, name: &str) -> Option<&'m str> {
    source.function_attributes(source.functions[function as usize].attributes).iter().find_map(|attribute| {
        match attribute {
            Attribute::Text(key, value) if key == name => Some(value.as_str()),
            _ => None,
        }
    })
}

/// Imports the kernels of a module. The profile in `options` is replaced.
pub fn import_kernels(assembly: &Assembly, selection: &Selection, options: &Options) -> Result<OwnedModule> {
    let source = &assembly.module;
    let kernels = select(source, selection)?;
    let native_16bit = options.native_16bit || has_16bit_types(assembly);
    let stage = if kernels.len() > 1 { Stage::Library } else { Stage::Compute };
    let profile = selection.profile.unwrap_or(Profile { stage, model: model_of(&source.triple) });
    if !(ShaderModel::OLDEST..=ShaderModel::NEWEST).contains(&profile.model) {
        return Err(format!("the profile {profile} is not supported"));
    }
    if native_16bit && profile.model < ShaderModel(6, 2) {
        return Err("16-bit types need shader model 6.2 or newer".to_owned());
    }
    let mut options = options.clone();
    (options.profile, options.native_16bit) = (profile, native_16bit);
    unit::import(source, Some(&assembly.extensions), options, |unit| {
        unit.declare_constant_buffers()?;
        kernels.into_iter().try_for_each(|kernel| unit.import_kernel(kernel))?;
        unit.order_implicit_bindings();
        Ok(())
    })
}

fn select(source: &bitcode::Module, selection: &Selection) -> Result<Vec<u32>> {
    let name = |kernel: &u32| source.functions[*kernel as usize].name.as_str();
    let all: Vec<_> = (0..source.functions.len() as u32)
        .filter(|&function| attribute(source, function, "hlsl.shader").is_some())
        .collect();
    let names = all.iter().map(name).collect::<Vec<_>>().join("', '");
    let named = |wanted: &str| all.iter().copied().find(|kernel| name(kernel) == wanted).map(|kernel| vec![kernel]);
    match (&selection.kernel, selection.profile.map(|profile| profile.stage)) {
        _ if all.is_empty() => Err("no function has the attribute \"hlsl.shader\"".to_owned()),
        (_, Some(stage)) if !matches!(stage, Stage::Compute | Stage::Library) => {
            Err(format!("LLVM IR cannot be imported as a {stage} shader"))
        }
        (Some(wanted), _) => named(wanted).ok_or_else(|| format!("there is no kernel '{wanted}', only '{names}'")),
        (None, Some(Stage::Compute)) if all.len() > 1 => {
            named("main").ok_or_else(|| format!("name one of the kernels '{names}'"))
        }
        _ => Ok(all),
    }
}

fn model_of(triple: &str) -> ShaderModel {
    let version = triple.split('-').find_map(|part| part.strip_prefix("shadermodel")?.split_once('.'));
    version
        .and_then(|(major, minor)| Some(ShaderModel(major.parse().ok()?, minor.parse().ok()?)))
        .unwrap_or(DEFAULT_MODEL)
}

/// LLVM's optimiser makes `i16` of wider integers, so that alone does not ask for 16-bit types.
fn has_16bit_types(Assembly { module, extensions }: &Assembly) -> bool {
    let mut pending: Vec<_> = extensions.targets.values().flat_map(|target| target.types.iter().copied()).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    while let Some(ty) = pending.pop() {
        pending.extend(module.ty(ty).parts().filter(|&part| seen.insert(part)));
        seen.insert(ty);
    }
    let is_flagged = |flag: Node| flag.text(1) == Ok("dx.nativelowprec") && flag.bits(2) == Ok(1);
    module.types.contains(&Type::Float(16))
        || seen.into_iter().any(|ty| *module.ty(ty) == Type::Integer(16))
        || Node::named(module, "llvm.module.flags").any(is_flagged)
}

impl Unit<'_, '_> {
    fn import_kernel(&mut self, kernel: u32) -> Result {
        let (source, name) = (self.source, &self.source.functions[kernel as usize].name);
        if let Some(stage) = attribute(source, kernel, "hlsl.shader").filter(|&stage| stage != "compute") {
            return Err(format!("'{name}' is a {stage} shader, and only compute shaders can be imported from LLVM IR"));
        }
        let numbers = |key| {
            let numbers = attribute(source, kernel, key).into_iter().flat_map(|list| list.split(','));
            numbers.map_while(|number| number.trim().parse().ok().filter(|&number| number > 0)).collect::<Vec<u64>>()
        };
        let (threads, wave_size) = (numbers("hlsl.numthreads"), numbers("hlsl.wavesize"));
        if threads.len() != 3 {
            return Err(format!("'{name}' needs the attribute \"hlsl.numthreads\", with three positive numbers"));
        }
        let (entry_point, function) = self.declare_entry_point(name, Stage::Compute);
        entry_point.with(THREADS, &threads).with_optional(WAVE_SIZE, (!wave_size.is_empty()).then_some(&wave_size[..]));
        self.import_function(kernel, function, &mut Interface::new(entry_point))
    }
}
