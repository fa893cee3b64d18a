//! The `SRCI` part: the names of the sources, their compressed texts, and the arguments.

use super::Origin;
use super::read::{DebugInfo, texts};
use crate::container::{Bytes, Fields};
use crate::error::{ReadError, Result};

const CONTENTS: u32 = 0;
const NAMES: u32 = 1;
const ARGUMENTS: u32 = 2;

const ZLIB: u32 = 1;
const FASTEST: u8 = 1;

/// Adds a block that starts with its own size, which is a multiple of four.
fn sized(part: &mut Bytes, fill: impl FnOnce(&mut Bytes)) {
    let mut block = Bytes::default();
    fill(&mut block);
    block.pad_to_word();
    part.word(4 + block.length());
    part.bytes(&block.0);
}

pub(super) fn write(Origin { sources, arguments }: Origin<'_>) -> Vec<u8> {
    let [mut names, mut contents, mut pairs, mut part] = <[Bytes; 4]>::default();
    for &(name, text) in sources {
        sized(&mut names, |entry| {
            entry.words([0, name.len() as u32 + 1, text.len() as u32 + 1]);
            entry.text(name);
        });
        sized(&mut contents, |entry| {
            entry.words([0, text.len() as u32 + 1]);
            entry.text(text);
        });
    }
    arguments.iter().flat_map(|(name, value)| [name, value]).for_each(|text| _ = pairs.text(text));
    let (count, compressed) = (sources.len() as u32, miniz_oxide::deflate::compress_to_vec_zlib(&contents.0, FASTEST));

    sized(&mut part, |part| {
        part.word(3 << 16);
        sized(part, |section| {
            section.words([NAMES << 16, 0, count]);
            // This size has only 16 bits, and the entries follow it unaligned. Our reader does without it.
            section.bytes(&(names.length() as u16).to_le_bytes());
            section.bytes(&names.0);
        });
        sized(part, |section| {
            section.word(CONTENTS << 16);
            sized(section, |header| {
                header.words([ZLIB << 16, compressed.len() as u32, contents.length(), count]);
                header.bytes(&compressed);
            });
        });
        sized(part, |section| {
            section.words([ARGUMENTS << 16, 0, pairs.length(), arguments.len() as u32]);
            section.bytes(&pairs.0);
        });
    });
    part.0
}

/// The next block that starts with its own size, after that size.
fn next_sized<'a>(fields: &mut Fields<'a>) -> Result<Fields<'a>> {
    let size = fields.word()?.saturating_sub(4);
    Ok(Fields::new(fields.bytes(size)?, "an entry of the sources"))
}

/// The texts of entries. After its own size, each has flags, the size of its text, `extra` bytes and the text.
fn entries(mut fields: Fields<'_>, count: u32, extra: u32) -> Result<Vec<String>> {
    let entry = |_| {
        let mut entry = next_sized(&mut fields)?;
        let [_, size] = entry.words()?;
        Ok(String::from_utf8_lossy(entry.at(extra)?.bytes(size.saturating_sub(1))?).into_owned())
    };
    (0..count).map(entry).collect()
}

pub(super) fn read(part: &[u8], info: &mut DebugInfo) -> Result<()> {
    let corrupt = |reason: &str| ReadError::Container(reason.to_owned());
    let (mut part, mut names, mut contents) = (Fields::new(part, "the sources' part"), Vec::new(), Vec::new());
    let [_, sections] = part.words()?;
    for _ in 0..sections >> 16 {
        let mut section = next_sized(&mut part)?;
        match section.word()? >> 16 {
            NAMES => {
                let [_, count] = section.words()?;
                names = entries(section.at(2)?, count, 4)?;
            }
            CONTENTS => {
                let [_, compression, size, full_size, count] = section.words()?;
                let stored = section.bytes(size)?;
                let data = match compression >> 16 {
                    ZLIB => miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(stored, full_size as usize)
                        .map_err(|_| corrupt("its sources cannot be decompressed"))?,
                    _ => stored.to_vec(),
                };
                contents = entries(Fields::new(&data, "a source"), count, 0)?;
            }
            ARGUMENTS => {
                let [_, size, count] = section.words()?;
                let mut texts = texts(section.bytes(size)?);
                info.arguments = (0..count).map_while(|_| texts.next().zip(texts.next())).collect();
            }
            _ => {}
        }
    }
    if names.len() != contents.len() {
        return Err(corrupt("it has not as many sources as names for them"));
    }
    info.sources = names.into_iter().zip(contents).collect();
    Ok(())
}
