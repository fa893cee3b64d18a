// RUN: hlsl-run %s | FileCheck %s --match-full-lines
// RUN: hlsl-run --through-dxil %s | FileCheck %s --match-full-lines

// hlsl-run: In = int -7 2 7 -2
// hlsl-run: Integers = int 0*12
// hlsl-run: Reals = 1 2 3 4 5 6 0*10
// hlsl-run: Parameters.Reals_size0 = 5
// hlsl-run: Parameters.scale = -2
// hlsl-run: Counts = 0 0 0 0 0
// CHECK: Integers = int -3 -4 -3 -1 -4 2147483644 -1 1 4 12 -7 2
// CHECK: Reals = 1 2 3 4 5 6 -8 1 0 1 3 4 5 -2 14 4
// CHECK: Counts = 3 2 1 0 6

gpu.module @tests {
  func.func @put(%to: memref<12xi32>, %at: index, %value: i32) {
    memref.store %value, %to[%at] : memref<12xi32>
    return
  }

  gpu.func @integers(%in: memref<4xi32> {hlsl.name = "In"}, %out: memref<12xi32> {hlsl.name = "Integers"}) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %c9 = arith.constant 9 : index
    %c10 = arith.constant 10 : index
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %all = vector.load %in[%c0] : memref<4xi32>, vector<4xi32>
    %x:4 = vector.to_elements %all : vector<4xi32>
    %div = arith.divsi %x#0, %x#1 : i32
    %floor = arith.floordivsi %x#0, %x#1 : i32
    %ceil = arith.ceildivsi %x#2, %x#3 : i32
    %rem = arith.remsi %x#0, %x#1 : i32
    %shifted = arith.shrsi %x#0, %one : i32
    %unsigned = arith.divui %x#0, %x#1 : i32
    %less = arith.cmpi slt, %x#0, %x#1 : i32
    %mask = arith.extsi %less : i1 to i32
    %odd = arith.trunci %x#2 : i32 to i1
    %bit = arith.extui %odd : i1 to i32
    %results = vector.from_elements %div, %floor, %ceil, %rem, %shifted, %unsigned, %mask, %bit : vector<8xi32>
    vector.store %results, %out[%c0] : memref<12xi32>, vector<8xi32>

    // From -7 up to 7 in steps of 2, with a count of those below zero.
    %count = scf.for %i = %x#0 to %x#2 step %x#1 iter_args(%n = %zero) -> i32 : i32 {
      %negative = arith.cmpi slt, %i, %zero : i32
      %next = scf.if %negative -> i32 {
        %more = arith.addi %n, %one : i32
        scf.yield %more : i32
      } else {
        scf.yield %n : i32
      }
      scf.yield %next : i32
    }
    func.call @put(%out, %c8, %count) : (memref<12xi32>, index, i32) -> ()
    %three = arith.constant 3 : i32
    %doubled = scf.while (%n = %three) : (i32) -> i32 {
      %small = arith.cmpi slt, %n, %x#2 : i32
      scf.condition(%small) %n : i32
    } do {
    ^bb0(%n: i32):
      %twice = arith.muli %n, %x#1 : i32
      scf.yield %twice : i32
    }
    func.call @put(%out, %c9, %doubled) : (memref<12xi32>, index, i32) -> ()
    %pair = vector.shuffle %all, %all [0, 5] : vector<4xi32>, vector<4xi32>
    vector.store %pair, %out[%c10] : memref<12xi32>, vector<2xi32>
    gpu.return
  }

  gpu.func @reals(%data: memref<?xf32> {hlsl.name = "Reals"}, %scale: f32 {hlsl.name = "scale"}) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c6 = arith.constant 6 : index
    %nan = arith.constant 0x7FC00000 : f32
    %three = memref.load %data[%c2] : memref<?xf32>
    %cube = math.powf %scale, %three : f32
    %unordered = arith.cmpf ult, %three, %nan : f32
    %ordered = arith.cmpf one, %three, %nan : f32
    %yes = arith.uitofp %unordered : i1 to f32
    %no = arith.uitofp %ordered : i1 to f32
    %most = arith.maximumf %three, %nan : f32
    %spreads = arith.cmpf uno, %most, %most : f32
    %spread = arith.uitofp %spreads : i1 to f32
    // The memref is said to end after 5, so the last scalar is the padding.
    %tail = vector.transfer_read %data[%c2], %scale : memref<?xf32>, vector<4xf32>
    %t:4 = vector.to_elements %tail : vector<4xf32>
    %weights = arith.constant dense<[1.0, 1.0, 1.0, -1.0]> : vector<4xf32>
    %products = arith.mulf %tail, %weights : vector<4xf32>
    %dot = vector.reduction <add>, %products : vector<4xf32> into f32
    %odd = memref.subview %data[1] [2] [2] : memref<?xf32> to memref<2xf32, strided<[2], offset: 1>>
    %fourth = memref.load %odd[%c1] : memref<2xf32, strided<[2], offset: 1>>
    %results = vector.from_elements %cube, %yes, %no, %spread, %t#0, %t#1, %t#2, %t#3, %dot, %fourth : vector<10xf32>
    vector.store %results, %data[%c6] : memref<?xf32>, vector<10xf32>
    gpu.return
  }

  gpu.func @reverse(%counts: memref<5xi32> {hlsl.name = "Counts"})
      workgroup(%shared: memref<2x2xi32, #gpu.address_space<workgroup>>) kernel
      attributes {known_block_size = array<i32: 2, 2, 1>} {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %row = arith.muli %y, %c2 : index
    %index = arith.addi %row, %x : index
    %number = arith.index_cast %index : index to i32
    memref.store %number, %shared[%y, %x] : memref<2x2xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    %other_x = arith.subi %c1, %x : index
    %other_y = arith.subi %c1, %y : index
    %other = memref.load %shared[%other_y, %other_x] : memref<2x2xi32, #gpu.address_space<workgroup>>
    memref.store %other, %counts[%index] : memref<5xi32>
    %old = memref.atomic_rmw addi %other, %counts[%c4] : (i32, memref<5xi32>) -> i32
    gpu.return
  }
}
