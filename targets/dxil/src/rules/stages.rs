//! The limits of each stage, and the rules for its signatures.

use super::{Rules, ensure, within};
use crate::shader::{Shader, Signature};
use hlsl_dx_dialect::{Declaration, Interpolation, Operation, SIGNATURE_REGISTERS, SystemValue, keys};
use hlsl_ir::property::NAME;
use hlsl_ir::{Module, Op, Result};
use hlsl_language::{Domain, Stage, Topology};

const GROUP_THREADS: u32 = 1024;
const GROUP_DEPTH: u32 = 64;
const MESH_GROUP_THREADS: u32 = 128;
const GEOMETRY_SCALARS: u32 = 1024;
const GEOMETRY_INSTANCES: u32 = 32;
const CONTROL_POINTS: u32 = 32;
const MESH_ELEMENTS: u32 = 256;
const MESH_OUTPUT_BYTES: u32 = 32 * 1024;
const MESH_PAYLOAD_AND_OUTPUT_BYTES: u32 = 47 * 1024;

fn scalars(signature: &Signature) -> u64 {
    signature.declared().map(|element| u64::from(element.rows() * element.columns)).sum()
}

impl<'c> Rules<'_, 'c> {
    pub(super) fn entry_point(&self, module: Module<'c>, function: Op<'c>) -> Result {
        let stage = self.shader.profile.stage;
        self.group(function)?;
        ensure!(
            function,
            function.has(keys::PATCH_FUNCTION) == (stage == Stage::Hull),
            "a hull shader, and no other, has a patch function"
        );
        match stage {
            Stage::Compute | Stage::Vertex | Stage::Library => Ok(()),
            _ if stage.is_ray_tracing() => Ok(()),
            Stage::Pixel => self.conservative_depth(module),
            Stage::Geometry => self.geometry(function),
            Stage::Hull => self.hull(function).and_then(|()| self.patch(module, function)),
            Stage::Domain => self.patch(module, function),
            Stage::Mesh => self.mesh(function),
            Stage::Amplification => self.needs_model(function, 5, "an amplification shader"),
            _ => self.node(function),
        }
    }

    fn group(&self, function: Op<'c>) -> Result {
        let Shader { entry, profile, .. } = self.shader;
        let has_groups = matches!(profile.stage, Stage::Compute | Stage::Mesh | Stage::Amplification | Stage::Node);
        let is_like_compute = matches!(profile.stage, Stage::Compute | Stage::Node);
        ensure!(
            function,
            entry.threads.is_some() == has_groups,
            "only compute, mesh, amplification and node shaders have threads, and they must"
        );
        if let Some(threads @ [_, _, depth]) = entry.threads {
            let (most, deepest) =
                if is_like_compute { (GROUP_THREADS, GROUP_DEPTH) } else { (MESH_GROUP_THREADS, MESH_GROUP_THREADS) };
            within(
                function,
                "the threads of a group",
                threads.into_iter().map(u64::from).fold(1, u64::saturating_mul),
                1..=most,
            )?;
            within(function, "the depth of a group", depth, 1..=deepest)?;
        }
        match entry.wave_size {
            Some(_) if !is_like_compute => Err(function.error("only a compute or node shader can have a wave size")),
            Some(size) if size.maximum != 0 => self.needs_model(function, 8, "a range of wave sizes"),
            Some(_) => self.needs_model(function, 6, "a wave size"),
            None => Ok(()),
        }
    }

    /// A depth that is promised to move one way is compared with the position's, which must lie inside the primitive.
    fn conservative_depth(&self, module: Module<'c>) -> Result {
        let Shader { inputs, outputs, .. } = self.shader;
        let is_conservative = |value| matches!(value, SystemValue::DepthLessEqual | SystemValue::DepthGreaterEqual);
        if !outputs.declared().any(|output| is_conservative(output.system_value))
            || inputs.declared().any(|input| input.needs_sample_frequency())
        {
            return Ok(());
        }
        self.shader.declarations(module, Declaration::Input).zip(inputs.declared()).try_for_each(|(op, input)| {
            let is_inside = input.system_value != SystemValue::Position
                || input.interpolation == Interpolation::NoPerspectiveCentroid;
            ensure!(op, is_inside, "with a conservative depth output, 'SV_Position' must be 'centroid' or 'sample'");
            Ok(())
        })
    }

    fn geometry(&self, function: Op<'c>) -> Result {
        let Shader { entry, outputs, .. } = self.shader;
        ensure!(function, entry.topology.is_some(), "a geometry shader needs a stream");
        ensure!(
            function,
            self.shader.streams == 1 || entry.topology == Some(Topology::Point),
            "several streams must all be of points"
        );
        within(function, "the instances of a geometry shader", entry.instances, 1..=GEOMETRY_INSTANCES)?;
        let total = u64::from(entry.output_vertices) * scalars(outputs).max(1);
        within(function, "the scalars in all vertices of a geometry shader", total, 0..=GEOMETRY_SCALARS)
    }

    fn hull(&self, function: Op<'c>) -> Result {
        let entry = &self.shader.entry;
        within(function, "the output control points", entry.output_vertices, 1..=CONTROL_POINTS)?;
        let factor = entry.max_tessellation_factor;
        ensure!(
            function,
            (1.0..=64.0).contains(&factor),
            "the greatest tessellation factor must be from 1 to 64, not {factor}"
        );
        let fits = match entry.topology {
            Some(Topology::Point) => true,
            Some(Topology::Line) => entry.domain == Some(Domain::Isoline),
            Some(Topology::Clockwise | Topology::CounterClockwise) => entry.domain != Some(Domain::Isoline),
            _ => false,
        };
        ensure!(
            function,
            fits && entry.partitioning.is_some(),
            "a hull shader needs a partitioning, and a topology that suits its domain"
        );
        Ok(())
    }

    /// Each function of a hull shader has operations that the other lacks.
    pub(super) fn hull_function(&self, function: Op<'c>, is_entry_point: bool) -> Result {
        function.try_walk(&mut |op| match op.kind() {
            Some(Operation::OutputControlPointID | Operation::StoreOutput) if !is_entry_point => {
                Err(op.error("a patch-constant function has no control point of its own"))
            }
            Some(Operation::StorePatchConstant | Operation::LoadOutputControlPoint) if is_entry_point => {
                Err(op.error("only a patch-constant function can do this"))
            }
            _ => Ok(()),
        })
    }

    fn patch(&self, module: Module<'c>, function: Op<'c>) -> Result {
        let Shader { entry, third, .. } = self.shader;
        within(function, "the input control points", entry.input_vertices, 0..=CONTROL_POINTS)?;
        let domain = entry.domain.ok_or_else(|| function.error("a hull or domain shader needs a domain"))?;
        let counts = match domain {
            Domain::Isoline => [2, 0],
            Domain::Triangle => [3, 1],
            Domain::Quad => [4, 2],
        };
        for (value, count) in
            [SystemValue::TessellationFactor, SystemValue::InsideTessellationFactor].into_iter().zip(counts)
        {
            let mut declared = self.shader.declarations(module, Declaration::PatchOrPrimitive).zip(third.declared());
            let found = declared.find(|(_, element)| element.system_value == value);
            let (op, rows) = found.map_or((function, 0), |(op, element)| (op, element.rows()));
            let is_ignored = found.is_none() && self.shader.profile.stage == Stage::Domain;
            ensure!(
                op,
                rows == count || is_ignored,
                "the domain '{domain}' needs {count} values of '{value}', not {rows}"
            );
        }
        Ok(())
    }

    fn mesh(&self, function: Op<'c>) -> Result {
        let Shader { entry, outputs, third, payload_bytes, .. } = self.shader;
        self.needs_model(function, 5, "a mesh shader")?;
        within(function, "the vertices of a mesh", entry.output_vertices, 0..=MESH_ELEMENTS)?;
        within(function, "the primitives of a mesh", entry.output_primitives, 0..=MESH_ELEMENTS)?;
        within(
            function,
            "the registers of a mesh's outputs",
            outputs.registers()[0] + third.registers()[0],
            0..=SIGNATURE_REGISTERS,
        )?;
        let bytes = |signature, count: u32| 4 * scalars(signature) * u64::from(count.next_multiple_of(32));
        let total = bytes(outputs, entry.output_vertices) + bytes(third, entry.output_primitives);
        within(function, "the bytes of a mesh's outputs", total, 0..=MESH_OUTPUT_BYTES)?;
        within(
            function,
            "the bytes of a mesh's payload and outputs",
            total + u64::from(*payload_bytes),
            0..=MESH_PAYLOAD_AND_OUTPUT_BYTES,
        )
    }

    /// What the pipeline reads must have been written. Of a hull shader it reads only the patch constants.
    pub(super) fn outputs_are_written(&self, module: Module<'c>) -> Result {
        let kind =
            if self.shader.profile.stage == Stage::Hull { Declaration::PatchOrPrimitive } else { Declaration::Output };
        self.shader.declarations(module, kind).zip(self.shader.signature(kind).declared()).try_for_each(
            |(op, output)| {
                let may_be_partial = matches!(output.system_value, SystemValue::Arbitrary | SystemValue::Target);
                let is_whole = self.written.get(op.get(NAME)) == Some(&((1 << output.columns) - 1));
                ensure!(
                    op,
                    may_be_partial || is_whole,
                    "not all components of the output '{}' are written",
                    output.semantic
                );
                Ok(())
            },
        )
    }
}
