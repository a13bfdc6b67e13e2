#include "exec/recursion/flat_body.hpp"

#include <bitset>
#include <numeric>

#include <fmt/core.h>

#include "rewriter/base/components.hpp"
#include "rewriter/flow/term_flow.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::recursion {
namespace {

// Each group's kernel works out again what decided the groups before it.
constexpr std::size_t kMostCalls = 64;

// Conditions, kept short where an operand is known.
class Logic {
 public:
  explicit Logic(TermStore& store) : yes(store.boolean(true)), no(store.boolean(false)), store_(store) {}

  Term either(Term a, Term b) {
    if (a == yes || b == no || a == b) return a;
    return b == yes || a == no ? b : store_.apply(Op::Or, {a, b});
  }

  Term choice(Term condition, Term then, Term otherwise) {
    if (then == otherwise) return then;
    if (then == no) return choice(store_.apply(Op::Not, {condition}), otherwise, no);
    if (otherwise == no) return then == yes ? condition : store_.apply(Op::And, {condition, then});
    return store_.apply(Op::If, {condition, then, otherwise});
  }

  const Term yes;
  const Term no;

 private:
  TermStore& store_;
};

// The condition under which the last of `terms`, which come after their operands, needs `call`.
Term demand_for(TermStore& store, std::span<const Term> terms, Term call) {
  Logic logic(store);
  std::unordered_map<Term, Term> needs;
  for (const Term term : terms) {
    Term need = term == call ? logic.yes : logic.no;
    if (is_branch(term)) {
      const Term then = term.is(Op::Or) ? logic.no : needs[term[1]];
      const Term otherwise = term.is(Op::And) ? logic.no : needs[term.operands().back()];
      need = logic.either(needs[term[0]], logic.choice(term[0], then, otherwise));
    } else {
      for (const Term operand : term.operands()) need = logic.either(need, needs[operand]);
    }
    needs[term] = need;
  }
  // Where a condition has not needed the call, it holds or fails whatever the call would give.
  return substitute(store, needs[terms.back()],
                    {{call, store.constant(Value::zero(call.type()), call.type())}});
}

// For each site, those whose results it reads.
std::vector<std::vector<std::size_t>> readings_of(std::span<const Site> sites) {
  std::vector<std::vector<std::size_t>> readings;
  for (const Site& site : sites) {
    std::vector<Term> roots = site.arguments;
    roots.push_back(site.is_made);
    const std::vector<Term> read = subterms(roots);
    readings.emplace_back();
    for (std::size_t k = 0; k < sites.size(); ++k) {
      if (std::ranges::count(read, sites[k].result) > 0) readings.back().push_back(k);
    }
  }
  return readings;
}

// Whether `result` adds up, once each, the sites' results in the arms that it takes.
bool is_sum(Term result, std::span<const Site> sites) {
  if (!result.type().is_in({Base::Int, Base::I64, Base::U64})) return false;
  std::unordered_map<Term, std::bitset<kMostCalls>> summands;
  for (std::size_t k = 0; k < sites.size(); ++k) summands[sites[k].result].set(k);
  for (const Term term : subterms(result)) {
    for (std::size_t i = 0; i < term.operands().size(); ++i) {
      const auto more = summands[term[i]];
      const bool passes_on = term.is(Op::If) ? i > 0
                                             : (term.is(Op::Add) || (term.is(Op::Subtract) && i == 0)) &&
                                                   (summands[term] & more).none();
      if (more.any() && !passes_on) return false;
      summands[term] |= more;
    }
  }
  return true;
}

// What is left of such a sum without the calls.
Term own_part_of(TermStore& store, Term sum, std::span<const Site> sites) {
  const Term zero = store.integer(0, sum.type());
  const auto without_call = [&](Term term) {
    return std::ranges::count(sites, term, &Site::result) > 0 ? zero : Term();
  };
  return transform(store, sum, without_call, [&](Term term) {
    if (term.is(Op::Add) && (term[0] == zero || term[1] == zero)) return term[term[0] == zero ? 1 : 0];
    return term.is(Op::If) && term[1] == term[2] ? term[1] : Term();
  });
}

}  // namespace

std::optional<FlatBody> flatten(TermStore& store, const Program& program, const Definition& definition) {
  const std::vector<Term> terms = subterms(definition.body);
  std::vector<Term> calls;
  std::ranges::copy_if(terms, std::back_inserter(calls), [](Term term) { return term.is(Kind::Call); });
  if (calls.size() > kMostCalls) return std::nullopt;
  Substitution results;
  for (const Term call : calls)
    results.emplace(call, store.variable(fmt::format("#{}", results.size()), call.type()));
  std::vector<Site> sites;
  for (const Term call : calls) {
    Site site{.is_made = substitute(store, demand_for(store, terms, call), results), .result = results[call]};
    for (const Term argument : call.operands())
      site.arguments.push_back(substitute(store, argument, results));
    sites.push_back(std::move(site));
  }

  const std::vector<std::vector<std::size_t>> readings = readings_of(sites);
  flow::Graph graph;
  std::vector<std::size_t> site_of_node;
  std::vector<std::size_t> node_of_site(sites.size());
  for (const std::vector<std::size_t>& cycle : components_of(readings)) {
    const std::size_t site = cycle.front();
    if (cycle.size() > 1 || std::ranges::count(readings[site], site) > 0) return std::nullopt;
    node_of_site[site] = graph.nodes.size();
    site_of_node.push_back(site);
    graph.nodes.push_back({.role = flow::Role::Call, .callee = program.callee_of(calls[site])});
    for (const std::size_t read : readings[site]) graph.nodes.back().operands.push_back(node_of_site[read]);
  }
  std::vector<std::size_t> nodes(sites.size());
  std::iota(nodes.begin(), nodes.end(), 0);

  FlatBody body{.result = substitute(store, definition.body, results)};
  if (std::ranges::all_of(readings, &std::vector<std::size_t>::empty) && is_sum(body.result, sites))
    body.own_part = own_part_of(store, body.result, sites);
  for (const flow::Group& group : flow::group_calls(graph, nodes, std::vector(nodes.size(), true))) {
    body.groups.push_back({graph.nodes[group.front()].callee});
    for (const std::size_t node : group) body.groups.back().sites.push_back(sites[site_of_node[node]]);
  }
  return body;
}

}  // namespace tiezip::recursion
