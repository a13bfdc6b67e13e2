#pragma once

#include <map>
#include <memory>

#include "exec/passes/laws/law.hpp"

namespace tiezip {

// Finds the procedures and routines of a plan that are scans or shifts. A law is guessed, and then proved
// from the callees' laws, so the work grows with the level and not with the length.
class LawFinder {
 public:
  // Procedures may be added to the plan, and its routines changed, so long as each keeps its meaning.
  explicit LawFinder(const Plan& plan);
  ~LawFinder();

  // For a call that reads the columns with these numbers and slots. Null if no law is proved.
  const Law* find(Callee callee, const std::vector<std::size_t>& reads, const std::vector<Slot>& slots);

 private:
  struct Tools;
  // For each column read, the first place at which it is.
  using Aliases = std::vector<std::size_t>;

  std::optional<Law> search(Callee callee, const Aliases& aliases, const std::vector<Slot>& slots);

  const Plan& plan_;
  std::unique_ptr<Tools> tools_;
  std::map<std::tuple<Callee, Aliases, std::vector<Type>>, std::optional<Law>> laws_;
};

}  // namespace tiezip
