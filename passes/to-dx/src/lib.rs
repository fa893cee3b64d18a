//! Lowering from `resource` to `dx`.
