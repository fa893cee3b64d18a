// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s
// RUN: hlsl-run -Od %s | FileCheck %s
// RUN: hlsl-run --through-dxil -Od %s | FileCheck %s

// `break` leaves the nearest loop or switch, and `continue` goes to the step or the test of the nearest loop.

// hlsl-run: In = 0 1 2 3 6
// hlsl-run: Out = 0*8
// CHECK: Out = 11 21 5 -1 9 3 101 8
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

int choose(int selector) {
  switch (selector) {
  case 0:
    int kept;
    kept = 10;
    return kept + 1;
  case 1:
    kept = 20;
  default:
    if (selector == 1)
      return kept + 1;
    if (selector == 3)
      break;
  case 7:
    return 5;
  }
  return -1;
}

int firstPowerAbove(int limit) {
  for (int power = 1;; power *= 2)
    if (power > limit)
      return power;
}

[numthreads(1, 1, 1)]
void main() {
  for (int i = 0; i < 4; ++i)
    Out[i] = choose(In[i]);

  int sum = 0, count = 0;
  do {
    if (++count % 2 == 0)
      continue;
    sum += count;
  } while (count < In[4]);
  Out[4] = sum;

  int reached = 0;
  do {
    reached |= 1;
    switch (In[1]) {
    case 1:
      reached |= 2;
      continue;
    }
    reached |= 4;
  } while (false);
  Out[5] = reached;

  int tests = 0;
  while (tests += 100, In[0])
    tests = -1;
  Out[6] = tests + 1;
  Out[7] = firstPowerAbove(In[4]);
}
