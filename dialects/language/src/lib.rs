//! The facts of HLSL that the front end and the dialects share. Nothing here knows MLIR.

pub mod barrier;
mod constant;
mod debug;
pub mod intrinsic;
mod keywords;
pub mod node;
mod numeric;
mod options;
mod primitives;
mod profile;
pub mod ray;
mod resource;
mod scalar;
mod subobject;

pub use constant::Constant;
pub use debug::*;
pub use intrinsic::{AtomicOperation, Intrinsic};
pub use keywords::Keyword;
pub use numeric::*;
pub use options::*;
pub use primitives::*;
pub use profile::*;
pub use resource::*;
pub use scalar::*;
pub use subobject::*;
