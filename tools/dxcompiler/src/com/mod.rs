//! As much of COM as DXC's interfaces need.
//!
//! [`interface!`] declares an interface as a trait, and [`object!`] hands a value that implements some to the host. The
//! parameter types here stand for the pointers of the C++ declarations, and trust the host to pass valid ones or null.

mod guid;
mod interface;
mod object;
mod parameters;
mod status;
mod strings;

pub use guid::Guid;
pub use interface::{Answer, IUnknown, Interface, NoBase, Slots, Table, answer};
pub(crate) use interface::{interface, object};
pub use object::{Com, Entry, Face, Member, Raw, State};
pub use parameters::{Array, Bool, Borrowed, Out, OutObject};
pub use status::{Result, Status};
pub use strings::{NarrowText, WideChar, WideText, basic_string, task_memory, to_wide};
