//! The options of a compilation, kept in the module so that its text compiles to the same bytes.

use hlsl_ir::{Attribute, AttributeKind, Context, Error, Module, Result};
use hlsl_language::Options;
use serde_json::Value as Json;

const ATTRIBUTE: &str = "hlsl.options";

/// Records the options that differ from the defaults.
pub fn set_options(module: Module<'_>, options: &Options) {
    let json = |options: &Options| serde_json::to_value(options).expect("options are plain data");
    module.set_attribute(ATTRIBUTE, to_attribute(module.context(), &json(options), &json(&Options::default())));
}

/// The module's options. Those that it does not record have their defaults.
pub fn options(module: Module<'_>) -> Result<Options> {
    let Some(attribute) = module.attribute(ATTRIBUTE) else { return Ok(Options::default()) };
    let malformed = |what: String| Error::new(module.location(), format!("malformed '{ATTRIBUTE}': {what}"));
    let options: Options = serde_json::from_value(to_json(attribute)).map_err(|error| malformed(error.to_string()))?;
    if !options.profile.is_supported() {
        return Err(malformed(format!("the profile {} is not supported", options.profile)));
    }
    Ok(options)
}

pub(crate) fn to_attribute<'c>(context: &'c Context, value: &Json, default: &Json) -> Attribute<'c> {
    match value {
        Json::Null => context.unit(),
        Json::Bool(flag) => context.boolean(*flag),
        Json::Number(number) => context.integer(number.as_i64().expect("options hold only small integers")),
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
