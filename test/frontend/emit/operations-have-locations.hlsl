// RUN: hlsl-translate --import-hlsl --mlir-print-debuginfo -T ps_6_0 %s | hlsl-opt --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// An operation is where its operator or its function's name is, or where the macro that holds it is used.

#define ROOT(value) sqrt(value)

float main(float x : X) : SV_Target {
  // CHECK: hlsl.add {{.*}}operations-have-locations.hlsl":[[#@LINE+2]]:20)
  // CHECK: hlsl.sqrt {{.*}}operations-have-locations.hlsl":[[#@LINE+1]]:13)
  float y = ROOT(x + 1);
  // CHECK: hlsl.return {{.*}}"other.hlsl":7:3)
#line 7 "other.hlsl"
  return y;
}
