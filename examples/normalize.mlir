// Three kernels over shared buffers, which scale a vector to length 1: square, add up, divide.
//
// hlsl-run: Values = 1 -1 1 -1 2 2 -2 0
// hlsl-run: Squares = 0*8

module attributes {gpu.container_module} {
  func.func @normalize(%values: memref<8xf32> {hlsl.name = "Values"}, %squares: memref<8xf32> {hlsl.name = "Squares"}) {
    %one = arith.constant 1 : index
    %two = arith.constant 2 : index
    %four = arith.constant 4 : index
    gpu.launch_func @steps::@square blocks in (%two, %one, %one) threads in (%four, %one, %one)
        args(%values : memref<8xf32>, %squares : memref<8xf32>)
    gpu.launch_func @steps::@total blocks in (%one, %one, %one) threads in (%one, %one, %one)
        args(%squares : memref<8xf32>)
    gpu.launch_func @steps::@divide blocks in (%two, %one, %one) threads in (%four, %one, %one)
        args(%values : memref<8xf32>, %squares : memref<8xf32>)
    return
  }

  gpu.module @steps {
    gpu.func @square(%values: memref<8xf32>, %squares: memref<8xf32>) kernel {
      %index = gpu.global_id x
      %value = memref.load %values[%index] : memref<8xf32>
      %square = arith.mulf %value, %value : f32
      memref.store %square, %squares[%index] : memref<8xf32>
      gpu.return
    }

    gpu.func @total(%squares: memref<8xf32>) kernel {
      %first = arith.constant 0 : index
      %all = vector.load %squares[%first] : memref<8xf32>, vector<8xf32>
      %sum = vector.reduction <add>, %all : vector<8xf32> into f32
      memref.store %sum, %squares[%first] : memref<8xf32>
      gpu.return
    }

    gpu.func @divide(%values: memref<8xf32>, %squares: memref<8xf32>) kernel {
      %first = arith.constant 0 : index
      %index = gpu.global_id x
      %sum = memref.load %squares[%first] : memref<8xf32>
      %length = math.sqrt %sum : f32
      %value = memref.load %values[%index] : memref<8xf32>
      %scaled = arith.divf %value, %length : f32
      memref.store %scaled, %values[%index] : memref<8xf32>
      gpu.return
    }
  }
}
