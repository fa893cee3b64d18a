// MLIR allows printing at module scope only without threads, which the verifiers cannot share a context between.
// RUN: hlsl-opt --cse --mlir-print-ir-after-all --mlir-print-ir-module-scope %s 2>&1 | FileCheck %s

// CHECK: IR Dump After CSE
hlsl.func @f() {
  hlsl.return
}
