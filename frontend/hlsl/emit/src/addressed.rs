//! Finds the locals of a function that need memory.
//!
//! Most locals and parameters only ever name their first value. Emitting that value, with no variable, store or load,
//! leaves the passes far fewer operations to copy and remove.

use hlsl_sema::tree::{
    Direction, Expression, ExpressionKind, LocalId, Program, Shape, SpirvField, Statement, StatementKind,
};
use rustc_hash::FxHashSet;

/// The locals that are written, passed by reference, or hold an array that is indexed at run time.
pub(crate) fn addressed_locals(program: &Program<'_>, body: &[Statement<'_>]) -> FxHashSet<LocalId> {
    let mut finder = Finder { program, found: FxHashSet::default() };
    finder.statements(body);
    finder.found
}

struct Finder<'p> {
    program: &'p Program<'p>,
    found: FxHashSet<LocalId>,
}

impl Finder<'_> {
    fn statements(&mut self, statements: &[Statement<'_>]) {
        use StatementKind::*;
        for statement in statements {
            match statement.kind {
                Evaluate(value) | Declare(_, Some(value)) | Bind(_, value) | Return(Some(value)) => self.read(value),
                Declare(local, None) => _ = self.found.insert(local),
                Alias(_, place) => self.address(place),
                If { condition, then, otherwise, .. } => {
                    self.read(condition);
                    self.statements(then);
                    self.statements(otherwise);
                }
                Loop(repeated) => {
                    self.read_all([repeated.condition, repeated.step].into_iter().flatten());
                    self.statements(repeated.body);
                    self.found.extend(crate::statement::shared_with_step(repeated));
                }
                Switch { selector, cases, .. } => {
                    self.read(selector);
                    cases.iter().for_each(|case| self.statements(case.body));
                    self.found.extend(crate::statement::shared_by_cases(cases));
                }
                Break | Continue | Return(None) | Discard | Block(_) => {}
            }
        }
    }

    fn address(&mut self, place: &Expression<'_>) {
        if let ExpressionKind::Local(local) = place.root().kind {
            self.found.insert(local);
        }
        self.read(place);
    }

    fn read_all<'e>(&mut self, operands: impl IntoIterator<Item = &'e Expression<'e>>) {
        operands.into_iter().for_each(|operand| self.read(operand));
    }

    fn read(&mut self, expression: &Expression<'_>) {
        use ExpressionKind::*;
        match expression.kind {
            Constant(_) | Zero | Bound(_) | Uniform(_) | Local(_) | Global(_) | This | Aliased(_) => {}
            Member { base, .. } | Swizzle { base, .. } | BitField { base, .. } => self.read(base),
            Heap { index: only, .. } | DeviceMemory { address: only, .. } => self.read(only),
            Contents(only) | Convert(only) | Splat(only) | RestartStrip(only) => self.read(only),
            Index { base, index } => {
                let is_array = matches!(self.program.shape(base.ty), Shape::Array { .. });
                if is_array && !matches!(index.kind, Constant(_)) {
                    self.address(base)
                } else {
                    self.read(base)
                }
                self.read(index);
            }
            Element { resource, index, sample } => self.read_all([resource, index].into_iter().chain(sample)),
            Bytes { resource, offset, .. } => self.read_all([resource, offset]),
            Record { records, index } => self.read_all([records, index]),
            Node { arguments, .. } => self.read_all(arguments.iter().copied()),
            Append { stream, vertex } => self.read_all([stream, vertex]),
            SetMeshOutputCounts { vertices, primitives } => self.read_all([vertices, primitives]),
            Conditional { condition, then, otherwise } => self.read_all([condition, then, otherwise]),
            Construct(arguments) | Intrinsic { arguments, .. } | Print { arguments, .. } | Ray { arguments, .. } => {
                self.read_all(arguments.iter().copied());
            }
            Method(call) => self.read_all(call.operands.iter().map(|operand| operand.1).chain([call.resource])),
            Spirv(instruction) => instruction.fields.iter().for_each(|field| match *field {
                SpirvField::Reference(place) if !matches!(self.program.shape(place.ty), Shape::Resource(_)) => {
                    self.address(place)
                }
                SpirvField::Value(value) | SpirvField::Reference(value) => self.read(value),
                SpirvField::Word(_) | SpirvField::Text(_) => {}
            }),
            Call { function, arguments } => {
                for (argument, direction) in
                    arguments.iter().zip(crate::function::directions(self.program.function(function)))
                {
                    if direction == Direction::In { self.read(argument) } else { self.address(argument) }
                }
            }
            Assign { value, target } => {
                self.read(value);
                self.address(target);
            }
            Atomic { target, compare, value, .. } => {
                self.address(target);
                self.read_all(compare.into_iter().chain([value]));
            }
            DispatchMesh { groups, payload } => {
                self.read_all(*groups);
                self.address(payload);
            }
            Sequence { statements, result } => {
                self.statements(statements);
                self.read_all(result);
            }
        }
    }
}
