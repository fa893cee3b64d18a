// Locations come first and in order, those that the fragment shader lacks are left out, and distances fill registers.
// RUN: hlsl-translate --import-wgsl --export-dxil --fragment-inputs 0,2 %s -o %t.dxil
// RUN: hlslc -dumpbin %t.dxil -Fc - | FileCheck %s
enable clip_distances;

// CHECK: Output signature:
// CHECK: LOC 0 xy 0
// CHECK-NEXT: LOC 2 x 1
// CHECK-NEXT: SV_Position 0 xyzw 2
// CHECK-NEXT: SV_ClipDistance 0 xyzw 3
// CHECK-NEXT: SV_ClipDistance 1 xy 4
struct Vertex {
  @builtin(clip_distances) distances: array<f32, 6>,
  @builtin(position) @invariant position: vec4f,
  @location(2) @interpolate(flat) number: u32,
  @location(1) unused: vec4f,
  @location(0) coordinate: vec2f,
}

@vertex fn main() -> Vertex { return Vertex(); }
