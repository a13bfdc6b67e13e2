#pragma once

#include "rewriter/fp_algebra/algebra.hpp"

// Calculations in FP's algebra. Each call throws Stopped, and Error if one takes more than `most_steps`.
namespace tiezip::fp {

// A flat term, and the step that led to it. The first line of a calculation has none.
struct Line {
  Term term;
  Step step;
};
using Lines = std::vector<Line>;

// In bytes. A longer one is shown cut short.
inline constexpr std::size_t kLongestLine = 4000;

// Goes on as far as the rules go. A recursive definition is unfolded only if it is the whole term.
void calculate(Algebra& algebra, Lines& lines, std::size_t most_steps, Budget& budget);

// Goes on with both until they end in one term, and says whether they do. If not, each ends in its normal
// form.
bool join(Algebra& algebra, Lines& left, Lines& right, std::size_t most_steps, Budget& budget);

// A line for each step, from the first of `left` to the first of `right`, which may be empty.
std::string text_of(const FunctionTerms& terms, const Lines& left, const Lines& right);

// In words, an object on which the two functions differ, if one of a few small ones is. Nothing is tried if
// they hold an undefined name.
std::optional<std::string> difference(FunctionTerms& terms, Term left, Term right, Budget& budget);

// In words, the first few laws that would apply within the term if their conditions were shown.
std::vector<std::string> obstacles(Algebra& algebra, Term term, Budget& budget);
std::string obstacle_to(const Rewrite& rewrite);

}  // namespace tiezip::fp
