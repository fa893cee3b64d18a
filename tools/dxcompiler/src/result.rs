//! The result of an operation: a status and some outputs.

use crate::blob;
use crate::com::{Com, Guid, IUnknown, Out, OutObject, Result, Status, interface, object};

interface! {
    IDxcOperationResult: IUnknown = 0xcedb484a_d4e9_445a_b991_ca21ca157dc2 {
        fn get_status(status: Out<Status>) -> Result;
        fn get_result(result: OutObject) -> Result;
        fn get_error_buffer(errors: OutObject) -> Result;
    }

    IDxcResult: IDxcOperationResult = 0x58346cda_dde7_4497_9461_6f87af5e0659 {
        fn has_output(kind: u32) -> bool;
        fn get_output(kind: u32, id: Option<&Guid>, output: OutObject, name: OutObject) -> Result;
        fn get_num_outputs() -> u32;
        fn get_output_by_index(index: u32) -> u32;
        fn primary_output() -> u32;
    }
}

/// `DXC_OUT_KIND`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Object = 1,
    Errors = 2,
    Pdb = 3,
    ShaderHash = 4,
    Disassembly = 5,
    Hlsl = 6,
    Reflection = 8,
    RootSignature = 9,
    Remarks = 11,
    TimeReport = 12,
}

struct Output {
    kind: Kind,
    blob: Com,
    /// The file that the arguments name for it.
    name: Option<String>,
}

pub struct Outcome {
    status: Status,
    primary: Kind,
    outputs: Vec<Output>,
}

impl Outcome {
    pub fn new(primary: Kind, blob: Com, name: Option<String>) -> Self {
        Self { status: Status::OK, primary, outputs: vec![Output { kind: primary, blob, name }] }
    }

    /// Clients take the result before they look at the status, so a failure has an empty one.
    pub fn failure(status: Status, message: impl std::fmt::Display) -> Self {
        let mut outcome = Self { status, ..Self::new(Kind::Object, blob::binary(Vec::new()), None) };
        outcome.add(Kind::Errors, blob::utf8(format!("{message}\n")), None);
        outcome
    }

    /// Adds an output, in the place of any of the same kind.
    pub fn add(&mut self, kind: Kind, blob: Com, name: Option<String>) {
        self.outputs.retain(|output| output.kind != kind);
        self.outputs.insert(self.outputs.partition_point(|output| output.kind < kind), Output { kind, blob, name });
    }

    /// An output and its name.
    pub fn get(&self, kind: Kind) -> Option<(&Com, Option<&str>)> {
        self.find(kind as u32).map(|output| (&output.blob, output.name.as_deref()))
    }

    pub fn status(&self) -> Status {
        self.status
    }

    /// An `IDxcResult`. It always has messages, which may be empty.
    pub fn into_object(mut self) -> Com {
        if self.get(Kind::Errors).is_none() {
            self.add(Kind::Errors, blob::utf8(""), None);
        }
        object!(self => IDxcResult)
    }

    fn find(&self, kind: u32) -> Option<&Output> {
        self.outputs.iter().find(|output| output.kind as u32 == kind)
    }
}

impl IDxcOperationResult for Outcome {
    fn get_status(&self, status: Out<Status>) -> Result {
        status.set(self.status)
    }

    fn get_result(&self, result: OutObject) -> Result {
        result.set(self.get(self.primary).map(|(blob, _)| blob.clone()))
    }

    fn get_error_buffer(&self, errors: OutObject) -> Result {
        errors.set(self.get(Kind::Errors).map(|(blob, _)| blob.clone()))
    }
}

impl IDxcResult for Outcome {
    fn has_output(&self, kind: u32) -> bool {
        self.find(kind).is_some()
    }

    fn get_output(&self, kind: u32, id: Option<&Guid>, output: OutObject, name: OutObject) -> Result {
        name.offer(|| None);
        output.object(|| {
            let found = self.find(kind).ok_or(Status::INVALID_ARGUMENT)?;
            let blob = found.blob.query(id)?;
            name.offer(|| found.name.as_deref().map(blob::wide));
            Ok(blob)
        })
    }

    fn get_num_outputs(&self) -> u32 {
        self.outputs.len() as u32
    }

    fn get_output_by_index(&self, index: u32) -> u32 {
        self.outputs.get(index as usize).map_or(0, |output| output.kind as u32)
    }

    fn primary_output(&self) -> u32 {
        self.primary as u32
    }
}
