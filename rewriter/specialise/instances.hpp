#pragma once

#include <unordered_map>
#include <unordered_set>

#include "rewriter/modules/spec.hpp"
#include "rewriter/specialise/case_builder.hpp"
#include "rewriter/specialise/coverage.hpp"
#include "rewriter/specialise/misfit.hpp"
#include "rewriter/typing/defaults.hpp"

namespace tiezip {

// Thrown when a template's first argument is neither (|) nor (><).
class NoConstructor : public Error {
 public:
  using Error::Error;
};

// One Function for each way in which a definition is called.
//
// A recursive call may come before the shape of its result is known. The case that makes it is then put off,
// and tried again once another case has shown that shape.
class Instances {
 public:
  Instances(const Spec& spec, TermStore& store, Purpose purpose)
      : spec_(spec), store_(store), purpose_(purpose) {}

  // Runs `draft_root`, which makes a draft that may call definitions, and finishes it with all that it calls.
  // After an Error nothing half-made is left.
  void specialise(const std::function<Draft()>& draft_root);

  // A call of a definition on all its arguments. Sets `is_provisional` if the callee has cases that are put
  // off.
  Term call(Closure closure, CaseBuilder& builder, const Span& span, bool& is_provisional);

  TermStore& store() { return store_; }
  int& depth() { return depth_; }
  // Whether the function is a quantified one, or has one among its function arguments.
  bool rests_on_opaque(const Function& function) const {
    return function.is_quantified() || on_opaque_.contains(&function);
  }

 private:
  struct WantedList {
    std::size_t parameter;
    std::vector<std::size_t> path;
  };
  struct Instance {
    Draft draft;
    std::vector<LevelCase> cases;
    std::vector<bool> is_done;
    Term first_result;
    bool is_active = false;
    std::size_t tried_at = 0;
    // A caller's shapes that do not fit fail again at once, and say which arguments should have been lists.
    std::optional<Misfit> failure;
    std::vector<WantedList> wanted;

    bool is_complete() const { return std::ranges::count(is_done, false) == 0; }
  };
  struct PutOff {};

  void choose_variant(Closure& closure) const;
  Instance& instance_for(const Closure& closure, const std::vector<Type>& parameters, const Span& span);
  void advance(Instance& instance, const Closure& closure, const Span& span);
  void draft_case(Instance& instance, std::size_t index, const Closure& closure, const Span& span);
  [[noreturn]] void fail(const Instance& instance, std::span<const Operand> leaves,
                         CaseBuilder& builder) const;

  const Spec& spec_;
  TermStore& store_;
  Purpose purpose_;
  std::unordered_map<std::string, Instance> instances_;
  std::vector<std::string> unfinished_;
  std::unordered_set<const Function*> on_opaque_;
  std::size_t shapes_learnt_ = 1;
  std::optional<Error> why_put_off_;
  int depth_ = 0;
};

}  // namespace tiezip
