#include "exec/recursion/program.hpp"

#include <fmt/core.h>

#include "exec/recursion/recursion.hpp"
#include "exec/recursion/unroll.hpp"
#include "rewriter/flow/term_flow.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::recursion {
namespace {

// The compiler's time grows faster than the code.
constexpr std::size_t kMostTerms = 5000;

class Inliner {
 public:
  Inliner(TermStore& store, const TermFlow& flow) : store_(store), flow_(flow) {}

  Term inlined(Term body) {
    const Term result = transform(store_, body, {}, [&](Term term) {
      if (!term.is(Kind::Call) || stays(term.function())) return Term();
      const Clause& clause = term.function().equations().front();
      Substitution arguments;
      for (std::size_t i = 0; i < clause.patterns.size(); ++i) arguments[clause.patterns[i]] = term[i];
      return substitute(store_, body_of(term.function()), arguments);
    });
    if (subterms(result).size() > kMostTerms)
      throw recursion_refusal(fmt::format("a function has more than {} operations", kMostTerms));
    return result;
  }

  Term unrolled(const Function& recursive) {
    return unroll(store_, body_of(recursive), [&](const Function& callee) {
      return flow_.facts_of(callee).cycle == flow_.facts_of(recursive).cycle ? body_of(callee) : Term();
    });
  }

 private:
  Term body_of(const Function& function) {
    if (!bodies_.contains(&function)) bodies_.emplace(&function, inlined(function.equations().front().body));
    return bodies_.at(&function);
  }

  bool stays(const Function& function) const {
    return function.is_partial && !flow_.facts_of(function).groups.empty();
  }

  TermStore& store_;
  const TermFlow& flow_;
  std::unordered_map<const Function*, Term> bodies_;
};

void add_atoms(Term term, std::vector<Type>& atoms) {
  for (const Type atom : term.type().leaves()) {
    if (!atom.is_in({kFixedSize, Base::Int}))
      throw recursion_refusal(atom.to_string() + " has no fixed size");
    if (std::ranges::count(atoms, atom) == 0) atoms.push_back(atom);
  }
  if (term.is(Kind::Constant) && term.type() == Base::Int && !term.value().as<Integer>().to_int64())
    throw recursion_refusal("an int constant does not fit 64 bits");
}

// Returns whether it has found more lazy parameters among those that the caller gives arguments for.
bool mark_lazy(Program& program, const Definition& caller, const TermFlow& flow) {
  std::unordered_set<Term> may_not_end;
  for (std::size_t i = 0; i < caller.parameters.size(); ++i) {
    if (caller.is_lazy[i]) may_not_end.insert(caller.parameters[i]);
  }
  const auto is_risky = [&](Term term) { return may_not_end.contains(term); };
  bool has_found = false;
  for (const Term term : subterms(caller.body)) {
    if (term.is(Kind::Call) || std::ranges::any_of(term.operands(), is_risky)) may_not_end.insert(term);
    if (!term.is(Kind::Call)) continue;
    std::vector<bool>& is_lazy = program.definitions[program.callee_of(term)].is_lazy;
    for (std::size_t i = 0; i < is_lazy.size(); ++i) {
      if (is_lazy[i] || !is_risky(term[i]) || flow.facts_of(term.function()).is_needed[i]) continue;
      is_lazy[i] = true;
      has_found = true;
    }
  }
  return has_found;
}

}  // namespace

bool Program::has_lazy_parameters() const {
  return std::ranges::any_of(definitions, [](const Definition& definition) {
    return std::ranges::count(definition.is_lazy, true) > 0;
  });
}

std::vector<Type> Program::columns_of(std::size_t definition) const {
  std::vector<Term> terms = definitions[definition].parameters;
  terms.push_back(definitions[definition].body);
  std::vector<Type> columns;
  for (const Term term : terms) std::ranges::copy(term.type().leaves(), std::back_inserter(columns));
  return columns;
}

Program program_of(TermStore& store, const Abstraction& root) {
  const TermFlow flow(root);
  Inliner inliner(store, flow);
  Program program;
  const auto define = [&](const std::vector<Term>& parameters, Term body, const flow::Facts& facts) {
    program.definitions.push_back({parameters, body, std::vector<bool>(parameters.size()), facts.grain});
  };
  define(root.parameters, inliner.inlined(root.body), flow.facts().front());
  for (std::size_t next = 0; next < program.definitions.size(); ++next) {
    for (const Term parameter : program.definitions[next].parameters) add_atoms(parameter, program.atoms);
    for (const Term term : subterms(program.definitions[next].body)) {
      add_atoms(term, program.atoms);
      if (!term.is(Kind::Call) ||
          !program.numbers.emplace(&term.function(), program.definitions.size()).second)
        continue;
      const Function& callee = term.function();
      define(callee.equation.patterns, inliner.unrolled(callee), flow.facts_of(callee));
    }
  }
  while (std::ranges::count_if(program.definitions, [&](const Definition& caller) {
           return mark_lazy(program, caller, flow);
         }) > 0) {
  }
  return program;
}

}  // namespace tiezip::recursion
