// Exported and external functions have DXC's names and pass their values as DXC does.
//
// RUN: hlslc -T lib_6_3 %s -Fc - | FileCheck %s
// RUN: %round-trip -T lib_6_3 %s

struct Pair { float value; bool flag; };
namespace geometry { struct Box { float3 size; float volume(); }; }

// CHECK-LABEL: define <2 x float> @"\01?values@@YA?AV?$vector@M$01@@V1@_N@Z"(<2 x float>{{.*}}, i1
export float2 values(float2 v, bool b) { return b ? v : 0; }

// CHECK-LABEL: define void @"\01?references@@YAXAIAHAIAI@Z"(i32*
export void references(inout int a, out uint b) { b = a++; }

// CHECK-LABEL: define void @"\01?structs@@YA?AUPair@@U1@Y01M@Z"(%struct.Pair* {{.*}}sret{{.*}}, %struct.Pair*{{.*}}, [2 x float]*
export Pair structs(Pair pair, float list[2]) { pair.value = list[1]; return pair; }

// A matrix goes by value row by row, and by reference as it is declared.
// CHECK-LABEL: define float @"\01?by_value@@YAMV?$matrix@M$01$02@@@Z"(%class.matrix.float.2.3
// CHECK: getelementptr {{.*}}, i32 0, i32 0, i32 0, i32 1
export float by_value(float2x3 m) { return m[0][1]; }
// CHECK-LABEL: define float @"\01?by_reference@@YAMAIAV?$matrix@M$01$02@@@Z"(%class.matrix.float.2.3*
// CHECK: getelementptr {{.*}}, i32 0, i32 0, i32 0, i32 2
export float by_reference(inout float2x3 m) { return m[0][1]; }

// CHECK-LABEL: define float @"\01?twice@geometry@@YAMUBox@1@@Z"(
// CHECK: call float @"\01?volume@Box@geometry@@QAAMXZ"(
namespace geometry { export float twice(Box box) { return 2 * box.volume(); } }
