//! Makes the signatures of a stage from its variables: what each semantic means, how it is interpolated, and where it
//! is packed.

mod packing;
mod semantics;

pub(crate) use semantics::Passing;

use hlsl_dialect::{
    DECORATIONS, DIRECTION, Direction, GROUP, Group, Hlsl, SEMANTIC, SEMANTIC_INDICES, STREAM, decoration,
};
use hlsl_dx_dialect::{Declaration, Interpolation, Place, SIGNATURE_REGISTERS, STREAMS, SignatureElement, SystemValue};
use hlsl_ir::property::TYPE;
use hlsl_ir::{Module, Op, Result, TypeKind};
use hlsl_language::{Keyword, Options, Scalar, Stage};

const LONGEST_SEMANTIC: usize = 64;

/// A `hlsl.stage_variable`, as Direct3D sees it.
pub(crate) struct Variable<'c> {
    pub(crate) op: Op<'c>,
    /// The kind of its elements.
    pub(crate) signature: Declaration,
    pub(crate) passing: Passing,
    pub(crate) element: SignatureElement,
}

impl Variable<'_> {
    /// What the signature lists for the variable. Render targets cannot be indexed, so each is an element.
    pub(crate) fn elements(&self) -> Vec<SignatureElement> {
        let target = |&index| SignatureElement {
            indices: vec![index],
            place: Some(Place { register: index, column: 0 }),
            ..self.element.clone()
        };
        match self.passing {
            Passing::Operation(_) | Passing::Indices | Passing::Zero => Vec::new(),
            Passing::Target => self.element.indices.iter().map(target).collect(),
            _ => vec![self.element.clone()],
        }
    }

    /// The row and column of each of the variable's scalars.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (u32, u32)> + use<> {
        let (columns, leaf) = (self.element.columns, self.op.get(TYPE).without_arrays());
        // A matrix that is stored column by column has one of its columns in each row of the signature.
        let transposed = match leaf.kind() {
            TypeKind::Matrix { columns: width, .. } if !has(self.op, decoration::ROW_MAJOR) => Some(width),
            _ => None,
        };
        (0..self.element.rows() * columns).map(move |index| match transposed {
            Some(width) => (index / (width * columns) * width + index % width, index / width % columns),
            None => (index / columns, index % columns),
        })
    }

    fn error(&self, text: impl std::fmt::Display) -> hlsl_ir::Error {
        hlsl_dialect::declaration_error(self.op.location(), format!("'{}' {text}", self.op.get(SEMANTIC)))
    }
}

/// The stage variables of an entry point, in order and packed.
pub(crate) fn variables<'c>(module: Module<'c>, entry_point: Op<'c>, options: &Options) -> Result<Vec<Variable<'c>>> {
    let stage = entry_point.get(hlsl_dialect::STAGE);
    let declared = module.declarations(Hlsl::StageVariable).filter(|&op| hlsl_dialect::belongs_to(op, entry_point));
    let mut variables: Vec<_> = declared.map(|op| describe(op, stage, options)).collect::<Result<_>>()?;
    // The inputs of a thread group are in no signature, so they may repeat.
    let has_threads = matches!(stage, Stage::Compute | Stage::Mesh | Stage::Amplification | Stage::Node);
    for signature in Declaration::SIGNATURES {
        let may_repeat = has_threads && signature == Declaration::Input;
        for stream in 0..STREAMS {
            let is_member =
                |variable: &&mut Variable<'c>| (variable.signature, variable.element.stream) == (signature, stream);
            let members: Vec<_> = variables.iter_mut().filter(is_member).collect();
            for (index, member) in members.iter().enumerate().filter(|_| !may_repeat) {
                members[..index].iter().try_for_each(|earlier| check_pair(earlier, member))?;
            }
            pack(members, stage == Stage::Vertex && signature == Declaration::Input, options)?;
        }
    }
    Ok(variables)
}

/// An error about a semantic that means nothing where it stands. On a parameter, it points at the semantic itself.
fn invalid_semantic(variable: Op<'_>, text: &str) -> hlsl_ir::Error {
    let location = variable.location().place_of(hlsl_dialect::PARAMETER_PLACE).unwrap_or(variable.location());
    hlsl_dialect::declaration_error(location, format!("'{}' {text}", variable.get(SEMANTIC)))
}

fn has(variable: Op<'_>, name: &str) -> bool {
    variable.try_get(DECORATIONS).is_some_and(|decorations| decorations.entry(name).is_some())
}

fn describe<'c>(op: Op<'c>, stage: Stage, options: &Options) -> Result<Variable<'c>> {
    let (semantic, direction) = (op.get(SEMANTIC), op.get(DIRECTION));
    let legacy = semantics::legacy_system_value(semantic, stage, direction).filter(|_| options.legacy_semantics);
    let named = legacy
        .or_else(|| semantics::system_value(semantic))
        .ok_or_else(|| invalid_semantic(op, "is not a system value"))?;
    let group = op.try_get(GROUP);
    let passing = semantics::passing(named, stage, direction, group)
        .ok_or_else(|| invalid_semantic(op, &format!("cannot be an {direction} of a {stage} shader")))?;
    let system_value = if passing == Passing::Arbitrary { SystemValue::Arbitrary } else { named };
    let (ty, indices) = (op.get(TYPE), op.get(SEMANTIC_INDICES));
    let scalar = ty.without_arrays().scalar().expect("the verifier checks the type");
    let signature = match (stage, direction, group) {
        (Stage::Domain, Direction::Input, None) | (_, _, Some(Group::Primitive | Group::Indices)) => {
            Declaration::PatchOrPrimitive
        }
        (Stage::Domain, Direction::Input, Some(Group::Patch)) | (_, Direction::Output, Some(Group::Patch)) => {
            Declaration::PatchOrPrimitive
        }
        (_, Direction::Input, _) => Declaration::Input,
        (_, Direction::Output, _) => Declaration::Output,
    };
    // All that may reach the rasterizer is packed as if it did.
    let interpolation = match (stage, direction, group) {
        (_, _, Some(Group::Primitive)) => Interpolation::Constant,
        (_, _, Some(Group::Vertex))
        | (Stage::Pixel, Direction::Input, _)
        | (Stage::Vertex | Stage::Domain | Stage::Geometry, Direction::Output, _) => {
            interpolation(op, system_value, scalar)
        }
        _ => Interpolation::Undefined,
    };
    let element = SignatureElement {
        semantic: if system_value == SystemValue::Arbitrary { semantic } else { system_value.word() }.to_owned(),
        indices: indices.iter().map(|&index| index as u32).collect(),
        system_value,
        scalar: if system_value == SystemValue::IsFrontFace && scalar == Scalar::Bool { Scalar::U32 } else { scalar },
        columns: (ty.scalar_count() / indices.len() as u64) as u32,
        interpolation,
        stream: op.try_get(STREAM).unwrap_or(0),
        place: None,
    };
    let variable = Variable { op, signature, passing, element };
    check(&variable, options)?;
    Ok(variable)
}

fn interpolation(op: Op<'_>, system_value: SystemValue, scalar: Scalar) -> Interpolation {
    if has(op, decoration::NO_INTERPOLATION)
        || !scalar.is_float() && !decoration::INTERPOLATION.iter().any(|name| has(op, name))
    {
        return Interpolation::Constant;
    }
    let no_perspective = has(op, decoration::NO_PERSPECTIVE) || system_value == SystemValue::Position;
    match (no_perspective, has(op, decoration::SAMPLE), has(op, decoration::CENTROID)) {
        (false, true, _) => Interpolation::Sample,
        (false, false, true) => Interpolation::Centroid,
        (false, false, false) => Interpolation::Linear,
        (true, true, _) => Interpolation::NoPerspectiveSample,
        (true, false, true) => Interpolation::NoPerspectiveCentroid,
        (true, false, false) => Interpolation::NoPerspective,
    }
}

fn check(variable: &Variable<'_>, options: &Options) -> Result {
    let element = &variable.element;
    let (demand, first_model) =
        (semantics::demand(element.system_value, variable.passing), semantics::first_model(element.system_value));
    let is_constant = element.interpolation == Interpolation::Constant;
    if options.profile.model < first_model {
        return Err(invalid_semantic(variable.op, &format!("needs shader model {first_model}")));
    }
    let interpolates =
        decoration::INTERPOLATION.iter().any(|&name| name != decoration::NO_INTERPOLATION && has(variable.op, name));
    let complaint = if interpolates && variable.op.try_get(GROUP) == Some(Group::Primitive) {
        "cannot be interpolated, as it has one value for a whole primitive".to_owned()
    } else if element.stream >= STREAMS {
        format!("is in a stream beyond the {STREAMS} that there are")
    } else if element.semantic.len() > LONGEST_SEMANTIC {
        format!("is longer than {LONGEST_SEMANTIC} characters")
    } else if !demand.scalars.contains(element.scalar) || !demand.columns.contains(&element.columns) {
        format!("must be {}", demand.description)
    } else if element.indices.iter().any(|&index| index > demand.last_index) {
        format!("cannot have a semantic index above {}", demand.last_index)
    } else if !element.scalar.is_float() && element.interpolation > Interpolation::Constant {
        "cannot be interpolated, as it is not a float".to_owned()
    } else if is_constant && matches!(element.system_value, SystemValue::Position | SystemValue::Barycentrics) {
        "cannot be 'nointerpolation'".to_owned()
    } else {
        return Ok(());
    };
    Err(variable.error(complaint))
}

fn check_pair(earlier: &Variable<'_>, later: &Variable<'_>) -> Result {
    let (a, b) = (&earlier.element, &later.element);
    let values = [a.system_value, b.system_value];
    let shared =
        b.indices.iter().find(|index| a.semantic.eq_ignore_ascii_case(&b.semantic) && a.indices.contains(index));
    let has_perspective = |element: &SignatureElement| {
        matches!(element.interpolation, Interpolation::Linear | Interpolation::Centroid | Interpolation::Sample)
    };
    let complaint = if let Some(index) = shared {
        format!("has the semantic index {index} twice")
    } else if values.iter().all(|value| value.is_depth())
        || values.contains(&SystemValue::Coverage) && values.contains(&SystemValue::InnerCoverage)
    {
        format!("cannot be used together with '{}'", a.semantic)
    } else if values == [SystemValue::Barycentrics; 2] && has_perspective(a) == has_perspective(b) {
        "can be there twice only if one of them is 'noperspective'".to_owned()
    } else {
        return Ok(());
    };
    Err(later.error(complaint).note(earlier.op.location(), "the other is here"))
}

fn pack(mut packed: Vec<&mut Variable<'_>>, from_input_assembler: bool, options: &Options) -> Result {
    use Passing::{Arbitrary, Distance, Factor, Generated, System};
    packed.retain(|variable| matches!(variable.passing, Arbitrary | System | Generated | Distance | Factor));
    let item = |variable: &&mut Variable<'_>| packing::Item {
        passing: variable.passing,
        rows: variable.element.rows(),
        columns: variable.element.columns,
        interpolation: variable.element.interpolation,
        bits: if options.native_16bit && variable.element.scalar.bits() == 16 { 16 } else { 32 },
    };
    let strategy = match from_input_assembler {
        true => packing::one_by_one,
        _ if options.optimized_packing => packing::optimized,
        _ => packing::prefix_stable,
    };
    let given = |variable: &&mut Variable<'_>| {
        let number = |name| variable.op.try_get(DECORATIONS)?.entry(name)?.as_number();
        let (register, column) = number(decoration::REGISTER).zip(number(decoration::COLUMN))?;
        let fits = register.saturating_add(variable.element.rows()) <= SIGNATURE_REGISTERS
            && column <= 4 - variable.element.columns;
        Some(fits.then_some(Place { register, column }))
    };
    let places = packed.iter().map(given).collect::<Option<_>>();
    let places = places.unwrap_or_else(|| strategy(&packed.iter().map(item).collect::<Vec<_>>()));
    for (variable, place) in packed.into_iter().zip(places) {
        let room = if variable.passing == Distance { "two registers of clip and cull distances" } else { "signature" };
        variable.element.place = Some(place.ok_or_else(|| variable.error(format!("does not fit into the {room}")))?);
    }
    Ok(())
}
