// RUN: not hlslc -T cs_6_0 %s 2>&1 | FileCheck %s --strict-whitespace

#define TWICE(value) (value + + )

[numthreads(1, 1, 1)]
void main() {
  // CHECK: errors-show-their-source.hlsl:[[#@LINE+4]]:11: error: expected expression
  // CHECK-NEXT: {{^}}  int a = TWICE(1);
  // CHECK-NEXT: {{^}}          ^
  // CHECK-NEXT: note: expanded from macro 'TWICE'
  int a = TWICE(1);
  // CHECK: errors-show-their-source.hlsl:[[#@LINE+1]]:12: error: expected ';' after declaration
  int b = 2
  // CHECK: generated.hlsl:70:3: error: 'goto' is a reserved keyword in HLSL
#line 70 "generated.hlsl"
  goto end;
}
