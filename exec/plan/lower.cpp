#include "exec/plan/lower.hpp"

#include "exec/plan/cost.hpp"
#include "exec/plan/editing.hpp"
#include "exec/plan/lower_factor.hpp"
#include "exec/plan/steps.hpp"
#include "prover/guarantees/bit_permutation.hpp"
#include "rewriter/templates/cost.hpp"
#include "rewriter/templates/survey.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

// An argument that reads more sources is kept in a column for its other readers. Worked out anew for each,
// a run of bindings such as `v2 = rev v1 + v1` would cost the square of its length.
constexpr std::size_t kMostSourcesReadAgain = 4;

std::optional<PlanSteps> as_one_move(const Abstraction& function, int level, const std::string& name) {
  const std::optional<BitPermutation> bits = bit_permutation_of(function, level);
  if (!bits) return std::nullopt;
  return moving({bits->source_bits, bits->flips}, {Caption::Phase::Moving, name});
}

// Cuts the graph of calls into stages. A source is a parameter, a call, or an argument that is kept.
class Lowering {
 public:
  Lowering(TermStore& store, FactorLowering& factors, const Analysis& analysis, int level, bool seeks_moves)
      : store_(store), factors_(factors), analysis_(analysis), seeks_moves_(seeks_moves) {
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
    for (const TemplateCall& call : analysis_.calls) {
      if (sources_of(call.argument).size() > kMostSourcesReadAgain) kept_.insert(call.argument);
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
  // A kept argument is its own source, unless it is being made.
  std::vector<Term> sources_of(Term local, bool is_made = false) const {
    const auto is_source = [&](Term term) {
      return kept_.contains(term) ? !is_made || term != local : is_callee(term) || columns_.contains(term);
    };
    std::vector<Term> sources = tiezip::sources_of({&local, 1}, std::not_fn(is_source));
    std::erase_if(sources, std::not_fn(is_source));
    if (sources.empty()) sources.push_back(lists_.front());
    return sources;
  }

  void count_readers(Term local, bool is_made = false) {
    for (const Term source : sources_of(local, is_made)) {
      if (columns_.contains(source) || ++readers_[source] > 1) continue;
      kept_.contains(source) ? count_readers(source, true) : count_readers(calls_.at(source)->argument);
    }
  }

  // With variables for the sources, or the formula would look inside those that are kept.
  Abstraction over_variables(Term local, std::span<const Term> sources) const {
    Abstraction function;
    Substitution variables;
    for (const Term source : sources) {
      const Term variable = store_.variable("#source" + std::to_string(variables.size()), source.type());
      variables[source] = function.parameters.emplace_back(variable);
    }
    function.body = substitute(store_, local, variables);
    return function;
  }

  Chain local_chain(Term local, bool is_made = false) {
    const std::vector<Term> sources = sources_of(local, is_made);
    Chain chain;
    if (sources.size() == 1 && readers_[sources.front()] == 1) {
      chain = source_chain(sources.front());
    } else {
      for (const Term source : sources) {
        if (!columns_.contains(source)) columns_.emplace(source, add_stage(source_chain(source), source));
        chain.reads.insert(chain.reads.end(), columns_[source].begin(), columns_[source].end());
      }
    }
    append(chain.steps, factors_.mapping(over_variables(local, sources), plan_.level));
    return chain;
  }

  Chain source_chain(Term source) {
    if (kept_.contains(source)) return local_chain(source, true);
    const TemplateCall& call = *calls_.at(source);
    Chain chain = local_chain(call.argument);
    const auto [known, is_new] = steps_.try_emplace(call.whole.body);
    if (is_new) {
      std::optional<PlanSteps> move = find_move(call.whole, name_of(call));
      known->second = move ? std::move(*move) : factors_.steps(call.factors, plan_.level, plan_);
    }
    append(chain.steps, known->second);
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

  TermStore& store_;
  FactorLowering& factors_;
  const Analysis& analysis_;
  bool seeks_moves_;
  bool has_found_move_ = false;
  std::vector<Term> lists_;
  Plan plan_;
  std::unordered_map<Term, const TemplateCall*> calls_;
  std::unordered_map<Term, PlanSteps> steps_;  // of each function that is called
  std::unordered_set<Term> kept_;
  std::unordered_map<Term, int> readers_;
  std::unordered_map<Term, std::vector<std::size_t>> columns_;
};

Plan shortest_plan(TermStore& store, FactorLowering& factors, const Analysis& analysis, int level) {
  Lowering seeking(store, factors, analysis, level, true);
  Plan with_moves = seeking.run();
  if (!seeking.has_found_move()) return with_moves;
  Plan plain = Lowering(store, factors, analysis, level, false).run();
  return cost_of(plain).rounds < cost_of(with_moves).rounds ? std::move(plain) : std::move(with_moves);
}

}  // namespace

Plan lower(TermStore& store, const VerifiedFactors& factors, int level) {
  FactorLowering lowering(store, FactorLowering::Detail::Full);
  Plan plan = shortest_plan(store, lowering, factors.analysis(), level);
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
    Plan& outline = outlines.emplace_back(shortest_plan(store, lowering, factors.analysis(), level));
    for (Slot& column : outline.main.columns) column.atom = Base::I64;
  }
  return outlines;
}

}  // namespace tiezip
