//! The `dx` dialect.
