#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "exec/data/column.hpp"

namespace tiezip::bench {

enum class Task {
  Copy,  // a yardstick only, which leaves the check of our result to the cube
  Fourier,
  ModularFourier,
  Hadamard,
  BitReversal,
  PrefixSum,
  Sort,
  Sum,
  Addition,
  Haar,
  Evaluation
};

struct Problem {
  std::span<Column> in;
  std::span<Column> out;
  int level = 0;
  int threads = 1;

  std::size_t size() const { return std::size_t{1} << level; }
  template <class T>
  T* from(std::size_t column = 0) const {
    return static_cast<T*>(in[column].data());
  }
  template <class T>
  T* to(std::size_t column = 0) const {
    return static_cast<T*>(out[column].data());
  }
};

// A peer at one setting, ready to be timed.
struct Setting {
  std::string name;
  std::function<void()> run;
  // For one that has its own formats, which are not timed: before a run, and after it.
  std::function<void()> take_input = [] {};
  std::function<void()> give_output = [] {};
};

// Each source of this folder defines its peers as constants, if their package was found.
struct Peer {
  // Plans, which may overwrite the columns. Gives none if it cannot use that many threads.
  using Prepare = std::vector<Setting> (*)(const Problem&);

  Peer(Task task, Prepare prepare) : task(task), prepare(prepare) { all().push_back(this); }
  static std::vector<const Peer*>& all() {
    static std::vector<const Peer*> peers;
    return peers;
  }

  Task task;
  Prepare prepare;
};

}  // namespace tiezip::bench
