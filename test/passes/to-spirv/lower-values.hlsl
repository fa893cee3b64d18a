// RUN: hlsl-translate --import-hlsl -spirv -T cs_6_0 %s | hlsl-opt --lower-to=spirv | FileCheck %s
// RUN: hlslc -spirv -T cs_6_0 %s -Fo %t && spirv-val --target-env vulkan1.0 %t

// An HLSL row is a SPIR-V column, so the orientations and the factors of a product change places.
// CHECK: spirv.GlobalVariable @Constants storage(Uniform)
// CHECK-SAME: [transform, !spirv.Matrix<vector<4xf32>, 3>, [Offset, 0], [MatrixStride, 16], RowMajor]
// CHECK-SAME: [rows, !spirv.Matrix<vector<2xf32>, 2>, [Offset, 64], [MatrixStride, 16], ColMajor]
// CHECK-SAME: [rough, vector<2xf32>, [Offset, 112], RelaxedPrecision]
// CHECK-SAME: [flag, ui32, [Offset, 120]]
cbuffer Constants {
  float3x4 transform;
  row_major float2x2 rows;
  float4 position;
  min16float2 rough;
  bool flag;
};
RWStructuredBuffer<float3> Out;

[numthreads(1, 1, 1)]
void main() {
  // CHECK: spirv.VectorTimesMatrix %{{.*}}, %{{[0-9]+}} : vector<4xf32>, !spirv.Matrix<vector<4xf32>, 3>
  Out[0] = mul(transform, position);
  // CHECK: spirv.FMul %{{.*}} relaxed_precision : vector<2xf32>
  Out[1] = float3(rough * rough, flag);
  // CHECK: spirv.FMul %{{.*}} no_contraction : vector<3xf32>
  // CHECK: spirv.FAdd %{{.*}} no_contraction : vector<3xf32>
  precise float3 exact = Out[2] * Out[3] + Out[4];
  Out[5] = exact;
  // CHECK: spirv.FSub %{{[0-9]+}}, %{{[0-9]+}} : vector<3xf32>
  Out[6] = Out[7] - Out[8];
}
