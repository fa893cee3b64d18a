//! Refuses a buffer whose members lie where Vulkan does not let them.

use hlsl_dialect::member_place_name;
use hlsl_ir::{Error, Member, Op, Result, Type, TypeKind};
use hlsl_resource_dialect::{Layout, Place, Rules};
use rustc_hash::FxHashSet;

/// No vector may cross a multiple of this under the relaxed rules.
const REGISTER: u32 = 16;

const EMPTY_ELEMENTS: &str = "in Vulkan, each element of an array of empty structs takes 16 bytes";

/// A member that is at fault, and what is wrong.
type Fault<'c> = (Member<'c>, String);

/// Checks each struct in the contents of a buffer, at each distance from a multiple of 16 bytes that it has there.
pub(super) fn check<'c>(declaration: Op<'c>, contents: Type<'c>, layout: &Layout<'c>) -> Result {
    let is_relaxed = matches!(layout.rules(), Rules::RelaxedStd140 | Rules::RelaxedStd430);
    let (mut pending, mut seen) = (vec![(contents, 0)], FxHashSet::default());
    while let Some((ty, start)) = pending.pop() {
        let start = if is_relaxed { start % REGISTER } else { 0 };
        if ty.without_arrays().members().is_none() || !seen.insert((ty, start)) {
            continue;
        }
        if let TypeKind::Array { length, element } = ty.kind() {
            let place = Place::new(element, false);
            if reach(layout, place) > array_stride(layout, place) {
                return Err(
                    declaration.error(format!("the elements of an array overlap in this buffer; {EMPTY_ELEMENTS}"))
                );
            }
            let step = layout.stride(place) % REGISTER;
            pending.extend((0..length.unwrap_or(1).min(REGISTER)).map(|index| (element, start + index * step)));
            continue;
        }
        let members: Vec<_> =
            ty.each_member().zip(0..).map(|(member, index)| (member, layout.member(ty, index))).collect();
        let misplaced = |&(member, (offset, place)): &(Member<'c>, (u32, Place<'c>))| {
            let straddles = is_relaxed && straddles(layout, start + offset % REGISTER, place);
            misplacement(layout, offset, place, straddles).map(|fault| (member, format!("'{}' {fault}", member.name())))
        };
        if let Some((member, message)) = overlap(layout, &members).or_else(|| members.iter().find_map(misplaced)) {
            let name = member_place_name(ty.struct_name().unwrap_or_default(), member.name());
            return Err(Error::new(declaration.location().place_of(&name).unwrap_or(declaration.location()), message));
        }
        pending.extend(members.iter().map(|&(member, (offset, _))| (member.ty, start + offset % REGISTER)));
    }
    Ok(())
}

/// SPIR-V has no stride of 0, not even for empty structs.
pub(super) fn array_stride<'c>(layout: &Layout<'c>, element: Place<'c>) -> u32 {
    Some(layout.stride(element)).filter(|&stride| stride > 0).unwrap_or(REGISTER)
}

/// The bytes that Vulkan gives a member. Unlike Direct3D, it counts the padding after the last row of a `row_major`
/// matrix of floats, and the strides of an array of empty structs.
fn reach<'c>(layout: &Layout<'c>, place: Place<'c>) -> u32 {
    let padded = match place.ty.kind() {
        TypeKind::Matrix { rows: rows @ 2.., columns: 2.., .. }
            if layout.rules() == Rules::ConstantBuffer && place.row_major && place.ty.expect_scalar().is_float() =>
        {
            layout.matrix_stride(place).map(|stride| rows * stride)
        }
        TypeKind::Array { length: Some(length @ 1..), element } => {
            let element = Place::new(element, place.row_major);
            Some(array_stride(layout, element).saturating_mul(length - 1).saturating_add(reach(layout, element)))
        }
        TypeKind::Struct { .. } => {
            let last = place.ty.part_count().and_then(|count| count.checked_sub(1));
            last.map(|last| layout.part(place, last)).map(|(offset, last)| offset.saturating_add(reach(layout, last)))
        }
        _ => None,
    };
    layout.extent(place).size.max(padded.unwrap_or(0))
}

/// The later of two members that share bytes.
fn overlap<'c>(layout: &Layout<'c>, members: &[(Member<'c>, (u32, Place<'c>))]) -> Option<Fault<'c>> {
    let span = |(index, &(_, (offset, place))): (usize, &(_, (u32, Place<'c>)))| {
        (offset, offset.saturating_add(reach(layout, place)), index)
    };
    let mut spans: Vec<_> = members.iter().enumerate().map(span).filter(|(start, end, _)| start < end).collect();
    spans.sort_unstable();
    let mut pairs = spans.iter().zip(spans.iter().skip(1));
    let (&(.., one), &(start, _, other)) = pairs.find(|((_, end, _), (start, ..))| start < end)?;
    let (_, (offset, place)) = members[one];
    let [first, second] = [one.min(other), one.max(other)].map(|index| members[index].0);
    let reason = match layout.extent(place).size {
        size if size == 0 || layout.extent(members[other].1.1).size == 0 => format!("; {EMPTY_ELEMENTS}"),
        size if start - offset >= size => "; in Vulkan, a row_major matrix takes all of its last register".to_owned(),
        _ => String::new(),
    };
    Some((second, format!("'{}' and '{}' overlap in their buffer{reason}", first.name(), second.name())))
}

/// The relaxed rules place a vector within its struct, and the struct itself may start off a multiple of 16 bytes.
fn straddles<'c>(layout: &Layout<'c>, start: u32, place: Place<'c>) -> bool {
    let start = start % REGISTER;
    place.ty.lanes().is_some() && start > 0 && start + layout.extent(place).size > REGISTER
}

fn misplacement<'c>(layout: &Layout<'c>, offset: u32, place: Place<'c>, straddles: bool) -> Option<String> {
    let scalar = place.ty.without_arrays().scalar();
    let alignment = match layout.rules() {
        _ if place.ty.without_arrays().is_inline_spirv() => 1,
        Rules::Std140 | Rules::Std430 => layout.extent(place).alignment,
        Rules::RelaxedStd140 | Rules::RelaxedStd430 if place.ty.lanes().is_none() => layout.extent(place).alignment,
        _ => scalar.map_or(1, |scalar| layout.scalar_size(scalar)),
    };
    if !offset.is_multiple_of(alignment) {
        return Some(format!("is at offset {offset}, and must be at a multiple of {alignment}"));
    }
    let advice = "add padding, or use -fvk-use-gl-layout or -fvk-use-scalar-layout";
    straddles.then(|| format!("crosses a multiple of {REGISTER} bytes in its buffer; {advice}"))
}
