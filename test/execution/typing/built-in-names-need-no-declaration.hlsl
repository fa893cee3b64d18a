// RUN: hlsl-run -HV 2018 %s | FileCheck %s
// RUN: hlsl-run --through-dxil -HV 2018 %s | FileCheck %s

// `RayDesc`, `std::is_same` and the flag constants exist in every version.

// hlsl-run: In = 3
// hlsl-run: Out = 0*6
// CHECK: Out = 32 3 1 0 1 4{{$}}
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  RayDesc ray = {0, 0, 0, 1, 0, 0, 1, In[0]};
  Out[0] = sizeof(ray);
  Out[1] = ray.TMax;
  bool truth = In[0];
  Out[2] = std::is_same<int, __decltype(truth & truth)>::value;
  Out[3] = std::is_same<half, float>::value;
  Out[4] = std::is_same<int, __decltype(truth + truth)>::value;
  Out[5] = RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH;
}
