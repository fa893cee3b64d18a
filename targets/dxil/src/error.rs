//! What goes wrong in reading.

/// Why stored bytes could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    #[error("not a DXIL container")]
    NotAContainer,
    #[error("the container is truncated: it has {actual} of {declared} bytes")]
    Truncated { actual: usize, declared: usize },
    #[error("the container is corrupt: its checksum does not match its contents")]
    Checksum,
    #[error("the container has no '{}' part", String::from_utf8_lossy(.0))]
    MissingPart(crate::PartName),
    #[error("the container is corrupt: {0}")]
    Container(String),
    #[error("the PDB is corrupt: {0}")]
    Pdb(String),
    #[error("the bitcode is corrupt: {0}")]
    Bitcode(String),
    #[error("the program's metadata is corrupt: {0}")]
    Metadata(String),
    #[error("root signature error - {0}")]
    RootSignature(String),
    #[error("the program holds {0}, which is not supported")]
    Unsupported(String),
    #[error("the contents are corrupt: they stand for far more than their size allows")]
    TooLarge,
}

pub(crate) type Result<T> = std::result::Result<T, ReadError>;
