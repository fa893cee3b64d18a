//! Gives stage variables their locations, as DXC does.

use super::semantics::{decoration_of, first_index, spelt_semantic};
use hlsl_dialect::{SEMANTIC, decoration};
use hlsl_ir::property::TYPE;
use hlsl_ir::{Attribute, Op, Result, Type, TypeKind};
use hlsl_language::Scalar;
use rustc_hash::FxHashMap;

/// A location has four components of 32 bits.
const COMPONENTS: u32 = 4;
/// Far more than any device has.
const LOCATIONS: u32 = 4096;

/// How many locations a type takes, and how many components of each.
fn extent(ty: Type<'_>) -> (u32, u32) {
    let rows = match ty.kind() {
        TypeKind::Array { length, .. } => length,
        TypeKind::Matrix { rows: rows @ 2.., columns: 2.., .. } => Some(rows),
        _ => None,
    };
    if let Some((rows, (locations, components))) = rows.zip(ty.element().map(extent)) {
        return (rows * locations, components);
    }
    let components = ty.scalar_count() as u32 * alignment(ty);
    (components.div_ceil(COMPONENTS), components.min(COMPONENTS))
}

fn alignment(ty: Type<'_>) -> u32 {
    ty.without_arrays().scalar().map_or(32, Scalar::bits).div_ceil(32)
}

/// Whether a type fits into its locations from a component on.
pub(super) fn can_start_at(ty: Type<'_>, component: u32) -> bool {
    component.is_multiple_of(alignment(ty)) && component.saturating_add(extent(ty).1) <= COMPONENTS
}

fn number(variable: Op<'_>, name: &str) -> Option<u32> {
    decoration_of(variable, name).and_then(Attribute::as_number)
}

fn fixed_location(variable: Op<'_>) -> Option<u32> {
    let is_target = variable.get(SEMANTIC).eq_ignore_ascii_case("SV_Target");
    number(variable, decoration::LOCATION).or(is_target.then(|| first_index(variable)))
}

/// Each variable with its location and its first component.
///
/// Explicit locations and render targets come first. The rest take the first free ones in order or, if `packs`, the
/// first that have enough components left.
pub(super) fn assign(mut variables: Vec<Op<'_>>, packs: bool) -> Result<Vec<(Op<'_>, u32, u32)>> {
    variables.sort_by_key(|&variable| fixed_location(variable).is_none());
    // By location and `[[vk::index]]`: the last variable there, and the first free component.
    let mut taken = FxHashMap::<(u32, u32), (Op<'_>, u32)>::default();
    let mut placed = Vec::new();
    for variable in variables {
        let ((count, width), index) = (extent(variable.get(TYPE)), number(variable, decoration::INDEX).unwrap_or(0));
        let run = |start: u32| (start..start.saturating_add(count)).map(move |location| (location, index));
        let beside_others = |start: u32| {
            let used = run(start).try_fold(0, |most, place| Some(taken.get(&place)?.1.max(most)))?;
            let component = used.next_multiple_of(alignment(variable.get(TYPE)));
            (packs && component + width <= COMPONENTS).then_some((start, component))
        };
        let is_free = |&start: &u32| run(start).all(|place| !taken.contains_key(&place));
        let free = (0..(LOCATIONS + 1).saturating_sub(count)).find(is_free);
        let free = free.ok_or_else(|| variable.error(format!("a stage has at most {LOCATIONS} locations each way")))?;
        let (start, component) = match fixed_location(variable) {
            Some(start) => (start, 0),
            None => (0..free).find_map(beside_others).unwrap_or((free, 0)),
        };
        for place in run(start) {
            if let Some((other, _)) = taken.insert(place, (variable, component + width)).filter(|_| component == 0) {
                let (one, other) = (spelt_semantic(variable), spelt_semantic(other));
                return Err(variable.error(format!("'{one}' and '{other}' both have location {}", place.0)));
            }
        }
        placed.push((variable, start, component));
    }
    Ok(placed)
}
