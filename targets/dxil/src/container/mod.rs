//! The DXBC container: the program, with the parts that Direct3D reads before it.

mod hash;
mod order;
mod parts;
mod pipeline_state;
mod runtime_data;
mod signature;

pub(crate) use hash::md5;
pub use parts::{Container, PartName};
pub(crate) use parts::{Fields, program_bitcode};
pub use runtime_data::LibraryFunction;
pub(crate) use runtime_data::{RuntimeTables, stages_of};

use crate::library::Library;
use crate::shader::Shader;
use hlsl_dx_dialect::Declaration;
use hlsl_language::{Keyword, Profile, ShaderModel};
use hlsl_root_signature::RootSignature;

/// Before the bitcode of a program.
const HEADER_WORDS: u32 = 6;

/// Little-endian bytes.
#[derive(Default)]
pub(crate) struct Bytes(pub(crate) Vec<u8>);

impl Bytes {
    pub(crate) fn word(&mut self, word: u32) {
        self.0.extend(word.to_le_bytes());
    }

    pub(crate) fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        self.0.extend(words.into_iter().flat_map(u32::to_le_bytes));
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend(bytes);
    }

    /// Adds text with its terminator, and gives its offset.
    pub(crate) fn text(&mut self, text: &str) -> u32 {
        let offset = self.length();
        self.0.extend(text.bytes().chain([0]));
        offset
    }

    pub(crate) fn pad_to_word(&mut self) {
        self.0.resize(self.0.len().next_multiple_of(4), 0);
    }

    pub(crate) fn length(&self) -> u32 {
        self.0.len() as u32
    }
}

/// The signed container of `bitcode`, with its parts in DXC's order.
pub(crate) fn write(shader: &Shader, bitcode: &[u8], statistics: &[u8]) -> Vec<u8> {
    let mut parts = vec![
        features(shader),
        (b"ISG1", signature::part(shader, Declaration::Input)),
        (b"OSG1", signature::part(shader, Declaration::Output)),
    ];
    if !shader.third.elements.is_empty() {
        parts.push((b"PSG1", signature::part(shader, Declaration::PatchOrPrimitive)));
    }
    parts.push((b"PSV0", pipeline_state::part(shader)));
    parts.extend(shader.root_signature.as_ref().map(root_signature));
    parts.push((b"STAT", program(shader.profile, statistics)));
    parts.push(digest(bitcode));
    parts.push((b"DXIL", program(shader.profile, bitcode)));
    assemble(&parts)
}

pub(crate) fn write_library(library: &Library, module: &crate::bitcode::Module, statistics: &[u8]) -> Vec<u8> {
    let bitcode = crate::bitcode::write(module);
    let runtime_data = (b"RDAT", runtime_data::part(library, module));
    assemble(&[
        features(&library.whole),
        runtime_data,
        (b"STAT", program(library.whole.profile, statistics)),
        digest(&bitcode),
        (b"DXIL", program(library.whole.profile, &bitcode)),
    ])
}

fn features(shader: &Shader) -> (&'static [u8; 4], Bytes) {
    (b"SFI0", Bytes(shader.flags.features().to_le_bytes().to_vec()))
}

fn digest(bitcode: &[u8]) -> (&'static [u8; 4], Bytes) {
    const OF_BITCODE_ALONE: [u8; 4] = [0; 4];

    (b"HASH", Bytes([&OF_BITCODE_ALONE[..], &hash::md5(bitcode)].concat()))
}

pub(crate) fn write_root_signature(signature: &RootSignature) -> Vec<u8> {
    assemble(&[root_signature(signature)])
}

fn root_signature(signature: &RootSignature) -> (&'static [u8; 4], Bytes) {
    (b"RTS0", Bytes(signature.to_bytes()))
}

fn program(profile: Profile, bitcode: &[u8]) -> Bytes {
    const BITCODE_OFFSET: u32 = 16;

    let ShaderModel(major, minor) = profile.model;
    let (major, minor, size) = (u32::from(major), u32::from(minor), bitcode.len() as u32);
    let mut part = Bytes::default();
    part.words([(profile.stage.index() as u32) << 16 | major << 4 | minor, HEADER_WORDS + size / 4]);
    part.bytes(b"DXIL");
    part.words([1 << 8 | crate::numbers::dxil_version(profile.model), BITCODE_OFFSET, size]);
    part.bytes(bitcode);
    part
}

/// A part that has the header of another's program, and this bitcode.
pub(crate) fn with_bitcode(program: &[u8], bitcode: &[u8]) -> Vec<u8> {
    let mut part = [&program[..4 * HEADER_WORDS as usize], bitcode].concat();
    let (words, size) = (part.as_chunks_mut().0, bitcode.len() as u32);
    (words[1], words[5]) = ((HEADER_WORDS + size / 4).to_le_bytes(), size.to_le_bytes());
    part
}

fn assemble(parts: &[(&[u8; 4], Bytes)]) -> Vec<u8> {
    let mut container = Container::default();
    parts.iter().for_each(|(name, part)| container.set_part(**name, &part.0));
    container.to_bytes()
}
