// RUN: not hlslc -T lib_6_3 -spirv %s -Fo %t 2>&1 | FileCheck %s --check-prefix=VULKAN
// RUN: hlslc -T lib_6_3 -spirv -fspv-target-env=universal1.5 %s -Fo %t -Fc %t.txt
// RUN: FileCheck %s < %t.txt

// A library with no shader is not for Vulkan. It can be listed though it has no function.

// VULKAN: empty-library.hlsl:1:1: error: a library for Vulkan needs a shader
// CHECK: OpCapability Linkage
void unused() {}
