// RUN: rm -rf %t && split-file %s %t
// RUN: hlsl-translate --import-hlsl -T cs_6_0 -I %t/library %t/main.hlsl | FileCheck %s

// CHECK: resource.declare @Out
// CHECK-NOT: resource.declare

//--- main.hlsl
#include "library/once.hlsli"
#include "library\..\library\once.hlsli"
#include <once.hlsli>
[numthreads(1, 1, 1)]
void main() { Out[0] = 1; }

//--- library/once.hlsli
#pragma once
RWBuffer<int> Out;
