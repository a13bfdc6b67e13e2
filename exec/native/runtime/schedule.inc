R"runtime(
// The schedule is data: a graph of nodes whose leaves call kernels.

#define INLINE inline __attribute__((always_inline))

// Runs one pass over block number `block` of the sublist that starts at `origin`. True if an int overflowed.
using Kernel = bool (*)(void* const* arrays, const long* numbers, long block, long origin);

// Offsets that are each a sum of strides, one for every set bit of a loop counter and of a block number. `rows`
// says what to add when the counter carries into each of its bits, and then the strides of the block's bits.
template <int Count> struct Cursors {
  long at[Count] = {};
  const long* rows;

  INLINE Cursors(const long* rows, long counter_bits, long block) : rows(rows) {
    for (; block != 0; block &= block - 1) add(counter_bits + 1 + __builtin_ctzl(block));
  }
  INLINE void advance_to(long counter) { add(__builtin_ctzl(counter)); }
  // How far the offsets move from this block to the next.
  INLINE Cursors leaps(long counter_bits, long block) const {
    Cursors next(rows, counter_bits, block + 1);
#pragma GCC unroll 16
    for (int i = 0; i < Count; ++i) next.at[i] -= at[i];
    return next;
  }
  INLINE void add(long row) {
#pragma GCC unroll 16
    for (int i = 0; i < Count; ++i) at[i] += rows[row * Count + i];
  }
};

enum Shape {
  kPass,    // calls `kernel` with the numbers from `first` on
  kRepeat,  // runs its `count` children, from `first` on, in turn on each of 2^bits independent blocks
  kFork,    // runs its two children on the halves of the sublist, each of 2^bits elements
  kBind,    // a call: binds arrays as the numbers from `bits` on say, and runs its children in turn
  kEither,  // runs its one child, or, where threads share it, the node listed after that
  kTasks    // runs its children, which are calls, in any order
};

struct Node {
  Shape shape;
  bool is_worth_sharing;
  int bits, first, count;
  Kernel kernel;
  long least_share;  // of a kRepeat: the fewest blocks that are worth a thread's claim
};

enum Owner { kCaller, kCall, kTeam, kThread };

struct Array {
  Owner owner;
  long bytes;
  void (*fill)(void* table, int lanes, const void* seeds, int bits);
  int lanes;
  const void* seeds;
  int bits;
};

inline void fill_route(void* table, int, const void* sources, int bits) { __builtin_memcpy(table, sources, 4L << bits); }
)runtime"
