//! Checks of a container from any compiler. They cover its structure, and not DXIL's rules for instructions.

use crate::error::{ReadError, Result};
use crate::program::Program;
use crate::{Container, bitcode, root_signature};
use hlsl_language::Stage;
use hlsl_root_signature::RootSignature;

impl Container<'_> {
    /// Checks that no part is doubled, that the program and its metadata can be read, that the parts which Direct3D
    /// needs are there, and that the program fits the root signature, if there is one.
    pub fn verify(&self) -> Result<()> {
        let mut names: Vec<_> = self.parts().map(|(name, _)| name).collect();
        names.sort_unstable();
        if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(ReadError::Container(format!("it has two '{}' parts", String::from_utf8_lossy(&pair[0]))));
        }
        let program = Program::read(&bitcode::read(self.bitcode(*b"DXIL")?)?)?;
        let is_library = program.profile.stage == Stage::Library;
        let needed: &[_] = if is_library { &[*b"RDAT"] } else { &[*b"SFI0", *b"ISG1", *b"OSG1", *b"PSV0"] };
        if let Some(&missing) = needed.iter().find(|name| !names.contains(name)) {
            return Err(ReadError::MissingPart(missing));
        }
        let Some(signature) = self.root_signature()?.filter(|_| !is_library) else { return Ok(()) };
        program.resources.iter().try_for_each(|resource| {
            root_signature::check(&signature, program.profile.stage, resource.binding, resource.properties)
                .map_err(|complaint| ReadError::RootSignature(format!("a resource {complaint}")))
        })
    }

    /// The root signature, if the container has one. It has been checked against Direct3D's rules.
    pub fn root_signature(&self) -> Result<Option<RootSignature>> {
        let signature = self.part(*b"RTS0").map(RootSignature::from_bytes).transpose();
        signature.map_err(|error| ReadError::RootSignature(error.message))
    }
}
