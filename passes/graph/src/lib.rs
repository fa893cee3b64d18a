//! The pass graph, which derives every pipeline.
