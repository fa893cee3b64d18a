//! The one safe layer over MLIR: contexts, handles, tables of operations, building and structured control flow.
//!
//! A compilation has one [`OwnedModule`], with an MLIR context of its own. Handles ([`Op`], [`Value`], [`Type`], …)
//! are `Copy`, borrow from it, and compare and hash by identity. Nothing that reaches an output may depend on the
//! order of their addresses, or on the order of a value's uses.
//!
//! MLIR is packaged without assertions, so this crate makes the checks, and panics where MLIR would corrupt memory.
//! An erased operation stays allocated until [`OwnedModule::release_erased`], so a handle to one is harmless.
//!
//! To write a pass, start from these:
//!
//! | To | Use |
//! |---|---|
//! | Go through the code | [`Module::functions`], [`Op::walk`], [`Block::ops`] |
//! | Recognise an operation | [`Op::is`], [`Op::kind`], [`Value::defined_by`], and [`Op::get`] with a [key](property) |
//! | Make one | [`Builder`], or the folding builder of the `hlsl` dialect |
//! | Replace one | [`Op::replace_with`], [`Op::erase`] |
//! | Follow values through branches and loops | [`control::Join`] |
//! | Refuse a program | [`Op::error`] |
//! | Declare operations of your own | [`operations!`], [`OpInfo`] |

#![allow(unsafe_code)]

mod attribute;
mod block;
mod builder;
mod context;
pub mod control;
pub mod debug;
mod error;
mod ffi;
mod fingerprint;
mod handle;
pub mod inline_spirv;
mod location;
mod module;
mod op;
pub mod opt;
pub mod property;
mod read;
pub mod subobject;
mod table;
mod types;
mod upstream;
mod value;
pub mod verify;

pub use attribute::{Attribute, AttributeKind};
pub use block::Block;
pub use builder::{Builder, InsertionPoint, Mapping};
pub use context::Context;
pub use error::{Error, Message, Position, Result};
pub use handle::List;
pub use location::Location;
pub use module::{Module, OwnedModule, Printing};
pub use op::Op;
pub use table::{Dialect, DialectTable, Effects, OpInfo, OpKind, Rest, Role};
pub use types::{Member, Space, Type, TypeKind};
pub use value::{Use, Value};

/// A short list of values, such as operands, that needs no allocation.
pub type Values<'c> = smallvec::SmallVec<[Value<'c>; 4]>;

/// A short list of types.
pub type Types<'c> = smallvec::SmallVec<[Type<'c>; 4]>;
