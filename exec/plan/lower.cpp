#include "exec/plan/lower.hpp"

#include "exec/plan/cost.hpp"
#include "exec/plan/editing.hpp"
#include "exec/plan/lower_factor.hpp"
#include "exec/plan/steps.hpp"
#include "prover/guarantees/bit_permutation.hpp"
#include "rewriter/templates/cost.hpp"
#include "rewriter/templates/survey.hpp"

namespace tiezip {
namespace {

std::optional<PlanSteps> as_one_move(const Abstraction& function, int level, const std::string& name) {
  const std::optional<BitPermutation> bits = bit_permutation_of(function, level);
  if (!bits) return std::nullopt;
  return moving({bits->source_bits, bits->flips}, {Caption::Phase::Moving, name});
}

// Cuts the graph of calls into stages. A source is a parameter or a call.
class Lowering {
 public:
  Lowering(FactorLowering& factors, const Analysis& analysis, int level, bool seeks_moves)
      : factors_(factors), analysis_(analysis), seeks_moves_(seeks_moves) {
    plan_.level = level;
    for (const TemplateCall& call : analysis.calls) calls_[call.call] = &call;
    std::ranges::copy_if(analysis.function.parameters, std::back_inserter(lists_),
                         [](Term parameter) { return parameter.type().is_list(); });
  }

  // Whether it put a permutation of bits in the place of some factors.
  bool has_found_move() const { return has_found_move_; }

  Plan run() {
    for (const Term list : lists_) {
      const auto& columns = columns_[list] = add_columns(list);
      plan_.main.inputs.insert(plan_.main.inputs.end(), columns.begin(), columns.end());
    }
    if (std::optional<PlanSteps> move = whole_as_move()) {
      plan_.main.outputs = add_stage({plan_.main.inputs, std::move(*move)}, analysis_.body);
      return std::move(plan_);
    }
    std::vector<Term> results;
    collect_lists(analysis_.body, results);
    for (const Term result : results) count_readers(result);
    for (const Term result : results) {
      const std::vector<std::size_t> columns = add_stage(local_chain(result), result);
      plan_.main.outputs.insert(plan_.main.outputs.end(), columns.begin(), columns.end());
    }
    return std::move(plan_);
  }

 private:
  // A stage that may still grow.
  struct Chain {
    std::vector<std::size_t> reads;
    PlanSteps steps;
  };

  std::optional<PlanSteps> find_move(const Abstraction& function, const std::string& name) {
    std::optional<PlanSteps> move = seeks_moves_ ? as_one_move(function, plan_.level, name) : std::nullopt;
    has_found_move_ = has_found_move_ || move;
    return move;
  }

  // A composition may permute bits where its parts do not, as a Gray code and its inverse.
  std::optional<PlanSteps> whole_as_move() {
    if (analysis_.calls.size() < 2) return std::nullopt;
    std::string name;
    for (const TemplateCall& call : analysis_.calls)
      name.insert(0, name_of(call) + (name.empty() ? "" : " . "));
    return find_move(analysis_.function, name);
  }

  static void collect_lists(Term result, std::vector<Term>& lists) {
    if (result.type().is_list()) {
      lists.push_back(result);
      return;
    }
    if (!result.is(Kind::Tuple)) throw std::logic_error("a result is neither a list nor a tuple of lists");
    for (const Term part : result.operands()) collect_lists(part, lists);
  }

  // Those whose elements `local` uses. One that uses only positions is given the first list.
  std::vector<Term> sources_of(Term local) const {
    std::vector<Term> sources;
    for (const Term term : tiezip::sources_of({&local, 1}, std::not_fn(is_callee))) {
      if (calls_.contains(term) || columns_.contains(term)) sources.push_back(term);
    }
    if (sources.empty()) sources.push_back(lists_.front());
    return sources;
  }

  void count_readers(Term local) {
    for (const Term source : sources_of(local)) {
      if (calls_.contains(source) && ++readers_[source] == 1) count_readers(calls_.at(source)->argument);
    }
  }

  Chain local_chain(Term local) {
    const std::vector<Term> sources = sources_of(local);
    Chain chain;
    if (sources.size() == 1 && readers_[sources.front()] == 1) {
      chain = call_chain(sources.front());
    } else {
      for (const Term source : sources) {
        if (!columns_.contains(source)) columns_.emplace(source, add_stage(call_chain(source), source));
        chain.reads.insert(chain.reads.end(), columns_[source].begin(), columns_[source].end());
      }
    }
    append(chain.steps, factors_.mapping({sources, local}, plan_.level));
    return chain;
  }

  Chain call_chain(Term term) {
    const TemplateCall& call = *calls_.at(term);
    Chain chain = local_chain(call.argument);
    std::optional<PlanSteps> move = find_move(call.whole, name_of(call));
    append(chain.steps, move ? std::move(*move) : factors_.steps(call.factors, plan_.level, plan_));
    return chain;
  }

  std::vector<std::size_t> add_columns(Term list) {
    std::vector<std::size_t> columns;
    for (const Type atom : list.type().element().leaves()) {
      columns.push_back(plan_.main.columns.size());
      plan_.main.columns.push_back({atom, plan_.level});
    }
    return columns;
  }

  std::vector<std::size_t> add_stage(Chain chain, Term list) {
    const std::size_t procedure = place_by_name(plan_.procedures, {plan_.level, std::move(chain.steps)});
    std::vector<std::size_t> writes = add_columns(list);
    plan_.main.operations.emplace_back(Stage{procedure, std::move(chain.reads), writes});
    return writes;
  }

  FactorLowering& factors_;
  const Analysis& analysis_;
  bool seeks_moves_;
  bool has_found_move_ = false;
  std::vector<Term> lists_;
  Plan plan_;
  std::unordered_map<Term, const TemplateCall*> calls_;
  std::unordered_map<Term, int> readers_;
  std::unordered_map<Term, std::vector<std::size_t>> columns_;
};

Plan shortest_plan(FactorLowering& factors, const Analysis& analysis, int level) {
  Lowering seeking(factors, analysis, level, true);
  Plan with_moves = seeking.run();
  if (!seeking.has_found_move()) return with_moves;
  Plan plain = Lowering(factors, analysis, level, false).run();
  return cost_of(plain).rounds < cost_of(with_moves).rounds ? std::move(plain) : std::move(with_moves);
}

}  // namespace

Plan lower(TermStore& store, const VerifiedFactors& factors, int level) {
  FactorLowering lowering(store, FactorLowering::Detail::Full);
  Plan plan = shortest_plan(lowering, factors.analysis(), level);
  Guarantee& guarantee = plan.guarantee.emplace();
  for (const TemplateCall& call : factors.analysis().calls) {
    guarantee.rounds += scheduled_rounds(store, call.factors, level);
    guarantee.bound += rounds_per_level(call.factors) * level;
  }
  return plan;
}

std::vector<Plan> outlines_by_level(TermStore& store, const VerifiedFactors& factors, int last) {
  FactorLowering lowering(store, FactorLowering::Detail::Outline);
  std::vector<Plan> outlines;
  for (int level = 0; level <= last; ++level) {
    Plan& outline = outlines.emplace_back(shortest_plan(lowering, factors.analysis(), level));
    for (Slot& column : outline.main.columns) column.atom = Base::I64;
  }
  return outlines;
}

}  // namespace tiezip
