R"runtime(
// Vectors of kLanes numbers, whatever their type.

#define INLINE inline __attribute__((always_inline))
#define OUTLINE __attribute__((noinline))

using i8 = signed char;
using i16 = short;
using i32 = int;
using i64 = long long;
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using f32 = float;
using f64 = double;

template <int Bytes> struct Integers;
template <> struct Integers<1> { using Signed = i8; using Unsigned = u8; };
template <> struct Integers<2> { using Signed = i16; using Unsigned = u16; };
template <> struct Integers<4> { using Signed = i32; using Unsigned = u32; };
template <> struct Integers<8> { using Signed = i64; using Unsigned = u64; };
template <class T> using Signed = typename Integers<sizeof(T)>::Signed;
template <class T> using Unsigned = typename Integers<sizeof(T)>::Unsigned;
template <class T> constexpr bool kIsFloat = T(0.5) != T(0);
template <class T> constexpr bool kIsSigned = T(-1) < T(0);

template <class T, int N> struct VectorOf { typedef T Type __attribute__((vector_size(sizeof(T) * N))); };
template <class T, int N = kLanes> using Vector = typename VectorOf<T, N>::Type;
template <class T> T plain(T);
template <class V> using Lane = decltype(plain(V{}[0]));
template <class T> struct Pair { Vector<T> re, im; };

template <int... I, class V> INLINE V shuffle(V a, V b) { return __builtin_shufflevector(a, b, I...); }
template <int... I, class T> INLINE Pair<T> shuffle(Pair<T> a, Pair<T> b) {
  return {__builtin_shufflevector(a.re, b.re, I...), __builtin_shufflevector(a.im, b.im, I...)};
}

// Lane i of the result is lane Pattern::source(i) of a and b, side by side.
template <class Pattern, class V, int... I> INLINE V weave(V a, V b) {
  if constexpr (sizeof...(I) == kLanes) return __builtin_shufflevector(a, b, Pattern::source(I)...);
  else return weave<Pattern, V, I..., sizeof...(I)>(a, b);
}
// These work on each run of `Width` lanes by itself.
template <int Odd, int Width = kLanes> struct Unzip {
  static constexpr int source(int i) { return i / Width * Width + (2 * i + Odd) % Width + (2 * (i % Width) + Odd) / Width * kLanes; }
};
template <int Half, int Width = kLanes> struct Zip {
  static constexpr int source(int i) {
    return i / Width * Width + (i % Width + Half * Width) / 2 + (i % Width + Half * Width) % 2 * kLanes;
  }
};

// Converts integers by one doubling or halving at a time, which is all that GCC does in vector registers.
template <class To, class V> INLINE Vector<To> resize(V a) {
  constexpr int kFrom = sizeof(Lane<V>);
  if constexpr (sizeof(To) > 2 * kFrom) {
    return resize<To>(__builtin_convertvector(a, Vector<typename Integers<2 * kFrom>::Signed>));
  } else if constexpr (2 * sizeof(To) < kFrom) {
    return resize<To>(__builtin_convertvector(a, Vector<typename Integers<kFrom / 2>::Signed>));
  } else {
    return __builtin_convertvector(a, Vector<To>);
  }
}

// A mask is a vector of signed integers of any width, each 0 or -1.
template <class M, class V> INLINE V select(M mask, V a, V b) { return resize<Signed<Lane<V>>>(mask) ? a : b; }
template <class M, class T> INLINE Pair<T> select(M mask, Pair<T> a, Pair<T> b) {
  return {select(mask, a.re, b.re), select(mask, a.im, b.im)};
}
template <class V> INLINE bool any(V a) {
  Lane<V> all = 0;
  for (int i = 0; i < kLanes; ++i) all |= a[i];
  return all != 0;
}
template <class V> INLINE Vector<Unsigned<Lane<V>>> magnitude(V a) {
  using U = Vector<Unsigned<Lane<V>>>;
  return a < 0 ? -(U)a : (U)a;
}

#ifdef __AVX512F__
[[maybe_unused]] constexpr int kRegisterBytes = 64;
#else
[[maybe_unused]] constexpr int kRegisterBytes = 32;
#endif

// Hides how a pointer was made, or GCC would keep one for each offset from it, and run out of registers.
template <class T> INLINE T* anchor(T* pointer) {
  asm("" : "+r"(pointer));
  return pointer;
}

// Hides where a float came from, so that no compiler option fuses its rounding with the next one.
template <class V> INLINE V rounded(V a) {
#ifdef __AVX__
  if constexpr (sizeof a >= 16 && sizeof a <= kRegisterBytes) {
    asm("" : "+v"(a));
    return a;
  }
#endif
  Signed<Lane<V>> zero = 0;
  asm("" : "+r"(zero));
  return (V)((Vector<Signed<Lane<V>>>)a ^ zero);
}

// Keeps a vector in its register, where GCC would load it again for each use.
template <class V> INLINE V held(V a) {
#ifdef __AVX__
  if constexpr (sizeof a >= 16 && sizeof a <= kRegisterBytes) asm("" : "+v"(a));
#endif
  return a;
}

// Lane by lane. Volatile keeps the compiler from putting its own values in place of the C library's.
template <class V, class Function> OUTLINE V each(V a, V b, Function function) {
  for (int i = 0; i < kLanes; ++i) {
    const volatile Lane<V> x = a[i];
    a[i] = function(x, b[i]);
  }
  return a;
}

// The products of the low halves of 64-bit lanes.
template <class V> INLINE V widening_product(V a, V b) {
#if defined(__x86_64__) && !defined(__clang__)
  using Halves = Vector<int, sizeof(V) / 4>;
  if constexpr (sizeof(V) == 16) return (V)__builtin_ia32_pmuludq128((Halves)a, (Halves)b);
#ifdef __AVX2__
  if constexpr (sizeof(V) == 32) return (V)__builtin_ia32_pmuludq256((Halves)a, (Halves)b);
#endif
#ifdef __AVX512F__
  using Wholes = Vector<long long, sizeof(V) / 8>;
  if constexpr (sizeof(V) == 64) return (V)__builtin_ia32_pmuludq512_mask((Halves)a, (Halves)b, Wholes{}, 255);
#endif
#endif
  return (a & 0xffffffff) * (b & 0xffffffff);
}

template <class V> INLINE V read(const void* from) {
  V a;
  __builtin_memcpy(&a, from, sizeof a);
  return a;
}

template <class Type> INLINE void store_lane(typename Type::Atom* to, typename Type::V a, int lane) {
  typename Type::Atom atoms[kLanes];
  Type::template store<false>(atoms, a);
  *to = atoms[lane];
}

template <class Atom> INLINE void gather(Atom* to, const Atom* from, const u32* sources) {
#pragma GCC unroll 8
  for (int i = 0; i < kLanes; ++i) to[i] = from[sources[i]];
}

template <bool Writing, class Atom> INLINE void prefetch(const Atom* vector) {
#pragma GCC unroll 2
  for (int byte = 0; byte < kLanes * int(sizeof(Atom)); byte += 64) __builtin_prefetch((const char*)vector + byte, Writing, 2);
}

// A streaming write goes round the caches, where the machine and the address allow it.
template <bool Streaming, class V> INLINE void write(void* to, V a) {
#ifdef __AVX__
  if constexpr (Streaming && sizeof a >= 32 && sizeof a <= kRegisterBytes) {
    if (__builtin_expect((u64)to % sizeof a == 0, 1)) {
      asm volatile("vmovntps %1, %0" : "=m"(*(char(*)[sizeof a])to) : "v"(a));
      return;
    }
  }
#endif
  __builtin_memcpy(to, &a, sizeof a);
}

INLINE void finish_streaming() {
#ifdef __AVX__
  asm volatile("sfence" ::: "memory");
#endif
}
)runtime"
