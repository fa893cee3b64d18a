// The functions whose HLSL namesakes differ, or are missing.
// RUN: hlsl-run %s | FileCheck %s --match-full-lines
// RUN: hlsl-run --through-dxil %s | FileCheck %s --match-full-lines

// hlsl-run: x = float -6 4 -2.5 0.5
// hlsl-run: floats = float 9*14
// hlsl-run: words = uint 9*7
enable f16;
@group(0) @binding(0) var<uniform> x: vec4f;
@group(0) @binding(1) var<storage, read_write> floats: array<f32, 14>;
@group(0) @binding(2) var<storage, read_write> words: array<u32, 7>;

@compute @workgroup_size(1) fn main() {
  let matrix = mat2x3f(1, 2, 3, x.y, 5, 6);
  let square = mat2x2f(0, 1, x.y, 0) * mat2x2f(1, 2, 3, 4);
  // CHECK-DAG: floats = float -0.75 3 -0.5 -2 -2 -1 -2 -24 15 32 8 1 -1 -2.5
  floats = array(frexp(x.x).fract, f32(frexp(x.x).exp), modf(x.z).fract, modf(x.z).whole, x.x % x.y, sign(x.z),
                 round(x.z), ldexp(x.x, 2), (matrix * vec2f(1, 2)).z, (vec3f(1, 2, 3) * matrix).y,
                 square[0].x, square[0].y, unpack4x8snorm(u32(x.y) * 32).x, f32(bitcast<vec2h>(0xc0fc0000 + (u32(x.y) << 16)).y));
  // CHECK-DAG: words = uint 2147548928 1082228609 1140901376 16712954 32896 42 1140901376
  words = array(pack4x8unorm(x), pack4x8snorm(x), pack2x16float(x.xy), pack4xI8(vec4i(x) + vec4i(0, 0, 1, 0)),
                pack4xI8Clamp(vec4i(i32(x.x) * 100, -128, 0, 0)), u32(dot4I8Packed(u32(x.y) + 0xff00, 0xfe0a)),
                bitcast<u32>(vec2h(x.xy)));
}
