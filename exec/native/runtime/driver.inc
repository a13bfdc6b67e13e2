R"runtime(
// Memory and threads.

constexpr int kArrayCount = sizeof kArrays / sizeof *kArrays;
constexpr int kMostThreads = 1024;

struct Worker {
  void* arrays[kArrayCount];
  char* scratch;
};

struct State {
  Worker* workers[kMostThreads];
  char* memory;
  int threads;
  bool overflowed;
};

// Gives `worker` the arrays of one owner, out of one allocation. They start in different sets of the cache.
char* allocate(Worker& worker, Owner owner) {
  const auto padded = [](long bytes) { return (bytes + 63) / 64 * 64 + 5 * 64; };
  long bytes = 64;
  for (const Array& array : kArrays) bytes += array.owner == owner ? padded(array.bytes) : 0;
  const long alignment = bytes >= 1 << 18 ? 1 << 21 : 64;
  bytes = (bytes + alignment - 1) / alignment * alignment;
  char* const memory = static_cast<char*>(aligned_alloc(alignment, bytes));
  if (!memory) return nullptr;
#ifdef MADV_HUGEPAGE
  if (alignment > 64) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  char* next = memory;
  for (int i = 0; i < kArrayCount; ++i) {
    const Array& array = kArrays[i];
    if (array.owner != owner) continue;
    worker.arrays[i] = __builtin_memset(next, 0, array.bytes);
    if (array.fill) array.fill(next, array.lanes, array.seeds, array.bits);
    next += padded(array.bytes);
  }
  return memory;
}

bool hire(State& state, int thread) {
  Worker*& worker = state.workers[thread];
  if (!worker) {
    worker = static_cast<Worker*>(__builtin_calloc(1, sizeof(Worker)));
    if (!worker) return false;
    if (thread > 0) __builtin_memcpy(worker->arrays, state.workers[0]->arrays, sizeof worker->arrays);
  }
  if (!worker->scratch) worker->scratch = allocate(*worker, kThread);
  return worker->scratch != nullptr;
}

OUTLINE bool run_children(const Node& node, void* const* arrays, long block, long origin);

INLINE bool run_alone(const Node& node, void* const* arrays, long block, long origin) {
  if (node.shape == kPass) return node.kernel(arrays, kNumbers + node.first, block, origin);
  if (node.shape == kFork) return run_children(node, arrays, 0, origin);
  bool overflowed = false;
  for (long i = 0; i < 1L << node.bits; ++i) overflowed |= run_children(node, arrays, block << node.bits | i, origin);
  return overflowed;
}

bool run_children(const Node& node, void* const* arrays, long block, long origin) {
  const long step = node.shape == kFork ? 1L << node.bits : 0;
  bool overflowed = false;
  for (int i = 0; i < node.count; ++i) {
    overflowed |= run_alone(kNodes[kChildren[node.first + i]], arrays, block, origin + i * step);
  }
  return overflowed;
}

#ifdef _OPENMP
extern "C" int omp_get_thread_num() noexcept;

void note(State* state, bool overflowed) {
  if (overflowed) __atomic_store_n(&state->overflowed, true, __ATOMIC_RELAXED);
}

OUTLINE void run_part(State* state, const Node* node, long origin, long part, long parts) {
  void* const* arrays = state->workers[omp_get_thread_num()]->arrays;
  for (long block = (part << node->bits) / parts; block < ((part + 1) << node->bits) / parts; ++block) {
    note(state, run_children(*node, arrays, block, origin));
  }
}

// Blocks are dealt out evenly. The halves of a fork may be unequal, so from there on work goes out as tasks.
OUTLINE void run_shared(State* state, const Node* node, long origin, bool in_tasks) {
  const int* children = kChildren + (node->shape == kPass ? 0 : node->first);
  const int threads = state->threads;
  if (!node->is_worth_sharing) {
    note(state, run_alone(*node, state->workers[in_tasks ? omp_get_thread_num() : 0]->arrays, 0, origin));
  } else if (node->shape == kRepeat && node->bits == 0) {
    for (int i = 0; i < node->count; ++i) run_shared(state, kNodes + children[i], origin, in_tasks);
  } else if (node->shape == kRepeat && !in_tasks) {
#pragma omp parallel for num_threads(threads)
    for (int part = 0; part < threads; ++part) run_part(state, node, origin, part, threads);
  } else if (!in_tasks) {
#pragma omp parallel num_threads(threads)
#pragma omp single nowait
    run_shared(state, node, origin, true);
  } else {
    const int parts = node->shape == kFork ? 2 : threads;
#pragma omp taskloop grainsize(1)
    for (int part = 0; part < parts; ++part) {
      if (node->shape == kFork) run_shared(state, kNodes + children[part], origin + (long(part) << node->bits), true);
      else run_part(state, node, origin, part, parts);
    }
  }
}
#endif

}  // namespace

extern "C" void tiezip_destroy(void* made) {
  State* state = static_cast<State*>(made);
  for (Worker* worker : state->workers) {
    if (worker) __builtin_free(worker->scratch);
    __builtin_free(worker);
  }
  __builtin_free(state->memory);
  __builtin_free(state);
}

// Null when memory runs out.
extern "C" void* tiezip_create() {
  State* state = static_cast<State*>(__builtin_calloc(1, sizeof(State)));
  if (!state) return nullptr;
  if (hire(*state, 0)) state->memory = allocate(*state->workers[0], kTeam);
  if (state->memory) return state;
  tiezip_destroy(state);
  return nullptr;
}

extern "C" void* tiezip_array(void* made, int array) { return static_cast<State*>(made)->workers[0]->arrays[array]; }

// `columns` are the inputs and then the outputs. Returns 0, or 1 if an int overflowed.
extern "C" int tiezip_run(void* made, void* const* columns, int threads) {
  State& state = *static_cast<State*>(made);
  const Node& root = kNodes[sizeof kNodes / sizeof *kNodes - 1];
  state.threads = 0;
  do {
    __builtin_memcpy(state.workers[state.threads]->arrays, columns, kColumnCount * sizeof *columns);
  } while (++state.threads < threads && root.is_worth_sharing && state.threads < kMostThreads &&
           hire(state, state.threads));
#ifdef _OPENMP
  if (state.threads > 1) {
    state.overflowed = false;
    run_shared(&state, &root, 0, false);
    return state.overflowed;
  }
#endif
  return run_alone(root, state.workers[0]->arrays, 0, 0);
}
)runtime"
