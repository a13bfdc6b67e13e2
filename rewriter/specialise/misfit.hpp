#pragma once

#include <memory>

#include "rewriter/base/error.hpp"
#include "rewriter/terms/term.hpp"

namespace tiezip {

// A fault of shape or level, with the terms at fault.
class Misfit : public Error {
 public:
  Misfit(const Error& error, std::vector<Term> terms, std::vector<Term> wanted_as_lists = {})
      : Error(error), terms_(std::make_shared<Terms>(Terms{std::move(terms), std::move(wanted_as_lists)})) {}

  const std::vector<Term>& terms() const { return terms_->at_fault; }
  // Scalars that would fit if they were lists.
  const std::vector<Term>& wanted_as_lists() const { return terms_->wanted; }

 private:
  struct Terms {
    std::vector<Term> at_fault;
    std::vector<Term> wanted;
  };
  std::shared_ptr<const Terms> terms_;
};

// A scalar variable, or a part of one, by the index at each depth.
struct Origin {
  Term variable;
  std::vector<std::size_t> path;
};

// The origins any one of which, as a list, would lift one of these scalars to a list.
std::vector<Origin> origins_of(std::span<const Term> scalars);

Misfit list_needed(Term scalar, const Span& span);
// Two values that must have one shape do not. `what` names the two.
Misfit unequal_shapes(std::string_view what, Term a, Term b, const Span& span);
// `levels` are those of the lists among `terms`.
Misfit unequal_levels(std::span<const Term> terms, std::span<const Level> levels, const Span& span);
Misfit wrong_levels(std::string_view function, std::span<const Level> needed, std::span<const Term> operands,
                    std::span<const Level> given, const Span& span);

// The levels of the lists in some types, from left to right.
std::vector<Level> levels_in(std::span<const Type> types);
std::vector<Level> levels_in(std::span<const Term> terms);
// The same levels with their variables numbered from `first`, in the order in which they occur.
std::vector<Level> renumbered(std::span<const Level> levels, int first = 0);

}  // namespace tiezip
