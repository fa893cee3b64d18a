// C += A × B in upstream's linalg. docs/importing-mlir.md takes it through mlir-opt, and runs it.
//
// hlsl-run: A = 1 2 3  4 5 6  7 8 9  1 0 -1
// hlsl-run: B = 1 0 0 1  0 1 0 1  0 0 2 1
// hlsl-run: C = 0*16

func.func @multiply(%a: memref<4x3xf32> {hlsl.name = "A"}, %b: memref<3x4xf32> {hlsl.name = "B"},
                    %c: memref<4x4xf32> {hlsl.name = "C"}) {
  linalg.matmul ins(%a, %b : memref<4x3xf32>, memref<3x4xf32>) outs(%c : memref<4x4xf32>)
  return
}
