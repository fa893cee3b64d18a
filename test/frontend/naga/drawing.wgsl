// The stages meet by location, whatever the order of their members, and a fragment's w is the reciprocal of the vertices'.
// RUN: hlsl-run --vertex corners -E shade %s | FileCheck %s --match-full-lines
// RUN: hlsl-run --through-dxil --vertex corners -E shade %s | FileCheck %s --match-full-lines

// hlsl-run: screen 2x1
// hlsl-run: SV_Target = rgba32f
struct Corner {
  @builtin(position) position: vec4f,
  @location(1) @interpolate(flat) number: u32,
  @location(0) level: f32,
}

@vertex fn corners(@builtin(vertex_index) index: u32) -> Corner {
  let corner = array(vec2f(-1, -1), vec2f(-1, 3), vec2f(3, -1))[index];
  return Corner(vec4(corner, 0, 1) * 2, index + 7, 3);
}

// CHECK: SV_Target = 0.5 0.5 3 7 1.5 0.5 3 7
@fragment fn shade(@location(0) level: f32, @builtin(position) position: vec4f, @location(1) @interpolate(flat) number: u32)
    -> @location(0) vec4f {
  return vec4(position.x, position.w, level, f32(number));
}
