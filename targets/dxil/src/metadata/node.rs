//! The metadata of a node of a work graph.

use super::{Operand, Writer};
use crate::numbers;
use hlsl_language::node::{Node, NodeId, NodePort, RecordLayout};

mod tag {
    pub(super) const LAUNCH: u32 = 13;
    pub(super) const IS_PROGRAM_ENTRY: u32 = 14;
    pub(super) const ID: u32 = 15;
    pub(super) const LOCAL_ROOT_ARGUMENTS: u32 = 16;
    pub(super) const SHARES_INPUT_OF: u32 = 17;
    pub(super) const GRID: u32 = 18;
    pub(super) const MAX_RECURSION_DEPTH: u32 = 19;
    pub(super) const INPUTS: u32 = 20;
    pub(super) const OUTPUTS: u32 = 21;
    pub(super) const MAX_GRID: u32 = 22;

    pub(super) const OUTPUT_ID: u32 = 0;
    pub(super) const FLAGS: u32 = 1;
    pub(super) const RECORD: u32 = 2;
    pub(super) const MAX_RECORDS: u32 = 3;
    pub(super) const SHARES_RECORDS_WITH: u32 = 4;
    pub(super) const ARRAY_SIZE: u32 = 5;
    pub(super) const SPARSE: u32 = 6;

    pub(super) const RECORD_SIZE: u32 = 0;
    pub(super) const RECORD_GRID: u32 = 1;
    pub(super) const RECORD_ALIGNMENT: u32 = 2;
}

impl<'m> Writer<'_, 'm> {
    pub(super) fn node_properties(&self, node: &Node) -> [(u32, Operand<'m>); 10] {
        let ports = |ports: &[NodePort]| self.node(&ports.iter().map(|port| self.port(port)).collect::<Vec<_>>());
        [
            (tag::LAUNCH, self.word(numbers::counted_from_one(Some(node.launch)))),
            (tag::IS_PROGRAM_ENTRY, self.true_if(node.is_program_entry)),
            (tag::ID, self.node_id(&node.id)),
            (tag::LOCAL_ROOT_ARGUMENTS, self.word(node.local_root_arguments.unwrap_or(u32::MAX))),
            (tag::SHARES_INPUT_OF, self.node_id(&node.shares_input_of)),
            (tag::GRID, self.words(node.grid.into_iter().flatten())),
            (tag::MAX_GRID, self.words(node.max_grid.into_iter().flatten())),
            (tag::MAX_RECURSION_DEPTH, self.word_if(node.max_recursion_depth != 0, node.max_recursion_depth)),
            (tag::INPUTS, ports(node.input.as_slice())),
            (tag::OUTPUTS, ports(&node.outputs)),
        ]
    }

    fn true_if(&self, condition: bool) -> Operand<'m> {
        self.integer(1, 1).filter(|_| condition)
    }

    fn node_id(&self, id: &Option<NodeId>) -> Operand<'m> {
        id.as_ref().and_then(|id| self.node(&[self.text(&id.name), self.word(id.index)]))
    }

    fn port(&self, port: &NodePort) -> Operand<'m> {
        let number = |number: Option<u32>| self.word(number?);
        self.tagged([
            (tag::FLAGS, self.word(numbers::port_flags(port))),
            (tag::RECORD, port.record.and_then(|record| self.record(record))),
            (
                tag::MAX_RECORDS,
                number(port.max_records.filter(|&most| most != 0).or(port.kind.is_output().then_some(0))),
            ),
            (tag::ARRAY_SIZE, number(port.array_size.filter(|&size| size != 0))),
            (tag::SHARES_RECORDS_WITH, number(port.shares_records_with)),
            (tag::SPARSE, self.true_if(port.sparse)),
            (tag::OUTPUT_ID, self.node_id(&port.id)),
        ])
    }

    fn record(&self, RecordLayout { size, alignment, grid }: RecordLayout) -> Operand<'m> {
        let grid = grid.map(|grid| [grid.offset, numbers::component_type(grid.scalar()), grid.components]);
        self.tagged([
            (tag::RECORD_SIZE, self.word(size)),
            (tag::RECORD_GRID, self.words(grid.into_iter().flatten())),
            (tag::RECORD_ALIGNMENT, self.word(alignment)),
        ])
    }
}
