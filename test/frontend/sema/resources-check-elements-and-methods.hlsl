// RUN: not hlslc -T cs_6_6 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

// Each resource has its own elements, registers and methods.

struct Mixed { float f; int i; };
// CHECK: :[[#@LINE+1]]:[[#]]: error: all template type components must have the same type{{$}}
Buffer<Mixed> mixed;
// CHECK: :[[#@LINE+1]]:[[#]]: error: elements of typed buffers and textures must fit in four 32-bit quantities{{$}}
RWBuffer<double4> wide;
// CHECK: :[[#@LINE+1]]:[[#]]: error: 'float4' cannot be used as a type parameter where a struct/class is required{{$}}
ConstantBuffer<float4> bare;
// CHECK: :[[#@LINE+1]]:[[#]]: error: 'Texture2D<float4>' is an object and cannot be used as a type parameter{{$}}
StructuredBuffer<Texture2D> nested;
// CHECK: :[[#@LINE+1]]:[[#]]: error: use of class template 'RWTexture2D' requires template arguments{{$}}
RWTexture2D untyped;
// CHECK: :[[#@LINE+1]]:[[#]]: error: invalid register specification, expected 't' binding{{$}}
Texture2D misplaced : register(u0);
// CHECK: :[[#@LINE+1]]:[[#]]: error: conflicting register semantics{{$}}
Texture2D doubled : register(t0) : register(t1);
// CHECK: :[[#@LINE+1]]:[[#]]: error: 'globallycoherent' is not a valid modifier for a non-UAV type{{$}}
globallycoherent Texture2D still;
// CHECK: :[[#@LINE+1]]:[[#]]: error: packoffset is only allowed in a constant buffer{{$}}
float loose : packoffset(c0);

void check(Texture2D<int> integers, Texture3D volume, TextureCube cube, SamplerState plain, ByteAddressBuffer bytes) {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot Sample from resource containing int{{$}}
  integers.Sample(plain, 0);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: no member named 'Gather' in 'Texture3D<float4>'{{$}}
  volume.Gather(plain, 0);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: no matching member function for call to 'SampleCmp'{{$}}
  cube.SampleCmp(plain, 0, 0);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: type 'TextureCube<float4>' does not provide a subscript operator{{$}}
  cube[0];
  // CHECK: :[[#@LINE+1]]:[[#]]: error: no matching member function for call to 'GetDimensions'{{$}}
  volume.GetDimensions(0);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: no member named 'Store' in 'ByteAddressBuffer'{{$}}
  bytes.Store(0, 1);
}

[numthreads(1, 1, 1)]
void main() {}
