// DEFINE: %{lower} = hlsl-opt --lower-to=resource --hlsl-simplify
// RUN: hlsl-translate --import-hlsl -T vs_6_0 %s | %{lower} | FileCheck %s --check-prefix=DXIL
// RUN: hlsl-translate --import-hlsl -T vs_6_0 -spirv %s | %{lower} | FileCheck %s --check-prefix=SPIRV

// As in DXC, the arguments of a call run from right to left for DXIL. Those of a constructor never do.

// DXIL: hlsl.constant [21, 43, 5, 6]
// SPIRV: hlsl.constant [12, 34, 5, 6]

static int count;
int next() { return ++count; }
int digits(int tens, int ones) { return tens * 10 + ones; }

int4 main() : VALUES { return int4(digits(next(), next()), mad(next(), 10, next()), next(), next()); }
