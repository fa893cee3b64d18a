// RUN: hlsl-run %s -Fo %t | FileCheck %s
// RUN: spirv-val --target-env vulkan1.2 %t
// RUN: hlsl-run -Od %s -Fo %t | FileCheck %s
// RUN: spirv-val --target-env vulkan1.2 %t

// A return from inside loops and switches, and a `continue` in a do-while, reach the right place with their values.

// hlsl-run: In = 0 1 2 3 4 7 11 40
// hlsl-run: Out = 0*16
// CHECK: Out = 0 100 2 10 111 122 32 -1 0 1 1 4 4 16 36 400
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

int search(int wanted) {
  for (int row = 0; row < In[3] + 1; ++row) {
    for (int column = 0; column < In[4]; ++column) {
      switch (wanted - row * 3 - column) {
      case 0:
        if (column == 1)
          return 100 + row * 11;
        return row * 10 + column;
      case 1:
        if (wanted == 7 || wanted == 11)
          continue;
        break;
      }
      if (column == 2 && wanted < 7)
        break;
    }
  }
  return -1;
}

int sumOfOdd(int last) {
  int sum = 0, i = 0;
  do {
    if (i % 2 == 0)
      continue;
    sum += i;
  } while (++i <= last);
  return sum;
}

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Out[i] = search(In[i]);
  Out[8 + i] = sumOfOdd(In[i]);
}
