//! The nodes of work graphs: the objects that they take, and what their attributes say.

use crate::keywords::serialize_as_text;
use crate::{Keyword, Scalar, keywords};
use serde::{Deserialize, Serialize};

keywords! {
    /// How the records for a node become threads, in the order of DXIL's numbers.
    #[derive(Default)]
    pub enum Launch {
        /// A grid of groups for each record.
        #[default]
        Broadcasting = "broadcasting",
        /// A group for several records.
        Coalescing = "coalescing",
        /// A thread for each record.
        Thread = "thread",
    }
}

/// Which threads share some records, from the fewest up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Granularity {
    Thread,
    Group,
    Dispatch,
}

keywords! {
    /// What an object of a work graph is.
    pub enum NodeKind {
        DispatchInput = "dispatch_input",
        WritableDispatchInput = "writable_dispatch_input",
        GroupInput = "group_input",
        WritableGroupInput = "writable_group_input",
        ThreadInput = "thread_input",
        WritableThreadInput = "writable_thread_input",
        EmptyInput = "empty_input",
        Output = "node_output",
        OutputArray = "node_output_array",
        EmptyOutput = "empty_output",
        EmptyOutputArray = "empty_output_array",
        GroupRecords = "group_records",
        ThreadRecords = "thread_records",
    }
}

serialize_as_text!(Launch: Launch::from_word, NodeKind: NodeKind::from_word);

impl NodeKind {
    /// The name of its type in HLSL.
    pub fn name(self) -> &'static str {
        match self {
            Self::DispatchInput => "DispatchNodeInputRecord",
            Self::WritableDispatchInput => "RWDispatchNodeInputRecord",
            Self::GroupInput => "GroupNodeInputRecords",
            Self::WritableGroupInput => "RWGroupNodeInputRecords",
            Self::ThreadInput => "ThreadNodeInputRecord",
            Self::WritableThreadInput => "RWThreadNodeInputRecord",
            Self::EmptyInput => "EmptyNodeInput",
            Self::Output => "NodeOutput",
            Self::OutputArray => "NodeOutputArray",
            Self::EmptyOutput => "EmptyNodeOutput",
            Self::EmptyOutputArray => "EmptyNodeOutputArray",
            Self::GroupRecords => "GroupNodeOutputRecords",
            Self::ThreadRecords => "ThreadNodeOutputRecords",
        }
    }

    /// The kind whose type HLSL names so.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }

    /// Whether a node can take it as its input.
    pub fn is_input(self) -> bool {
        self <= Self::EmptyInput
    }

    /// Whether it is one output of a node, or an array of them.
    pub fn is_output(self) -> bool {
        (Self::Output..=Self::EmptyOutputArray).contains(&self)
    }

    /// Whether it is records that an output has given.
    pub fn is_allocated(self) -> bool {
        self >= Self::GroupRecords
    }

    /// Whether its records hold no data, so that it has no record type.
    pub fn is_empty(self) -> bool {
        matches!(self, Self::EmptyInput | Self::EmptyOutput | Self::EmptyOutputArray)
    }

    /// Whether it is an input whose records never change.
    pub fn is_read_only(self) -> bool {
        matches!(self, Self::DispatchInput | Self::GroupInput | Self::ThreadInput | Self::EmptyInput)
    }

    /// What an array of outputs holds.
    pub fn element(self) -> Option<Self> {
        match self {
            Self::OutputArray => Some(Self::Output),
            Self::EmptyOutputArray => Some(Self::EmptyOutput),
            _ => None,
        }
    }

    /// Which threads share its records. None unless it has records to read or write.
    pub fn granularity(self) -> Option<Granularity> {
        match self {
            Self::DispatchInput | Self::WritableDispatchInput => Some(Granularity::Dispatch),
            Self::GroupInput | Self::WritableGroupInput | Self::GroupRecords => Some(Granularity::Group),
            Self::ThreadInput | Self::WritableThreadInput | Self::ThreadRecords => Some(Granularity::Thread),
            _ => None,
        }
    }

    /// The launch of the nodes that can take it as their input.
    pub fn launch(self) -> Option<Launch> {
        self.is_input().then(|| match self.granularity() {
            Some(Granularity::Dispatch) => Launch::Broadcasting,
            Some(Granularity::Thread) => Launch::Thread,
            _ => Launch::Coalescing,
        })
    }

    /// Whether it has a number of records that only running tells.
    pub fn is_counted(self) -> bool {
        self.launch() == Some(Launch::Coalescing)
    }
}

/// The name of a node, and its place in an array of nodes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NodeId {
    pub name: String,
    pub index: u32,
}

/// What a node shader tells the graph of itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Node {
    pub id: Option<NodeId>,
    pub launch: Launch,
    /// Whether the application can give it records.
    pub is_program_entry: bool,
    /// The node whose input it takes too.
    pub shares_input_of: Option<NodeId>,
    /// Its record in the table of local root arguments.
    pub local_root_arguments: Option<u32>,
    /// The groups that each record launches, if they are fixed.
    pub grid: Option<[u32; 3]>,
    /// The most groups that a record may ask for.
    pub max_grid: Option<[u32; 3]>,
    pub max_recursion_depth: u32,
    pub input: Option<NodePort>,
    pub outputs: Vec<NodePort>,
}

/// The input of a node, or one of its outputs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NodePort {
    pub kind: NodeKind,
    pub record: Option<RecordLayout>,
    /// The node that an output feeds.
    pub id: Option<NodeId>,
    pub max_records: Option<u32>,
    /// The place of the output whose `max_records` count for this one too.
    pub shares_records_with: Option<u32>,
    /// How many nodes an array feeds, or [`Self::UNBOUNDED`].
    pub array_size: Option<u32>,
    /// Whether the graph may lack the nodes that it feeds.
    #[serde(default, skip_serializing_if = "is_false")]
    pub sparse: bool,
    /// `globallycoherent`.
    #[serde(default, skip_serializing_if = "is_false")]
    pub coherent: bool,
    /// `[NodeTrackRWInputSharing]` on the record.
    #[serde(default, skip_serializing_if = "is_false")]
    pub tracks_sharing: bool,
}

fn is_false(flag: &bool) -> bool {
    !flag
}

impl NodePort {
    /// The `array_size` of `[UnboundedSparseNodes]`.
    pub const UNBOUNDED: u32 = u32::MAX;

    /// A port with no record and no attributes.
    pub fn new(kind: NodeKind) -> Self {
        Self {
            kind,
            record: None,
            id: None,
            max_records: None,
            shares_records_with: None,
            array_size: None,
            sparse: false,
            coherent: false,
            tracks_sharing: false,
        }
    }
}

/// In bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecordLayout {
    pub size: u32,
    pub alignment: u32,
    pub grid: Option<GridField>,
}

/// The `SV_DispatchGrid` of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GridField {
    pub offset: u32,
    /// Of each component: 16 or 32.
    pub bits: u32,
    pub components: u32,
}

impl GridField {
    /// The type of each component.
    pub fn scalar(self) -> Scalar {
        if self.bits == 16 { Scalar::U16 } else { Scalar::U32 }
    }
}
