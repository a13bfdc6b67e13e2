#include "exec/recursion/worker.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

namespace tiezip::recursion {
namespace {

// A batch is cut into pieces of about this size, which go depth first. Each then stays in the nearest caches.
constexpr long kPieceBytes = 32 << 10;
// What one thread's batches may take. Below them the recursion is plain.
constexpr long kArenaBytes = 8 << 20;
// A shorter batch is quicker by plain recursion.
constexpr long kBreakEven = 32;
// Short batches may still grow, so a thread may lose this much on them, and a share of what long ones gain.
constexpr long kFirstCredit = 100 * kBreakEven;
constexpr long kGainsPerCredit = 8;
// So many batches near the root go on vectors and are offered however short, since they may hold most of the
// work.
constexpr long kTopBatches = 1024;
// Environments times grain.
constexpr double kWorthATask = 200;
constexpr std::size_t kMostOffers = 1024;
// A piece of so many calls can be timed, and one that took no longer can be repeated at little cost.
constexpr std::uint64_t kShortestRace = 5000;
constexpr std::chrono::microseconds kLongestRace{200};

std::int64_t* results_of(const CompiledFunction& function, const Batch& batch) {
  return reinterpret_cast<std::int64_t*>(batch.columns + (function.columns - 1) * batch.stride);
}

template <class Work>
auto time_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::steady_clock::now() - start;
}

}  // namespace

Worker::Worker(Team& team, std::size_t stack_bytes)
    : thread(stack_bytes),
      team_(team),
      arena_(std::make_unique_for_overwrite<char[]>(kArenaBytes)),
      used_(static_cast<long>(-reinterpret_cast<std::uintptr_t>(arena_.get()) % 64)),
      credit_(kFirstCredit) {
  offers_.reserve(kMostOffers);
}

bool Worker::accept(long outcome) {
  if (outcome < 0) team_.fail(outcome);
  return team_.fault.load(std::memory_order_relaxed) == 0;
}

bool Worker::run(const Piece& whole) {
  const CompiledProgram& program = team_.program;
  const CompiledFunction& function = program.functions[whole.function];
  const long count = whole.size();
  const bool has_company = team_.workers.size() > 1 && offers_.size() < kMostOffers && !is_racing_;
  if (team_.races_left[whole.function] <= 0 ||
      (count < kBreakEven && credit_ <= 0 && whole.peers >= kTopBatches)) {
    const bool is_wanted = whole.peers <= kTopBatches || team_.idle.load(std::memory_order_relaxed) > 0;
    if (count == 1 || !has_company || !is_wanted) return run_plain(whole);
    Offer offer{whole, 1 + count / (64 * std::ssize(team_.workers)), true};
    return share(offer);
  }
  credit_ += count < kBreakEven ? count - kBreakEven : (count - kBreakEven) / kGainsPerCredit;
  const long bytes = count * function.columns * program.atom_bytes;
  const bool is_top_task = has_company && whole.peers <= kTopBatches && count >= kBreakEven;
  if (bytes <= kPieceBytes && !is_top_task) return run_wide(whole);
  const long pieces = std::max((bytes + kPieceBytes - 1) / kPieceBytes, 2L);
  Offer offer{whole, (count / pieces / program.lanes + 1) * program.lanes};
  if (is_top_task || (has_company && static_cast<double>(offer.step) * function.grain >= kWorthATask))
    return share(offer);
  for (long first = 0; first < count; first += offer.step) {
    if (!run_part(offer, first, whole.total)) return false;
  }
  return true;
}

// Each environment gets a total of its own.
bool Worker::sum_each(const Piece& whole) {
  const CompiledFunction& function = team_.program.functions[whole.function];
  for (long i = 0; i < whole.size(); ++i) {
    Total total = 0;
    const Piece one{whole.function, whole.batch, i, i + 1, &total, whole.peers};
    if (!(credit_ > 0 ? run_wide(one) : run_plain(one))) return false;
    const auto low_bits = static_cast<std::int64_t>(total);
    if (!function.wraps && low_bits != total) return accept(kOverflow);
    results_of(function, whole.batch)[i] = low_bits;
  }
  return true;
}

bool Worker::run_plain(const Piece& piece) {
  const CompiledFunction& function = team_.program.functions[piece.function];
  if (!accept(function.plain(&piece.batch, piece.first, piece.end, nullptr, nullptr))) return false;
  for (long i = piece.first; piece.total && i < piece.end; ++i)
    *piece.total += results_of(function, piece.batch)[i];
  return true;
}

// The groups' batches, and the list of them, are on top of the arena meanwhile.
bool Worker::run_wide(const Piece& piece) {
  const CompiledProgram& program = team_.program;
  const CompiledFunction& function = program.functions[piece.function];
  const long before = used_;
  auto* groups = reinterpret_cast<Batch*>(arena_.get() + before);
  long top = before + static_cast<long>((function.groups.size() * sizeof(Batch) + 63) / 64 * 64);
  if (top > kArenaBytes) return run_plain(piece);
  for (std::size_t i = 0; const CompiledGroup& group : function.groups) {
    const long stride = program.stride_for(piece.size() * group.sites);
    const long start = std::exchange(top, top + stride * program.functions[group.callee].columns);
    if (top > kArenaBytes) return run_plain(piece);
    groups[i++] = {arena_.get() + start, stride};
  }
  used_ = top;
  wide_calls += piece.size();
  const std::vector<BatchKernel>& kernels = piece.total ? function.summing : function.phases;
  bool is_well = true;
  for (std::size_t i = 0; i < kernels.size() && is_well; ++i) {
    const long calls = kernels[i](&piece.batch, piece.first, piece.end, groups, piece.total);
    is_well = accept(calls);
    if (calls <= 0 || !is_well) continue;
    const Piece below{function.groups[i].callee,
                      groups[i],
                      0,
                      calls,
                      piece.total,
                      std::min(piece.peers * std::max(std::ssize(function.groups), 2L), 2 * kTopBatches)};
    const bool starts_sums = function.summing.empty() && !program.functions[below.function].summing.empty() &&
                             calls < kBreakEven && team_.races_left[below.function] > 0;
    is_well = starts_sums ? sum_each(below) : run(below);
  }
  used_ = before;
  return is_well;
}

bool Worker::run_part(const Offer& offer, long first, Total* total) {
  const Piece piece{
      offer.whole.function, offer.whole.batch, first, std::min(first + offer.step, offer.whole.end), total,
      offer.whole.peers};
  if (offer.is_plain || team_.races_left[piece.function] <= 0) return run_plain(piece);
  if (wide_calls < next_race_ || is_racing_) return run_wide(piece);
  const std::uint64_t before = wide_calls;
  const auto time = time_of([&] { run_wide(piece); });
  const bool suits = wide_calls - before >= kShortestRace && time <= kLongestRace;
  if (suits && wide_calls >= next_race_ && team_.races_left[piece.function] > 0 && accept(0)) race(piece);
  return accept(0);
}

// Long vectors lose too, where a processor predicts every branch or cannot pack. So a piece that is done is
// done again in both ways, ever more seldom while vectors win.
void Worker::race(Piece piece) {
  Total unused = 0;
  if (piece.total) piece.total = &unused;
  const std::uint64_t calls = wide_calls;
  is_racing_ = true;
  const auto wide = time_of([&] { run_wide(piece); });
  const auto plain = time_of([&] { run_plain(piece); });
  is_racing_ = false;
  wide_calls = calls;
  std::atomic<int>& races_left = team_.races_left[piece.function];
  if (plain < wide) {
    --races_left;
  } else if (races_left > 0) {
    races_left = kRacesToWin;
    next_race_ = 8 * wide_calls;
  }
}

bool Worker::share(Offer& offer) {
  offer.next = offer.step;
  {
    const std::lock_guard lock(mutex_);
    offers_.push_back(&offer);
  }
  long first = 0;
  while (first < offer.whole.end && run_part(offer, first, offer.whole.total))
    first = offer.next.fetch_add(offer.step);
  {
    const std::lock_guard lock(mutex_);
    offers_.pop_back();
  }
  if (offer.thieves > 0) {
    ++team_.idle;
    help_until([&] { return offer.thieves == 0; });
    --team_.idle;
  }
  if (offer.whole.total) *offer.whole.total += offer.stolen_total;
  return accept(0);
}

bool Worker::steal_from(Worker& victim) {
  std::unique_lock lock(victim.mutex_);
  for (Offer* offer : victim.offers_) {
    if (offer->next >= offer->whole.end) continue;
    const long first = offer->next.fetch_add(offer->step);
    if (first >= offer->whole.end) continue;
    ++offer->thieves;
    lock.unlock();
    Total total = 0;
    --team_.idle;
    run_part(*offer, first, offer->whole.total ? &total : nullptr);
    ++team_.idle;
    lock.lock();
    offer->stolen_total += total;
    --offer->thieves;
    return true;
  }
  return false;
}

// A thread that finds nothing sleeps, since each look costs the others a cache miss.
void Worker::help_until(const std::function<bool()>& is_over) {
  constexpr int kEagerLooks = 16;
  constexpr std::chrono::microseconds kNap{20};
  const auto steals = [&](Worker& other) { return &other != this && steal_from(other); };
  for (long misses = 0; !is_over();) {
    if (accept(0) && std::ranges::any_of(team_.workers, steals)) continue;
    ++misses < kEagerLooks ? std::this_thread::yield() : std::this_thread::sleep_for(kNap);
  }
}

}  // namespace tiezip::recursion
