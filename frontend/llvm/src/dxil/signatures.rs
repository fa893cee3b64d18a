//! Inputs and outputs, and the operations that make primitives.

use super::calls::Invocation;
use crate::function::Importer;
use crate::stage::{Interface, plain_element};
use crate::unit::Unit;
use crate::{Result, malformed};
use hlsl_dialect::{Builder, COUNT, Direction, Group, Hlsl, SYMBOL, constant_index};
use hlsl_dx_dialect::{Declaration, Kind, Operation, SystemValue};
use hlsl_dxil::program::Entry;
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Op, TypeKind, Value, Values};
use hlsl_language::{Intrinsic, Scalar, Stage, Topology};
use smallvec::smallvec;

/// The system value that an operation reads.
fn system_value(operation: Operation) -> Option<SystemValue> {
    Some(match operation {
        Operation::ThreadId => SystemValue::DispatchThreadId,
        Operation::GroupId => SystemValue::GroupId,
        Operation::ThreadIdInGroup => SystemValue::GroupThreadId,
        Operation::FlattenedThreadIdInGroup => SystemValue::GroupIndex,
        Operation::SampleIndex => SystemValue::SampleIndex,
        Operation::Coverage => SystemValue::Coverage,
        Operation::InnerCoverage => SystemValue::InnerCoverage,
        Operation::GSInstanceID => SystemValue::GeometryInstanceId,
        Operation::DomainLocation => SystemValue::DomainLocation,
        Operation::OutputControlPointID => SystemValue::OutputControlPointId,
        Operation::PrimitiveID => SystemValue::PrimitiveId,
        Operation::ViewID => SystemValue::ViewId,
        Operation::StartVertexLocation => SystemValue::StartVertexLocation,
        Operation::StartInstanceLocation => SystemValue::StartInstanceLocation,
        _ => return None,
    })
}

impl<'c> Unit<'_, 'c> {
    pub(super) fn declare_signatures(&mut self, entry_point: Op<'c>, entry: &Entry) -> Interface<'c> {
        use {Direction::*, Stage::*};
        let (stage, mut interface) = (entry.stage, Interface::new(entry_point));
        let sides = [
            (Input, matches!(stage, Hull | Domain | Geometry).then_some(Group::Vertex)),
            (Output, matches!(stage, Hull | Mesh).then_some(Group::Vertex)),
            (
                if stage == Domain { Input } else { Output },
                Some(if stage == Mesh { Group::Primitive } else { Group::Patch }),
            ),
        ];
        for ((elements, variables), (direction, group)) in
            entry.signatures.iter().zip(&mut interface.signatures).zip(sides)
        {
            for element in elements.iter().map(|element| &element.declared) {
                // These are listed, and yet read by an operation.
                let is_shadow = matches!(
                    (stage, direction, element.system_value),
                    (Geometry, Input, SystemValue::PrimitiveId) | (Pixel, Input, SystemValue::SampleIndex)
                );
                let variable = self.declare_variable(entry_point, element, direction, group.filter(|_| !is_shadow));
                interface.system_values.extend(is_shadow.then_some((element.system_value, variable)));
                variables.push(variable);
            }
        }
        if entry.properties.output_primitives > 0 {
            let corners = if entry.properties.topology == Some(Topology::Line) { 2 } else { 3 };
            let element = plain_element(SystemValue::Arbitrary, "indices", Scalar::U32, corners);
            interface.indices = Some(self.declare_variable(entry_point, &element, Output, Some(Group::Indices)));
        }
        interface
    }

    /// A hull shader that has no function of its own hands its control points on.
    pub(super) fn pass_control_points(&mut self, function: Op<'c>, interface: &mut Interface<'c>) -> Result {
        let (builder, word) = (Builder::new(function), self.context().scalar(Scalar::U32));
        let own = self.system_variable(interface, SystemValue::OutputControlPointId);
        let own = builder.create(Hlsl::LoadInput, &[], &[word]).with(SYMBOL, own.get(NAME)).value();
        for (input, output) in interface.signatures[0].iter().zip(&interface.signatures[1]) {
            let load = builder.create_with_optional(Hlsl::LoadInput, &[], &[("vertex", Some(own))], &[input.get(TYPE)]);
            builder
                .create(Hlsl::StoreOutput, &load.with(SYMBOL, input.get(NAME)).results(), &[])
                .set(SYMBOL, output.get(NAME));
        }
        builder.create(Hlsl::Return, &[], &[]);
        Ok(())
    }
}

impl<'m, 'c> Importer<'_, 'm, 'c> {
    pub(super) fn stage_operation(&mut self, invocation: Invocation<'m>) -> Result<Option<Values<'c>>> {
        let operation = invocation.operation;
        if let Some(value) = system_value(operation) {
            let component = self.gathered(invocation, &["component"], Scalar::U32)?;
            return Ok(Some(smallvec![self.system_value(value, component)?]));
        }
        if let Some(Kind::Element(signature)) = operation.form().parameters.first().map(|parameter| parameter.kind) {
            return self.access_element(invocation, signature).map(Some);
        }
        let kind = match operation {
            Operation::EmitStream => Hlsl::EmitVertex,
            Operation::CutStream => Hlsl::RestartStrip,
            Operation::SetMeshOutputCounts => Hlsl::SetMeshOutputCounts,
            Operation::EmitIndices => return self.emit_indices(invocation).map(Some),
            _ => return Ok(None),
        };
        let operands: Values =
            invocation.call.arguments.iter().map(|&argument| self.word(argument)).collect::<Result<_>>()?;
        Ok(Some(self.builder.create(kind, &operands, &[]).results()))
    }

    fn access_element(&mut self, invocation: Invocation<'m>, signature: Declaration) -> Result<Values<'c>> {
        let signature = Declaration::SIGNATURES.iter().position(|&known| known == signature).unwrap_or(0);
        let variable = self.interface.signatures[signature].get(self.immediate(invocation.get("element"))? as usize);
        let variable = *variable.ok_or_else(|| malformed("an operation names no element of a signature"))?;
        let (ty, mut path) = (variable.get(TYPE), Values::new());
        let steps =
            [("row", matches!(ty.kind(), TypeKind::Array { .. })), ("column", ty.without_arrays().lanes() > Some(1))];
        for (name, _) in steps.into_iter().filter(|&(_, is_taken)| is_taken) {
            path.push(self.word(invocation.get(name))?);
        }
        let vertex = self.optional(invocation, "vertex", Scalar::U32)?.or(self.optional(
            invocation,
            "primitive",
            Scalar::U32,
        )?);
        let vertex = vertex.filter(|_| variable.has(COUNT));
        let scalar = ty.without_arrays().scalar().unwrap_or(Scalar::U32);
        if let Some(value) = invocation.find("value") {
            let value = self.scalar(value)?;
            let value = self.reinterpreted(value, scalar);
            return Ok(self.store_output(variable, vertex, &path, value));
        }
        let whole = self.load_variable(variable, vertex)?;
        let value = self.scalar_at(whole, &path);
        let (intrinsic, names): (_, &[_]) = match invocation.operation {
            Operation::EvalSnapped => (Intrinsic::EvaluateAttributeSnapped, &["x", "y"]),
            Operation::EvalSampleIndex => (Intrinsic::EvaluateAttributeAtSample, &["sample"]),
            Operation::EvalCentroid => (Intrinsic::EvaluateAttributeCentroid, &[]),
            Operation::AttributeAtVertex => (Intrinsic::GetAttributeAtVertex, &["vertex"]),
            _ => return Ok(smallvec![value]),
        };
        let mut operands: Values = smallvec![value];
        operands.extend(self.concatenated(&names.iter().map(|name| invocation.get(name)).collect::<Vec<_>>())?);
        self.apply(intrinsic, if scalar == Scalar::Bool { Scalar::U32 } else { scalar }, 1, &operands)
    }

    /// The column comes first where the row is not constant, so that only that column of each row is read.
    fn scalar_at(&mut self, whole: Value<'c>, path: &[Value<'c>]) -> Value<'c> {
        if let [row, column] = *path
            && constant_index(row).is_none()
        {
            let rows: Values =
                self.builder.parts(whole).into_iter().map(|row| self.builder.part_at(row, column)).collect();
            let ty = self.unit.context().array(rows[0].ty(), Some(rows.len() as u32));
            let column = self.builder.construct(ty, &rows);
            return self.builder.index(column, row);
        }
        path.iter().fold(whole, |composite, &step| self.builder.part_at(composite, step))
    }

    fn store_output(
        &mut self,
        variable: Op<'c>,
        vertex: Option<Value<'c>>,
        path: &[Value<'c>],
        value: Value<'c>,
    ) -> Values<'c> {
        let store = self.builder.create_with_optional(
            Hlsl::StoreOutput,
            &[&[value], path].concat(),
            &[("vertex", vertex)],
            &[],
        );
        store.with(SYMBOL, variable.get(NAME)).results()
    }

    fn emit_indices(&mut self, invocation: Invocation<'m>) -> Result<Values<'c>> {
        let variable = self.interface.indices.ok_or_else(|| malformed("only a mesh shader has indices"))?;
        let corners =
            self.gathered(invocation, &["a", "b", "c"][..variable.get(TYPE).scalar_count() as usize], Scalar::U32)?;
        let primitive = self.word(invocation.get("primitive"))?;
        Ok(self.store_output(variable, Some(primitive), &[], corners))
    }
}
