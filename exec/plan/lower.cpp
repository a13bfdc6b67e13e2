#include "exec/plan/lower.hpp"

#include <map>
#include <numeric>

#include "exec/plan/formula.hpp"
#include "rewriter/templates/cost.hpp"
#include "rewriter/templates/survey.hpp"

namespace tiezip {
namespace {

using Steps = std::vector<PlanStep>;

void append(Steps& steps, const Steps& more) { steps.insert(steps.end(), more.begin(), more.end()); }

using Phase = Caption::Phase;

Steps inversion(int level, Phase phase) {
  if (level < 2) return {};
  PermuteStep reversal{.source_bits = std::vector<int>(level), .caption = {phase, "inv"}};
  std::iota(reversal.source_bits.rbegin(), reversal.source_bits.rend(), 0);
  return {reversal};
}

Steps mapping(TermStore& store, const Abstraction& local, int level, const Caption& caption = {}) {
  Formula formula = inline_locals(store, {&local, 1}, level);
  if (is_identity(formula)) return {};
  return {MapStep{std::move(formula), caption}};
}

std::size_t intern(Plan& plan, const Procedure& procedure) {
  const std::size_t index = std::ranges::find(plan.procedures, procedure) - plan.procedures.begin();
  if (index == plan.procedures.size()) plan.procedures.push_back(procedure);
  return index;
}

// The procedures of one factor, whose members all split and join alike.
class FactorLowering {
 public:
  FactorLowering(TermStore& store, const Family& family, Phase phase, Plan& plan)
      : store_(store), family_(family), phase_(phase), plan_(plan) {}

  Steps steps(Callee callee, int level) {
    if (callee.form == Callee::Form::Id) return {};
    if (callee.form == Callee::Form::Inv) return inversion(level, phase_);
    const std::pair key(callee.member, level);
    if (!known_.contains(key)) known_.emplace(key, member_steps(family_.members[callee.member], level));
    return known_.at(key);
  }

 private:
  Steps member_steps(const Member& member, int level) {
    if (member.split != member.join) throw std::logic_error("a factor is not homogeneous");
    const Caption caption{phase_, member.origin};
    if (level == 0) return mapping(store_, member.t, 0, caption);
    const int bit = member.split == Constructor::Tie ? level - 1 : 0;
    Steps all = exchange({member.g, member.h}, bit, level, caption);
    const Procedure low{level - 1, steps(member.f0, level - 1)};
    const Procedure high{level - 1, steps(member.f1, level - 1)};
    if (!low.steps.empty() || !high.steps.empty())
      all.emplace_back(SplitStep{bit, intern(plan_, low), intern(plan_, high), caption});
    append(all, exchange({member.k, member.j}, bit, level, caption));
    return all;
  }

  Steps exchange(const std::array<Abstraction, 2>& adjusters, int bit, int level, const Caption& caption) {
    Formula formula = inline_locals(store_, adjusters, level - 1);
    if (is_identity(formula)) return {};
    return {ExchangeStep{bit, std::move(formula), caption}};
  }

  TermStore& store_;
  const Family& family_;
  Phase phase_;
  Plan& plan_;
  std::map<std::pair<std::size_t, int>, Steps> known_;
};

// Cuts the graph of calls into stages. A source is a parameter or a call.
class Lowering {
 public:
  Lowering(TermStore& store, const Analysis& analysis, int level) : store_(store), analysis_(analysis) {
    plan_.level = level;
    plan_.guarantee = Guarantee{};
    for (const TemplateCall& call : analysis.calls) calls_[call.call] = &call;
  }

  Plan run() {
    for (const Term parameter : analysis_.function.parameters) {
      const auto& columns = columns_[parameter] = add_columns(parameter);
      plan_.main.inputs.insert(plan_.main.inputs.end(), columns.begin(), columns.end());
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
    Steps steps;
  };

  static void collect_lists(Term result, std::vector<Term>& lists) {
    if (result.type().is_list()) {
      lists.push_back(result);
      return;
    }
    if (!result.is(Kind::Tuple)) throw std::logic_error("a result is neither a list nor a tuple of lists");
    for (const Term part : result.operands()) collect_lists(part, lists);
  }

  // Those whose elements `local` uses. One that uses only positions is given the first parameter.
  std::vector<Term> sources_of(Term local) const {
    std::vector<Term> sources;
    for (const Term term : tiezip::sources_of({&local, 1}, std::not_fn(is_callee))) {
      if (calls_.contains(term) || columns_.contains(term)) sources.push_back(term);
    }
    if (sources.empty()) sources.push_back(analysis_.function.parameters.front());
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
    append(chain.steps, mapping(store_, {sources, local}, plan_.level));
    return chain;
  }

  Chain call_chain(Term term) {
    const TemplateCall& call = *calls_.at(term);
    const Factors& factors = call.factors;
    Chain chain = local_chain(call.argument);
    const std::vector<Family> phases = phases_of(factors);
    for (const Family& family : phases) {
      const Phase phase = &family == &phases.front()  ? Phase::Down
                          : &family == &phases.back() ? Phase::Up
                                                      : Phase::Moving;
      append(chain.steps, FactorLowering(store_, family, phase, plan_).steps(family.root, plan_.level));
    }
    plan_.guarantee->rounds += scheduled_rounds(store_, factors, plan_.level);
    plan_.guarantee->bound += rounds_per_level(factors) * plan_.level;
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
    const std::size_t procedure = intern(plan_, {plan_.level, std::move(chain.steps)});
    std::vector<std::size_t> writes = add_columns(list);
    plan_.main.operations.emplace_back(Stage{procedure, std::move(chain.reads), writes});
    return writes;
  }

  TermStore& store_;
  const Analysis& analysis_;
  Plan plan_;
  std::unordered_map<Term, const TemplateCall*> calls_;
  std::unordered_map<Term, int> readers_;
  std::unordered_map<Term, std::vector<std::size_t>> columns_;
};

}  // namespace

Plan lower(TermStore& store, const VerifiedFactors& factors, int level) {
  return Lowering(store, factors.analysis(), level).run();
}

}  // namespace tiezip
