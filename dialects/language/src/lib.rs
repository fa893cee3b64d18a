//! The facts of HLSL that the front end and the dialects share. Nothing here knows MLIR.

mod keywords;
mod options;
mod profile;
mod resource;
mod scalar;

pub use keywords::Keyword;
pub use options::*;
pub use profile::*;
pub use resource::*;
pub use scalar::*;
