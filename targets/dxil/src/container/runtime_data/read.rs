//! Reads the `RDAT` part of a library: its functions with the resources that each uses, and its subobjects.

use super::tables::{Kind, NONE};
use crate::budget::Budget;
use crate::container::{Container, Fields};
use crate::error::{ReadError, Result};
use hlsl_language::{Keyword, RegisterClass};
use rustc_hash::FxHashMap;

/// An exported function or an entry point of a library.
#[derive(Clone, Debug)]
#[non_exhaustive]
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

const NAME: &str = "the RDAT part";

pub(crate) struct RuntimeTables<'a> {
    /// Each with the number of its kind.
    tables: FxHashMap<u32, Fields<'a>>,
    /// Any number of records may name one text or list.
    budget: Budget,
}

impl<'a> RuntimeTables<'a> {
    pub(crate) fn read(part: &'a [u8]) -> Result<Self> {
        let whole = Fields::new(part, NAME);
        let mut header = whole;
        let [_version, count] = header.words()?;
        let table = |_| {
            let mut fields = whole.at(header.word()?)?;
            let [kind, size] = fields.words()?;
            Ok((kind, Fields::new(fields.bytes(size)?, NAME)))
        };
        Ok(Self { tables: (0..count).map(table).collect::<Result<_>>()?, budget: Budget::for_input(part.len()) })
    }

    /// A table that is absent reads as one with no records.
    fn table(&self, kind: Kind) -> Fields<'a> {
        self.tables.get(&kind.number()).copied().unwrap_or(Fields::new(&[0; 8], NAME))
    }

    fn records<const N: usize>(&self, kind: Kind) -> Result<Vec<[u32; N]>> {
        let mut table = self.table(kind);
        let [count, stride] = table.words()?;
        (0..count).map(|_| Fields::new(table.bytes(stride)?, "a record of the RDAT part").words()).collect()
    }

    pub(crate) fn text(&self, offset: u32) -> Result<String> {
        let text = self.table(Kind::Strings).at(offset)?.text()?;
        self.budget.spend(size_of::<String>() + text.len()).map(|()| text)
    }

    pub(crate) fn indices(&self, place: u32) -> Result<Vec<u32>> {
        if place == NONE {
            return Ok(Vec::new());
        }
        let mut fields = self.table(Kind::Lists).at(place.saturating_mul(4))?;
        let indices: Vec<_> = (0..fields.word()?).map(|_| fields.word()).collect::<Result<_>>()?;
        self.budget.spend(size_of_val(&indices[..])).map(|()| indices)
    }

    fn functions(&self) -> Result<Vec<LibraryFunction>> {
        let resources = self.records(Kind::Resources)?;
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
        self.records(Kind::Functions)?.into_iter().map(function).collect()
    }

    /// The kind, the name, and four words whose meaning follows from the kind.
    pub(crate) fn subobjects(&self) -> Result<Vec<[u32; 6]>> {
        self.records(Kind::Subobjects)
    }
}
