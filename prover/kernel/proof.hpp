#pragma once

#include <memory>
#include <set>
#include <variant>

#include "rewriter/rules/step.hpp"

namespace tiezip {

// What is left to show: for the fixed `variables`, at all levels, the facts imply left = right. A bool b is
// the goal b = true, and a [bool] is equal to a Fill of true. The variables have different names. Facts go by
// name, and a later one hides an earlier one.
struct Goal {
  std::vector<Term> variables;
  std::vector<Rule> facts;
  Term left;
  Term right;

  // Null if there is none.
  const Rule* fact(const std::string& name) const;
};

// What a theorem rests on, with all that its lemmas rest on.
struct Foundations {
  std::set<std::string> axioms;
  std::set<std::string> definitions;
  std::set<std::string> lemmas;
  std::set<std::string> laws;          // taken for granted by algebra, such as `int is a commutative ring`
  std::set<std::string> solver_facts;  // the formulas that were left to Z3
  bool uses_evaluation = false;
  bool uses_modular_roots = false;
};

struct Proof;

// Claims with their checked proofs. Only the kernel makes one. Cheap to copy; its store must outlive it.
class Theorem {
 public:
  const std::string& name() const;
  // One for each goal of the statement. They are closed: each binds all its variables and levels.
  const std::vector<Rule>& claims() const;
  // For each claim, the proof of ProofKernel::goal_of(claim).
  const std::vector<Proof>& proofs() const;
  const Foundations& foundations() const;

 private:
  friend class ProofKernel;
  struct Data;
  explicit Theorem(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  std::shared_ptr<const Data> data_;
};

// The rules of inference. Each turns a goal into the subgoals that are listed, in that order.
namespace inference {

// Rewrites each side. Nothing is left if they become the same term; otherwise the new equation.
struct Calculate {
  std::vector<Step> left;
  std::vector<Step> right;
};

// Both sides have one head. Leaves the equation of each pair of operands that differ.
struct Congruence {};

// Z3 shows that the goal follows from the named facts, with each term that is not scalar arithmetic unknown,
// and each list as one element at any position. Leaves nothing.
struct Solver {
  std::vector<std::string> facts;
};

// Leaves the goal at level = 0, and at level + 1 with the fact `hypothesis`: the goal at `level`, for all
// lists of that level variable and all `generalised` variables. Facts about those become its premises. With
// no name for the hypothesis it only tells the two cases apart.
struct Induction {
  int level = 0;
  std::vector<Term> generalised;
  std::string hypothesis;
};

// Writes a variable, in the goal and the facts, as [x] at level 0, as two lists joined by `constructor` at a
// level above 0, or as a tuple of its parts. `names` are new names for the parts. Leaves that goal.
struct Split {
  Term variable;
  Constructor constructor = Constructor::Tie;
  std::vector<std::string> names;
};

// Leaves the goal with the fact `name`: condition = true, and then with condition = false.
struct Cases {
  Term condition;
  std::string name;
};

// Leaves the goal of `lemma`, and then this goal with it as a fact. In the former the lemma's variables are
// fixed, its premises are facts, and whatever has the name or the level of something that it binds is out of
// reach.
struct Have {
  Rule lemma;
};

// Puts terms and levels in for some of the variables of a fact. Leaves the goal of each premise that no
// longer has one of the fact's variables or levels, and then this goal with the instance, less those
// premises, as `name`.
struct Use {  // NOLINT(bugprone-exception-escape): moving a small_vector does not grow it
  std::string fact;
  Bindings bindings;
  std::string name;
};

// Leaves the goal with the theorem's claims as facts.
struct Cite {
  Theorem theorem;
};

// A fact equates two singletons, ties, zips or tuples (L2), or says that a conjunction is true or a
// disjunction false. Leaves the goal with the facts about the parts, as `fact`.1 and so on. Leaves nothing if
// the fact equates two different constants.
struct Decompose {
  std::string fact;
};

}  // namespace inference

using Inference = std::variant<inference::Calculate, inference::Congruence, inference::Solver,
                               inference::Induction, inference::Split, inference::Cases, inference::Have,
                               inference::Use, inference::Cite, inference::Decompose>;

// An inference, with a proof of each goal that it leaves.
struct Proof {  // NOLINT(bugprone-exception-escape): moving a small_vector does not grow it
  Inference inference;
  std::vector<Proof> subproofs;
};

}  // namespace tiezip
