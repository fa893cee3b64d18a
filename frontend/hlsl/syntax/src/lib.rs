//! HLSL source map, preprocessor and parser.
