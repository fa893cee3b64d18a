//! SPIR-V words from the `spirv` dialect.
