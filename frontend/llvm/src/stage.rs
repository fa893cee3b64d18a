//! The stage variables of an entry point.

use crate::function::Importer;
use crate::memory::Storage;
use crate::unit::Unit;
use crate::{Result, malformed};
use hlsl_dialect::*;
use hlsl_dx_dialect::{Interpolation, SignatureElement, SystemValue};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Op, Value};
use hlsl_language::{Keyword, Scalar, Stage};
use rustc_hash::FxHashMap;

pub(crate) struct Interface<'c> {
    pub entry_point: Op<'c>,
    /// The variable of each element of DXIL's three signatures.
    pub signatures: [Vec<Op<'c>>; 3],
    /// The inputs that operations read.
    pub system_values: FxHashMap<SystemValue, Op<'c>>,
    /// A mesh shader's.
    pub indices: Option<Op<'c>>,
    pub payload: Option<Storage<'c>>,
}

impl<'c> Interface<'c> {
    pub fn new(entry_point: Op<'c>) -> Self {
        let (signatures, system_values) = Default::default();
        Self { entry_point, signatures, system_values, indices: None, payload: None }
    }
}

/// An element that is in no signature.
pub(crate) fn plain_element(
    system_value: SystemValue,
    semantic: &str,
    scalar: Scalar,
    columns: u32,
) -> SignatureElement {
    let (semantic, interpolation) = (semantic.to_owned(), Interpolation::Undefined);
    SignatureElement {
        semantic,
        indices: vec![0],
        system_value,
        scalar,
        columns,
        interpolation,
        place: None,
        stream: 0,
    }
}

fn modifiers(interpolation: Interpolation) -> &'static [&'static str] {
    use decoration::{CENTROID, NO_INTERPOLATION, NO_PERSPECTIVE, SAMPLE};
    match interpolation {
        Interpolation::Undefined | Interpolation::Linear => &[],
        Interpolation::Constant => &[NO_INTERPOLATION],
        Interpolation::Centroid => &[CENTROID],
        Interpolation::NoPerspective => &[NO_PERSPECTIVE],
        Interpolation::NoPerspectiveCentroid => &[NO_PERSPECTIVE, CENTROID],
        Interpolation::Sample => &[SAMPLE],
        Interpolation::NoPerspectiveSample => &[NO_PERSPECTIVE, SAMPLE],
    }
}

impl<'c> Unit<'_, 'c> {
    /// An element of several rows is an array.
    pub fn declare_variable(
        &mut self,
        entry_point: Op<'c>,
        element: &SignatureElement,
        direction: Direction,
        group: Option<Group>,
    ) -> Op<'c> {
        let (context, stage) = (self.context(), entry_point.get(STAGE));
        let row = context.vector(element.scalar, element.columns);
        let ty = if element.rows() > 1 { context.array(row, Some(element.rows())) } else { row };
        let semantic = if element.system_value == SystemValue::Arbitrary {
            &element.semantic
        } else {
            element.system_value.word()
        };
        let (side, index) = (if direction == Direction::Input { "in" } else { "out" }, element.indices[0]);
        let name = format!("{side}.var.{semantic}{}", if index == 0 { String::new() } else { index.to_string() });
        let count = match (group, direction) {
            (Some(Group::Vertex), Direction::Input) => entry_point.try_get(INPUT_VERTICES),
            (Some(Group::Vertex), Direction::Output) => entry_point.try_get(OUTPUT_VERTICES),
            (Some(Group::Primitive | Group::Indices), _) => entry_point.try_get(OUTPUT_PRIMITIVES),
            _ => None,
        };
        // The position is never divided by w, whether or not it says so.
        let is_implied =
            |name: &str| name == decoration::NO_PERSPECTIVE && element.system_value == SystemValue::Position;
        let modifiers = modifiers(element.interpolation)
            .iter()
            .filter(|name| !is_implied(name))
            .map(|&name| (name, context.unit()));
        let place = element
            .place
            .into_iter()
            .flat_map(|place| [(decoration::REGISTER, place.register), (decoration::COLUMN, place.column)]);
        let decorations: Vec<_> =
            modifiers.chain(place.map(|(name, number)| (name, context.integer(number.into())))).collect();
        let indices: Vec<u64> = element.indices.iter().map(|&index| index.into()).collect();
        let owner = self.owner(entry_point);
        self.declare(Hlsl::StageVariable, &name)
            .with(TYPE, ty)
            .with(DIRECTION, direction)
            .with(SEMANTIC, semantic)
            .with(SEMANTIC_INDICES, &indices)
            .with_optional(OWNER, owner)
            .with_optional(GROUP, group)
            .with_optional(COUNT, count)
            .with_optional(
                STREAM,
                ((stage, direction) == (Stage::Geometry, Direction::Output)).then_some(element.stream),
            )
            .with_optional(DECORATIONS, (!decorations.is_empty()).then(|| context.dictionary(decorations)))
    }

    /// The input for a system value that is read by an operation.
    pub fn system_variable(&mut self, interface: &mut Interface<'c>, value: SystemValue) -> Op<'c> {
        use SystemValue::{DispatchThreadId, DomainLocation, GroupId, GroupThreadId};
        let entry_point = interface.entry_point;
        let element = match value {
            DomainLocation => plain_element(value, "", Scalar::F32, 3),
            DispatchThreadId | GroupId | GroupThreadId => plain_element(value, "", Scalar::U32, 3),
            _ => plain_element(value, "", Scalar::U32, 1),
        };
        let group = (entry_point.get(STAGE) == Stage::Domain).then_some(Group::Patch);
        let declare = || self.declare_variable(entry_point, &element, Direction::Input, group);
        *interface.system_values.entry(value).or_insert_with(declare)
    }
}

impl<'c> Importer<'_, '_, 'c> {
    /// All of an input, or of an output of a hull shader.
    pub fn load_variable(&mut self, variable: Op<'c>, vertex: Option<Value<'c>>) -> Result<Value<'c>> {
        let ty = [variable.get(TYPE)];
        let load = match variable.get(DIRECTION) {
            Direction::Input => self.builder.create_with_optional(Hlsl::LoadInput, &[], &[("vertex", vertex)], &ty),
            Direction::Output => {
                self.builder.create(Hlsl::LoadOutput, &[vertex.ok_or_else(|| malformed("an output is read"))?], &ty)
            }
        };
        Ok(load.with(SYMBOL, variable.get(NAME)).value())
    }

    /// A component of a system value that is read by an operation.
    pub fn system_value(&mut self, value: SystemValue, component: Value<'c>) -> Result<Value<'c>> {
        let variable = self.unit.system_variable(self.interface, value);
        let whole = self.load_variable(variable, None)?;
        Ok(self.builder.part_at(whole, component))
    }
}
