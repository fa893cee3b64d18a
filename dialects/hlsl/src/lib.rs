//! The `hlsl` dialect.
