//! Gives each instruction its place, and makes records of variables calls of `llvm.dbg.value` and `llvm.dbg.declare`.

use super::scopes::{Describer, Place};
use super::types::scalar_of;
use crate::bitcode::nodes::{Kind, Link, id_of};
use crate::bitcode::{self, Attachment, Attribute, AttributeGroup, Body, Constant, Instruction, Type, Value, ValueId};
use hlsl_ir::Op;
use hlsl_ir::debug::{Holding, Record, Scope};
use hlsl_ir::property::TYPE;
use hlsl_language::Scalar;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Which instructions of a function come from which operations.
pub(crate) struct Trace<'c> {
    pub function: Op<'c>,
    /// That of the exported function.
    pub name: String,
    /// In the order of the instructions.
    pub marks: Vec<Mark<'c>>,
}

pub(crate) struct Mark<'c> {
    pub op: Op<'c>,
    /// The place of the instruction that came next when the operation was reached.
    pub next: u32,
    /// What the operand of a record has become.
    pub held: Option<Held>,
}

#[derive(Clone, Copy)]
pub(crate) enum Held {
    /// The result of the instruction at a place.
    Result(u32),
    Parameter(u32),
    Number(u64),
}

impl Trace<'_> {
    /// Follows the instructions to their new places.
    pub(crate) fn renumber(&mut self, places: &[u32]) {
        for mark in &mut self.marks {
            // What has been put before an instruction belongs to it.
            mark.next = mark.next.checked_sub(1).map_or(0, |last| places[last as usize] + 1);
            if let Some(Held::Result(place)) = &mut mark.held {
                *place = places[*place as usize];
            }
        }
    }
}

/// What one call is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Piece {
    variable: Link,
    place: Place,
    expression: Link,
}

#[derive(Clone, Copy, PartialEq)]
enum Statement {
    Value(Value),
    /// An address, and the node that says how its elements are spread over the variable, if they are.
    Memory(Value, Link),
}

/// A body that is being rebuilt with calls in it.
struct Rebuilder<'d, 'a, 'c> {
    describer: &'d mut Describer<'a, 'c>,
    function: Scope<'c>,
    /// The parameters, and the result of each old instruction.
    parameters: Vec<Value>,
    results: Vec<Option<Value>>,
    body: Body,
    /// What is to be said before the next instruction. Of two statements about one piece, the later stands.
    pending: IndexMap<Piece, Statement, FxBuildHasher>,
    /// What has been said since the block began.
    said: FxHashMap<Piece, Statement>,
    /// Only what has been known can be lost.
    known: FxHashSet<Piece>,
    /// Places in [`Body::metadata`].
    wrapped: FxHashMap<Value, u32>,
}

impl<'c> Describer<'_, 'c> {
    pub fn body(&mut self, trace: &Trace<'c>) {
        let module = &mut *self.nodes.module;
        let Some(index) = module.functions.iter().position(|function| function.name == trace.name) else { return };
        let Some(mut body) = module.functions[index].body.take() else { return };
        let (old, mut attachments) = (std::mem::take(&mut body.instructions), std::mem::take(&mut body.attachments));
        let mut locals = (0..).map(ValueId::Local);
        let mut local = |ty| Some(Value { id: locals.next()?, ty });
        let parameters = match module.ty(module.functions[index].ty) {
            Type::Function { parameters, .. } => parameters.iter().filter_map(|&ty| local(ty)).collect(),
            _ => Vec::new(),
        };
        let results = old.iter().map(|(_, ty)| ty.and_then(&mut local)).collect();
        let (function, (pending, said, known, wrapped)) = (Scope::of(trace.function), Default::default());
        let mut rebuilder =
            Rebuilder { describer: self, function, parameters, results, body, pending, said, known, wrapped };

        let (mut marks, mut location, mut places) =
            (trace.marks.iter().peekable(), trace.function.location(), Vec::new());
        for (place, (instruction, result)) in (0..).zip(old) {
            while let Some(mark) = marks.next_if(|mark| mark.next <= place) {
                match Record::of(mark.op) {
                    Some(record) => rebuilder.record(record, mark.held),
                    None => location = mark.op.location(),
                }
            }
            rebuilder.flush();
            places.push(rebuilder.body.instructions.len() as u32);
            let does_work = !matches!(instruction, Instruction::Phi { .. } | Instruction::Allocate { .. });
            let at = does_work.then(|| rebuilder.describer.place(location, function).0);
            if instruction.is_terminator() {
                rebuilder.said.clear();
            }
            rebuilder.push(instruction, result, at);
        }
        let mut body = rebuilder.body;
        attachments.iter_mut().for_each(|attachment| attachment.instruction = places[attachment.instruction as usize]);
        body.attachments.extend(attachments);
        body.attachments.sort_by_key(|attachment| attachment.instruction);
        self.nodes.module.functions[index].body = Some(body);
    }

    /// The function `llvm.dbg.NAME`, with its type.
    fn intrinsic(&mut self, name: &str, arguments: &[Value]) -> (bitcode::TypeId, Value) {
        let (result, parameters) = (self.nodes.ty(Type::Void), arguments.iter().map(|argument| argument.ty).collect());
        let ty = self.nodes.ty(Type::Function { result, parameters });
        let module = &mut *self.nodes.module;
        let index = module.functions.iter().rposition(|function| function.name == name).unwrap_or_else(|| {
            let attributes = vec![Attribute::NO_UNWIND, Attribute::READ_NONE];
            let list =
                module.attributes.insert_full(vec![AttributeGroup { place: AttributeGroup::FUNCTION, attributes }]);
            let (name, linkage, attributes) = (name.to_owned(), bitcode::linkage::EXTERNAL, Some(list.0 as u32));
            module.functions.push(bitcode::Function { name, ty, linkage, attributes, body: None });
            module.functions.len() - 1
        });
        (
            ty,
            Value {
                id: ValueId::Function(index as u32),
                ty: self.nodes.ty(Type::Pointer { pointee: ty, address_space: 0 }),
            },
        )
    }
}

impl<'c> Rebuilder<'_, '_, 'c> {
    fn push(&mut self, instruction: Instruction, result: Option<bitcode::TypeId>, at: Option<Place>) {
        let place = self.body.instructions.len() as u32;
        self.body.instructions.push((instruction, result));
        self.body.locations.extend(at.and_then(|Place { line, column, scope, inlined_at }| {
            Some(bitcode::Location {
                instruction: place,
                line,
                column,
                scope: id_of(scope)?,
                inlined_at: id_of(inlined_at),
            })
        }));
    }

    fn record(&mut self, record: Record<'c>, held: Option<Held>) {
        /// Nothing larger is ever known scalar by scalar.
        const MOST_SCALARS: u64 = 1 << 12;

        let local = match held {
            Some(Held::Result(place)) => self.results[place as usize],
            Some(Held::Parameter(place)) => self.parameters.get(place as usize).copied(),
            _ => None,
        };
        if let (Holding::Memory(_), Some(address)) = (record.holding(), local) {
            return self.memory(record, address);
        }
        for index in 0..record.count().min(MOST_SCALARS) {
            let (offset, ty) = self.describer.offset(record.op().get(TYPE), record.scalar(index));
            let size = self.describer.size(ty);
            let (piece, scalar) = (self.piece(record, offset, size), scalar_of(ty).unwrap_or(Scalar::U32));
            let ty = if scalar.is_float() { Type::Float(size as u32) } else { Type::Integer(size as u32) };
            let value = match (local, held, record.holding()) {
                (Some(value), ..) => value,
                (_, Some(Held::Number(bits)), _) => self.describer.nodes.number(ty, bits),
                (.., Holding::Constant(bits)) => self.describer.nodes.number(ty, bits[index as usize]),
                _ if self.known.contains(&piece) || record.op().may_follow_later_record() => {
                    self.describer.nodes.constant(ty, Constant::Undefined)
                }
                _ => continue,
            };
            self.known.insert(piece);
            self.pending.insert(piece, Statement::Value(value));
        }
    }

    /// A piece names the first run of neighbouring bits, and `dx.dbg.varlayout` says how that repeats.
    fn memory(&mut self, record: Record<'c>, address: Value) {
        let (whole, first) = (record.op().get(TYPE), record.scalar(0));
        let (offset, scalar) = self.describer.offset(whole, first);
        let neighbours = [[1, record.count()]];
        let strides = if record.strides().is_empty() { &neighbours } else { record.strides() };
        let in_bits = |&[stride, count]: &[u64; 2]| [self.describer.offset(whole, first + stride).0 - offset, count];
        let mut dimensions: Vec<_> = strides.iter().filter(|[_, count]| *count > 1).map(in_bits).collect();
        let mut size = self.describer.extent(scalar).0;
        while let Some([_, count]) = dimensions.pop_if(|[stride, _]| *stride == size) {
            size *= count;
        }
        let nodes = &mut self.describer.nodes;
        let layout: Vec<_> =
            [&[offset], dimensions.as_flattened()].concat().into_iter().map(|it| nodes.word(it)).collect();
        let layout = if dimensions.is_empty() { 0 } else { nodes.list(&layout) };
        let piece = self.piece(record, offset, size);
        self.pending.insert(piece, Statement::Memory(address, layout));
    }

    fn piece(&mut self, record: Record<'c>, offset: u64, size: u64) -> Piece {
        const BIT_PIECE: u64 = 0x9d;

        let describer = &mut *self.describer;
        let (place, frame) = describer.place(record.op().location(), self.function);
        let is_all = size >= describer.size(record.op().get(TYPE));
        let expression =
            describer.nodes.record(Kind::Expression, &[BIT_PIECE, offset, size][..if is_all { 0 } else { 3 }]);
        Piece { variable: describer.variable(record.op(), frame), place, expression }
    }

    fn flush(&mut self) {
        for (piece, statement) in std::mem::take(&mut self.pending) {
            if self.said.insert(piece, statement) == Some(statement) {
                continue;
            }
            let (Statement::Value(value) | Statement::Memory(value, _)) = statement;
            let nodes = &mut self.describer.nodes;
            let ty = nodes.ty(Type::Metadata);
            let argument = |link: Link| Value { id: ValueId::Metadata(link as u32 - 1), ty };
            let holder = match value.id {
                ValueId::Local(_) => {
                    let place = *self.wrapped.entry(value).or_insert(self.body.metadata.len() as u32);
                    self.body.metadata.extend((place as usize == self.body.metadata.len()).then_some(value));
                    Value { id: ValueId::LocalMetadata(place), ty }
                }
                _ => argument(nodes.value(value)),
            };
            let (variable, expression) = (argument(piece.variable), argument(piece.expression));
            let (name, arguments) = match statement {
                Statement::Value(_) => {
                    ("llvm.dbg.value", vec![holder, nodes.number(Type::Integer(64), 0), variable, expression])
                }
                Statement::Memory(_, layout) => {
                    if let Some(node) = id_of(layout) {
                        let kind = nodes.module.metadata_kinds.insert_full("dx.dbg.varlayout".to_owned()).0 as u32;
                        self.body.attachments.push(Attachment {
                            instruction: self.body.instructions.len() as u32,
                            kind,
                            node,
                        });
                    }
                    ("llvm.dbg.declare", vec![holder, variable, expression])
                }
            };
            let (signature, callee) = self.describer.intrinsic(name, &arguments);
            self.push(Instruction::Call { signature, callee, arguments, attributes: None }, None, Some(piece.place));
        }
    }
}
