// Running totals of eight numbers, in three steps through group-shared memory.
//
// hlsl-run: Input = 3 1 4 1 5 9 2 6
// hlsl-run: Totals = 0*8

StructuredBuffer<uint> Input;
RWStructuredBuffer<uint> Totals;

static const uint Count = 8;
groupshared uint partial[Count];

[numthreads(Count, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  uint total = Input[lane];
  [unroll]
  for (uint distance = 1; distance < Count; distance *= 2) {
    partial[lane] = total;
    GroupMemoryBarrierWithGroupSync();
    if (lane >= distance)
      total += partial[lane - distance];
    GroupMemoryBarrierWithGroupSync();
  }
  Totals[lane] = total;
}
