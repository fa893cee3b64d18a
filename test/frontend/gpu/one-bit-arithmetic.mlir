// An i1 wraps like any other integer, and as a signed one true is -1.

// RUN: hlsl-run %s | FileCheck %s --match-full-lines
// RUN: hlsl-run --through-dxil %s | FileCheck %s --match-full-lines

// hlsl-run: Bits = 1 0 9 9 9 9 9
// CHECK: Bits = 0 1 1 1 0 1 0

gpu.module @tests {
  // The name is also that of an operation of the hlsl dialect.
  gpu.func @entry_point(%bits: memref<7xi32> {hlsl.name = "Bits"}) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %start = arith.constant 0 : index
    %words = vector.load %bits[%start] : memref<7xi32>, vector<2xi32>
    %pair = arith.trunci %words : vector<2xi32> to vector<2xi1>
    %true, %false = vector.to_elements %pair : vector<2xi1>
    %sum = arith.addi %true, %true : i1
    %difference = arith.subi %false, %true : i1
    %product = arith.muli %true, %true : i1
    %unsigned = arith.maxui %true, %false : i1
    %signed = arith.maxsi %true, %false : i1
    %above = arith.cmpi ugt, %true, %false : i1
    %greater = arith.cmpi sgt, %true, %false : i1
    %all = vector.from_elements %sum, %difference, %product, %unsigned, %signed, %above, %greater : vector<7xi1>
    %results = arith.extui %all : vector<7xi1> to vector<7xi32>
    vector.store %results, %bits[%start] : memref<7xi32>, vector<7xi32>
    gpu.return
  }
}
