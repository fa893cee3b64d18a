// RUN: hlslc -T cs_6_6 -Fo %t %s
// RUN: hlslc -T cs_6_6 -HV 2018 -Fo %t %s
// RUN: not hlslc -T cs_6_6 -DWRONG -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

// An entry of a heap passes through operators until it meets a resource type. No variable has its type, or a literal's.

RWStructuredBuffer<float> Out;

_Static_assert(!std::is_same<__decltype(1.0), float>::value, "a template still tells a literal from a float");

#ifdef WRONG
template <typename T> void take(T value) {}
void wrong() {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: no matching function for call to 'take'
  take(ResourceDescriptorHeap[0]);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: an entry of a descriptor heap has no type
  __decltype(ResourceDescriptorHeap[0]) entry;
}
#endif

[numthreads(1, 1, 1)]
void main(uint index : SV_GroupIndex) {
  Buffer<float> chosen = index ? (index++, ResourceDescriptorHeap[0]) : ResourceDescriptorHeap[1];
  Buffer<float> listed[1] = {(index++, ResourceDescriptorHeap[2])};
  __decltype(1.0) sum = chosen[index];
  Out[0] = sum + listed[0][index];
}
