//! An HLSL compiler for DXIL and SPIR-V, as a library.
