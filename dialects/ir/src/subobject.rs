//! The declaration of a subobject, which is the same in `hlsl` and `dx`.

use crate::property::{Any, Key, Text, Word};
use crate::verify::Verdict;
use crate::{Attribute, Op, OpInfo, require};
use hlsl_language::{SubobjectField, SubobjectKind};

/// The name by which Direct3D knows it. Nothing in a module refers to a subobject, so it is no symbol.
pub const NAME: Key<Text> = Key::new("name");
/// The type of the subobject.
pub const KIND: Key<Word<SubobjectKind>> = Key::new("kind");
/// A list of numbers and texts, as [`SubobjectKind::fields`] asks.
pub const FIELDS: Key<Any> = Key::new("fields");

/// The row of `subobject`.
pub const SUBOBJECT: OpInfo = OpInfo {
    doc: "A part of a ray-tracing pipeline that a library declares. Its `fields` are the numbers or strings of its \
          initialiser.",
    ..OpInfo::declaration("subobject").verify(verify)
}
.properties(&[NAME.required(), KIND.required(), FIELDS.required()]);

/// The items of a subobject's [`FIELDS`].
pub fn fields(subobject: Op<'_>) -> impl Iterator<Item = Attribute<'_>> {
    subobject.get(FIELDS).as_list().into_iter().flat_map(|list| list.iter())
}

fn verify(op: Op<'_>) -> Verdict {
    let kind = op.get(KIND);
    require!(fields(op).count() == kind.fields().len(), "needs {} fields for a {kind}", kind.fields().len());
    for (place, (field, value)) in kind.fields().iter().zip(fields(op)).enumerate() {
        let (fits, wanted) = match field {
            SubobjectField::Number => (value.as_number().is_some(), "a number"),
            SubobjectField::Text => {
                (value.as_text().is_some_and(|text| !text.is_empty()), "a string that is not empty")
            }
            SubobjectField::OptionalText => (value.as_text().is_some(), "a string"),
        };
        require!(fits, "needs {wanted} as field {place}");
    }
    Ok(())
}
