#include "prover/search/transport.hpp"

#include "prover/kernel/binding.hpp"
#include "prover/search/shapes.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

using namespace inference;

constexpr std::size_t kMostInstances = 4;

// What becomes of abstract types, defined functions and opaque ones. Found by laying definitions side by
// side.
struct Morphism {
  std::map<Type, Type> types;
  std::map<const Function*, const Function*> functions;
  std::map<const Function*, Term> operators;  // any term with the new head

  bool unify(Type from, Type to) {
    if (from.is_list())
      return to.is_list() && from.level() == to.level() && unify(from.element(), to.element());
    if (from.base() == Base::Abstract)
      return to.is_scalar() && types.try_emplace(from, to).first->second == to;
    return from.is_tuple() ? to.is_tuple() && all(from.parts(), to.parts()) : from == to;
  }

  bool unify(Term from, Term to) {
    if (!seen_.insert({from, to}).second) return true;
    if (!unify(from.type(), to.type()) || !all(from.operands(), to.operands())) return false;
    if (from.is(Kind::Call) && from.function().is_opaque)
      return search::is_operation(to) &&
             same_head(operators.try_emplace(&from.function(), to).first->second, to);
    if (from.kind() != to.kind()) return false;
    return from.is(Kind::Call) ? unify(from.function(), to.function()) : same_head(from, to);
  }

  bool unify(const Clause& from, const Clause& to) {
    return all<Term>(from.patterns, to.patterns) && unify(from.body, to.body);
  }

  bool unify(const Function& from, const Function& to) {
    const auto [known, is_new] = functions.try_emplace(&from, &to);
    return is_new ? from.name == to.name && all<Clause>(from.clauses, to.clauses) : known->second == &to;
  }

 private:
  template <class Part>
  bool all(std::span<const Part> from, std::span<const Part> to) {
    return std::ranges::equal(from, to, [&](const Part& a, const Part& b) { return unify(a, b); });
  }

  std::set<std::pair<Term, Term>> seen_;
};

class Transport {
 public:
  Transport(TermStore& store, Morphism morphism, Budget& budget)
      : store_(store), budget_(budget), morphism_(std::move(morphism)) {}

  Theorem operator()(const Theorem& theorem) {
    for (const Rule& claim : theorem.claims()) fix_identities(claim);
    std::vector<Rule> claims = theorem.claims();
    std::vector<Proof> proofs = theorem.proofs();
    for (Rule& claim : claims) carry(claim);
    for (Proof& proof : proofs) carry(proof);
    return ProofKernel(store_, budget_).certify(theorem.name(), std::move(claims), std::move(proofs));
  }

 private:
  // The algebra knows the identity of a built-in operator as a constant, not as a variable with a hypothesis.
  void fix_identities(const Rule& claim) {
    for (const Rule& premise : claim.premises) {
      const Term left = premise.left;
      if (!left.is(Kind::Call) || left.operands().size() != 2 || !claim.binds(left[0]) ||
          left[1] != premise.right || !premise.binds(premise.right))
        continue;
      if (const Term identity = Algebra(store_, {}, budget_).laws_of(image(left)).left_identity)
        identities_[left[0]] = identity;
    }
  }

  Type image(Type type) {
    if (type.is_list()) return Type::list(image(type.element()), type.level());
    if (!type.is_tuple()) return morphism_.types.contains(type) ? morphism_.types.at(type) : type;
    std::vector<Type> parts;
    for (const Type part : type.parts()) parts.push_back(image(part));
    return Type::tuple(std::move(parts));
  }

  bool is_changed(const Function& function) {
    std::vector<Term> bodies;
    for (const Clause& clause : function.clauses) bodies.push_back(clause.body);
    return std::ranges::any_of(function.parameters, [&](Type type) { return image(type) != type; }) ||
           image(function.result) != function.result ||
           std::ranges::any_of(functions_of(bodies),
                               [&](const Function* callee) { return morphism_.operators.contains(callee); });
  }

  // A function that has no counterpart is copied.
  const Function& image(const Function& function) {
    const auto [known, is_new] = morphism_.functions.try_emplace(&function, &function);
    if (!is_new || !is_changed(function)) return *known->second;
    Function& copy = store_.add_function(function);
    known->second = &copy;
    respell(copy.spelling);
    for (Type& parameter : copy.parameters) parameter = image(parameter);
    copy.result = image(copy.result);
    for (Clause& clause : copy.clauses) {
      for (Term& pattern : clause.patterns) pattern = image(pattern, {});
      clause.body = image(clause.body, {});
      clause.bindings.clear();
    }
    return copy;
  }

  void respell(Spelling& spelling) {
    for (Spelling& part : spelling.parts) respell(part);
    for (const auto& [opaque, head] : morphism_.operators) {
      if (spelling.form != Spelling::Form::Name || spelling.text != opaque->name || spelling.origin.source)
        continue;
      const std::string name =
          head.is(Kind::Call) ? head.function().name : std::string(describe(head.op()).name);
      spelling.text = head.is(Kind::Apply) && describe(head.op()).is_infix() ? "(" + name + ")" : name;
      break;
    }
  }

  Term image(Term term) { return image(term, identities_); }

  Term image(Term root, Substitution images) {
    for (const Term term : subterms(root)) {
      budget_.spend();
      std::vector<Term> operands;
      for (const Term operand : term.operands()) operands.push_back(images.at(operand));
      if (images.contains(term)) continue;
      if (term.is(Kind::Variable)) {
        images[term] = store_.variable(term.name(), image(term.type()));
      } else if (!term.is(Kind::Call)) {
        images[term] = store_.rebuild(term, operands);
      } else if (const auto head = morphism_.operators.find(&term.function());
                 head != morphism_.operators.end()) {
        images[term] = store_.rebuild(head->second, operands);
      } else {
        images[term] = store_.call(image(term.function()), operands);
      }
    }
    return images.at(root);
  }

  void carry(Term& term) { term = image(term); }

  template <class Item>
  void carry(std::vector<Item>& items) {
    for (Item& item : items) carry(item);
  }

  void carry(Rule& rule) {
    carry(rule.variables);
    std::erase_if(rule.variables, [](Term term) { return !term.is(Kind::Variable); });
    carry(rule.premises);
    carry(rule.left);
    carry(rule.right);
  }

  void carry(Step& step) {
    carry(step.from);
    carry(step.to);
  }

  void carry(Proof& proof) {
    std::visit([&](auto& inference) { carry(inference); }, proof.inference);
    carry(proof.subproofs);
  }

  void carry(Calculate& calculation) {
    carry(calculation.left);
    carry(calculation.right);
  }

  void carry(Use& use) {
    for (auto& [variable, value] : use.bindings.terms) {
      carry(variable);
      carry(value);
    }
    const auto is_gone = [](const auto& binding) { return !binding.first.is(Kind::Variable); };
    use.bindings.terms.erase(std::remove_if(use.bindings.terms.begin(), use.bindings.terms.end(), is_gone),
                             use.bindings.terms.end());
  }

  void carry(Induction& induction) { carry(induction.generalised); }
  void carry(Split& split) { carry(split.variable); }
  void carry(Cases& cases) { carry(cases.condition); }
  void carry(Have& have) { carry(have.lemma); }
  void carry(Cite& cite) { cite.theorem = (*this)(cite.theorem); }
  void carry(Congruence& /*inference*/) {}
  void carry(Solver& /*inference*/) {}
  void carry(Decompose& /*inference*/) {}

  TermStore& store_;
  Budget& budget_;
  Morphism morphism_;
  Substitution identities_;
};

// Lays each of `sources` beside the first of `targets` that agrees with the morphism so far.
Morphism extended(Morphism morphism, std::span<const Function* const> sources,
                  std::span<const Function* const> targets) {
  for (const Function* source : sources) {
    for (const Function* target : targets) {
      if (source->is_opaque || source->name != target->name || morphism.functions.contains(source)) continue;
      if (Morphism wider = morphism; wider.unify(*source, *target)) morphism = std::move(wider);
    }
  }
  return morphism;
}

}  // namespace

std::vector<Theorem> instances_for(TermStore& store, const Theorem& theorem, std::span<const Term> terms,
                                   Budget& budget) {
  std::vector<Term> sides;
  for (const Rule& claim : theorem.claims()) sides.insert(sides.end(), {claim.left, claim.right});
  const std::vector<const Function*> sources = functions_of(sides);
  const std::vector<const Function*> targets = functions_of(terms);
  std::vector<Theorem> instances;
  std::set<std::map<const Function*, const Function*>> tried;
  for (const Function* source : sources) {
    for (const Function* target : targets) {
      Morphism seed;
      if (source == target || source->is_scalar() || instances.size() >= kMostInstances ||
          !seed.unify(*source, *target))
        continue;
      Morphism morphism = extended(std::move(seed), sources, targets);
      if (!tried.insert(morphism.functions).second) continue;
      try {
        instances.push_back(Transport(store, std::move(morphism), budget)(theorem));
      } catch (const Rejected&) {
        continue;
      } catch (const IllTyped&) {
        continue;
      }
    }
  }
  return instances;
}

}  // namespace tiezip
