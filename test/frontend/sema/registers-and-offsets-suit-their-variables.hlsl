// RUN: not hlslc -T vs_6_6 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

// A variable is checked against where it is said to go, even if nothing uses it.

cbuffer Packed {
  float2x3 columns : packoffset(c0);
  float beside : packoffset(c2.z);
  float inside : packoffset(c3.y);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: packoffset makes 'across' overlap 'inside'
  float2 across : packoffset(c3);
}
// CHECK: :[[#@LINE+1]]:[[#]]: error: packoffset is for the members of a buffer, not for the buffer
cbuffer Whole : packoffset(c0) { int a; }
// CHECK: :[[#@LINE+1]]:[[#]]: error: the register of a buffer cannot depend on the profile
cbuffer ByStage : register(ps, b0) { int b; }
// CHECK: :[[#@LINE+1]]:[[#]]: error: packoffset is only allowed in a constant buffer
SamplerState loose : packoffset(c0);
// CHECK: :[[#@LINE+1]]:[[#]]: error: conflicting register semantics
float twice : register(c0) : register(c1);
// CHECK: :[[#@LINE+1]]:[[#]]: error: a constant in '$Globals' has no register space of its own
float spaced : register(c0, space1);
// CHECK: :[[#@LINE+1]]:[[#]]: error: a buffer cannot have a sampler's register
Buffer<float> sampled : register(s0);
// CHECK: :[[#@LINE+1]]:[[#]]: error: redefinition of 'ResourceDescriptorHeap'
Texture2D ResourceDescriptorHeap[];

void main() {}
