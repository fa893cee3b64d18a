// DEFINE: %{check} = %python %S/Inputs/explain.py | FileCheck %s
// RUN: hlslc -T cs_6_0 -Zi -Qembed_debug -Fc - %s | %{check} --check-prefixes=CHECK,DXIL
// RUN: hlslc -T cs_6_0 -fspv-debug=vulkan-with-source -spirv -Fo %t %s && spirv-val %t && spirv-dis %t | %{check} --check-prefixes=CHECK,SPIRV

// Variables stay visible after they have been split, promoted to values and inlined.

struct Ray { float2 origin; int depth; };
struct Counter {
  float total;
  void add(float amount) { total = log2(amount); }
};

RWBuffer<float> Out;
static float bias;

void measure(float angle, out float size) { size = cos(angle); }

// CHECK:      [[ID:%[0-9]+]] = {{.*(flattenedThreadIdInGroup|OpLoad)}}
// CHECK-NEXT: id = [[ID]]
[numthreads(8, 1, 1)] void main(uint id : SV_GroupIndex) {
  // CHECK:      [[SINE:%[0-9]+]] = {{.*}}Sin
  // CHECK-NEXT: never_written = [[SINE]]
  float never_written = sin(Out[id]);

  // DXIL-DAG:  ray[0, 32] = [[SINE]]
  // DXIL-DAG:  ray[32, 32] = 2.000000e+00
  // DXIL-DAG:  ray[64, 32] = 7
  // SPIRV:     ray[1] = %int_7
  Ray ray = {never_written, 2, 7};
  ray.origin.y = Out[1];

  // CHECK: angle = [[SINE]]
  // CHECK: [[COSINE:%[0-9]+]] = {{.*}}Cos
  // CHECK-DAG: size = [[COSINE]]
  // CHECK-DAG: extent = [[COSINE]]
  float extent;
  measure(never_written, extent);

  // CHECK: [[LOGARITHM:%[0-9]+]] = {{.*}}Log
  // CHECK: counter{{(\[0\])?}} = [[LOGARITHM]]
  Counter counter = {0};
  counter.add(extent);

  // CHECK: [[TANGENT:%[0-9]+]] = {{.*}}Tan
  // CHECK: bias = [[TANGENT]]
  bias = tan(counter.total);

  // CHECK: table is in %
  float2 table[2] = {ray.origin, ray.origin.yx};
  table[id].x = bias;

  // CHECK: [[SUM:%[0-9]+]] = {{phi float|OpPhi %float}}
  // CHECK: sum = [[SUM]]
  // CHECK: [[MORE:%[0-9]+]] = {{fadd|OpFAdd}}{{.*}}[[SUM]]
  // CHECK: sum = [[MORE]]
  float sum = 0;
  [loop] for (uint i = 0; i < id; i++)
    sum += table[i].x;

  // A value that is optimised away ends the one before it.
  // CHECK: [[ROOT:%[0-9]+]] = {{.*}}Sqrt
  // CHECK: last = [[ROOT]]
  // CHECK: last = {{undef|%[0-9]+}}
  // CHECK-NOT: Atan
  float last = sqrt(sum);
  Out[0] = last;
  last = atan(last);
}
