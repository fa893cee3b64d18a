//! HLSL semantic analysis.
