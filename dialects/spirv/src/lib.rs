//! The `spirv` dialect.
