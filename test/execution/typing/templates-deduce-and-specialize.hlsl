// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s

// Templates deduce their arguments, and the most special declaration that fits is chosen.

// hlsl-run: In = 2 3
// hlsl-run: Out = 0*16
// CHECK: Out = 120 1 2 3 4 3 5 1 2 6 30 7 9 12 1 2{{$}}
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };

template <typename T> int kind(T x) { return 1; }
template <typename T, int N> int kind(vector<T, N> x) { return 2; }
template <> int kind<uint>(uint x) { return 3; }
int kind(bool x) { return 4; }

template <typename T, int N> int length_of(T items[N]) { return N; }

template <typename T> T twice(T x);
int use_early(int x) { return twice(x) + 1; }
template <typename U> U twice(U y) { return y + y; }

template <typename A, typename B> struct Same { static const bool value = false; };
template <typename A> struct Same<A, A> { static const bool value = true; };
template <bool B, typename T = int> struct EnableIf {};
template <typename T> struct EnableIf<true, T> { using type = T; };
template <typename T> typename EnableIf<Same<T, int>::value>::type pick(T x) { return 1; }
template <typename T> typename EnableIf<!Same<T, int>::value>::type pick(T x) { return 2; }

template <typename T, int N = 2> struct Box {
  T items[N];
  static int made;
  T sum();
  template <typename U> U scaled(U by);
  Box operator+(Box other) {
    Box result = this;
    for (int i = 0; i < N; i++) result.items[i] += other[i];
    return result;
  }
  T operator[](int index) { return items[index]; }
};
template <typename T, int N> int Box<T, N>::made = N + 5;
template <typename T, int N> T Box<T, N>::sum() { return items[0] + items[N - 1]; }
template <typename T, int N> template <typename U> U Box<T, N>::scaled(U by) { return sum() * by; }

template <typename T> using Triple = vector<T, 3>;
template <typename T> T last(Triple<T> v) { return v.z; }
template <template <typename, int> class Holder> int held() { return sizeof(Holder<int, 3>); }
template <typename T> int is_box(T x) { return 1; }
template <typename T, int N> int is_box(Box<T, N> x) { return 2; }

[numthreads(1, 1, 1)]
void main() {
  int i = In[0];
  Out[0] = Factorial<5>::value;
  Out[1] = kind(i);
  Out[2] = kind(i.xx);
  Out[3] = kind((uint)i);
  Out[4] = kind(i > 0);
  float three[3] = {1, 2, 3};
  Out[5] = length_of(three);
  Out[6] = use_early(i);
  Out[7] = pick(i);
  Out[8] = pick(1.0f);
  Box<int> box = {i, In[1]};
  Out[9] = (box + box)[1];
  Out[10] = box.scaled(6.0f);
  Out[11] = Box<int>::made;
  Out[12] = last(int3(1, 2, 9));
  Out[13] = held<Box>();
  Out[14] = is_box(i);
  Out[15] = is_box(box);
}
