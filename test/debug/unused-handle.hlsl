// RUN: hlslc -T cs_6_0 -Zi -Qembed_debug -Fc - %s | FileCheck %s
// RUN: hlslc -T cs_6_0 -spirv -fspv-debug=vulkan -Fo %t %s && spirv-val %t

// A choice between resources would be refused if anything used it. A record is no use.

// CHECK: define void @main
// CHECK-NOT: createHandle
// CHECK: ret void

RWBuffer<float> Left, Right;

[numthreads(2, 1, 1)] void main(uint id : SV_GroupIndex) {
  RWBuffer<float> chosen = Left;
  if (id)
    chosen = Right;
}
