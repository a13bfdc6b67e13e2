R"runtime(
// The operators of each type, on vectors.

template <class T> struct Numbers {
  using Atom = T;
  using V = Vector<T>;
  static INLINE V make(V a) { return a; }
  static INLINE V splat(T a) { return a - V{}; }
  static INLINE V one() { return splat(1); }
  static INLINE V load(const T* from) { return read<V>(from); }
  static INLINE V load_one(const T* from) { return splat(*from); }
  template <bool Streaming> static INLINE void store(T* to, V a) { write<Streaming>(to, a); }

  static INLINE auto equal(V a, V b) { return a == b; }
  static INLINE auto unequal(V a, V b) { return a != b; }
  static INLINE auto less(V a, V b) { return a < b; }
  static INLINE auto at_most(V a, V b) { return a <= b; }
  static INLINE auto greater(V a, V b) { return a > b; }
  static INLINE auto at_least(V a, V b) { return a >= b; }
  static INLINE V larger(V a, V b) { return a >= b ? a : b; }
  static INLINE V smaller(V a, V b) { return a >= b ? b : a; }
  static INLINE V conj(V a) { return a; }
  static INLINE V re(V a) { return a; }
  static INLINE V im(V) { return V{}; }
};

// Squares and multiplies from the exponent's lowest bit up. A lane that has no use for a product takes 1.
template <bool IsField, class Type, class V, class N> OUTLINE V raise(Type& type, V square, N exponent) {
  const V one = type.one();
  auto rest = magnitude(IsField ? exponent : exponent < 0 ? N{} : exponent);
  V result = one;
  while (any(rest)) {
    result = select((rest & 1) != 0, type.multiply(result, select((rest & 1) != 0, square, one)), result);
    rest >>= 1;
    square = select(rest != 0, square, one);
    square = type.multiply(square, square);
  }
  if constexpr (IsField) return any(exponent < 0) ? select(exponent < 0, type.divide(one, result), result) : result;
  else return select(exponent < 0, V{}, result);
}

// A byte of 0 or 1 in memory, and a mask in a register.
struct Bools {
  using Atom = i8;
  using V = Vector<i8>;
  static INLINE V make(V a) { return -a; }
  static INLINE V load(const i8* from) { return -read<V>(from); }
  static INLINE V load_one(const i8* from) { return V{} - *from; }
  template <bool Streaming> static INLINE void store(i8* to, V a) { write<Streaming>(to, -a); }
  template <class A> static INLINE V narrow(A a) { return resize<i8>(a); }
  template <class A> static INLINE A number(A a) { return -a; }
  template <class A> static INLINE auto from(A a) { return a != 0; }

  template <class A> static INLINE A invert(A a) { return ~a; }
  template <class A, class B> static INLINE A larger(A a, B b) { return a | (A)resize<Lane<A>>(b); }
  template <class A, class B> static INLINE A smaller(A a, B b) { return a & (A)resize<Lane<A>>(b); }
  template <class A, class B> static INLINE A unequal(A a, B b) { return a ^ (A)resize<Lane<A>>(b); }
  template <class A, class B> static INLINE A bit_xor(A a, B b) { return unequal(a, b); }
  template <class A, class B> static INLINE A equal(A a, B b) { return unequal(~a, b); }
  template <class A, class B> static INLINE A less(A a, B b) { return smaller(~a, b); }
  template <class A, class B> static INLINE A at_most(A a, B b) { return larger(~a, b); }
  template <class A, class B> static INLINE A greater(A a, B b) { return smaller(a, ~b); }
  template <class A, class B> static INLINE A at_least(A a, B b) { return larger(a, ~b); }
};

// Machine integers, which wrap around.
template <class T> struct Words : Numbers<T> {
  using V = Vector<T>;
  using U = Vector<Unsigned<T>>;
  static constexpr int kWidth = sizeof(T) * 8;

  static INLINE V add(V a, V b) { return (V)((U)a + (U)b); }
  static INLINE V subtract(V a, V b) { return (V)((U)a - (U)b); }
  static INLINE V multiply(V a, V b) { return (V)((U)a * (U)b); }
  static INLINE V negate(V a) { return (V)(-(U)a); }
  static INLINE V abs(V a) { return (V)magnitude(a); }
  static INLINE V bit_xor(V a, V b) { return a ^ b; }
  static INLINE V bit_and(V a, V b) { return a & b; }
  static INLINE V bit_or(V a, V b) { return a | b; }
  template <class N> INLINE V power(V a, N exponent) { return raise<false>(*this, a, exponent); }

  static INLINE V floor_divide(V a, V b) {
    const auto negates = kIsSigned<T> ? b == T(-1) : b != b;
    const V divisor = (b == 0) | negates ? V{} + 1 : b;
    const V quotient = __builtin_constant_p(b[0]) ? a / divisor : each(a, divisor, [](T x, T y) { return x / y; });
    const V rounded_up = (V)((multiply(quotient, divisor) != a) & ((a ^ divisor) < 0));
    return b == 0 ? V{} : negates ? negate(a) : add(quotient, rounded_up);
  }
  static INLINE V modulo(V a, V b) { return subtract(a, multiply(floor_divide(a, b), b)); }

  template <class N> static INLINE auto shifts_all_out(N amount) {
    return (Vector<Unsigned<Lane<N>>>)amount >= kWidth;
  }
  template <class N> static INLINE V shift_left(V a, N amount) {
    return select(shifts_all_out(amount), V{}, (V)((U)a << ((U)resize<T>(amount) & (kWidth - 1))));
  }
  template <class N> static INLINE V shift_right(V a, N amount) {
    return select(shifts_all_out(amount), (V)(a < 0), a >> (resize<T>(amount) & (kWidth - 1)));
  }

  // A float rounds towards zero and saturates; NaN gives 0.
  template <class A> static INLINE V from(A a) {
    using F = Lane<A>;
    if constexpr (kIsFloat<F>) {
      constexpr T kMost = T(Unsigned<T>(-1) >> kIsSigned<T>), kLeast = T(~kMost);
      const A inside = (a > F(kLeast)) & (a < F(kMost)) ? a : A{};
      V whole;
      if constexpr (sizeof(T) < 4) whole = resize<T>(__builtin_convertvector(inside, Vector<i32>));
      else whole = __builtin_convertvector(inside, V);
      return select(a <= F(kLeast), V{} + kLeast, select(a >= F(kMost), V{} + kMost, whole));
    } else {
      return resize<T>(a);
    }
  }
};

// Exact integers, for as long as they fit 64 bits.
struct Checked : Words<i64> {
  V faults{};  // negative in a lane that has overflowed

  INLINE bool overflowed() const { return any(faults < 0); }
  INLINE V add(V a, V b) {
    const V sum = Words::add(a, b);
    faults |= (a ^ sum) & (b ^ sum);
    return sum;
  }
  INLINE V subtract(V a, V b) {
    const V difference = Words::subtract(a, b);
    faults |= (a ^ b) & (a ^ difference);
    return difference;
  }
  // A product that wraps is off by 2^64 at least, which rounding cannot hide.
  INLINE V multiply(V a, V b) {
    using F = Vector<f64>;
    const V product = Words::multiply(a, b);
    const F error = __builtin_convertvector(a, F) * __builtin_convertvector(b, F) - __builtin_convertvector(product, F);
    faults |= (V)((error > 0x1p62) | (error < -0x1p62));
    return product;
  }
  INLINE V negate(V a) { return subtract(V{}, a); }
  INLINE V abs(V a) {
    faults |= Words::abs(a);
    return Words::abs(a);
  }
  INLINE V floor_divide(V a, V b) {
    faults |= (V)(b == -1) & Words::abs(a);
    return Words::floor_divide(a, b);
  }
  template <class N> INLINE V power(V a, N exponent) { return raise<false>(*this, a, exponent); }
  template <class N> INLINE V shift_left(V a, N amount) {
    const V shifted = Words::shift_left(a, amount);
    faults |= (V)(shift_right(shifted, amount) != a) & resize<i64>(amount >= 0);
    return shifted;
  }
  template <class A> INLINE V from(A a) {
    using F = Lane<A>;
    if constexpr (kIsFloat<F>) {
      a = a - a == 0 ? a : A{};
      faults |= resize<i64>((a >= F(0x1p63)) | (a < F(-0x1p63)));
    } else if constexpr (!kIsSigned<F>) {
      faults |= resize<i64>(a);
    }
    return Words::from(a);
  }
};

#define C_FUNCTION(T, name, ...) (sizeof(T) == 4 ? __builtin_##name##f(__VA_ARGS__) : __builtin_##name(__VA_ARGS__))

template <class T> struct Floats : Numbers<T> {
  using V = Vector<T>;

  static INLINE V add(V a, V b) { return a + b; }
  static INLINE V subtract(V a, V b) { return a - b; }
  // The same bits, from the multipliers, which some processors have beside their adders.
  static INLINE V subtract_aside(V a, V b) {
#ifdef __FMA__
    return a - b * rounded(V{} + 1);
#else
    return a - b;
#endif
  }
  static INLINE V multiply(V a, V b) { return rounded(a * b); }
  static INLINE V divide(V a, V b) { return rounded(a / b); }
  static INLINE V negate(V a) { return -a; }
  static INLINE V abs(V a) { return (V)((Vector<Unsigned<T>>)a & (Unsigned<T>(-1) >> 1)); }
  template <class N> INLINE V power(V a, N exponent) { return raise<true>(*this, a, exponent); }
  static OUTLINE V sqrt(V a) {
    T lanes[kLanes];
    write<false>(lanes, a);
    for (T& x : lanes) x = C_FUNCTION(T, sqrt, x);
    return read<V>(lanes);
  }
  static INLINE V exp(V a) { return each(a, a, [](T x, T) { return C_FUNCTION(T, exp, x); }); }
  static INLINE V log(V a) { return each(a, a, [](T x, T) { return C_FUNCTION(T, log, x); }); }
  static INLINE V sin(V a) { return each(a, a, [](T x, T) { return C_FUNCTION(T, sin, x); }); }
  static INLINE V cos(V a) { return each(a, a, [](T x, T) { return C_FUNCTION(T, cos, x); }); }

  static INLINE V modulo(V a, V b) {
    return each(a, b, [](T x, T y) -> T {
      const T remainder = C_FUNCTION(T, fmod, x, y);
      if (remainder == 0) return C_FUNCTION(T, copysign, 0, y);
      return (remainder < 0) != (y < 0) ? remainder + y : remainder;
    });
  }
  static INLINE V floor_divide(V a, V b) {
    return each(a, b, [](T x, T y) -> T {
      if (y == 0) return x / y;
      const T remainder = C_FUNCTION(T, fmod, x, y);
      const volatile T near = (x - remainder) / y;
      const T quotient = remainder != 0 && (remainder < 0) != (y < 0) ? near - 1 : near;
      if (quotient == 0) return C_FUNCTION(T, copysign, 0, x / y);
      const T whole = C_FUNCTION(T, floor, quotient);
      return quotient - whole > T(0.5) ? whole + 1 : whole;
    });
  }

  template <class A> static INLINE V from(A a) {
    if constexpr (sizeof(Lane<A>) < 4) return from(resize<i32>(a));
    else return rounded(__builtin_convertvector(a, V));
  }
};
)runtime"
