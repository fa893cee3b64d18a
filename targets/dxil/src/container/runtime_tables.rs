//! Reads the `RDAT` part of a library: its functions with the resources that each uses, and its subobjects.

use super::{Container, Fields};
use crate::error::{ReadError, Result};
use hlsl_language::{Keyword, RegisterClass};

const STRINGS: u32 = 1;
const INDICES: u32 = 2;
const RESOURCES: u32 = 3;
const FUNCTIONS: u32 = 4;
const SUBOBJECTS: u32 = 6;

/// An exported function or an entry point of a library.
#[derive(Clone, Debug)]
pub struct LibraryFunction {
    /// As the module has it, which may be mangled.
    pub name: String,
    pub source_name: String,
    /// The number of its [`Stage`](hlsl_language::Stage).
    pub stage: u32,
    /// The class, and the number within it, of each resource that it uses.
    pub resources: Vec<(RegisterClass, u32)>,
    /// As in the `SFI0` part.
    pub features: u64,
}

impl Container<'_> {
    /// What a library defines.
    pub fn library_functions(&self) -> Result<Vec<LibraryFunction>> {
        RuntimeTables::read(self.part(*b"RDAT").ok_or(ReadError::MissingPart(*b"RDAT"))?)?.functions()
    }
}

pub(crate) struct RuntimeTables<'a>(Vec<(u32, Fields<'a>)>);

impl<'a> RuntimeTables<'a> {
    pub(crate) fn read(part: &'a [u8]) -> Result<Self> {
        const NAME: &str = "the RDAT part";

        let whole = Fields::new(part, NAME);
        let mut header = whole;
        let [_version, count] = header.words()?;
        let table = |_| {
            let mut fields = whole.at(header.word()?)?;
            let [kind, size] = fields.words()?;
            Ok((kind, Fields::new(fields.bytes(size)?, NAME)))
        };
        (0..count).map(table).collect::<Result<_>>().map(Self)
    }

    /// A table that is absent reads as one with no records.
    fn table(&self, kind: u32) -> Fields<'a> {
        self.0.iter().find(|table| table.0 == kind).map_or(Fields::new(&[0; 8], "the RDAT part"), |table| table.1)
    }

    fn records<const N: usize>(&self, kind: u32) -> Result<Vec<[u32; N]>> {
        let mut table = self.table(kind);
        let [count, stride] = table.words()?;
        (0..count).map(|_| Fields::new(table.bytes(stride)?, "a record of the RDAT part").words()).collect()
    }

    pub(crate) fn text(&self, offset: u32) -> Result<String> {
        self.table(STRINGS).at(offset)?.text()
    }

    pub(crate) fn indices(&self, place: u32) -> Result<Vec<u32>> {
        if place == u32::MAX {
            return Ok(Vec::new());
        }
        let mut fields = self.table(INDICES).at(place.saturating_mul(4))?;
        (0..fields.word()?).map(|_| fields.word()).collect()
    }

    fn functions(&self) -> Result<Vec<LibraryFunction>> {
        let resources = self.records(RESOURCES)?;
        let resource = |place| {
            resources
                .get(place as usize)
                .and_then(|&[class, _, id]: &[u32; 3]| Some((*RegisterClass::ALL.get(class as usize)?, id)))
        };
        let function = |[name, source_name, used, _, stage, _, _, low, high]: [u32; 9]| {
            Ok(LibraryFunction {
                name: self.text(name)?,
                source_name: self.text(source_name)?,
                stage,
                resources: self.indices(used)?.into_iter().filter_map(resource).collect(),
                features: u64::from(high) << 32 | u64::from(low),
            })
        };
        self.records(FUNCTIONS)?.into_iter().map(function).collect()
    }

    /// The kind, the name, and four words whose meaning follows from the kind.
    pub(crate) fn subobjects(&self) -> Result<Vec<[u32; 6]>> {
        self.records(SUBOBJECTS)
    }
}
