//! hlslc, hlsl-opt, hlsl-translate and hlsl-run.
