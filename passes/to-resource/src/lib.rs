//! Lowering from `hlsl` to `resource`.
