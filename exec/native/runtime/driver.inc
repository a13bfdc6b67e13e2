R"runtime(
// Memory, and the walk over the schedule.

constexpr int kArrayCount = sizeof kArrays / sizeof *kArrays;

struct Worker {
  void* arrays[kArrayCount];
  char* scratch;
};

struct State {
  Worker* workers[kMostThreads];
  char* stacks[kMostThreads];
  char* memory;
  void* copies[kColumnCount];  // of inputs that are outputs too
  int threads;
  bool overflowed;
  Team team;
  Referee referee;
};

char* allocate(long bytes) {
  const long alignment = bytes >= 1 << 18 ? 1 << 21 : 64;
  bytes = (bytes / alignment + 1) * alignment;
  char* const memory = static_cast<char*>(aligned_alloc(alignment, bytes));
#ifdef MADV_HUGEPAGE
  if (memory && alignment > 64) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

// Gives a thread the arrays of one owner, and then a stack, out of one allocation. They start in different sets of
// the cache.
char* allocate(State& state, int thread, Owner owner, long stack_bytes) {
  const auto padded = [](long bytes) { return (bytes + 63) / 64 * 64 + 5 * 64; };
  long bytes = stack_bytes;
  for (const Array& array : kArrays) bytes += array.owner == owner ? padded(array.bytes) : 0;
  char* const memory = allocate(bytes);
  if (!memory) return nullptr;
  char* next = memory;
  for (int i = 0; i < kArrayCount; ++i) {
    const Array& array = kArrays[i];
    if (array.owner != owner) continue;
    state.workers[thread]->arrays[i] = __builtin_memset(next, 0, array.bytes);
    if (array.fill) array.fill(next, array.lanes, array.seeds, array.bits);
    next += padded(array.bytes);
  }
  state.stacks[thread] = next;
  return memory;
}

bool hire(State& state, int thread) {
  Worker*& worker = state.workers[thread];
  if (!worker) worker = static_cast<Worker*>(__builtin_calloc(1, sizeof(Worker)));
  if (worker && !worker->scratch) worker->scratch = allocate(state, thread, kThread, thread == 0 ? 0 : kTaskStackBytes);
  return worker && worker->scratch;
}

// The numbers are the caller's share of the stack, a count, and that many arrays with a base and an offset. A
// base of -1 is the callee's stack, which is returned.
INLINE char* bind(const Node& call, void** arrays, char* stack) {
  const long* numbers = kNumbers + call.bits;
  stack += numbers[0];
  for (const long *row = numbers + 2, *end = row + 3 * numbers[1]; row != end; row += 3) {
    arrays[row[0]] = (row[1] < 0 ? stack : static_cast<char*>(arrays[row[1]])) + row[2];
  }
  return stack;
}

__attribute__((noinline)) bool run_children(const Node& node, void** arrays, char* stack, long block, long origin);

INLINE bool run_alone(const Node& node, void** arrays, char* stack, long block, long origin) {
  if (node.shape == kPass) return node.kernel(arrays, kNumbers + node.first, block, origin);
  if (node.shape != kRepeat) return run_children(node, arrays, stack, 0, origin);
  bool overflowed = false;
  for (long i = 0; i < 1L << node.bits; ++i) {
    overflowed |= run_children(node, arrays, stack, block << node.bits | i, origin);
  }
  return overflowed;
}

bool run_children(const Node& node, void** arrays, char* stack, long block, long origin) {
  if (node.shape == kBind) stack = bind(node, arrays, stack);
  const long step = node.shape == kFork ? 1L << node.bits : 0;
  bool overflowed = false;
  for (int i = 0; i < node.count; ++i) {
    overflowed |= run_alone(kNodes[kChildren[node.first + i]], arrays, stack, block, origin + i * step);
  }
  return overflowed;
}

// The same walk as straight code, which a short list gains by. Only a small schedule is worth compiling so.
constexpr int kRoot = sizeof kNodes / sizeof *kNodes - 1;

template <int N> bool run_known(void** arrays, char* stack, long block, long origin);

template <int N, int Child = 0> INLINE bool run_known_children(void** arrays, char* stack, long block, long origin) {
  constexpr Node node = kNodes[N];
  if constexpr (Child == node.count) {
    return false;
  } else {
    const long start = origin + (node.shape == kFork ? long(Child) << node.bits : 0);
    const bool overflowed = run_known<kChildren[node.first + Child]>(arrays, stack, block, start);
    return run_known_children<N, Child + 1>(arrays, stack, block, origin) | overflowed;
  }
}

template <int N> bool run_known(void** arrays, char* stack, long block, long origin) {
  constexpr Node node = kNodes[N];
  if constexpr (kRoot > 12 || node.shape == kPass) {
    return run_alone(kNodes[N], arrays, stack, block, origin);
  } else if constexpr (node.shape == kRepeat) {
    bool overflowed = false;
    for (long i = 0; i < 1L << node.bits; ++i) {
      overflowed |= run_known_children<N>(arrays, stack, block << node.bits | i, origin);
    }
    return overflowed;
  } else {
    return run_known_children<N>(arrays, node.shape == kBind ? bind(kNodes[N], arrays, stack) : stack, 0, origin);
  }
}

void note(State& state, bool overflowed) {
  if (overflowed) __atomic_store_n(&state.overflowed, true, __ATOMIC_RELAXED);
}

// Offers the team each loop over blocks, and each group of calls or halves, that is worth sharing.
__attribute__((noinline)) void run_shared(State& state, int thread, const Node& node, void** arrays, char* stack,
                                          long origin, const Offer* parent) {
  const int* const children = kChildren + node.first;
  if (!node.is_worth_sharing) {
    note(state, run_alone(node, arrays, stack, 0, origin));
  } else if (node.shape == kEither) {
    run_shared(state, thread, kNodes[children[1]], arrays, stack, origin, parent);
  } else if (node.shape == kBind || (node.shape == kRepeat && node.bits == 0)) {
    if (node.shape == kBind) stack = bind(node, arrays, stack);
    for (int i = 0; i < node.count; ++i) run_shared(state, thread, kNodes[children[i]], arrays, stack, origin, parent);
  } else {
    const long turns = node.shape == kRepeat ? 1L << node.bits : node.count;
    const long even = (turns + state.threads - 1) / state.threads;
    Offer offer{&node, arrays, origin, 0, turns, node.least_share < even ? node.least_share : even, parent};
    state.team.work(state, thread, stack, &offer);
  }
}

// With this thread's own scratch and stack.
[[maybe_unused]] void run_turns(State& state, int thread, char* stack, const Offer& offer, long first, long end) {
  const Node& node = *offer.node;
  void* arrays[kArrayCount];
  for (int i = 0; i < kArrayCount; ++i) {
    arrays[i] = kArrays[i].owner == kThread ? state.workers[thread]->arrays[i] : offer.arrays[i];
  }
  if (node.shape != kRepeat) {
    const long origin = offer.origin + (node.shape == kFork ? first << node.bits : 0);
    return run_shared(state, thread, kNodes[kChildren[node.first + first]], arrays, stack, origin, &offer);
  }
  for (long block = first; block < end; ++block) note(state, run_children(node, arrays, nullptr, block, offer.origin));
}

// An input that is an output too is read from a copy. False when memory runs out.
bool take_columns(State& state, void* const* columns) {
  void** arrays = state.workers[0]->arrays;
  __builtin_memcpy(arrays, columns, kColumnCount * sizeof *columns);
  for (int input = 0; input < kInputCount; ++input) {
    for (int output = kInputCount; output < kColumnCount; ++output) {
      if (arrays[input] != columns[output]) continue;
      if (!state.copies[input]) state.copies[input] = allocate(kArrays[input].bytes);
      if (!state.copies[input]) return false;
      arrays[input] = __builtin_memcpy(state.copies[input], columns[input], kArrays[input].bytes);
    }
  }
  return true;
}

void destroy(void* made) {
  State* state = static_cast<State*>(made);
  if (kNodes[kRoot].is_worth_sharing) state->team.dismiss();
  for (Worker* worker : state->workers) {
    if (worker) __builtin_free(worker->scratch);
    __builtin_free(worker);
  }
  for (void* copy : state->copies) __builtin_free(copy);
  __builtin_free(state->memory);
  __builtin_free(state);
}

// Null when memory runs out.
void* create() {
  State* state = static_cast<State*>(__builtin_calloc(1, sizeof(State)));
  if (!state) return nullptr;
  if (hire(*state, 0)) state->memory = allocate(*state, 0, kTeam, kStackBytes);
  if (state->memory) return state;
  destroy(state);
  return nullptr;
}

// `columns` are the inputs and then the outputs. An output may be the same array as an input, and otherwise
// overlaps none. Returns 0, or 1 if an int overflowed, or 2 when memory runs out.
int run(void* made, void* const* columns, int threads) {
  State& state = *static_cast<State*>(made);
  if (!take_columns(state, columns)) return 2;
  void** const arrays = state.workers[0]->arrays;
  const auto alone = [&] { return run_known<kRoot>(arrays, state.stacks[0], 0, 0); };
  if (!kNodes[kRoot].is_worth_sharing || threads <= 1) return alone();
  int hired = 1;
  while (hired < threads && hired < kMostThreads && hire(state, hired)) ++hired;
  state.threads = state.team.gather(state, state.stacks, hired);
  const long start = now();
  const bool shares = state.threads > 1 && state.referee.shares();
  state.overflowed = !shares && alone();
  if (shares) run_shared(state, 0, kNodes[kRoot], arrays, state.stacks[0], 0, nullptr);
  state.referee.note(now() - start);
  return state.overflowed;
}
)runtime"
