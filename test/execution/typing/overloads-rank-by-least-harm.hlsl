// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s

// A splat is better than a promotion, that than a change of sign, that than a conversion, and truncation is worst.

// hlsl-run: In = 1
// hlsl-run: Out = 0*10
// CHECK: Out = 1 2 1 2 2 1 1 2 77 1{{$}}
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

int splat(int3 x) { return 1; }
int splat(int64_t x) { return 2; }
int promote(int x) { return 1; }
int promote(double x) { return 2; }
int sign_change(uint x) { return 1; }
int sign_change(float x) { return 2; }
int keep(float2 x) { return 1; }
int keep(int3 x) { return 2; }
int literal(int x) { return 1; }
int literal(float x) { return 2; }
int halves(half x) { return 1; }
int halves(float x) { return 2; }
struct Pair { int x; };
int max(Pair a, Pair b) { return 77; }

[numthreads(1, 1, 1)]
void main() {
  int i = In[0];
  Out[0] = splat(i);
  Out[1] = promote((float)i);
  Out[2] = sign_change(i);
  Out[3] = keep((float3)i);
  Out[4] = literal(1.0);
  Out[5] = literal(1);
  Out[6] = halves((half)i * 2.0);
  Out[7] = halves((half)i * 2.0f);
  Pair pair = {i};
  Out[8] = max(pair, pair);
  Out[9] = max(i, 0);
}
