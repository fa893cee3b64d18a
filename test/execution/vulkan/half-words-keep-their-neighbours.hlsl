// RUN: hlsl-run -enable-16bit-types %s | FileCheck %s

// Threads that store 16 bits into one word of a byte-address buffer do not undo each other.

// hlsl-run: In = uint16 1..9 double 2.5
// hlsl-run: Out = uint16 0*16 double 0
// CHECK: Out = uint16 8 7 6 5 4 3 2 1 2 3 4 0 0 2 3 4 double 5
ByteAddressBuffer In;
RWByteAddressBuffer Out;

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Out.Store<uint16_t>(2 * i, In.Load<uint16_t>(14 - 2 * i));
  if (i == 0) {
    uint16_t3 odd = In.Load<uint16_t3>(2);
    Out.Store<uint16_t3>(16, odd);
    Out.Store<uint16_t3>(26, odd);
    Out.Store<double>(32, In.Load<double>(16) * 2);
  }
}
