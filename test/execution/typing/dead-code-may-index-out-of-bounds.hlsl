// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s

// A constant subscript need not be in bounds where a constant rules it out.

// hlsl-run: In = 4
// hlsl-run: Out = 0*4
// CHECK: Out = 4 8 4 0{{$}}
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

template <int N> int sum(int items[N]) {
  if (N == 1) return items[0];
  return items[0] + items[1];
}

[numthreads(1, 1, 1)]
void main() {
  const int count = 1;
  int one[count] = {In[0]}, two[2] = {In[0], In[0]};
  Out[0] = sum<1>(one);
  Out[1] = sum<2>(two);
  Out[2] = count > 1 ? one[1] : one[0];
  if (count > 1) Out[3] = one[1];
  Out[3] += count > 1 && one[1] > 0;
}
