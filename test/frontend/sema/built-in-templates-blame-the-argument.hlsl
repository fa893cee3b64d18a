// RUN: not hlslc -T ps_6_0 -spirv -Fo %t %s 2>&1 | FileCheck %s

// CHECK: :[[#@LINE+1]]:[[#]]: error: a non-type template parameter cannot have type 'float2'
typedef vk::integral_constant<float2, 8> Eight;

void main() {}
