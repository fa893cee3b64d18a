// RUN: not hlslc -T cs_6_0 -D FUNCTION=log %s 2>&1 | FileCheck %s
// RUN: not hlslc -T cs_6_0 -D FUNCTION=asin %s 2>&1 | FileCheck %s
// RUN: hlslc -T cs_6_0 -D FUNCTION=sqrt -Fo %t %s

// Outside a pixel shader no lane is a helper, which is known only after the last folding.
RWBuffer<float> Values;

[numthreads(1, 1, 1)]
void main() {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: this has no value at infinity
  Values[0] = FUNCTION(asfloat(0x7f800000u + IsHelperLane()));
}
