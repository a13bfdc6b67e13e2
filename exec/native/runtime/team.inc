R"runtime(
// Threads. OpenMP's would each have to arrive at every barrier, which takes a time slice when another program holds
// a core. These claim their work, so nobody waits for a thread that has claimed none.

constexpr int kMostThreads = 1024;

struct State;

// The turns of a loop, which its owner takes from the front and other threads from the back.
struct Offer {
  const Node* node;
  void* const* arrays;
  long origin;
  long front, back;     // of the turns that are not claimed
  long least;           // that are worth claiming at once; 0 if they go one by one
  const Offer* parent;  // in a turn of which it was made
  Offer* next;
  int running;  // claims
};

#ifdef TIEZIP_THREADS
void run_turns(State& state, int thread, char* stack, const Offer& offer, long first, long end);

long now() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000L + time.tv_nsec;
}

// Under OMP_PROC_BIND, OpenMP ties the caller to one of its places, and a new thread would inherit that.
void spread_over_places() {
#if defined(_OPENMP) && defined(CPU_SETSIZE)
  cpu_set_t all{};
  for (int place = 0, ids[CPU_SETSIZE]; place < omp_get_num_places(); ++place) {
    const int count = omp_get_place_num_procs(place);
    if (count > CPU_SETSIZE) return;
    omp_get_place_proc_ids(place, ids);
    for (int i = 0; i < count; ++i) CPU_SET(ids[i], &all);
  }
  if (CPU_COUNT(&all) > 0) sched_setaffinity(0, sizeof all, &all);
#endif
}

class Team {
 public:
  // Returns how many threads there are with the caller's, which is fewer if the system refuses some.
  int gather(State& state, char* const* stacks, int threads) {
    if (threads == wanted_ && process_ == getpid()) return size_;
    dismiss();
    process_ = getpid();
    wanted_ = threads;
    pthread_mutex_init(&bed_, nullptr);
    pthread_cond_init(&bell_, nullptr);
    for (size_ = 1; size_ < threads; ++size_) {
      Helper& helper = helpers_[size_] = {this, &state, stacks[size_], size_, {}};
      if (pthread_create(&helper.id, nullptr, help, &helper) != 0) break;
    }
    return size_;
  }

  void dismiss() {
    // The child of a fork has none of its parent's threads.
    if (process_ != getpid()) __builtin_memset(static_cast<void*>(this), 0, sizeof *this);
    if (wanted_ == 0) return;
    lock();
    is_dismissed_ = true;
    unlock(true);
    for (int i = 1; i < size_; ++i) pthread_join(helpers_[i].id, nullptr);
    pthread_cond_destroy(&bell_);
    pthread_mutex_destroy(&bed_);
    is_dismissed_ = false;
    wanted_ = 0;
  }

  // Returns when all of `own` is done, or without one when the team is dismissed. Meanwhile the owner takes only work
  // that descends from its own, so its stack is no deeper than alone.
  __attribute__((noinline)) void work(State& state, int thread, char* stack, Offer* own) {
    lock();
    if (own) own->next = offers_, offers_ = own;
    for (bool has_news = own != nullptr;;) {
      if (Offer* const offer = find(own)) {
        const long count = share_of(*offer);
        const long first = offer == own ? (offer->front += count) - count : offer->back -= count;
        ++offer->running;
        unlock(has_news);
        run_turns(state, thread, stack, *offer, first, first + count);
        lock();
        has_news = --offer->running == 0 && offer != own && offer->front == offer->back;
      } else if (own ? own->running > 0 : !is_dismissed_) {
        const long seen = news_ + has_news;
        unlock(has_news);
        wait(seen, own == nullptr);
        lock();
        has_news = false;
      } else {
        Offer** link = &offers_;
        while (*link != own) link = &(*link)->next;
        if (own) *link = own->next;
        return unlock(has_news);
      }
    }
  }

 private:
  // A thread with nothing to do sleeps after this long.
  static constexpr long kPatienceNanoseconds = 300000;

  struct Helper {
    Team* team;
    State* state;
    char* stack;
    int thread;
    pthread_t id;
  };

  static void* help(void* given) {
    const Helper& helper = *static_cast<Helper*>(given);
    spread_over_places();
    helper.team->work(*helper.state, helper.thread, helper.stack, nullptr);
    return nullptr;
  }

  // The oldest, which is the largest.
  Offer* find(const Offer* own) const {
    Offer* found = nullptr;
    for (Offer* offer = offers_; offer; offer = offer->next) {
      const Offer* ancestor = offer;
      while (ancestor && ancestor != own) ancestor = ancestor->parent;
      if (ancestor == own && offer->front < offer->back) found = offer;
    }
    return found;
  }

  // Claims shrink as the turns run out, so that a slow thread holds few.
  long share_of(const Offer& offer) const {
    const long left = offer.back - offer.front;
    if (offer.least == 0) return 1;
    if (left <= offer.least) return left;
    return left / wanted_ > offer.least ? left / wanted_ : offer.least;
  }

  // False if nothing happened for about a microsecond.
  template <class Happened> static bool spin(Happened happened) {
    for (int i = 0; i < 64; ++i) {
      if (happened()) return true;
#ifdef __x86_64__
      __builtin_ia32_pause();
#endif
    }
    return false;
  }

  __attribute__((noinline)) void lock() {
    while (!spin([&] { return !__atomic_test_and_set(&is_locked_, __ATOMIC_ACQUIRE); })) sched_yield();
  }

  __attribute__((noinline)) void unlock(bool has_news) {
    const bool rings = has_news && has_sleepers_;
    if (rings) has_sleepers_ = false;
    if (has_news) __atomic_store_n(&news_, news_ + 1, __ATOMIC_RELAXED);
    __atomic_clear(&is_locked_, __ATOMIC_RELEASE);
    if (!rings) return;
    pthread_mutex_lock(&bed_);
    pthread_mutex_unlock(&bed_);
    pthread_cond_broadcast(&bell_);
  }

  // An owner does not yield, since it might not have its core back for a time slice.
  void wait(long seen, bool yields) {
    const auto has_news = [&] { return __atomic_load_n(&news_, __ATOMIC_RELAXED) != seen; };
    if (spin(has_news)) return;
    for (const long start = now(); now() - start < kPatienceNanoseconds;) {
      if (spin(has_news)) return;
      if (yields) sched_yield();
    }
    pthread_mutex_lock(&bed_);
    lock();
    const bool sleeps = !has_news();
    has_sleepers_ |= sleeps;
    unlock(false);
    if (sleeps) pthread_cond_wait(&bell_, &bed_);
    pthread_mutex_unlock(&bed_);
  }

  // A team starts as zeros.
  Helper helpers_[kMostThreads];
  int wanted_, size_, process_;
  pthread_mutex_t bed_;
  pthread_cond_t bell_;
  bool is_locked_;  // guards the rest, and the offers
  bool has_sleepers_, is_dismissed_;
  long news_;  // counts what a waiting thread must look at
  Offer* offers_;
};
#else
struct Team {
  int gather(State&, char* const*, int) { return 1; }
  void dismiss() {}
  void work(State&, int, char*, Offer*) {}
};

long now() { return 0; }
#endif

// Whether a short run gains by threads depends on how far apart their cores are, which can change at any time. So
// repeated runs try the other way now and then, and the more seldom the more often it has lost.
class Referee {
 public:
  bool shares() const { return !is_alone_; }

  void note(long nanoseconds) {
    const long periods = phase_ == kKeeping ? 4L << wins_ : 1;
    spent_ += nanoseconds;
    if (++runs_ < 2 * periods || spent_ < periods * kPeriodNanoseconds) return;
    const long mean = spent_ / runs_;
    spent_ = runs_ = 0;
    if (phase_ == kSettling) {
      phase_ = kTrying;
    } else if (phase_ == kTrying) {
      const bool goes_back = mean >= kept_mean_;
      is_alone_ ^= goes_back;
      wins_ = goes_back ? wins_ + (wins_ < kMostWins) : 0;
      phase_ = kKeeping;
    } else if (is_alone_ || mean < kLongNanoseconds) {
      kept_mean_ = mean;
      is_alone_ = !is_alone_;
      phase_ = kSettling;
    }
  }

 private:
  // A period is long enough for a thread to wake and for the caches to fill.
  static constexpr long kPeriodNanoseconds = 200000, kLongNanoseconds = 1000000;
  static constexpr int kMostWins = 6;

  // It starts as zeros.
  enum { kKeeping, kSettling, kTrying } phase_;
  bool is_alone_;
  int wins_;
  long runs_, spent_, kept_mean_;
};
)runtime"
