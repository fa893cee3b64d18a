// RUN: hlsl-translate --import-hlsl -T cs_6_2 %s | hlsl-opt --lower-to=dx | hlsl-translate --export-llvm \
// RUN:   | FileCheck %s --implicit-check-not='= phi' --implicit-check-not=getelementptr

// The components of a vector come from one load, a chain of `else if` has one join, and an element has one address.

// CHECK:     call {{.*}} @dx.op.rawBufferLoad.f32({{.*}}, i8 7, i32 4)
// CHECK-NOT: call {{.*}} @dx.op.rawBufferLoad
// CHECK:     = phi float [{{[^]]*}}], [{{[^]]*}}], [{{[^]]*}}]
// CHECK:     getelementptr
StructuredBuffer<float4> In;
RWBuffer<float> Out;
groupshared float Sums[8];

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
  float x = In[i].x, z = In[i].z;
  if (x > 1) x = sin(z);
  else if (x > 0) x = cos(z);
  else x = tan(z);
  Sums[i] = x;
  GroupMemoryBarrierWithGroupSync();
  Out[i] = Sums[i];
}
