//! Attributes that hold serde's data, by way of JSON values.

use hlsl_ir::{Attribute, AttributeKind, Context};
use serde_json::Value as Json;

/// The fields of an object that equal those of `default` are left out.
pub(crate) fn to_attribute<'c>(context: &'c Context, value: &Json, default: &Json) -> Attribute<'c> {
    match value {
        Json::Null => context.unit(),
        Json::Bool(flag) => context.boolean(*flag),
        Json::Number(number) => context.integer(number.as_i64().expect("the numbers are small integers")),
        Json::String(text) => context.text(text),
        Json::Array(items) => context.list(items.iter().map(|item| to_attribute(context, item, &Json::Null))),
        Json::Object(fields) => context.dictionary(
            (fields.iter().filter(|&(name, field)| *field != default[name]))
                .map(|(name, field)| (name.as_str(), to_attribute(context, field, &default[name]))),
        ),
    }
}

pub(crate) fn to_json(attribute: Attribute<'_>) -> Json {
    match attribute.kind() {
        AttributeKind::Unit => Json::Null,
        AttributeKind::Bool(flag) => flag.into(),
        AttributeKind::Integer(number) => number.into(),
        AttributeKind::Text(text) => text.into(),
        AttributeKind::List(items) => items.iter().map(to_json).collect(),
        AttributeKind::Dictionary => attribute.entries().map(|(name, entry)| (name, to_json(entry))).collect(),
        AttributeKind::Type(_) | AttributeKind::Other => attribute.to_string().into(),
    }
}
