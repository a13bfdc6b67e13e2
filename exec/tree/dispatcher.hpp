#pragma once

#include <deque>
#include <queue>
#include <set>

#include "exec/tree/ledger.hpp"

namespace tiezip::tree {

// What a strand did, for whichever processor takes it.
struct Task {
  // Steps, and then tasks to wait for.
  struct Phase {
    std::uint64_t steps = 0;
    std::vector<Task> parts;
  };
  using Deal = std::map<std::size_t, std::size_t>;  // of one `aa`: how many items each processor got

  std::vector<Phase> phases;
  bool is_wasted = false;
  std::shared_ptr<Deal> deal;  // set if it holds `items` of an outermost `aa`
  std::size_t items = 0;
};

// Plays tasks on the processors, on the machine's clock. A free processor goes on with a task whose parts are
// back, or takes the newest part that it has made, or fetches the oldest that waits anywhere. No choice looks
// at how long a task will take.
class Dispatcher {
 public:
  explicit Dispatcher(const Options& options);

  // From the root, with all others idle, to its end.
  void play(const Task& task);
  void close(Run& run);

 private:
  struct Live {
    const Task* task = nullptr;
    Live* whole = nullptr;
    std::size_t processor = 0;
    std::size_t phase = 0;
    std::size_t parts_out = 0;
  };
  struct Processor {
    Live* current = nullptr;
    std::vector<Live*> resumed;
    std::vector<std::uint64_t> made;  // keys of waiting_, some of them taken by others
  };
  using Event = std::pair<std::uint64_t, std::size_t>;  // when a processor ends a phase

  void start(Live& live);
  void take(std::size_t processor, std::uint64_t key);
  void end_phase(Live& live);
  void resume(Live& live);
  void find_own_work(std::size_t processor);
  std::size_t idle_near(std::size_t processor) const;

  std::vector<Processor> processors_;
  std::set<std::size_t> idle_;
  std::vector<std::size_t> woken_;
  std::deque<Live> lives_;
  std::map<std::uint64_t, Live*> waiting_;  // by age
  std::uint64_t next_key_ = 0;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
  std::uint64_t now_ = 0;
  std::size_t most_items_ = 0;
  Ledger ledger_;
};

}  // namespace tiezip::tree
