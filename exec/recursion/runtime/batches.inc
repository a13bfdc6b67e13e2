R"runtime(
// What plain and wide code share. Batch, the kernels' type and their faults are those of batch.hpp.

struct Batch { char* columns; long stride; };
constexpr long kOverflow = -1, kNoRoom = -2;
#define KERNEL(name) extern "C" long name(const Batch* own, long first, long end, const Batch* groups, __int128* total)
#define INLINED __attribute__((always_inline))

template <class Class> INLINE typename Class::Atom* column(const Batch* batch, int index) {
  return reinterpret_cast<typename Class::Atom*>(batch->columns + index * batch->stride);
}

// Conditions stay as wide as the widest numbers, which they mostly come from and choose between.
struct Masks : Bools {
  template <class A> static INLINE auto narrow(A a) { return resize<Widest>(a); }
  static INLINE auto load(const i8* from) { return narrow(Bools::load(from)); }
  template <bool Streaming, class A> static INLINE void store(i8* to, A a) { Bools::store<Streaming>(to, Bools::narrow(a)); }
};

template <class Class, class V> INLINE void put(typename Class::Atom* to, V a) { Class::template store<false>(to, a); }
)runtime"
