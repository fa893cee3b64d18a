//! Patches, streams and the intrinsics of mesh shaders.

use crate::build::Steps;
use crate::checker::{Checked, Checker, Value};
use crate::expression::Actual;
use crate::template::Argument;
use crate::tree::{ExpressionKind, Purpose, Storage, Type};
use crate::type_syntax::Qualified;
use crate::types::Kind;
use hlsl_language::Topology;
use hlsl_syntax::ast::{self, Modifier, Modifiers};

/// The most control points that a patch may have.
pub(super) const MOST_CONTROL_POINTS: u32 = 32;

pub(crate) fn stream_name(topology: Topology) -> &'static str {
    match topology {
        Topology::Point => "PointStream",
        Topology::Line => "LineStream",
        _ => "TriangleStream",
    }
}

impl<'a> Checker<'a, '_> {
    pub(crate) fn patch_type(&mut self, name: ast::Identifier<'a>, arguments: &[Argument]) -> Checked<Qualified> {
        let ast::Identifier { symbol, span } = name;
        let [element, length] = arguments else {
            return self.error(span, format!("'{symbol}' takes a type and a number of control points"));
        };
        let element = self.type_argument(Some(element), Type::VOID, span)?.ty;
        self.require_plain_data(element, span)?;
        let Ok(length @ 1..=MOST_CONTROL_POINTS) = u32::try_from(self.integer_argument(length, span)?) else {
            return self.error(span, format!("{symbol} element count must be between 1 and {MOST_CONTROL_POINTS}"));
        };
        Ok(self.types.intern(Kind::Patch { element, length, is_output: symbol == "OutputPatch" }).into())
    }

    pub(crate) fn stream_type(&mut self, name: ast::Identifier<'a>, arguments: &[Argument]) -> Checked<Qualified> {
        let topology =
            [Topology::Point, Topology::Line].into_iter().find(|&topology| name.symbol == stream_name(topology));
        let [vertex] = arguments else { return self.error(name.span, format!("'{}' takes one type", name.symbol)) };
        let vertex = self.type_argument(Some(vertex), Type::VOID, name.span)?.ty;
        self.require_plain_data(vertex, name.span)?;
        Ok(self.types.intern(Kind::Stream { vertex, topology: topology.unwrap_or(Topology::Triangle) }).into())
    }

    pub(crate) fn purpose(&self, modifiers: Modifiers, ty: Type) -> Purpose {
        match self.types.kind(ty) {
            Kind::Stream { vertex, .. } => Purpose::Stream(vertex),
            Kind::Patch { is_output: true, .. } => Purpose::OutputPatch,
            Kind::Patch { .. } => Purpose::PerVertex,
            _ if modifiers.contains(Modifier::Primitives) => Purpose::PerPrimitive,
            _ if modifiers.contains(Modifier::Indices) => Purpose::Indices,
            _ if modifiers.contains(Modifier::Payload) => Purpose::Payload,
            _ if modifiers.contains(Modifier::Vertices) || super::primitives::input_primitive(modifiers).is_some() => {
                Purpose::PerVertex
            }
            _ => Purpose::Plain,
        }
    }

    pub(crate) fn stream_method(
        &mut self,
        stream: Value<'a>,
        vertex: Type,
        name: ast::Identifier<'a>,
        arguments: &'a [ast::Expression<'a>],
    ) -> Checked<Value<'a>> {
        let kind = match (name.symbol.as_str(), &self.actuals(arguments)?[..]) {
            ("Append", [actual]) => {
                ExpressionKind::Append { stream, vertex: self.implicit(actual.value, vertex, actual.value.span)? }
            }
            ("RestartStrip", []) => ExpressionKind::RestartStrip(stream),
            ("Append" | "RestartStrip", _) => return self.no_matching_method(name),
            _ => return self.no_such_member(stream.ty, name),
        };
        Ok(self.node(kind, Type::VOID, name.span))
    }

    /// `SetMeshOutputCounts` and `DispatchMesh`.
    pub(crate) fn mesh_call(&mut self, name: ast::Identifier<'a>, actuals: &[Actual<'a>]) -> Checked<Value<'a>> {
        let mut steps = Steps::new();
        let mut count = |actual: &Actual<'a>| {
            self.implicit(actual.value, Type::UINT, actual.value.span).map(|count| self.bind(&mut steps, count))
        };
        let kind = match (name.symbol.as_str(), actuals) {
            ("SetMeshOutputCounts", [vertices, primitives]) => {
                ExpressionKind::SetMeshOutputCounts { vertices: count(vertices)?, primitives: count(primitives)? }
            }
            ("DispatchMesh", [x, y, z, payload]) => {
                let groups = [count(x)?, count(y)?, count(z)?];
                ExpressionKind::DispatchMesh {
                    groups: self.arena.alloc(groups),
                    payload: self.payload(&mut steps, self.contents(payload.value))?,
                }
            }
            _ => return self.error(name.span, format!("no matching function for call to '{}'", name.symbol)),
        };
        Ok(self.sequence(&steps, self.node(kind, Type::VOID, name.span)))
    }

    fn payload(&mut self, steps: &mut Steps<'a>, value: Value<'a>) -> Checked<Value<'a>> {
        if self.struct_id(value.ty).is_none() || self.holds_resources(value.ty) {
            return self
                .error(value.span, format!("a payload must be a struct of numbers, not '{}'", self.show(value.ty)));
        }
        if self.targets_vulkan() && matches!(value.kind, ExpressionKind::Local(_)) {
            self.refuse_as_dxc(value.span, "for SPIR-V, a payload must be 'groupshared'");
        }
        self.note_write(value);
        Ok(match value.root().kind {
            ExpressionKind::Local(_) => value,
            ExpressionKind::Global(id) if matches!(self.globals[id.index()].storage, Storage::GroupShared { .. }) => {
                value
            }
            _ => self.scratch(steps, value.ty, Some(value), value.span),
        })
    }
}
