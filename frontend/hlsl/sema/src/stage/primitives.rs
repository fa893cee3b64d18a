//! The attributes and parameters by which geometry, hull, domain and mesh shaders describe their primitives.

use super::objects::MOST_CONTROL_POINTS;
use crate::attribute::is_named;
use crate::checker::{Checked, Checker};
use crate::numeric::Basic;
use crate::scope::{Overload, ScopeId};
use crate::tree::{Direction, EntryPoint, FunctionId, Interface, Parameter, Primitives, Purpose, Shape, Type};
use crate::types::Kind;
use hlsl_language::{Domain, InputPrimitive, Keyword, Stage, Topology};
use hlsl_syntax::Span;
use hlsl_syntax::ast::{self, Modifier, Modifiers};
use std::ops::RangeInclusive;

const FACTORS: &str = "sv_tessfactor";
const MOST_STREAMS: usize = 4;
/// The most vertices, and the most primitives, that a mesh shader may give.
const MOST_MESH_OUTPUTS: u32 = 256;

pub(super) fn input_primitive(modifiers: Modifiers) -> Option<InputPrimitive> {
    modifiers.iter().find_map(|modifier| InputPrimitive::from_word(modifier.word()))
}

/// A parameter of an entry point or patch-constant function.
struct Declared<'a> {
    parameter: Parameter<'a>,
    ty: Type,
    modifiers: Modifiers,
    span: Span,
}

impl<'a> Checker<'a, '_> {
    pub(super) fn primitive_attribute(
        &mut self,
        attribute: &ast::Attribute<'a>,
        stage: Stage,
        result: &mut Primitives,
    ) -> Checked<()> {
        use Topology::*;
        let is = |name| is_named(attribute, name);
        match stage {
            Stage::Geometry if is("maxvertexcount") => result.output_vertices = self.number_in(attribute, 1..=1024)?,
            Stage::Geometry if is("instance") => result.instances = self.number_in(attribute, 1..=32)?,
            Stage::Hull | Stage::Domain if is("domain") => result.domain = self.word_among(attribute, Keyword::ALL)?,
            Stage::Hull if is("partitioning") => {
                result.partitioning = self.word_among(attribute, Keyword::ALL)?;
                if self.targets_vulkan() && result.partitioning.is_some_and(|it| it.word() == "pow2") {
                    return self.error(attribute.name.span, "Vulkan has no 'pow2' partitioning");
                }
            }
            Stage::Hull if is("outputtopology") => {
                result.topology = self.word_among(attribute, &[Point, Line, Clockwise, CounterClockwise])?
            }
            Stage::Mesh if is("outputtopology") => {
                result.topology = self
                    .word_among(attribute, Keyword::ALL)?
                    .map(|topology| if matches!(topology, Point | Line) { topology } else { Triangle });
            }
            Stage::Hull if is("outputcontrolpoints") => {
                result.output_vertices = self.number_in(attribute, 0..=MOST_CONTROL_POINTS)?
            }
            Stage::Hull if is("patchconstantfunc") => result.patch_function = Some(self.patch_function(attribute)?),
            Stage::Hull if is("maxtessfactor") => {
                let value = attribute.arguments.first().map(|argument| self.expression(argument)).transpose()?;
                match value.and_then(|value| self.known(value)) {
                    Some([factor]) if (1.0..=64.0).contains(&factor.to_f64()) => {
                        result.max_tess_factor = Some(factor.to_f64() as f32)
                    }
                    _ => {
                        return self
                            .error(attribute.name.span, "'maxtessfactor' attribute takes a constant between 1 and 64");
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn number_in(&mut self, attribute: &ast::Attribute<'a>, range: RangeInclusive<u32>) -> Checked<Option<u32>> {
        let number = self.one_unsigned(attribute)?;
        if number.is_some_and(|number| !range.contains(&number)) {
            let (name, (least, most)) = (attribute.name.symbol, range.into_inner());
            return self.error(attribute.name.span, format!("'{name}' attribute must be between {least} and {most}"));
        }
        Ok(number)
    }

    pub(crate) fn word_among<T: Keyword>(
        &mut self,
        attribute: &ast::Attribute<'a>,
        allowed: &[T],
    ) -> Checked<Option<T>> {
        let text = self.one_string(attribute)?;
        match allowed.iter().find(|value| value.word().eq_ignore_ascii_case(text)) {
            Some(&value) => Ok(Some(value)),
            None => {
                let words = allowed.iter().map(|value| value.word()).collect::<Vec<_>>().join(", ");
                self.error(
                    attribute.name.span,
                    format!("attribute '{}' must have one of these values: {words}", attribute.name.symbol),
                )
            }
        }
    }

    /// Among overloads, it is the last that gives tessellation factors.
    fn patch_function(&mut self, attribute: &ast::Attribute<'a>) -> Checked<FunctionId> {
        let name =
            ast::Identifier { symbol: self.interner.intern(self.one_string(attribute)?), span: attribute.name.span };
        let overloads = self.overloads(ScopeId::FILE, name);
        let defined = self.defined_among(overloads).into_iter();
        let gives_factors = |id: &FunctionId| {
            let function = &self.functions[id.index()];
            let mut outputs = function.parameters.iter().filter(|parameter| parameter.direction != Direction::In);
            self.has_semantic(function.result, function.result_interface, FACTORS)
                || outputs
                    .any(|parameter| self.has_semantic(self.local_type(parameter.local), parameter.interface, FACTORS))
        };
        match (defined.max_by_key(gives_factors), overloads.iter().find_map(Overload::refusal)) {
            (Some(function), _) => Ok(function),
            (None, Some(refusal)) => Err(refusal).inspect_err(|&refusal| self.insist(refusal)),
            (None, None) => self.error(name.span, format!("patch constant function '{}' must be defined", name.symbol)),
        }
    }

    fn takes_semantic(&self, id: FunctionId, wanted: &str) -> bool {
        let mut parameters = self.functions[id.index()].parameters.iter();
        parameters.any(|parameter| self.has_semantic(self.local_type(parameter.local), parameter.interface, wanted))
    }

    /// `wanted` is in lower case.
    fn has_semantic(&self, ty: Type, interface: Interface<'a>, wanted: &str) -> bool {
        let members = self.struct_id(ty).map_or(&[][..], |id| &self.types.structure(id).members);
        interface.semantic.is_some_and(|semantic| semantic.to_ascii_lowercase().starts_with(wanted))
            || members.iter().any(|member| self.has_semantic(member.ty, member.interface, wanted))
    }

    fn declared_parameters(&self, id: FunctionId) -> Vec<Declared<'a>> {
        let written = self.callables[id.index()].definition.map_or(&[][..], |definition| definition.0.parameters);
        let declared = |(&parameter, syntax): (&Parameter<'a>, &ast::Variable<'a>)| {
            let local = self.locals[parameter.local.index()];
            Declared { parameter, ty: local.ty, modifiers: syntax.ty.modifiers, span: local.span }
        };
        self.functions[id.index()].parameters.iter().zip(written).map(declared).collect()
    }

    /// Checks the parameters and result of the entry point, and reads the shape of its primitives from them.
    pub(super) fn check_parameters(&mut self, entry: &mut EntryPoint<'a>) -> Checked<()> {
        let (stage, function) = (entry.stage, &self.functions[entry.function.index()]);
        let span = function.span;
        if function.result != Type::VOID
            && matches!(stage, Stage::Compute | Stage::Geometry | Stage::Mesh | Stage::Amplification)
        {
            return self.error(span, format!("{stage} entry point must return 'void'"));
        }
        for function in entry.functions() {
            let parameters = self.declared_parameters(function);
            for (index, declared) in parameters.iter().enumerate() {
                let purpose = |declared: &Declared<'a>| std::mem::discriminant(&declared.parameter.purpose);
                let earlier = parameters[..index].iter().filter(|other| purpose(other) == purpose(declared)).count();
                let is_patch_function = function != entry.function;
                let Err(message) = self.stage_parameter(declared, earlier, is_patch_function, entry) else { continue };
                if !is_patch_function && !self.is_at_odds_with_others(declared, earlier, &entry.primitives) {
                    return self.error(declared.span, message);
                }
                self.report(self.functions[function.index()].span, message)
                    .note(declared.span, "the parameter is here");
                return Err(crate::checker::Refusal::Reported);
            }
        }
        if stage == Stage::Hull
            && self.targets_vulkan()
            && !self.takes_semantic(entry.function, "sv_outputcontrolpointid")
        {
            self.refuse_as_dxc(span, "for SPIR-V, a hull shader must take 'SV_OutputControlPointID'");
        }
        self.missing_part(entry).map_or(Ok(()), |fault| self.error(span, fault))
    }

    /// `earlier` counts the parameters of the same purpose before this one.
    fn stage_parameter(
        &self,
        declared: &Declared<'a>,
        earlier: usize,
        is_patch_function: bool,
        entry: &mut EntryPoint<'a>,
    ) -> Result<(), String> {
        let (stage, result, Parameter { purpose, direction, .. }) =
            (entry.stage, &mut entry.primitives, declared.parameter);
        match (stage, purpose) {
            _ if self.holds_resources(declared.ty) => Err("a parameter of the entry point cannot be a resource".into()),
            _ if self.is_unsized(declared.ty) => {
                Err("an array parameter of an entry point must have an explicit size".into())
            }
            _ if is_patch_function && direction == Direction::InOut => {
                Err("a patch constant function cannot have an 'inout' parameter".into())
            }
            (Stage::Geometry, Purpose::Plain) if direction != Direction::In => {
                Err("a geometry shader gives its outputs through a stream".into())
            }
            (_, Purpose::Plain) => Ok(()),
            (Stage::Geometry, _) => self.geometry_parameter(declared, earlier, result),
            (Stage::Hull | Stage::Domain, _) => {
                self.patch_parameter(declared, earlier, (stage, is_patch_function), result)
            }
            (Stage::Mesh, _) => self.mesh_parameter(declared, earlier, result),
            _ => Err(misplaced(stage)),
        }
    }

    /// Whether a parameter is wrong only beside the others. As in DXC, that is a fault of the function.
    fn is_at_odds_with_others(&self, declared: &Declared<'a>, earlier: usize, primitives: &Primitives) -> bool {
        match self.types.kind(declared.ty) {
            Kind::Stream { .. } | Kind::Patch { .. } => earlier > 0,
            Kind::Array { length, .. }
                if self.targets_vulkan() && declared.parameter.purpose == Purpose::PerPrimitive =>
            {
                earlier == 0 && primitives.output_primitives.is_some_and(|count| Some(count) != length)
            }
            _ => false,
        }
    }

    /// What Vulkan or Direct3D needs that the attributes and parameters together do not give.
    fn missing_part(&self, entry: &EntryPoint<'a>) -> Option<&'static str> {
        let Primitives { input_primitive, topology, domain, output_vertices, output_primitives, .. } = entry.primitives;
        let is_isoline = domain == Some(Domain::Isoline);
        Some(match (entry.stage, self.targets_vulkan()) {
            (Stage::Geometry, true) if input_primitive.is_none() => {
                "geometry entry point must take a primitive, such as 'triangle Vertex input[3]'"
            }
            (Stage::Geometry, _) if topology.is_none() => {
                "geometry entry point must take a stream, such as 'inout TriangleStream<Vertex> output'"
            }
            (Stage::Hull, false)
                if topology != Some(Topology::Point) && is_isoline != (topology == Some(Topology::Line)) =>
            {
                "the output topology does not suit the domain: 'isoline' gives lines, and the others give triangles"
            }
            (Stage::Mesh, true) if output_vertices.is_none() => "mesh entry point must have a 'vertices' output",
            (Stage::Mesh, true) if output_primitives.is_none() => "mesh entry point must have an 'indices' output",
            _ => return None,
        })
    }

    fn geometry_parameter(
        &self,
        declared: &Declared<'a>,
        earlier: usize,
        result: &mut Primitives,
    ) -> Result<(), String> {
        match (self.types.kind(declared.ty), input_primitive(declared.modifiers)) {
            (Kind::Stream { .. }, _) if earlier >= MOST_STREAMS => {
                Err(format!("a geometry shader can have at most {MOST_STREAMS} streams"))
            }
            (Kind::Stream { topology, .. }, _) => match (result.topology.replace(topology), topology) {
                (None, _) | (Some(Topology::Point), Topology::Point) => Ok(()),
                _ => Err("when there are several streams, each must be a PointStream".to_owned()),
            },
            (Kind::Patch { length, is_output: false, .. }, _) if earlier == 0 => {
                result.input_vertices = Some(length);
                Ok(())
            }
            (Kind::Patch { .. }, _) | (_, None) => Err(misplaced(Stage::Geometry)),
            (_, Some(primitive))
                if result.input_primitive.replace(primitive).is_some_and(|other| other != primitive) =>
            {
                Err("input parameter conflicts with geometry specifier of previous input parameters".to_owned())
            }
            (Kind::Array { length, .. }, Some(primitive)) if length == Some(primitive.vertices()) => Ok(()),
            (_, Some(primitive)) => Err(format!("a '{primitive}' input must be an array of {}", primitive.vertices())),
        }
    }

    fn patch_parameter(
        &self,
        declared: &Declared<'a>,
        earlier: usize,
        (stage, is_patch_function): (Stage, bool),
        result: &mut Primitives,
    ) -> Result<(), String> {
        let Kind::Patch { length, is_output, .. } = self.types.kind(declared.ty) else { return Err(misplaced(stage)) };
        let expected = match (stage, is_output) {
            _ if earlier > 0 => return Err("a function can take only one patch of each kind".to_owned()),
            _ if declared.parameter.direction != Direction::In => return Err("a patch can only be an input".to_owned()),
            (Stage::Hull, true) if is_patch_function => result.output_vertices.unwrap_or(length),
            (Stage::Hull, false) | (Stage::Domain, true) => *result.input_vertices.get_or_insert(length),
            _ => return Err(misplaced(stage)),
        };
        let side = if is_output { "output" } else { "input" };
        if expected == length {
            Ok(())
        } else {
            Err(format!("patch constant function's {side} patch should have {expected} elements, but has {length}"))
        }
    }

    fn mesh_parameter(&self, declared: &Declared<'a>, earlier: usize, result: &mut Primitives) -> Result<(), String> {
        let words = [Modifier::Vertices, Modifier::Primitives, Modifier::Indices, Modifier::Payload];
        let word =
            words.into_iter().find(|&word| declared.modifiers.contains(word)).ok_or_else(|| misplaced(Stage::Mesh))?;
        let Parameter { direction, purpose, .. } = declared.parameter;
        if earlier > 0 {
            return Err(format!("a mesh shader can have only one '{word}' parameter"));
        }
        if purpose == Purpose::Payload {
            let is_valid = direction == Direction::In && self.struct_id(declared.ty).is_some();
            return if is_valid { Ok(()) } else { Err("'payload' must be an input, and a struct".to_owned()) };
        }
        let (Direction::Out, Kind::Array { element, length: Some(length @ ..=MOST_MESH_OUTPUTS) }) =
            (direction, self.types.kind(declared.ty))
        else {
            return Err(format!("'{word}' must be an output, and an array of at most {MOST_MESH_OUTPUTS} elements"));
        };
        let corners = match result.topology {
            // Direct3D has no meshes of points, and DXC checks them as triangles.
            Some(Topology::Point) if self.targets_vulkan() => 1,
            Some(Topology::Line) => 2,
            _ => 3,
        };
        let index = Type::vector(Basic::Uint, corners);
        let is_index = |shape: Shape| {
            [Basic::Uint, Basic::Int].iter().any(|&basic| shape == self.types.shape(Type::vector(basic, corners)))
        };
        if purpose == Purpose::Indices && !is_index(self.types.shape(element)) {
            return Err(format!("the elements of 'indices' must be '{}' for this topology", self.show(index)));
        }
        let count =
            if purpose == Purpose::PerVertex { &mut result.output_vertices } else { &mut result.output_primitives };
        if *count.get_or_insert(length) == length {
            Ok(())
        } else {
            Err("'indices' and 'primitives' must have the same length".to_owned())
        }
    }
}

fn misplaced(stage: Stage) -> String {
    format!("{stage} entry point cannot have this kind of parameter")
}
