//! The tables of the `RDAT` part. Each holds a thing once, and gives the same place for it again.

use crate::container::Bytes;
use rustc_hash::FxHashMap;

/// What stands for no string, list or record.
pub(super) const NONE: u32 = u32::MAX;

/// The kinds of table, in the order in which they are written, with their numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Strings,
    Resources,
    Functions,
    Lists,
    Bytes,
    Subobjects,
    NodeIds,
    NodeAttributes,
    PortAttributes,
    Ports,
    Nodes,
}

impl Kind {
    pub(super) fn number(self) -> u32 {
        match self {
            Self::Strings => 1,
            Self::Lists => 2,
            Self::Resources => 3,
            Self::Functions => 4,
            Self::Bytes => 5,
            Self::Subobjects => 6,
            Self::NodeIds => 7,
            Self::PortAttributes => 8,
            Self::NodeAttributes => 9,
            Self::Ports => 10,
            Self::Nodes => 11,
        }
    }
}

#[derive(Default)]
struct Table {
    bytes: Bytes,
    /// The bytes in each record, if it is a table of records.
    stride: Option<u32>,
    offsets: FxHashMap<Vec<u8>, u32>,
}

pub(super) struct Tables(std::collections::BTreeMap<Kind, Table>);

impl Tables {
    pub(super) fn new() -> Self {
        let mut tables = Self(Default::default());
        tables.string("");
        tables
    }

    /// Gives the offset in bytes.
    pub(super) fn add(&mut self, kind: Kind, bytes: Vec<u8>) -> u32 {
        let table = self.0.entry(kind).or_default();
        *table.offsets.entry(bytes).or_insert_with_key(|bytes| {
            let offset = table.bytes.length();
            table.bytes.bytes(bytes);
            offset
        })
    }

    pub(super) fn string(&mut self, text: &str) -> u32 {
        self.add(Kind::Strings, text.bytes().chain([0]).collect())
    }

    pub(super) fn list(&mut self, words: &[u32]) -> u32 {
        let counted = [words.len() as u32].into_iter().chain(words.iter().copied());
        self.add(Kind::Lists, counted.flat_map(u32::to_le_bytes).collect()) / 4
    }

    pub(super) fn list_unless_empty(&mut self, words: &[u32]) -> u32 {
        if words.is_empty() { NONE } else { self.list(words) }
    }

    /// Gives the record's number. All of a kind have the same length.
    pub(super) fn record(&mut self, kind: Kind, words: &[u32]) -> u32 {
        let stride = 4 * words.len() as u32;
        self.0.entry(kind).or_default().stride = Some(stride);
        self.add(kind, words.iter().flat_map(|word| word.to_le_bytes()).collect()) / stride
    }

    pub(super) fn into_part(self) -> Bytes {
        const VERSION: u32 = 0x10;

        let (mut part, mut contents) = (Bytes::default(), Bytes::default());
        let count = self.0.len() as u32;
        part.words([VERSION, count]);
        for (kind, mut table) in self.0 {
            part.word(4 * (2 + count) + contents.length());
            let header: Vec<_> = table.stride.into_iter().flat_map(|it| [table.bytes.length() / it, it]).collect();
            table.bytes.pad_to_word();
            contents.words([kind.number(), 4 * header.len() as u32 + table.bytes.length()]);
            contents.words(header);
            contents.bytes(&table.bytes.0);
        }
        part.bytes(&contents.0);
        part
    }
}
