#include "exec/plan/general/in_place.hpp"

#include <bit>
#include <set>

#include "exec/plan/general/branches.hpp"
#include "exec/plan/steps.hpp"

namespace tiezip::general {
namespace {

using enum Node::Form;
using Steps = InPlace::Steps;
using Halves = std::array<Row, 2>;

// Thrown where a body turns out not to work in place.
struct NotInPlace {};

void require(bool condition) {
  if (!condition) throw NotInPlace{};
}

Row both(const Halves& halves) {
  Row all = halves[0];
  all.insert(all.end(), halves[1].begin(), halves[1].end());
  return all;
}

// What a view does to the part of a column that it takes.
PermuteStep permutation_of(const Node& view) {
  PermuteStep step;
  for (const int bit : view.bits) {
    require(bit != tiezip::View::kRepeat);
    step.flips |= (view.origin >> bit & 1) << step.source_bits.size();
    step.source_bits.push_back(
        static_cast<int>(std::ranges::count_if(view.bits, [&](int b) { return b < bit; })));
  }
  return step;
}

bool moves(const PermuteStep& step) { return step.flips != 0 || !std::ranges::is_sorted(step.source_bits); }

}  // namespace

// Works back from the outputs, taking off the last step each time, until the inputs are left.
class InPlace::Peeler {
 public:
  Peeler(InPlace& owner, const Row& inputs, int level, const Caption& caption)
      : owner_(owner), graph_(owner.graph_), inputs_(inputs), level_(level), caption_(caption) {}

  Steps whole(const Row& row) {
    const Row leaves = leaves_of(row);
    if (std::ranges::all_of(leaves, [&](Id leaf) { return std::ranges::count(inputs_, leaf) > 0; }))
      return mapped({}, inputs_, row);
    if (const std::optional<int> bit = joint_of(leaves)) return mapped(joined(leaves, *bit), leaves, row);
    const Work work = last_work(leaves);
    require(std::ranges::all_of(leaves, [&](Id leaf) { return std::ranges::count(work.gives, leaf) > 0; }));
    Steps steps = whole(work.takes);
    steps.insert(steps.end(), work.steps.begin(), work.steps.end());
    return mapped(std::move(steps), work.gives, row);
  }

 private:
  // A call or a permutation.
  struct Work {
    Row takes;
    Row gives;
    Steps steps;
  };

  // Steps that leave two rows in the halves that `bit` tells apart.
  struct Split {
    Steps steps;
    int bit = 0;
  };

  Row leaves_of(const Row& row) const {
    const auto is_pointwise = [&](Id id) { return graph_[id].is_pointwise(); };
    Row leaves = graph_.reachable(row, is_pointwise);
    std::erase_if(leaves, is_pointwise);
    return leaves;
  }

  Steps mapped(Steps steps, const Row& from, const Row& to) const {
    if (from != to) steps.emplace_back(MapStep{graph_.formula(from, to), caption_});
    return steps;
  }

  Split exchanged(Split split, const Halves& from, const Halves& to) const {
    if (from != to)
      split.steps.emplace_back(ExchangeStep{split.bit, graph_.formula(both(from), both(to)), caption_});
    return split;
  }

  // The bit across which two halves were joined last. The graph folds some joins into views.
  std::optional<int> joint_of(const Row& leaves) const {
    for (const Id leaf : leaves) {
      const Node& node = graph_[leaf];
      const auto repeated = std::ranges::find(node.bits, tiezip::View::kRepeat);
      if (node.is(Join)) return static_cast<int>(node.index);
      if (repeated != node.bits.end()) return static_cast<int>(repeated - node.bits.begin());
    }
    for (const Id leaf : leaves) {
      const Node& node = graph_[leaf];
      const auto differs = [&](Id other) {
        return !graph_[other].is(View) || graph_[other].origin != node.origin;
      };
      if (std::has_single_bit(node.origin) && node.origin >> level_ == 0 &&
          std::ranges::any_of(leaves, differs))
        return std::countr_zero(node.origin);
    }
    return std::nullopt;
  }

  Steps joined(const Row& row, int bit) {
    Halves rows;
    for (const Id column : row) {
      for (const std::size_t side : {0, 1}) rows[side].push_back(graph_.half(column, bit, side));
    }
    Split split = halves(rows);
    if (split.bit == bit) return std::move(split.steps);
    std::vector<int> bits = bits_in_order(level_);
    std::erase(bits, split.bit);
    bits.insert(bits.begin() + bit, split.bit);
    split.steps.emplace_back(PermuteStep{bits, 0, caption_});
    return std::move(split.steps);
  }

  bool is_permuted(Id leaf) const { return graph_[leaf].is(View) && moves(permutation_of(graph_[leaf])); }
  bool is_worked(Id leaf) const { return graph_[leaf].is(Result) || is_permuted(leaf); }

  // The view that takes the same elements, in their own order.
  Id unpermuted(Id view) {
    std::vector<int> bits = graph_[view].bits;
    std::ranges::sort(bits);
    std::uint64_t origin = graph_[view].origin;
    for (const int bit : bits) origin &= ~(std::uint64_t{1} << bit);
    return graph_.view(graph_[view].operands[0], std::move(bits), origin);
  }

  // Atoms of one list agree in this, as far as can be told.
  std::uint64_t source_of(Id column) const {
    const Node& node = graph_[column];
    if (node.is(View)) return node.origin;
    return graph_.level(column) == level_ ? 0 : ~(node.is(Result) ? node.operands[0] : column);
  }

  // A permutation if there is one, so that calls behind it can still run beside the others.
  Work last_work(const Row& leaves) {
    const auto permuted = std::ranges::find_if(leaves, [&](Id leaf) { return is_permuted(leaf); });
    if (permuted != leaves.end()) {
      PermuteStep step = permutation_of(graph_[*permuted]);
      Work work;
      for (const Id leaf : leaves) {
        if (!is_permuted(leaf) || permutation_of(graph_[leaf]) != step) continue;
        if (graph_.level(leaf) < level_ && source_of(unpermuted(leaf)) != source_of(unpermuted(*permuted)))
          continue;
        work.takes.push_back(unpermuted(leaf));
        work.gives.push_back(leaf);
      }
      step.caption = caption_;
      work.steps = {step};
      return work;
    }
    std::set<Id> calls;
    for (const Id leaf : leaves) {
      if (graph_[leaf].is(Result)) calls.insert(graph_[leaf].operands[0]);
    }
    require(!calls.empty());
    const std::optional<Callee> callee = owner_.callee(*calls.rbegin());
    require(callee.has_value());
    return {callee->arguments, callee->results, owner_.plan_.procedures[callee->procedure].steps};
  }

  bool reads(const Row& row, const Row& columns) const {
    return std::ranges::find_first_of(columns, leaves_of(row)) != columns.end();
  }

  // The largest parts of a row that can be computed without these columns, and are worth carrying.
  Row rest_of(const Row& row, const Row& columns) const {
    Row rest;
    std::set<Id> seen;
    const std::function<void(Id)> visit = [&](Id id) {
      if (!seen.insert(id).second || leaves_of({id}).empty()) return;
      if (!reads({id}, columns)) {
        rest.push_back(id);
      } else if (graph_[id].is_pointwise()) {
        std::ranges::for_each(graph_[id].operands, visit);
      }
    };
    std::ranges::for_each(row, visit);
    return rest;
  }

  // What the other half does meanwhile: a call that `work` does not wait for, or else nothing.
  Work partner_of(const Work& work, const Row& rest) {
    const Row before = graph_.reachable(work.takes);
    const Row leaves = leaves_of(rest);
    const auto is_independent = [&](Id leaf) {
      return graph_[leaf].is(Result) && !std::ranges::binary_search(before, graph_[leaf].operands[0]);
    };
    if (is_permuted(work.gives[0]) || std::ranges::none_of(leaves, is_independent)) return {rest, rest};
    Work partner = last_work(leaves);
    require(leaves_of(rest_of(rest, partner.gives)).empty());
    return partner;
  }

  bool are_alike(const Row& a, const Row& b) const {
    const auto slot = [&](Id id) { return graph_[id].slot; };
    return std::ranges::equal(a, b, {}, slot, slot);
  }

  Split halves(const Halves& rows) {
    const Row leaves = leaves_of(both(rows));
    if (std::ranges::none_of(leaves, [&](Id leaf) { return is_worked(leaf); }))
      return first_exchange(leaves, rows);
    const Work work = last_work(leaves);
    const Work partner = partner_of(work, rest_of(both(rows), work.gives));
    require(are_alike(work.takes, partner.takes) && are_alike(work.gives, partner.gives));
    const bool is_low =
        !reads(rows[1], work.gives) || (reads(rows[0], work.gives) && source_of(work.takes[0]) == 0);
    const Work& low = is_low ? work : partner;
    const Work& high = is_low ? partner : work;
    Split split = halves({low.takes, high.takes});
    require(!owner_.forks_only_ties_ || split.bit == level_ - 1 || low.steps == high.steps);
    auto& procedures = owner_.plan_.procedures;
    split.steps.emplace_back(SplitStep{split.bit, place_in(procedures, {level_ - 1, low.steps}),
                                       place_in(procedures, {level_ - 1, high.steps}), caption_});
    return exchanged(std::move(split), {low.gives, high.gives}, rows);
  }

  // The leaves must be halves of whole columns, all across one bit.
  Split first_exchange(const Row& leaves, const Halves& rows) {
    require(!leaves.empty() && graph_[leaves[0]].is(View));
    const std::vector<int>& bits = graph_[leaves[0]].bits;
    const auto bit = static_cast<int>(std::ranges::mismatch(bits, bits_in_order(level_)).in1 - bits.begin());
    std::set<Id> sources;
    for (const Id leaf : leaves) {
      const Node& node = graph_[leaf];
      require(node.is(View) && node.bits == bits && graph_.level(node.operands[0]) == level_);
      sources.insert(node.operands[0]);
    }
    Row row(sources.begin(), sources.end());
    if (std::ranges::all_of(row, [&](Id id) { return std::ranges::count(inputs_, id) > 0; })) row = inputs_;
    Halves parts;
    for (const Id column : row) {
      for (const std::size_t side : {0, 1}) parts[side].push_back(graph_.half(column, bit, side));
    }
    return exchanged({whole(row), bit}, parts, rows);
  }

  InPlace& owner_;
  Graph& graph_;
  const Row& inputs_;
  int level_;
  const Caption& caption_;
};

std::optional<Steps> InPlace::steps(const Row& inputs, const Row& outputs, const Caption& caption) {
  if (inputs.empty() || outputs.empty()) return std::nullopt;
  const int level = graph_.level(inputs[0]);
  const auto differs = [&](Id column) { return graph_.level(column) != level; };
  if (std::ranges::any_of(both({inputs, outputs}), differs)) return std::nullopt;
  try {
    return Peeler(*this, inputs, level, caption)
        .whole(tame_branches(graph_, bodies_, outputs, graph_.boolean(true)));
  } catch (const NotInPlace&) {
    return std::nullopt;
  }
}

std::optional<InPlace::Callee> InPlace::callee(Id call) {
  const Node& node = graph_[call];
  Callee found;
  Row arguments = node.operands;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (graph_.level(arguments[i]) == 0) continue;
    found.arguments.push_back(arguments[i]);
    arguments[i] = graph_.input(i, graph_[arguments[i]].slot);
  }
  const Body& body = bodies_.of(node.index, arguments);
  if (!procedures_.contains(&body)) procedures_.emplace(&body, procedure_of(node.index, body));
  if (!procedures_[&body]) return std::nullopt;
  found.procedure = *procedures_[&body];
  for (std::size_t i = 0; i + 1 < body.outputs.size(); ++i)
    found.results.push_back(graph_.result(call, i, graph_[body.outputs[i]].slot));
  return found;
}

std::optional<std::size_t> InPlace::procedure_of(std::size_t signature, const Body& body) {
  Row lists = body.inputs;
  std::erase_if(lists, [&](Id input) { return graph_[input].is(Constant); });
  const auto is_scalar = [&](Id input) { return graph_.level(input) == 0; };
  if (lists.empty() || std::ranges::any_of(lists, is_scalar) || body.outputs.back() != graph_.boolean(false))
    return std::nullopt;
  const int level = graph_.level(lists[0]);
  std::optional<Steps> found = factor_steps(*bodies_.signature(signature).function, body, level);
  if (!found) found = steps(lists, {body.outputs.begin(), body.outputs.end() - 1}, body.caption);
  if (!found || (forks_only_ties_ && is_shuffled_chain(plan_, *found))) return std::nullopt;
  return place_in(plan_.procedures, {level, std::move(*found)});
}

}  // namespace tiezip::general
