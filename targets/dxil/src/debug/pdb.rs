//! The PDB file: Microsoft's multi-stream format, of which a shader uses two streams.

use crate::container::{Bytes, Fields};
use crate::error::{ReadError, Result};

const MAGIC: &[u8; 32] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
const HEADER_STREAM: usize = 1;
const CONTAINER_STREAM: usize = 5;

/// The debug information of a DXIL shader, as a file of its own.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Pdb {
    /// The name by which the shader's container refers to it.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Pdb {
    /// Whether `bytes` start as a PDB does.
    pub fn is_one(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// The hash of the shader that a PDB is for, and the container that holds the debug parts.
    pub fn contents(bytes: &[u8]) -> Result<([u8; 16], Vec<u8>)> {
        let corrupt = |reason: &str| ReadError::Pdb(reason.to_owned());
        if !Self::is_one(bytes) {
            return Err(corrupt("it does not start as one"));
        }
        let [header, container] = streams(bytes).map_err(|_| corrupt("its streams are cut short or misplaced"))?;
        let hash = header.get(12..).and_then(|rest| rest.first_chunk()).ok_or_else(|| corrupt("it has no header"))?;
        Ok((*hash, container))
    }
}

fn streams(bytes: &[u8]) -> Result<[Vec<u8>; 2]> {
    const ABSENT: u32 = u32::MAX;

    let file = Fields::new(bytes, "the PDB");
    let [block_size, _, _, directory_size, _, directory_list] = file.at(MAGIC.len() as u32)?.words()?;
    let block = |number: u32| file.at(number.saturating_mul(block_size));
    // Reading the size first refuses one that the file cannot hold.
    let gather = |numbers: &mut Fields<'_>, size: u32| {
        let mut data = Vec::with_capacity({ file }.bytes(size)?.len());
        while data.len() < size as usize {
            data.extend(block(numbers.word()?)?.bytes(block_size.min(size - data.len() as u32))?);
        }
        Ok::<_, ReadError>(data)
    };
    let directory = gather(&mut block(directory_list)?, directory_size)?;
    let mut sizes = Fields::new(&directory, "the directory");
    let count = sizes.word()?;
    let mut numbers = sizes.at(count.saturating_mul(4))?;
    let mut streams = vec![Vec::new(); CONTAINER_STREAM + 1];
    for stream in streams.iter_mut().take(count as usize) {
        *stream = gather(&mut numbers, Some(sizes.word()?).filter(|&size| size != ABSENT).unwrap_or(0))?;
    }
    Ok([HEADER_STREAM, CONTAINER_STREAM].map(|index| std::mem::take(&mut streams[index])))
}

/// A file of blocks.
struct Blocks {
    file: Vec<u8>,
    size: usize,
}

impl Blocks {
    /// Adds data in whole blocks, and lists their numbers. Two blocks of every `size` are kept for the maps of free
    /// blocks, which stay zero since none is.
    fn add(&mut self, data: &[u8], numbers: &mut Bytes) {
        for chunk in data.chunks(self.size) {
            if self.file.len() / self.size % self.size == 1 {
                self.file.resize(self.file.len() + 2 * self.size, 0);
            }
            numbers.word((self.file.len() / self.size) as u32);
            self.file.extend(chunk);
            self.file.resize(self.file.len().next_multiple_of(self.size), 0);
        }
    }
}

pub(super) fn write(hash: [u8; 16], container: &[u8]) -> Vec<u8> {
    const VERSION: u32 = 20_000_404;
    const FREE_MAP: u32 = 1;
    /// A table of stream names with room for one and none in it, and no features.
    const NO_NAMES: [u32; 7] = [0, 0, 1, 0, 0, 0, 0];

    let mut header = Bytes::default();
    header.words([VERSION, 0, 1]);
    header.bytes(&hash);
    header.words(NO_NAMES);
    let mut streams = [&[][..]; CONTAINER_STREAM + 1];
    (streams[HEADER_STREAM], streams[CONTAINER_STREAM]) = (&header.0, container);

    // One block lists the blocks of the directory, which limits what small blocks can hold.
    let size = if container.len() < 4 << 20 { 512 } else { 4096 };
    let (mut blocks, [mut directory, mut list, mut root]) =
        (Blocks { file: vec![0; size], size }, <[Bytes; 3]>::default());
    directory.word(streams.len() as u32);
    directory.words(streams.map(|stream| stream.len() as u32));
    streams.iter().for_each(|stream| blocks.add(stream, &mut directory));
    blocks.add(&directory.0, &mut list);
    blocks.add(&list.0, &mut root);

    let mut first = Bytes(MAGIC.to_vec());
    first.words([size as u32, FREE_MAP, (blocks.file.len() / size) as u32, directory.length(), 0]);
    first.bytes(&root.0);
    blocks.file[..first.0.len()].copy_from_slice(&first.0);
    blocks.file
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_goes_around_the_maps_of_free_blocks() {
        for length in [1, 512, 300_000, 5 << 20] {
            let container: Vec<u8> = (0..length).map(|index| (index % 251) as u8 + 1).collect();
            let file = write([7; 16], &container);
            assert_eq!(Pdb::contents(&file), Ok(([7; 16], container)));
            assert!(length != 300_000 || file[513 * 512..515 * 512] == [0; 1024]);
        }
    }

    #[test]
    fn a_file_that_is_cut_short_is_refused() {
        let file = write([7; 16], &[1; 2000]);
        assert!((0..file.len() - 512).all(|length| Pdb::contents(&file[..length]).is_err()));
    }
}
