#include <fmt/core.h>

#include "exec/native/scan_text.hpp"

namespace tiezip::native {
namespace {

using Names = RunningTotal::Names;

// The vectors of a turn are scanned as a tree of their own. Then, for each bit that is set in the turn's
// number, they take in the total of the subtree that ends where theirs of that height begins. Those totals
// wait on a stack, with a place for each height.
class TreeTotal : public RunningTotal {
 public:
  TreeTotal(KernelText& text, const Loop::Running& running, const std::string& prefix, int turn_bits,
            const std::vector<std::string>& totals)
      : RunningTotal(text, *running.combine, prefix),
        is_checked_(std::ranges::any_of(running.combine->code,
                                        [](const Instruction& each) { return each.type == Base::Int; })),
        turn_(KernelText::kTurn) {
    const Names state = declare(kState, zeros());
    const Names stacks = variables("stack", "[64]");
    for (std::size_t atom = 0; atom < state.size(); ++atom)
      text.statement(fmt::format("decltype({}) {}", state[atom], stacks[atom]));
    if (totals.empty()) return;
    const std::string height = text.number(turn_bits);
    turn_ = fmt::format("(block << {} | {})", height, turn_);
    text.open("for (long before = 0; before < block; ++before)");
    Names total;
    for (const Type atom : atoms())
      total.push_back(text.call(atom, "load_one", {totals[total.size()] + " + before"}));
    push(widened(total), "before << " + height, height);
    text.close();
  }

  std::vector<Names> advance(std::vector<Names> vectors) override {
    for (Names& vector : vectors) vector = scanned(widened(vector));
    for (std::size_t half = 1; half < vectors.size(); half *= 2) {
      for (std::size_t i = 0; i < vectors.size(); ++i) {
        if ((i & half) != 0) vectors[i] = combined(last_of(vectors[(i ^ half) | (half - 1)]), vectors[i]);
      }
    }
    const Names total = last_of(vectors.back());
    for (std::size_t i = 0; i < vectors.size(); ++i)
      vectors[i] = declare(fmt::format("vector{}", i), vectors[i]);
    text().open(fmt::format("for (long rest = {}; rest != 0; rest &= rest - 1)", turn_));
    for (const Names& vector : vectors)
      assign(vector, combined(variables("stack", "[__builtin_ctzl(rest)]"), vector));
    text().close();
    push(total, turn_, "0");
    assign(variables(kState), vectors.back());
    return vectors;
  }

 private:
  Names last_of(const Names& vector) {
    return picked(vector, vector, [&](int /*lane*/) { return text().lanes() - 1; });
  }

  // On the cube of the lanes: across each dimension, the upper half takes the lower half's total.
  Names scanned(Names values) {
    const int lanes = text().lanes();
    for (int half = 1; half < lanes; half *= 2) {
      const Names totals = picked(values, values, [&](int lane) { return (lane & ~half) | (half - 1); });
      // An idle lane repeats a busy one, lest it overflow on its own account.
      const Names own = is_checked_ ? picked(values, values, [&](int lane) { return lane | half; }) : values;
      values = picked(values, combined(totals, own),
                      [&](int lane) { return (lane & half) == 0 ? lane : lanes + lane; });
    }
    return values;
  }

  // The total of the subtree of that height which starts at turn `first` joins those that it completes.
  void push(const Names& total, const std::string& first, const std::string& height) {
    const Names top = variables("stack", "[height]");
    text().open("");
    const Names sum = declare("sum", total);
    text().statement("long height = " + height);
    text().open(fmt::format("for (; ({}) >> height & 1; ++height)", first));
    assign(sum, combined(top, sum));
    text().close();
    assign(top, sum);
    text().close();
  }

  bool is_checked_;
  std::string turn_;  // counted over all the blocks
};

}  // namespace

std::unique_ptr<RunningTotal> tree_total(KernelText& text, const Loop::Running& running,
                                         const std::string& prefix, int turn_bits,
                                         const std::vector<std::string>& totals) {
  return std::make_unique<TreeTotal>(text, running, prefix, turn_bits, totals);
}

}  // namespace tiezip::native
