//! The `resource` dialect and the layout engine.
