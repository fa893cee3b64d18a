// RUN: not hlslc -T cs_6_6 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

// A patch is read-only, a stream takes its vertex type, and a payload is a struct.

struct Vertex { float4 position; };

void check(InputPatch<Vertex, 3> patch, inout PointStream<Vertex> stream) {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: read-only variable is not assignable{{$}}
  patch[0].position = 0;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: patch index 3 is out of bounds{{$}}
  patch[patch.Length];
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot implicitly convert from 'literal int' to 'Vertex'{{$}}
  stream.Append(1);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: no member named 'Consume' in 'PointStream<Vertex>'{{$}}
  stream.Consume();
  // CHECK: :[[#@LINE+1]]:[[#]]: error: a payload must be a struct of numbers, not 'float'{{$}}
  DispatchMesh(1, 1, 1, 2.0f);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: OutputPatch element count must be between 1 and 32{{$}}
  OutputPatch<Vertex, 33> wide;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: 'SubpassInput' exists only for SPIR-V{{$}}
  SubpassInput input;
}

[numthreads(1, 1, 1)]
void main() {}
