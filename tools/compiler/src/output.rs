//! What a call produces, and the files that are derived from it.

use crate::host::{make_rule, on_large_stack};
use crate::reflection::{self, Reflection};
use crate::{Dependency, Diagnostic};
use hlsl_dxil::{Container, PartName};
use hlsl_language::Options;

/// What a call produced. Its serialised form is for caches, and may differ in each release.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Output {
    /// The shader, or whatever else the call makes.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    /// In the order in which they were found.
    pub warnings: Vec<Diagnostic>,
    /// The files that were read through the [`Includes`](crate::Includes), each once, in that order.
    pub dependencies: Vec<Dependency>,
    /// With `-Zi` or `-Zs`, for DXIL.
    pub pdb: Option<hlsl_dxil::Pdb>,
    /// How long each step of a compilation took, if the settings ask.
    pub time_report: Option<String>,
    /// The parts that the options have taken out of the container, which are still wanted as files of their own.
    stripped: Vec<(PartName, Vec<u8>)>,
}

impl Output {
    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, ..Self::default() }
    }

    /// Takes the parts that the `-Qstrip_*` flags name out of a container.
    pub(crate) fn strip(mut self, options: &Options) -> Self {
        let unwanted = [
            (*b"RTS0", options.strip_root_signature),
            (*b"STAT", options.strip_reflection),
            (*b"ILDB", options.debug.strip),
        ];
        let Ok(mut container) = Container::parse_ignoring_checksum(&self.bytes) else { return self };
        for (name, _) in unwanted.into_iter().filter(|&(_, is_unwanted)| is_unwanted) {
            self.stripped.extend(container.remove_part(name).map(|data| (name, data.into_owned())));
        }
        if !self.stripped.is_empty() {
            self.bytes = container.to_bytes();
        }
        self
    }

    /// The contents of a part of the container, also of one that was stripped.
    pub fn part(&self, name: PartName) -> Option<Vec<u8>> {
        let stripped = self.stripped.iter().find(|part| part.0 == name).map(|part| part.1.clone());
        stripped.or_else(|| Container::parse_ignoring_checksum(&self.bytes).ok()?.part(name).map(<[u8]>::to_vec))
    }

    /// The root signature in a container of its own, as `-Frs` writes it.
    pub fn root_signature(&self) -> Option<Vec<u8>> {
        let mut container = Container::default();
        container.set_part(*b"RTS0", self.part(*b"RTS0")?);
        Some(container.to_bytes())
    }

    /// What `-Fre` writes, and DXC's `CreateReflection` takes: the parts that reflection needs, with their headers.
    pub fn reflection_parts(&self) -> Option<Vec<u8>> {
        let with_header =
            |name| self.part(name).map(|data| [&name, &(data.len() as u32).to_le_bytes(), &*data].concat());
        Some([with_header(*b"STAT")?, with_header(*b"RDAT").unwrap_or_default()].concat())
    }

    /// The entry points, bindings and layouts of the object, also if its reflection was stripped.
    pub fn reflection(&self) -> Result<Reflection, reflection::Error> {
        on_large_stack(|| Reflection::of_object(self.reflection_parts().as_ref().unwrap_or(&self.bytes)))
    }

    /// What `-Fc` writes: DXC's listing of a container, or SPIR-V assembly.
    pub fn listing(&self) -> Result<String, reflection::Error> {
        on_large_stack(|| reflection::disassemble(&self.bytes))
    }

    /// The lines that DXC's `-H` prints.
    pub fn include_report(&self) -> String {
        let line =
            |Dependency { path, depth, .. }: &Dependency| format!("; Opening file [{path}], stack top [{depth}]\n");
        self.dependencies.iter().map(line).collect()
    }

    /// The [`make_rule`] that says that `target` is built from `source` and the dependencies.
    pub fn make_rule(&self, target: &str, source: &str) -> String {
        make_rule(target, std::iter::once(source).chain(self.dependencies.iter().map(|dependency| &*dependency.path)))
    }
}
