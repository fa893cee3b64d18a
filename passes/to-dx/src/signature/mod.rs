//! Makes the signatures of a stage from its variables: what each semantic means, how it is interpolated, and where it
//! is packed.

mod packing;
mod semantics;

pub(crate) use semantics::Passing;

use hlsl_dialect::{DECORATIONS, DIRECTION, Direction, Hlsl, SEMANTIC, SEMANTIC_INDICES, decoration};
use hlsl_dx_dialect::{Interpolation, Place, SignatureElement, SystemValue};
use hlsl_ir::property::TYPE;
use hlsl_ir::{Module, Op, Result, TypeKind};
use hlsl_language::{Keyword, Options, Scalar, Stage};

const LONGEST_SEMANTIC: usize = 64;

/// A `hlsl.stage_variable`, as Direct3D sees it.
pub(crate) struct Variable<'c> {
    pub(crate) op: Op<'c>,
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
            Passing::Operation(_) | Passing::Zero => Vec::new(),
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
        self.op.error(format!("'{}' {text}", self.op.get(SEMANTIC)))
    }
}

/// The inputs or the outputs of the module's stage, in order and packed.
pub(crate) fn variables<'c>(module: Module<'c>, direction: Direction, options: &Options) -> Result<Vec<Variable<'c>>> {
    let declared = module.declarations(Hlsl::StageVariable).filter(|op| op.get(DIRECTION) == direction);
    let mut variables: Vec<_> = declared.map(|op| describe(op, options)).collect::<Result<_>>()?;
    // The inputs of a thread group are in no signature, so they may repeat.
    let has_threads = matches!(options.profile.stage, Stage::Compute | Stage::Mesh | Stage::Amplification);
    for (index, variable) in variables.iter().enumerate().filter(|_| !has_threads || direction == Direction::Output) {
        variables[..index].iter().try_for_each(|earlier| check_pair(earlier, variable))?;
    }
    pack(&mut variables, direction, options)?;
    Ok(variables)
}

fn has(variable: Op<'_>, name: &str) -> bool {
    variable.try_get(DECORATIONS).is_some_and(|decorations| decorations.entry(name).is_some())
}

fn describe<'c>(op: Op<'c>, options: &Options) -> Result<Variable<'c>> {
    let (semantic, direction, stage) = (op.get(SEMANTIC), op.get(DIRECTION), options.profile.stage);
    let legacy = semantics::legacy_system_value(semantic, stage, direction).filter(|_| options.legacy_semantics);
    let named = legacy
        .or_else(|| semantics::system_value(semantic))
        .ok_or_else(|| op.error(format!("'{semantic}' is not a system value")))?;
    let passing = semantics::passing(named, stage, direction)
        .ok_or_else(|| op.error(format!("'{semantic}' cannot be an {direction} of a {stage} shader")))?;
    let system_value = if passing == Passing::Arbitrary { SystemValue::Arbitrary } else { named };
    let (ty, indices) = (op.get(TYPE), op.get(SEMANTIC_INDICES));
    let scalar = ty.without_arrays().scalar().expect("the verifier checks the type");
    let is_interpolated =
        matches!((stage, direction), (Stage::Vertex, Direction::Output) | (Stage::Pixel, Direction::Input));
    let element = SignatureElement {
        semantic: if system_value == SystemValue::Arbitrary { semantic } else { system_value.word() }.to_owned(),
        indices: indices.iter().map(|&index| index as u32).collect(),
        system_value,
        scalar: if system_value == SystemValue::IsFrontFace && scalar == Scalar::Bool { Scalar::U32 } else { scalar },
        columns: (ty.scalar_count() / indices.len() as u64) as u32,
        interpolation: if is_interpolated { interpolation(op, system_value, scalar) } else { Interpolation::Undefined },
        place: None,
    };
    let variable = Variable { op, passing, element };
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
    let complaint = if options.profile.model < first_model {
        format!("needs shader model {first_model}")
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

fn pack(variables: &mut [Variable<'_>], direction: Direction, options: &Options) -> Result {
    let is_packed =
        |passing| matches!(passing, Passing::Arbitrary | Passing::System | Passing::Generated | Passing::Distance);
    let packed: Vec<_> = variables.iter_mut().filter(|variable| is_packed(variable.passing)).collect();
    let item = |variable: &&mut Variable<'_>| packing::Item {
        passing: variable.passing,
        rows: variable.element.rows(),
        columns: variable.element.columns,
        interpolation: variable.element.interpolation,
        bits: if options.native_16bit && variable.element.scalar.bits() == 16 { 16 } else { 32 },
    };
    let strategy = match (options.profile.stage, direction) {
        (Stage::Vertex, Direction::Input) => packing::one_by_one,
        _ if options.optimized_packing => packing::optimized,
        _ => packing::prefix_stable,
    };
    let places = strategy(&packed.iter().map(item).collect::<Vec<_>>());
    for (variable, place) in packed.into_iter().zip(places) {
        let room = if variable.passing == Passing::Distance {
            "two registers of clip and cull distances"
        } else {
            "signature"
        };
        variable.element.place = Some(place.ok_or_else(|| variable.error(format!("does not fit into the {room}")))?);
    }
    Ok(())
}
