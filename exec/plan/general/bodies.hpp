#pragma once

#include <map>

#include "exec/plan/general/graph.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/evaluate/evaluator.hpp"
#include "rewriter/terms/abstraction.hpp"

namespace tiezip::general {

// A function at fixed levels. Its inputs are the atoms of each parameter, and then a bool that tells whether
// the call is needed, or stands in a branch that is not taken.
//
// Or a choice among such, of which one at most is needed. It has the inputs of each member in turn, and one
// such bool of its own; and the outputs of each.
struct Signature {
  const Function* function = nullptr;  // of a choice, its first member's
  std::vector<std::size_t> members;    // ascending; itself, unless it is a choice
  std::vector<Slot> inputs;
  std::size_t outputs = 0;
  std::size_t bodies = 0;
  bool may_explode = false;  // it, or what it calls, computes a number that could pass the limit on integers
};

// What a signature computes, given the inputs that are constants.
struct Body {
  Row inputs;
  // The atoms of each result, and then a bool that tells whether a root of unity was needed and lacking.
  Row outputs;
  Caption caption;
};

// Follows clauses on symbolic columns, once for each signature and constant inputs. Calls of small helpers,
// of base cases and of functions that only make views are put in.
class Bodies {
 public:
  Bodies(TermStore& store, Graph& graph, Budget& budget)
      : store_(store), graph_(graph), budget_(budget), evaluator_(store, budget) {}

  // With one level for each parameter. The function must call no partial one.
  Body of(const Abstraction& function, std::span<const int> levels);
  // It knows those of the arguments that are constants, unless the signature has many bodies already.
  const Body& of(std::size_t signature, const Row& arguments);

  // The signature with these members.
  std::size_t choice_of(const std::vector<std::size_t>& members);

  const Signature& signature(std::size_t number) const { return signatures_[number]; }
  // Whether the node computes such a number, or is a call that may lead to one.
  bool may_explode(const Node& node) const;
  // About the first root of unity that was lacking.
  const std::optional<Error>& failure() const { return failure_; }

 private:
  struct Outcome {
    Row atoms;
    Id fails = 0;
  };
  using Frame = std::unordered_map<Term, Outcome>;

  Body follow(const Signature& signature, const Row& inputs);
  Body follow_members(const Signature& choice, const Row& inputs);
  void bind(Term pattern, const Row& atoms, Frame& frame);
  Row outputs_of(Term body, Frame& frame);
  Outcome value_of(Term term, Frame& frame);
  Outcome choice(Term term, Frame& frame);
  Row compute(Term term, std::span<const Row> operands);
  Row call_scalar(const Function& function, const Row& arguments);
  // With the last output of a Body.
  Row call_on_lists(const Function& function, Row arguments);
  bool is_worth_inlining(const Function& function, const Body& body, const Row& nodes) const;
  bool lacks_root(Term term, int level);
  Id either(Id a, Id b) { return graph_.apply(Op::Or, Base::Bool, {a, b}); }

  TermStore& store_;
  Graph& graph_;
  Budget& budget_;
  Evaluator evaluator_;
  std::deque<Signature> signatures_;
  std::map<std::pair<const Function*, std::vector<int>>, std::size_t> numbers_;
  std::map<std::vector<std::size_t>, std::size_t> choices_;
  std::map<std::pair<std::size_t, Row>, Body> bodies_;
  std::optional<Error> failure_;
};

}  // namespace tiezip::general
