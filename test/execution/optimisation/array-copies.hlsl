// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s
// RUN: hlsl-run -Od %s | FileCheck %s
// RUN: hlsl-run --through-dxil -Od %s | FileCheck %s

// A copy of an array keeps its values, whatever happens to the original afterwards.

struct Row { uint cells[3]; };
RWStructuredBuffer<Row> Rows; // hlsl-run: Rows = 1 2 3
RWStructuredBuffer<uint> Out; // hlsl-run: Out = 1 0 0 0 0
// CHECK: Out = 1 2 20 5 66

static uint table[3] = { 4, 5, 6 };

uint overwrite_then_read(uint copy[3], uint index) {
  table[index] = 0;
  return copy[index];
}

[numthreads(1, 1, 1)] void main() {
  uint index = Out[0];
  Row row = Rows[0];
  Rows[0].cells[index] = 20;
  Out[1] = row.cells[index];
  Out[2] = Rows[0].cells[index];
  Out[3] = overwrite_then_read(table, index);

  uint local[3] = { index, 10, 100 };
  [loop] for (uint i = 0; i < 3; i++) {
    uint before[3] = local;
    local[index] += 12;
    Out[4] += before[index];
  }
}
