//! A container as a list of named parts.

use super::{Bytes, hash};
use crate::error::{ReadError, Result};
use std::borrow::Cow;

const MAGIC: &[u8; 4] = b"DXBC";
const CHECKSUM: std::ops::Range<usize> = 4..20;
const VERSION: u32 = 1;
const HEADER_SIZE: u32 = 32;
const PART_HEADER_SIZE: u32 = 8;

/// The four characters that name a part, such as `*b"DXIL"`.
pub type PartName = [u8; 4];

/// The parts of a container from any compiler. They borrow from the bytes that were parsed.
#[derive(Clone, Debug, Default)]
pub struct Container<'a> {
    parts: Vec<(PartName, Cow<'a, [u8]>)>,
}

impl<'a> Container<'a> {
    /// Whether `bytes` start as a container does.
    pub fn is_one(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// Checks the sizes and the checksum. A container that was never signed is accepted.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let bytes = whole(bytes)?;
        // Zeros stand for no checksum, and ones or twos ask Direct3D to do without.
        let is_placeholder = (0..=2).any(|byte| bytes[CHECKSUM] == [byte; 16]);
        if !is_placeholder && bytes[CHECKSUM] != hash::checksum(&bytes[CHECKSUM.end..]) {
            return Err(ReadError::Checksum);
        }
        Self::parse_ignoring_checksum(bytes)
    }

    /// Checks only the sizes, for a container that has been edited and is to be signed again.
    pub fn parse_ignoring_checksum(bytes: &'a [u8]) -> Result<Self> {
        let mut header = Fields::new(whole(bytes)?, "the header");
        let contents = header;
        let [_, _, _, _, _, version, _, count] = header.words()?;
        if version != VERSION {
            return Err(ReadError::Container(format!("its version is {}.{}", version & 0xFFFF, version >> 16)));
        }
        let mut total = 0;
        let mut part = |_| {
            let mut fields = contents.named("a part").at(header.word()?)?;
            let [name, size] = fields.words()?;
            let data = fields.bytes(size)?;
            total += data.len();
            if total > bytes.len() {
                return Err(ReadError::Container("its parts overlap".to_owned()));
            }
            Ok((name.to_le_bytes(), Cow::Borrowed(data)))
        };
        Ok(Self { parts: (0..count).map(&mut part).collect::<Result<_>>()? })
    }

    /// Takes a container, the parts of a reflection blob, a PDB, a program with its header, or bitcode alone.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut container = Self::default();
        match bytes.first_chunk() {
            Some(b"STAT" | b"DXIL" | b"ILDB") => {
                let mut fields = Fields::new(bytes, "a part");
                while !fields.rest.is_empty() {
                    let [name, size] = fields.words()?;
                    container.parts.push((name.to_le_bytes(), fields.bytes(size)?.into()));
                }
            }
            Some(b"BC\xC0\xDE") => container.set_part(*b"DXIL", super::program(Default::default(), bytes).0),
            _ if crate::Pdb::is_one(bytes) => {
                let (_, inner) = crate::Pdb::contents(bytes)?;
                container
                    .parts
                    .extend(Container::parse(&inner)?.parts().map(|(name, part)| (name, part.to_vec().into())));
            }
            _ if !Self::is_one(bytes) && program_bitcode(bytes).is_ok() => container.set_part(*b"DXIL", bytes),
            _ => return Self::parse(bytes),
        }
        Ok(container)
    }

    /// The parts, in their order.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = (PartName, &[u8])> {
        self.parts.iter().map(|(name, data)| (*name, &**data))
    }

    /// The first part of this name.
    pub fn part(&self, name: PartName) -> Option<&[u8]> {
        self.parts().find(|part| part.0 == name).map(|part| part.1)
    }

    /// Replaces a part, or adds it at the end.
    pub fn set_part(&mut self, name: PartName, data: impl Into<Cow<'a, [u8]>>) {
        match self.parts.iter_mut().find(|part| part.0 == name) {
            Some(part) => part.1 = data.into(),
            // Private data may have any length, so it stays last, where it misaligns nothing.
            None => {
                let is_last = self.parts.last().is_some_and(|last| last.0 == *b"PRIV");
                self.parts.insert(self.parts.len() - usize::from(is_last), (name, data.into()));
            }
        }
    }

    /// Gives what the part held, if it was there.
    pub fn remove_part(&mut self, name: PartName) -> Option<Cow<'a, [u8]>> {
        let place = self.parts.iter().position(|part| part.0 == name)?;
        Some(self.parts.remove(place).1)
    }

    /// The container, signed with its checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        let count = self.parts.len() as u32;
        let mut size = HEADER_SIZE + 4 * count;
        let mut offsets = Vec::new();
        for (_, part) in self.parts() {
            offsets.push(size);
            size += PART_HEADER_SIZE + part.len() as u32;
        }

        let mut container = Bytes(Vec::with_capacity(size as usize));
        container.bytes(MAGIC);
        container.bytes(&[0; CHECKSUM.end - CHECKSUM.start]);
        container.words([VERSION, size, count]);
        container.words(offsets);
        for (name, part) in self.parts() {
            container.bytes(&name);
            container.word(part.len() as u32);
            container.bytes(part);
        }
        Self::sign(&mut container.0).expect("the header was just written");
        container.0
    }

    /// Gives stored bytes their checksum, and changes nothing else.
    pub fn sign(bytes: &mut [u8]) -> Result<()> {
        let checksum = hash::checksum(&whole(bytes)?[CHECKSUM.end..]);
        bytes[CHECKSUM].copy_from_slice(&checksum);
        Ok(())
    }

    /// The bitcode in a part that holds a program: `DXIL`, `ILDB` or `STAT`.
    pub fn bitcode(&self, name: PartName) -> Result<&[u8]> {
        program_bitcode(self.part(name).ok_or(ReadError::MissingPart(name))?)
    }

    /// The bitcode that says most about resources. Without a `STAT` part, it may lack their names and types.
    pub fn reflected_bitcode(&self) -> Result<&[u8]> {
        self.bitcode(*b"STAT").or_else(|_| self.bitcode(*b"ILDB")).or_else(|_| self.bitcode(*b"DXIL"))
    }
}

/// The bytes that the header claims. Others may follow them.
fn whole(bytes: &[u8]) -> Result<&[u8]> {
    if !Container::is_one(bytes) {
        return Err(ReadError::NotAContainer);
    }
    let declared = Fields::new(bytes, "the header").words().map_or(0, |[.., size]: [u32; 7]| size);
    let declared = declared.max(HEADER_SIZE) as usize;
    bytes.get(..declared).ok_or(ReadError::Truncated { actual: bytes.len(), declared })
}

/// The bitcode after the header of a program.
pub(crate) fn program_bitcode(part: &[u8]) -> Result<&[u8]> {
    const BITCODE_HEADER: u32 = 8;

    let fields = Fields::new(part, "the program").at(BITCODE_HEADER)?;
    let [magic, _, offset, size] = { fields }.words()?;
    if magic.to_le_bytes() != *b"DXIL" {
        return Err(ReadError::Container("the program has no header".to_owned()));
    }
    fields.at(offset)?.bytes(size)
}

/// Reads little-endian fields one after another.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'a> {
    rest: &'a [u8],
    /// What an error calls the bytes.
    name: &'static str,
}

impl<'a> Fields<'a> {
    pub(crate) fn new(bytes: &'a [u8], name: &'static str) -> Self {
        Self { rest: bytes, name }
    }

    fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    fn too_short(self) -> ReadError {
        ReadError::Container(format!("{} is cut short", self.name))
    }

    /// The fields from `offset` bytes further on.
    pub(crate) fn at(mut self, offset: u32) -> Result<Self> {
        self.bytes(offset).map(|_| self)
    }

    pub(crate) fn bytes(&mut self, count: u32) -> Result<&'a [u8]> {
        self.rest.split_off(..count as usize).ok_or_else(|| self.too_short())
    }

    /// The text up to its terminator.
    pub(crate) fn text(self) -> Result<String> {
        let text = std::ffi::CStr::from_bytes_until_nul(self.rest).map_err(|_| self.too_short())?;
        Ok(text.to_string_lossy().into_owned())
    }

    pub(crate) fn word(&mut self) -> Result<u32> {
        self.words().map(|[word]| word)
    }

    pub(crate) fn words<const N: usize>(&mut self) -> Result<[u32; N]> {
        let words = self.bytes(4 * N as u32)?.as_chunks().0;
        Ok(std::array::from_fn(|index| u32::from_le_bytes(words[index])))
    }
}
