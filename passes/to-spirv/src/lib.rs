//! Lowering from `resource` to `spirv`.
