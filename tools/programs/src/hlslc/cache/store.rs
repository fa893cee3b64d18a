//! A folder of entries that are named by hashes. Any number of processes may share it, and be killed at any moment.
//!
//! An entry appears by a rename, and begins with a checksum of its name and contents, so a damaged one is not found.
//! The folder has [`SHARDS`] subfolders with equal shares of the size. Trimming one does not read the others.

use crate::files::{self, Replacement};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

const SHARDS: usize = 64;
/// How exactly the time of an entry's last use is kept. A finer time would cost a write for each hit.
const USE_PRECISION: Duration = Duration::from_secs(3600);

pub type Key = [u8; blake3::OUT_LEN];

/// The hash of a list of byte strings.
pub fn key(parts: &[&[u8]]) -> Key {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    hasher.finalize().into()
}

pub struct Store {
    folder: PathBuf,
    shard_limit: u64,
    /// The size of each shard when it was last trimmed, and what this process has added since.
    sizes: [Mutex<Option<u64>>; SHARDS],
}

impl Store {
    pub fn open(folder: &Path, limit: u64) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        Ok(Self {
            folder: folder.to_owned(),
            shard_limit: limit / SHARDS as u64,
            sizes: [const { Mutex::new(None) }; _],
        })
    }

    fn shard(&self, name: &Key) -> (usize, PathBuf) {
        let index = usize::from(name[0]) % SHARDS;
        (index, self.folder.join(format!("{index:02x}")))
    }

    fn path(&self, name: &Key) -> PathBuf {
        self.shard(name).1.join(blake3::Hash::from(*name).to_hex().as_str())
    }

    pub fn get<T: DeserializeOwned>(&self, name: &Key) -> Option<T> {
        let mut file = File::open(self.path(name)).ok()?;
        let metadata = file.metadata().ok().filter(|metadata| metadata.len() <= self.shard_limit)?;
        let mut bytes = vec![0; metadata.len() as usize];
        file.read_exact(&mut bytes).ok()?;
        let (checksum, contents) = bytes.split_first_chunk()?;
        if metadata.modified().ok()?.elapsed().is_ok_and(|age| age > USE_PRECISION) {
            drop(file.set_modified(SystemTime::now()));
        }
        (*checksum == key(&[name, contents])).then(|| postcard::from_bytes(contents).ok())?
    }

    /// A cache that cannot be written only makes builds slower, so failures are not reported.
    pub fn put(&self, name: &Key, value: &impl Serialize) {
        let Ok(contents) = postcard::to_extend(value, Vec::new()) else { return };
        let (entry, (index, shard)) = ([&key(&[name, &contents]), &*contents].concat(), self.shard(name));
        let Ok(mut size) = self.sizes[index].lock() else { return };
        if size.is_none() {
            drop(fs::create_dir_all(&shard));
        }
        drop(Replacement::new(self.path(name), None, &*entry).and_then(Replacement::commit));
        let grown = size.map(|size| size + entry.len() as u64).filter(|&size| size <= self.shard_limit);
        *size = grown.or_else(|| self.trim(&shard).ok());
    }

    /// If a shard is too large, removes what was used longest ago, with some room to spare. Gives the size that is left.
    fn trim(&self, shard: &Path) -> io::Result<u64> {
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok().filter(|_| is_ours(&entry.file_name().to_string_lossy()))?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        };
        let mut entries: Vec<_> = fs::read_dir(shard)?.flatten().filter_map(describe).collect();
        let mut size = entries.iter().map(|(_, size, _)| size).sum();
        let goal = if size > self.shard_limit { self.shard_limit - self.shard_limit / 8 } else { size };
        entries.sort_unstable_by(|first, second| second.cmp(first));
        while let Some((_, length, path)) = entries.pop().filter(|_| size > goal) {
            drop(fs::remove_file(path));
            size -= length;
        }
        Ok(size)
    }
}

/// Whether a file is an entry, or half of one that a killed process has left. Nothing else is ever removed.
fn is_ours(name: &str) -> bool {
    blake3::Hash::from_hex(name).is_ok() || files::is_temporary(name)
}
