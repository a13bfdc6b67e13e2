R"runtime(
// Breadth first, on vectors of environments. A set of lanes has a bit for each.

using Exact = Checked;
constexpr unsigned kAllLanes = (1u << kLanes) - 1;

#ifdef __AVX512VL__
template <class V> constexpr bool kHasCompress = sizeof(Lane<V>) >= 4 && sizeof(V) >= 16;
#else
template <class V> constexpr bool kHasCompress = false;
#endif

template <class M> INLINE unsigned lanes_of(M mask) {
  const auto wide = Masks::narrow(mask);
  unsigned lanes = 0;
#ifdef __AVX512DQ__
  if constexpr (sizeof wide == 64 && sizeof(Widest) == 8) return __builtin_ia32_cvtq2mask512((Vector<i64, 8>)wide);
  if constexpr (sizeof wide == 64 && sizeof(Widest) == 4) return __builtin_ia32_cvtd2mask512((Vector<i32, 16>)wide);
#endif
#ifdef __AVX2__
  if constexpr (sizeof wide == 32 && sizeof(Widest) == 8) return __builtin_ia32_movmskpd256((Vector<f64, 4>)wide);
  if constexpr (sizeof wide == 32 && sizeof(Widest) == 4) return __builtin_ia32_movmskps256((Vector<f32, 8>)wide);
#endif
  for (int i = 0; i < kLanes; ++i) lanes |= unsigned(wide[i] & 1) << i;
  return lanes;
}

// For each set of lanes, the 32-bit word that each word takes in order to pack them, or to unpack them.
template <bool Packs> struct Moves {
  static constexpr int kWords = kLanes <= 8 ? 8 / kLanes : 1;
  i32 sources[1 << 8 / kWords][8]{};
  constexpr Moves() {
    for (int lanes = 0; lanes < 1 << 8 / kWords; ++lanes) {
      for (int word = 0, packed = 0; word < 8; ++word) {
        if (lanes >> word / kWords & 1) Packs ? sources[lanes][packed++] = word : sources[lanes][word] = packed++;
      }
    }
  }
};
template <bool Packs> constexpr Moves<Packs> kMoves;

// Packing moves the lanes of the set to the front, and unpacking moves them back. The others hold anything.
template <bool Packs, class V> INLINE V move_lanes(V a, unsigned lanes) {
  V moved{};
  if constexpr (kHasCompress<V>) {
#ifdef __AVX512VL__
#define MASKED(name) asm(name " %1, %0%{%2%}" : "+v"(moved) : "v"(a), "Yk"((u16)lanes))
    if constexpr (Packs && sizeof(Lane<V>) == 8) MASKED("vpcompressq");
    else if constexpr (Packs) MASKED("vpcompressd");
    else if constexpr (sizeof(Lane<V>) == 8) MASKED("vpexpandq");
    else MASKED("vpexpandd");
#endif
#ifdef __AVX2__
  } else if constexpr (sizeof(V) == 32 && sizeof(Lane<V>) >= 4) {
    using W = Vector<i32, 8>;
    moved = (V)__builtin_ia32_permvarsi256((W)a, read<W>(kMoves<Packs>.sources[lanes]));
#endif
  } else {
    for (int i = 0, packed = 0; i < kLanes; packed += lanes >> i++ & 1) moved[Packs ? packed : i] = a[Packs ? i : packed];
  }
  return moved;
}
template <bool Packs, class T> INLINE Pair<T> move_lanes(Pair<T> a, unsigned lanes) {
  return {move_lanes<Packs>(a.re, lanes), move_lanes<Packs>(a.im, lanes)};
}
template <class V> INLINE V pack(V a, unsigned lanes) { return move_lanes<true>(a, lanes); }
template <class V> INLINE V unpack(V a, unsigned lanes) { return move_lanes<false>(a, lanes); }

template <class V> INLINE V only(V a, unsigned lanes) {
  if (lanes != kAllLanes) {
    for (int i = 0; i < kLanes; ++i) a[i] = lanes >> i & 1 ? a[i] : 0;
  }
  return a;
}
template <class Class> INLINE void fill(typename Class::Atom* to, long count, typename Class::Atom atom) {
  for (long i = 0; i < count; i += kLanes) put<Class>(to + i, Class::splat(atom));
}
template <class V> INLINE void add_lanes(__int128& total, V a) {
  for (int i = 0; i < kLanes; ++i) total += a[i];
}

// Gives `step` each vector and its live lanes. False if one of those has overflowed. Each vector is loaded a
// step early, or it would wait for stores whose places are not known yet.
template <class Load, class Step> INLINE bool for_vectors(long first, long end, Load load, Step step) {
  Exact::V faults{};
  long i = first;
  auto vector = load(i);
  for (; i + kLanes <= end; i += kLanes) {
    const auto next = load(i + kLanes);
    faults |= step(i, vector, kAllLanes);
    vector = next;
  }
  unsigned faulty = lanes_of(faults < 0);
  if (const unsigned live = (1u << (end - i)) - 1) faulty |= lanes_of(step(i, vector, live) < 0) & live;
  return faulty == 0;
}
)runtime"
