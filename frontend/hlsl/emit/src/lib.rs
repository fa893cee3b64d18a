//! Emission of the `hlsl` dialect from checked HLSL.
