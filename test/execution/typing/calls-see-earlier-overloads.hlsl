// RUN: hlsl-run %s | FileCheck %s

// A call does not see the overloads that are declared after it, unless the type of an argument leads to them.

// hlsl-run: In = -5
// hlsl-run: Out = 0*5
// CHECK: Out = 6 1 1 2 2{{$}}
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

namespace wrapped {
template <typename T> struct Helper { static T call(T x) { return abs(x); } };
template <typename T> T abs(T x) { return Helper<T>::call(x) + 1; }

int pick(float x) { return 1; }
int early() { return pick(7); }
int pick(int x) { return 2; }
}

int kind(float x) { return 1; }
template <typename T> int kind_of(T x) { return kind(x); }
struct Later {};
int kind(int x) { return 2; }
int kind(int2 x) { return 2; }
int kind(Later x) { return 2; }

[numthreads(1, 1, 1)] void main() {
  Later later;
  Out[0] = wrapped::abs(In[0]);
  Out[1] = wrapped::early();
  Out[2] = kind_of(In[0]);
  Out[3] = kind_of(In[0].xx);
  Out[4] = kind_of(later);
}
