// RUN: not hlslc -T cs_6_5 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

RaytracingAccelerationStructure Scene;
// CHECK: :[[#@LINE+1]]:[[#]]: error: a global ray query must be 'static'
RayQuery<0> uniform_query;
// CHECK: :[[#@LINE+1]]:[[#]]: error: 'RayQuery<0>' is an object and cannot be used as a type parameter
StructuredBuffer<RayQuery<0> > queries;
struct Lookalike { float3 origin; float least; float3 direction; float most; };

[numthreads(1, 1, 1)]
void main() {
  RayQuery<1> query;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: 'RayQuery' takes one constant, its ray flags
  RayQuery bare;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot initialize a variable of type 'RayQuery<0>' with an lvalue of type 'RayQuery<1>'
  RayQuery<0> other = query;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot initialize a variable of type 'uint'
  uint number = query;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: an array of ray queries must have a small, fixed size
  RayQuery<0> many[1000][1000];
  // CHECK: :[[#@LINE+1]]:[[#]]: error: expected a 'RayDesc', not 'Lookalike'
  query.TraceRayInline(Scene, 0, 1, (Lookalike)0);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: no matching member function for call to 'Proceed'
  query.Proceed(1);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: no member named 'CommittedObjectToWorld'
  query.CommittedObjectToWorld();
}
