// DEFINE: %{lower} = hlsl-opt --lower-to=resource --hlsl-simplify
// RUN: hlsl-translate --import-hlsl -T hs_6_0 -D MODE=integer %s | %{lower} | FileCheck %s --check-prefix=INTEGER
// RUN: hlsl-translate --import-hlsl -T hs_6_0 -D MODE=pow2 %s | %{lower} | FileCheck %s --check-prefix=POW2
// RUN: hlsl-translate --import-hlsl -T hs_6_0 -D MODE=fractional_odd %s | %{lower} | FileCheck %s --check-prefix=ODD
// RUN: hlsl-translate --import-hlsl -T hs_6_0 -D MODE=fractional_even %s | %{lower} | FileCheck %s --check-prefix=EVEN

// The values are an edge above the limit, the inside factor rounded and not, and an isoline's density.

// INTEGER: hlsl.constant [6.400000e+01, 2.000000e+00, 1.250000e+00, 5.000000e+00]
// POW2: hlsl.constant [6.400000e+01, 2.000000e+00, 1.250000e+00, 8.000000e+00]
// ODD: hlsl.constant [6.300000e+01, 3.000000e+00, 3.000000e+00, 4.500000e+00]
// EVEN: hlsl.constant [6.400000e+01, 2.000000e+00, 2.000000e+00, 4.500000e+00]

#define TEXT(word) #word
#define QUOTED(word) TEXT(word)

struct Factors {
  float edges[3] : SV_TessFactor;
  float inside : SV_InsideTessFactor;
  float4 values : VALUES;
};

Factors factors() {
  Factors result = (Factors)1;
  float3 edges;
  float detail;
  ProcessTriTessFactorsMin(float3(100, 2.5, 7), 0.5, edges, result.values.y, result.values.z);
  ProcessIsolineTessFactors(1, 4.5, detail, result.values.w);
  result.values.x = edges.x;
  return result;
}

[domain("tri")] [partitioning(QUOTED(MODE))] [outputtopology("triangle_cw")]
[outputcontrolpoints(1)] [patchconstantfunc("factors")]
float main() : POINT { return 0; }
