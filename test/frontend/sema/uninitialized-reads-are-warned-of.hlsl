// RUN: hlslc -T cs_6_0 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=warning:

// A read gets a warning only if nothing can have been stored before it.

RWTexture2D<float> image;
struct Pair { int first, second; void clear() { first = second = 0; } };

int never_written(int count) {
  int sum, twice;
  // CHECK: :[[#@LINE+1]]:[[#]]: warning: 'sum' is uninitialized when used here [-Wuninitialized]
  for (int i = 0; i < count; i++) sum += i;
  // CHECK: :[[#@LINE+1]]:[[#]]: warning: 'twice' is uninitialized when used here [-Wuninitialized]
  twice = twice + twice;
  return sum + twice;
}

void outputs(out int read, out int forgotten, [maybe_unused] out int excused) {
  // CHECK: :[[#@LINE+1]]:[[#]]: warning: 'read' is uninitialized when used here [-Wparameter-usage]
  read++;
// CHECK: :[[#@LINE+1]]:[[#]]: warning: 'forgotten' is uninitialized when returned here [-Wparameter-usage]
}

int perhaps_written(int count) {
  int previous, chosen, dead, sum = sizeof(previous);
  for (int i = 0; i < count; i++) {
    if (i > 0) sum += previous;
    previous = i;
  }
  if (count) chosen = 1;
  if (false) sum += dead;
  uint2 size;
  image.GetDimensions(size.x, size.y);
  Pair pair;
  pair.clear();
  return sum + chosen + size.x + pair.first;
}

[numthreads(1, 1, 1)]
void main() {}
