//! The records that describe a node of a work graph.

use super::tables::{Kind, Tables};
use crate::numbers;
use crate::shader::Shader;
use hlsl_language::node::{NodeId, NodePort};

/// What an attribute of a node says, with its number.
#[derive(Clone, Copy)]
enum OfNode {
    Id = 1,
    Threads,
    SharesInputOf,
    Grid,
    MaxRecursionDepth,
    LocalRootArguments,
    MaxGrid,
}

/// What an attribute of an input or output says, with its number.
#[derive(Clone, Copy)]
enum OfPort {
    Id = 1,
    MaxRecords,
    SharesRecordsWith,
    RecordSize,
    RecordGrid,
    ArraySize,
    Sparse,
    RecordAlignment,
}

impl Tables {
    /// The flags for the function's record, and the node's own record.
    pub(super) fn node(&mut self, shader: &Shader) -> Option<(u32, u32)> {
        let node = shader.entry.node.as_ref()?;
        // The lists and names enter their tables in this order.
        let values = [
            (OfNode::Id, node.id.as_ref().map(|id| self.node_id(Some(id)))),
            (OfNode::Threads, shader.entry.threads.map(|threads| self.list(&threads))),
            (OfNode::LocalRootArguments, node.local_root_arguments.filter(|&index| is_signed_number(index))),
            (OfNode::SharesInputOf, node.shares_input_of.as_ref().map(|id| self.node_id(Some(id)))),
            (OfNode::Grid, node.grid.map(|grid| self.list(&grid))),
            (OfNode::MaxRecursionDepth, Some(node.max_recursion_depth).filter(|&depth| depth != 0)),
            (OfNode::MaxGrid, node.max_grid.map(|grid| self.list(&grid))),
        ];
        let attributes = self.attributes(Kind::NodeAttributes, values.map(|(what, value)| (what as u32, value)));
        let [inputs, outputs] = [node.input.as_slice(), &node.outputs].map(|ports| {
            let records: Vec<_> = ports.iter().map(|port| self.port(port)).collect();
            self.list(&records)
        });
        let launch = numbers::counted_from_one(Some(node.launch));
        let record = self.record(Kind::Nodes, &[launch, shader.groupshared_bytes, attributes, outputs, inputs]);
        Some((node.is_program_entry.into(), record))
    }

    fn node_id(&mut self, id: Option<&NodeId>) -> u32 {
        let name = self.string(id.map_or("", |id| &id.name));
        self.record(Kind::NodeIds, &[name, id.map_or(0, |id| id.index)])
    }

    /// The list of a record for each value that is there.
    fn attributes<const N: usize>(&mut self, kind: Kind, values: [(u32, Option<u32>); N]) -> u32 {
        let records = values.into_iter().filter_map(|(what, value)| Some(self.record(kind, &[what, value?])));
        let records: Vec<_> = records.collect();
        self.list(&records)
    }

    fn port(&mut self, port: &NodePort) -> u32 {
        let (is_output, max_records) = (port.kind.is_output(), port.max_records.filter(|&most| most != 0));
        let grid = port
            .record
            .and_then(|record| record.grid)
            .map(|grid| grid.offset & 0xffff | grid.components << 16 | numbers::component_type(grid.scalar()) << 18);
        let values = [
            (OfPort::Id, is_output.then(|| self.node_id(port.id.as_ref()))),
            (OfPort::ArraySize, is_output.then(|| port.array_size.unwrap_or(0))),
            (OfPort::MaxRecords, max_records),
            (OfPort::SharesRecordsWith, port.shares_records_with.filter(|_| max_records.is_none())),
            (OfPort::Sparse, port.sparse.then_some(1)),
            (OfPort::RecordSize, port.record.map(|record| record.size)),
            (OfPort::RecordGrid, grid),
            (OfPort::RecordAlignment, port.record.map(|record| record.alignment)),
        ];
        let attributes = self.attributes(Kind::PortAttributes, values.map(|(what, value)| (what as u32, value)));
        self.record(Kind::Ports, &[numbers::port_flags(port), attributes])
    }
}

/// The validator reads the number as signed, and takes a negative one for none.
fn is_signed_number(number: u32) -> bool {
    i32::try_from(number).is_ok()
}
