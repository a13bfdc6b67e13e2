R"runtime(
// The types that have roots of unity. A factor is a multiplier known in advance, in the form that scale() takes.
// Seeds are the numbers, of full precision, whose products make a table of factors.

// Least residues. A factor is in Montgomery form: times 2^width, unless P is 2.
template <class T, T P> struct Residues : Numbers<T> {
  using V = Vector<T>;
  using Seed = u64;
  static constexpr bool kHasSpareBit = Signed<T>(P) > 0;
  static constexpr T kRadix = P == 2 ? 1 : T(-P) % P;
  static constexpr T kRadixSquared = (unsigned __int128)kRadix * kRadix % P;
  static constexpr T inverse_of_modulus() {
    T inverse = P;
    for (int i = 0; i < 5; ++i) inverse *= 2 - P * inverse;
    return inverse;
  }

  static INLINE V least(V a, V b) { return a < b ? a : b; }
  static INLINE V subtract(V a, V b) {
    if constexpr (kHasSpareBit) return least(a - b, a - b + P);
    else return a < b ? a - b + P : a - b;
  }
  static INLINE V add(V a, V b) {
    if constexpr (kHasSpareBit) return least(a + b, a + b - P);
    else return subtract(a, P - b);
  }
  static INLINE V negate(V a) { return subtract(V{}, a); }

  struct OddLanes { static constexpr int source(int i) { return (i | 1) + i % 2 * kLanes; } };
  static INLINE V high_product(V a, V b) {
    const V middle = widening_product(a >> 32, b) + (widening_product(a, b) >> 32);
    const V other = widening_product(a, b >> 32) + (middle & 0xffffffff);
    return widening_product(a >> 32, b >> 32) + (middle >> 32) + (other >> 32);
  }
  // `a` need not be reduced.
  static INLINE V scale(V a, V factor) {
    constexpr T kInverse = inverse_of_modulus();
    if constexpr (P == 2) {
      return a & factor;
    } else if constexpr (sizeof(T) == 8) {
      return subtract(high_product(a, factor), high_product(a * (factor * kInverse), V{} + P));
    } else if constexpr (kLanes == 1) {
      return subtract(V{T(u64(a[0]) * factor[0] >> 32)}, V{T(u64(T(a[0] * factor[0] * kInverse)) * P >> 32)});
    } else {
      using W = Vector<u64, (kLanes + 1) / 2>;
      const W even = widening_product((W)a, (W)factor);
      const W odd = widening_product((W)a >> 32, (W)factor >> 32);
      const W even_multiple = widening_product(widening_product(even, W{} + kInverse), W{} + P);
      const W odd_multiple = widening_product(widening_product(odd, W{} + kInverse), W{} + P);
      return subtract(weave<OddLanes>((V)even, (V)odd), weave<OddLanes>((V)even_multiple, (V)odd_multiple));
    }
  }

  // These take and give numbers up to 4 P, which must fit. A product is below 2 P.
  template <int Multiple> static INLINE V below(V a) { return least(a, a - Multiple * P); }
  static INLINE V add_loosely(V a, V b) { return a + b; }
  template <int Multiple> static INLINE V subtract_loosely(V a, V b) { return a + Multiple * P - b; }
  static INLINE V scale_loosely(V a, V factor) {
    if constexpr (sizeof(T) == 8 || kLanes == 1) {
      return scale(a, factor);
    } else {
      using W = Vector<u64, (kLanes + 1) / 2>;
      constexpr T kMinusInverse = -inverse_of_modulus();
      const W even = widening_product((W)a, (W)factor);
      const W odd = widening_product((W)a >> 32, (W)factor >> 32);
      return weave<OddLanes>((V)(even + widening_product(widening_product(even, W{} + kMinusInverse), W{} + P)),
                             (V)(odd + widening_product(widening_product(odd, W{} + kMinusInverse), W{} + P)));
    }
  }

  static INLINE V multiply(V a, V b) { return scale(scale(a, b), V{} + kRadixSquared); }
  static OUTLINE V divide(V a, V b) {
    V square = scale(b, V{} + kRadixSquared);
    for (T rest = P - 2; rest != 0; rest /= 2, square = scale(square, square)) {
      if (rest % 2 == 1) a = scale(a, square);
    }
    return b == 0 ? V{} : a;
  }
  template <class N> INLINE V power(V a, N exponent) { return raise<true>(*this, a, exponent); }

  template <class A> INLINE V from(A a) {
    if constexpr (kIsFloat<Lane<A>>) {
      return from_float(a);
    } else {
      V residue;
      if constexpr (sizeof(Lane<A>) > sizeof(T)) residue = resize<T>(magnitude(a) % P);
      else residue = scale(resize<T>(magnitude(a)), V{} + kRadix);
      return select(a < 0, negate(residue), residue);
    }
  }
  // A finite float is an odd number times a power of two; any other counts as 0.
  template <class A> OUTLINE V from_float(A a) {
    Vector<i64> odd{};
    Vector<i32> twos{};
    for (int i = 0; i < kLanes; ++i) {
      if (a[i] == 0 || !__builtin_isfinite(a[i])) continue;
      int exponent;
      const i64 digits = i64(__builtin_frexp(a[i], &exponent) * 0x1p53);
      odd[i] = digits >> __builtin_ctzll(digits);
      twos[i] = exponent - 53 + __builtin_ctzll(digits);
    }
    return multiply(from(odd), power(V{} + 2 % P, twos));
  }

  static Seed product(Seed a, Seed b) { return (unsigned __int128)a * b % P; }
  static void put(void* table, long index, int, Seed factor) { static_cast<T*>(table)[index] = T(factor); }
};

// Columns hold each real part beside its imaginary part. Between passes a vector of one follows a vector of
// the other, in the same bytes.
template <class T> struct Complexes {
  struct Atom { T re, im; };
  struct Seed { long double re, im; };
  using V = Pair<T>;
  using R = Vector<T>;

  static INLINE V make(R re, R im) { return {re, im}; }
  static INLINE V one() { return {R{} + 1, R{}}; }
  static INLINE V load_split(const Atom* from) { return {held(read<R>(from)), held(read<R>((const T*)from + kLanes))}; }
  static INLINE V load_one(const Atom* from) { return {from->re - R{}, from->im - R{}}; }
  static INLINE V load(const Atom* from) {
    const V a = load_split(from);
    return {weave<Unzip<0>>(a.re, a.im), weave<Unzip<1>>(a.re, a.im)};
  }
  template <bool Streaming> static INLINE void store_split(Atom* to, V a) {
    write<Streaming>(to, a.re);
    write<Streaming>((T*)to + kLanes, a.im);
  }
  template <bool Streaming> static INLINE void store(Atom* to, V a) {
    store_split<Streaming>(to, {weave<Zip<0>>(a.re, a.im), weave<Zip<1>>(a.re, a.im)});
  }
  // The same by shuffles within 16 bytes, which leave the lanes in another order.
  static constexpr int kLocalLanes = 16 / sizeof(T);
  static INLINE V load_locally(const Atom* from) {
    const V a = load_split(from);
    return {weave<Unzip<0, kLocalLanes>>(a.re, a.im), weave<Unzip<1, kLocalLanes>>(a.re, a.im)};
  }
  template <bool Streaming> static INLINE void store_locally(Atom* to, V a) {
    store_split<Streaming>(to, {weave<Zip<0, kLocalLanes>>(a.re, a.im), weave<Zip<1, kLocalLanes>>(a.re, a.im)});
  }

  static INLINE auto equal(V a, V b) { return (a.re == b.re) & (a.im == b.im); }
  static INLINE auto unequal(V a, V b) { return ~equal(a, b); }
  static INLINE V add(V a, V b) { return {a.re + b.re, a.im + b.im}; }
  static INLINE V subtract(V a, V b) { return {a.re - b.re, a.im - b.im}; }
  static INLINE V multiply(V a, V b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
  static INLINE V scale(V a, V factor) { return multiply(a, factor); }
  // With these a butterfly is six fused operations: a + b w, and from that a - b w.
  static INLINE V add_scaled(V a, V b, V w) {
    return {a.re + b.re * w.re - b.im * w.im, a.im + b.re * w.im + b.im * w.re};
  }
  static INLINE V mirror(V a, V sum) {
    const R two = rounded(R{} + 2);
    return {a.re * two - sum.re, a.im * two - sum.im};
  }
  static INLINE V stretch(V a, V real) { return {a.re * real.re, a.im * real.re}; }
  static INLINE V times_i(V a) { return {-a.im, a.re}; }
  static INLINE V times_minus_i(V a) { return {a.im, -a.re}; }
  static INLINE V negate(V a) { return {-a.re, -a.im}; }
  static INLINE V conj(V a) { return {a.re, -a.im}; }
  static INLINE R re(V a) { return a.re; }
  static INLINE R im(V a) { return a.im; }
  template <class N> INLINE V power(V a, N exponent) { return raise<true>(*this, a, exponent); }

  static INLINE auto scalar(T re, T im) {
    if constexpr (sizeof(T) == 4) return __extension__(_Complex float){re, im};
    else return __extension__(_Complex double){re, im};
  }
  template <class Function> static OUTLINE V each_scalar(V a, V b, Function function) {
    for (int i = 0; i < kLanes; ++i) {
      const auto result = function(scalar(a.re[i], a.im[i]), scalar(b.re[i], b.im[i]));
      a.re[i] = __real__ result;
      a.im[i] = __imag__ result;
    }
    return a;
  }
  static INLINE V divide(V a, V b) { return each_scalar(a, b, [](auto x, auto y) { return x / y; }); }
  static INLINE V sqrt(V a) { return each_scalar(a, a, [](auto x, auto) { return C_FUNCTION(T, csqrt, x); }); }
  static INLINE V exp(V a) { return each_scalar(a, a, [](auto x, auto) { return C_FUNCTION(T, cexp, x); }); }
  static INLINE V log(V a) { return each_scalar(a, a, [](auto x, auto) { return C_FUNCTION(T, clog, x); }); }
  static INLINE V sin(V a) { return each_scalar(a, a, [](auto x, auto) { return C_FUNCTION(T, csin, x); }); }
  static INLINE V cos(V a) { return each_scalar(a, a, [](auto x, auto) { return C_FUNCTION(T, ccos, x); }); }
  static INLINE R abs(V a) { return each(a.re, a.im, [](T x, T y) { return C_FUNCTION(T, hypot, x, y); }); }

  template <class A> static INLINE V from(A a) { return {Floats<T>::from(a), R{}}; }
  template <class F> static INLINE V from(Pair<F> a) { return {Floats<T>::from(a.re), Floats<T>::from(a.im)}; }

  static Seed product(Seed a, Seed b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
  static void put(void* table, long index, int lanes, Seed factor) {
    T* re = static_cast<T*>(table) + 2 * index - (index & (lanes - 1));
    re[0] = T(factor.re);
    re[lanes] = T(factor.im);
  }
};

// Entry i of a series is `factor` times seeds[b] for each bit b of i. The table has `lanes` entries of each of
// `count` series in turn.
template <class Type, class Seed>
OUTLINE void multiply_out(typename Type::Atom* table, int lanes, long count, const Seed* seeds, int bits, Seed factor,
                          long index) {
  Type::put(table, index + (index & -lanes) * (count - 1), lanes, factor);
  for (int bit = 0; bit < bits; ++bit) {
    multiply_out<Type>(table, lanes, count, seeds, bit, Type::product(factor, seeds[bit]), index | 1L << bit);
  }
}
template <class Type, int Count> void fill_table(void* table, int lanes, const void* seeds, int bits) {
  const auto* first = static_cast<const typename Type::Seed*>(seeds);
  for (int i = 0; i < Count; ++i, first += bits + 1) {
    multiply_out<Type>(static_cast<typename Type::Atom*>(table) + i * lanes, lanes, Count, first + 1, bits, *first, 0);
  }
}
)runtime"
