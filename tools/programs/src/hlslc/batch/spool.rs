//! Holds what each job gives on the disk until all have ended, so that memory does not grow with their number.

use crate::files;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Mutex;

/// Where some bytes are in a [`Spool`].
#[derive(Clone, Copy, Default)]
pub struct Piece {
    start: u64,
    pub length: u32,
}

impl Piece {
    pub fn skip(self, count: u32) -> Self {
        Self { start: self.start + u64::from(count), length: self.length - count }
    }
}

/// A file without a name, of which a killed build leaves nothing.
pub struct Spool(Mutex<File>);

impl Spool {
    pub fn beside(path: &Path) -> io::Result<Self> {
        let (name, file) = files::create_beside(path)?;
        std::fs::remove_file(name).map(|()| Self(Mutex::new(file)))
    }

    pub fn push(&self, bytes: &[u8]) -> io::Result<Piece> {
        let mut file = self.0.lock().expect("no writer panics");
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes).map(|()| Piece { start, length: bytes.len() as u32 })
    }

    /// Reads some bytes and then pieces, as one stream.
    pub fn read<'s>(&'s self, first: &'s [u8], pieces: impl Iterator<Item = Piece> + 's) -> impl Read + 's {
        first.chain(Reader { spool: self, pieces, current: Piece::default() })
    }
}

struct Reader<'s, I> {
    spool: &'s Spool,
    pieces: I,
    current: Piece,
}

impl<I: Iterator<Item = Piece>> Read for Reader<'_, I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.current.length == 0 {
            let Some(next) = self.pieces.next() else { return Ok(0) };
            self.current = next;
        }
        let count = buffer.len().min(self.current.length as usize);
        let mut file = self.spool.0.lock().expect("no reader panics");
        file.seek(SeekFrom::Start(self.current.start))?;
        file.read_exact(&mut buffer[..count])?;
        self.current = self.current.skip(count as u32);
        Ok(count)
    }
}
