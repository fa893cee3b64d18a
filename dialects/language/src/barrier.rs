//! The flags of HLSL's `Barrier`, and which of them go together.

use crate::node::{Granularity, NodeKind};

/// The `MEMORY_TYPE_FLAG` for writable resources.
pub const UAV_MEMORY: u32 = 1;
/// That for `groupshared` variables.
pub const GROUP_SHARED_MEMORY: u32 = 2;
/// That for the records that a node is given.
pub const NODE_INPUT_MEMORY: u32 = 4;
/// That for the records that a node sends on.
pub const NODE_OUTPUT_MEMORY: u32 = 8;
/// Stands for whatever memory the stage has.
pub const ALL_MEMORY: u32 = 15;

/// The `BARRIER_SEMANTIC_FLAG` that waits for the whole group.
pub const GROUP_SYNC: u32 = 1;
/// That which makes accesses visible to the group.
pub const GROUP_SCOPE: u32 = 2;
/// That which makes them visible to the device.
pub const DEVICE_SCOPE: u32 = 4;

const NODE_MEMORY: u32 = NODE_INPUT_MEMORY | NODE_OUTPUT_MEMORY;

/// What a barrier orders the accesses to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fenced {
    /// A set of `MEMORY_TYPE_FLAG`s.
    Memory(u32),
    /// One writable resource.
    Resource,
    Records(NodeKind),
}

/// The arguments of a call of `Barrier`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Barrier {
    pub fenced: Fenced,
    /// A set of `BARRIER_SEMANTIC_FLAG`s.
    pub semantics: u32,
}

impl Barrier {
    /// Why no stage can have it.
    pub fn fault(self) -> Option<&'static str> {
        let seen_by = match self.fenced {
            Fenced::Memory(memory) if memory > ALL_MEMORY => {
                return Some(
                    "invalid MemoryTypeFlags for Barrier operation; expected 0, ALL_MEMORY, or some combination of UAV_MEMORY, GROUP_SHARED_MEMORY, NODE_INPUT_MEMORY, NODE_OUTPUT_MEMORY flags",
                );
            }
            Fenced::Memory(0) => Granularity::Thread,
            Fenced::Memory(GROUP_SHARED_MEMORY) => Granularity::Group,
            Fenced::Memory(_) | Fenced::Resource => Granularity::Dispatch,
            Fenced::Records(kind) => kind.granularity()?,
        };
        Some(match self.semantics {
            flags if flags > GROUP_SYNC | GROUP_SCOPE | DEVICE_SCOPE => {
                "invalid SemanticFlags for Barrier operation; expected 0 or some combination of GROUP_SYNC, GROUP_SCOPE, DEVICE_SCOPE flags"
            }
            flags if flags & DEVICE_SCOPE != 0 && seen_by < Granularity::Dispatch => {
                "DEVICE_SCOPE needs memory that other groups can see"
            }
            flags if flags & GROUP_SCOPE != 0 && seen_by < Granularity::Group => {
                "GROUP_SCOPE needs memory that other threads can see"
            }
            _ => return None,
        })
    }

    /// The kinds of memory that it names one by one.
    fn named_memory(self) -> u32 {
        match self.fenced {
            Fenced::Memory(memory) if memory != ALL_MEMORY => memory,
            _ => 0,
        }
    }

    /// Whether only a stage whose threads form groups can have it.
    pub fn needs_group(self) -> bool {
        self.named_memory() & GROUP_SHARED_MEMORY != 0 || self.semantics & (GROUP_SYNC | GROUP_SCOPE) != 0
    }

    /// Whether only a node can have it.
    pub fn names_node_memory(self) -> bool {
        self.named_memory() & NODE_MEMORY != 0
    }
}
