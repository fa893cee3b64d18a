//! The options of a compilation, kept in the module so that its text compiles to the same bytes.

use crate::json::{to_attribute, to_json};
use hlsl_ir::{Error, Module, Result};
use hlsl_language::Options;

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
