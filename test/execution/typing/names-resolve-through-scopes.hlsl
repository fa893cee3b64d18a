// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s

// Names are found through namespaces, directives, enums, bases and the types of arguments.

// hlsl-run: In = 5
// hlsl-run: Out = 0*9
// CHECK: Out = 1 2 6 11 3 4 15 8 7{{$}}
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

namespace outer {
static const int value = 1;
namespace inner {
static const int value = 2;
struct Thing { int x; };
int next(Thing thing) { return thing.x + 1; }
}
int tenth(int x, int plus = inner::value - value) { return x * 2 + plus; }
}
enum Plain { First = 2, Second, Last = First * 2 };
enum class Scoped : uint { Only = 15 };

struct Base { int x; int get() { return x; } };
struct Derived : Base {
  int get() { return Base::get() + offset(); }
  static int offset() { return 3; }
};
struct Light { int power; };
static Light Light = {7};

[numthreads(1, 1, 1)]
void main() {
  Out[0] = outer::value;
  Out[1] = outer::inner::value;
  outer::inner::Thing thing = {In[0]};
  Out[2] = next(thing);
  using namespace outer;
  Out[3] = tenth(In[0]);
  Out[4] = Second;
  Out[5] = Plain::Last;
  Out[6] = (int)Scoped::Only;
  Derived derived = {In[0]};
  Out[7] = derived.get();
  Out[8] = Light.power;
}
