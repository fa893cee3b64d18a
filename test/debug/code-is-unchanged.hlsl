// Debug flags change neither the DXIL part, nor what SPIR-V computes, and printed IR holds all that they add.

// RUN: hlslc -T cs_6_0 -Fo %t.plain %s && hlslc -T cs_6_0 -Zi -Qembed_debug -Fo %t.debug %s
// RUN: %python %S/Inputs/parts.py %t.plain DXIL > %t.expected && %python %S/Inputs/parts.py %t.debug DXIL | cmp - %t.expected
// RUN: hlslc -T cs_6_0 -Od -Fo %t.plain %s && hlslc -T cs_6_0 -Od -Zi -Qembed_debug -Fo %t.debug %s
// RUN: %python %S/Inputs/parts.py %t.plain DXIL > %t.expected && %python %S/Inputs/parts.py %t.debug DXIL | cmp - %t.expected

// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run -Zi %s | FileCheck %s
// RUN: hlsl-run -fspv-debug=vulkan-with-source %s | FileCheck %s
// RUN: hlsl-run -fspv-debug=vulkan -Od %s | FileCheck %s

// RUN: %round-trip -T cs_6_0 -Zi -Qembed_debug %s
// RUN: %round-trip -T cs_6_0 -spirv -fspv-debug=vulkan-with-source %s

struct Cell { uint2 place; uint weight; };
RWStructuredBuffer<uint> Out; // hlsl-run: Out = 1 0 0
// CHECK: Out = 1 25 3

static uint calls;

uint weigh(Cell cell, inout uint total) {
  calls++;
  uint unused = cell.weight * 100;
  if (cell.weight > 5)
    return total;
  total += cell.place.y;
  return cell.weight;
}

[numthreads(1, 1, 1)] void main() {
  Cell cells[3] = {1, 2, 3, 4, 5, 6, 7, 8, 4};
  cells[Out[0]].weight += 1;
  uint total = 0, sum = 0;
  for (uint i = 0; i < Out[0] + 2; i++) {
    uint before = total;
    sum += weigh(cells[i], total) + before;
  }
  Out[1] = sum + total + 2;
  Out[2] = calls;
}
