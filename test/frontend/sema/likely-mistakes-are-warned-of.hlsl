// RUN: hlslc -T cs_6_2 -enable-16bit-types -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=warning:

// These warnings have DXC's names.

#define IGNORE(x) (x) + 0

void unused(float x, uint n) {
  // CHECK: :[[#@LINE+1]]:[[#]]: warning: an assignment is used as a condition{{.*}} [-Wparentheses]
  if (n = 1) {}
  if ((n = 1)) {}
  // CHECK: :[[#@LINE+1]]:[[#]]: warning: conversion from larger type 'float' to smaller type 'half', possible loss of data [-Wconversion]
  half narrow = x;
  // CHECK: :[[#@LINE+1]]:[[#]]: warning: implicit conversion to 'int' changes the value from -1.5 to -1 [-Wliteral-conversion]
  int whole = -1.5;
  // CHECK: :[[#@LINE+1]]:[[#]]: warning: implicit conversion to 'uint16_t' changes the value from 70000 to 4464 [-Wconstant-conversion]
  uint16_t small = 70000;
  int exact = 2.0, mask = 0xffffffff;
  // CHECK: :[[#@LINE+1]]:[[#]]: warning: a comma expression gives only its last value; did you mean 'float3(…)'? [-Wcomma-in-init]
  float3 colour = (1, 2, 3);
  // CHECK: :[[#@LINE+1]]:[[#]]: warning: the type of this shift is ambiguous{{.*}} [-Wambig-lit-shift]
  n = 1 << n;
  n = 1u << n;
  // CHECK: :[[#@LINE+1]]:[[#]]: warning: the result of this comparison is unused; did you mean '='? [-Wunused-comparison]
  n == 2;
  // CHECK: :[[#@LINE+1]]:[[#]]: warning: the result of this expression is unused [-Wunused-value]
  saturate(x);
  IGNORE(x);
  // CHECK: :[[#@LINE+1]]:[[#]]: warning: 'unroll' is ignored; it applies to loops [-Wattribute-statement]
  [unroll] if (n) {}
}

[numthreads(1, 1, 1)]
void main() {}
