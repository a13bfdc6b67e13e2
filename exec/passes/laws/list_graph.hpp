#pragma once

#include <functional>
#include <span>

#include "exec/passes/laws/law.hpp"

namespace tiezip {

// The body of a procedure or a routine as a graph of columns, in which a callee stands for its law. Equal
// nodes are one.
class ListGraph {
 public:
  using Id = std::size_t;
  using Ids = std::vector<Id>;
  // The law of a callee on these columns, or null.
  using Lookup = std::function<const Law*(Callee callee, const Ids& reads, const std::vector<Slot>& slots)>;

  struct Node {
    enum class Form { Input, Viewed, Joined, Mapped, Called };
    Form form = Form::Input;
    Slot slot;
    Ids reads;
    std::size_t number = 0;  // of the input, the joining bit, or the output of the formula or the law
    std::vector<int> bits;   // and `origin`, as in a View
    std::uint64_t origin = 0;
    const Formula* formula = nullptr;
    const Law* law = nullptr;
    friend bool operator==(const Node&, const Node&) = default;
  };

  ListGraph(const Plan& plan, Lookup lookup) : plan_(plan), lookup_(std::move(lookup)) {}

  const std::vector<Node>& nodes() const { return nodes_; }
  const Node& operator[](Id id) const { return nodes_[id]; }

  Id input(std::size_t number, Slot slot) { return add({.slot = slot, .number = number}); }
  // The callee's results. Empty if it reads positions or tables, or if a long list goes to a callee with no
  // law.
  std::optional<Ids> open(Callee callee, const Ids& reads);

 private:
  Id add(const Node& node);
  Id view(Id read, std::vector<int> bits, std::uint64_t origin);
  Ids half(Ids row, int bit, std::uint64_t side);
  Ids join(int bit, const Ids& low, const Ids& high);
  std::optional<Ids> map(const Formula& formula, const Ids& reads, int level);
  std::optional<Ids> call(Callee callee, const Ids& reads, bool is_same_level);
  std::optional<Ids> take(const PlanStep& step, const Ids& row, int level);
  std::optional<Ids> open(const Routine& routine, const Ids& reads);

  const Plan& plan_;
  Lookup lookup_;
  std::vector<Node> nodes_;
};

// The formulas of steps that change each element alone and read no position. Empty for any other steps.
std::optional<std::vector<const Formula*>> maps_of(const Plan& plan, std::span<const PlanStep> steps);

// The bits and the origin of the view of one half of a list of that level.
View half_view(int level, int bit, std::uint64_t side);

}  // namespace tiezip
