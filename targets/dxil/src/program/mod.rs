//! What the `dx.*` metadata of a module says: its entry points, their signatures, and its resources.

pub(crate) mod annotations;
mod entry_points;
mod node;
mod resources;

pub use annotations::{Annotations, Field, Matrix, Struct};
pub use entry_points::{Element, Entry};
pub use node::Node;
pub use resources::{Resource, annotated_properties};

use crate::bitcode::Module;
use crate::error::{ReadError, Result};
use crate::flags::ShaderFlags;
use crate::metadata::tag;
use hlsl_language::{Keyword, Profile, RegisterClass};
use node::corrupt;

/// The description of a DXIL program. It names functions and values by their places in the module that it was read from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Program {
    pub profile: Profile,
    /// The version of the validator whose rules it follows. 0.0 stands for none.
    pub validator: [u32; 2],
    /// DXIL's shader flags, for the whole module.
    pub flags: u64,
    /// One for a shader, and any number for a library.
    pub entry_points: Vec<Entry>,
    /// By class, in the order of [`RegisterClass`].
    pub resources: Vec<Resource>,
}

impl Program {
    /// Reads the metadata of a module from any compiler.
    pub fn read(module: &Module) -> Result<Self> {
        node::check_size(module)?;
        let first = |name| Node::named(module, name).next();
        let model = first("dx.shaderModel").ok_or_else(|| corrupt("it names no shader model"))?;
        let profile = format!("{}_{}_{}", model.text(0)?, model.word(1)?, model.word(2)?);
        let profile =
            Profile::parse(&profile).ok_or_else(|| ReadError::Unsupported(format!("the profile '{profile}'")))?;
        let entries: Vec<_> = Node::named(module, "dx.entryPoints").collect();
        let flags = entries.first().and_then(|entry| entry.node(4).tagged(tag::FLAGS));
        let flags = flags.map_or(Ok(0), |flags| flags.bits(0))?;
        // A library's first entry stands for the library itself.
        let entries = &entries[usize::from(profile.stage == hlsl_language::Stage::Library).min(entries.len())..];
        let lists = first("dx.resources").into_iter().flat_map(Node::nodes).zip(RegisterClass::ALL);
        let resources =
            lists.flat_map(|(list, &class)| list.nodes().map(move |node| Resource::read(module, class, node)));
        Ok(Self {
            profile,
            validator: first("dx.valver").map_or(Ok([1, 0]), Node::words)?,
            flags,
            entry_points: entries
                .iter()
                .map(|&node| Entry::read(module, profile.stage, node))
                .collect::<Result<_>>()?,
            resources: resources.collect::<Result<_>>()?,
        })
    }

    /// The resources of one class.
    pub fn resources(&self, class: RegisterClass) -> impl Iterator<Item = &Resource> {
        self.resources.iter().filter(move |resource| resource.properties.class() == class)
    }

    /// The entry point whose function has this name in the module.
    pub fn entry_point(&self, module: &Module, name: &str) -> Option<&Entry> {
        let has_name = |place: u32| module.functions[place as usize].name == name;
        self.entry_points.iter().find(|entry| entry.function.is_some_and(has_name))
    }

    /// What a device must support, as the bits of the `SFI0` part.
    pub fn features(&self) -> u64 {
        ShaderFlags(self.flags).features()
    }

    /// Whether it promises that every resource is bound.
    pub fn all_resources_bound(&self) -> bool {
        ShaderFlags(self.flags).contains(ShaderFlags::ALL_RESOURCES_BOUND)
    }

    /// Whether two writable views may be of the same memory.
    pub fn resources_may_alias(&self) -> bool {
        !ShaderFlags(self.flags).contains(ShaderFlags::NO_ALIASING)
    }

    /// Whether the 16-bit types are that wide, and not only of that least precision.
    pub fn native_16bit(&self) -> bool {
        ShaderFlags(self.flags).contains(ShaderFlags::NATIVE_16BIT)
    }
}

/// The value that `number_of` gives this number.
fn decode<T: Keyword>(number: u32, what: &str, number_of: impl Fn(T) -> u32) -> Result<T> {
    let found = T::ALL.iter().copied().find(|&value| number_of(value) == number);
    found.ok_or_else(|| ReadError::Unsupported(format!("{what} {number}")))
}

/// The value at this place in the order of declaration.
fn nth<T: Keyword>(number: u32, what: &str) -> Result<T> {
    decode(number, what, |value: T| value.index() as u32)
}

/// A type of components, which may be a normalised float.
fn component(number: u32) -> Result<(hlsl_language::Scalar, Option<hlsl_language::Normalization>)> {
    use hlsl_language::{Normalization, Scalar};
    const FIRST_NORMALIZED: u32 = 11;

    match number.checked_sub(FIRST_NORMALIZED) {
        Some(place @ 0..6) => {
            let scalar = [Scalar::F16, Scalar::F32, Scalar::F64][place as usize / 2];
            Ok((scalar, Some(Normalization::ALL[place as usize % 2])))
        }
        _ => Ok((decode(number, "the component type", crate::numbers::component_type)?, None)),
    }
}
