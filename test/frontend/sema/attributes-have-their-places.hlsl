// RUN: not hlslc -T vs_6_8 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error: --check-prefixes=CHECK,DXIL
// RUN: not hlslc -T vs_6_8 -spirv -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error: --check-prefixes=CHECK,SPIRV

// Attributes are checked where they are written, whether or not anything uses the declaration.

// CHECK: :[[#@LINE+1]]:[[#]]: error: 'earlydepthstencil' is valid only on functions
[earlydepthstencil] float scale;
// CHECK: :[[#@LINE+1]]:[[#]]: error: attribute 'domain' must have one of these values
[domain("hexagon")] void shape() {}
// CHECK: :[[#@LINE+1]]:[[#]]: error: 'numthreads' attribute takes 3 arguments
[numthreads(1, 1)] void group() {}
// CHECK: :[[#@LINE+2]]:[[#]]: error: another 'WaveSize' gives other sizes
// CHECK: :[[#@LINE+1]]:[[#]]: error: another 'WaveSize' gives other sizes
[WaveSize(32)] [WaveSize(64)] void waves() {}
// SPIRV: :[[#@LINE+1]]:[[#]]: error: 'vk::location' cannot be applied to a global variable
[[vk::location(0)]] float located;
// SPIRV: :[[#@LINE+1]]:[[#]]: error: 'vk::counter_binding' only applies to structured buffers that have a counter
[[vk::counter_binding(1)]] Texture2D counted;
// SPIRV: :[[#@LINE+1]]:[[#]]: error: 'vk::push_constant' cannot be applied to a cbuffer or tbuffer
[[vk::push_constant]] cbuffer Pushed { int word; }

void statements(bool flag) {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: 'noinline' is valid only on functions
  [noinline] while (flag) {}
  // DXIL: :[[#@LINE+1]]:[[#]]: error: 'branch' and 'flatten' cannot be used together
  [branch] [flatten] if (flag) {}
}

// DXIL: :[[#@LINE+1]]:[[#]]: error: a vertex shader cannot have the attribute 'maxvertexcount'
[maxvertexcount(3)]
void main() {}
