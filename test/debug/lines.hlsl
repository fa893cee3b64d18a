// DEFINE: %{check} = %python %S/Inputs/explain.py | FileCheck %s --check-prefixes=CHECK,SCOPES
// RUN: hlslc -T cs_6_0 -Zi -Qembed_debug -Fc - %s | %{check}
// RUN: hlslc -T cs_6_0 -Od -Zi -Qembed_debug -Fc - %s | %{check}
// RUN: hlslc -T cs_6_0 -fspv-debug=vulkan-with-source -spirv -Fo %t %s && spirv-val %t && spirv-dis %t | %{check}
// RUN: hlslc -T cs_6_0 -fspv-debug=vulkan -Od -spirv -Fo %t %s && spirv-val %t && spirv-dis %t | %{check}
// RUN: hlslc -T cs_6_0 -fspv-debug=rich-with-source -spirv -Fo %t %s && spirv-val %t && spirv-dis %t | %{check}
// RUN: hlslc -T cs_6_0 -Zi -spirv -Fo %t %s && spirv-val %t && spirv-dis %t | %python %S/Inputs/explain.py | FileCheck %s

// Each instruction has its line, its scope, and the calls that it was inlined at.

#include "Inputs/shade.hlsli"
#define ROOT(x) sqrt(x)

RWBuffer<float> Out;

float wave(float x) {
  // CHECK: Sin{{.*}} @ lines.hlsl:[[#@LINE + 2]]
  // SCOPES-SAME: in wave < [[#CALL:]] in main{{$}}
  float height = sin(x);
  // CHECK: Tan{{.*}} @ shade.hlsli:2
  // SCOPES-SAME: in shade < [[#@LINE + 1]] in wave < [[#CALL]] in main{{$}}
  return shade(height);
}

[numthreads(1, 1, 1)] void main() {
  // CHECK: {{bufferStore|OpImageWrite}}{{.*}} @ lines.hlsl:[[#@LINE + 1]]
  Out[0] = wave(Out[0]);

  // CHECK: Tan{{.*}} @ shade.hlsli:2
  // SCOPES-SAME: in shade < [[#@LINE + 1]] in main{{$}}
  float level = shade(Out[1]);

  if (level > 0) {
    // What a macro expands to is where the macro is used.
    // CHECK: Sqrt{{.*}} @ lines.hlsl:[[#@LINE + 2]]
    // SCOPES-SAME: in main{[[#@LINE + 1]]{{$}}
    float root = ROOT(level);
    Out[2] = root;
  }

  // CHECK-COUNT-2: Cos{{.*}} @ lines.hlsl:[[#@LINE + 2]]
  [unroll] for (int i = 0; i < 2; i++)
    Out[3 + i] = cos(Out[3 + i]);

  // CHECK: Atan{{.*}} @ generated.fx:1000
#line 1000 "generated.fx"
  Out[5] = atan(Out[5]);
}
