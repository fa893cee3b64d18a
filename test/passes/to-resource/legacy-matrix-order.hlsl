// RUN: hlsl-translate --import-hlsl -T cs_6_0 -spirv -fspv-use-legacy-buffer-matrix-order %s \
// RUN:   | hlsl-opt --lower-to=resource --hlsl-simplify | FileCheck %s
// The flag turns the matrices of byte-address buffers, and leaves those at device addresses in columns.

struct Wide { float2x3 m; };
ByteAddressBuffer Bytes;
RWBuffer<float> Output;

// CHECK:      %[[SECOND_COLUMN:.*]] = hlsl.constant 1008 : ui64
// CHECK:      %[[ROW:.*]] = resource.load {{.*}} -> vector<3xf32>
// CHECK-NEXT: hlsl.extract %[[ROW]] part(1)
// CHECK:      %[[COLUMN:.*]] = resource.load_device %[[SECOND_COLUMN]] {{.*}} -> vector<2xf32>
// CHECK-NEXT: hlsl.extract %[[COLUMN]] part(0)
[numthreads(1, 1, 1)]
void main() {
  Output[0] = Bytes.Load<Wide>(0).m[0][1];
  Output[1] = vk::RawBufferLoad<Wide>(1000).m[0][1];
}
