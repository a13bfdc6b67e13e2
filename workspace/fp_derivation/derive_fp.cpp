#include "workspace/fp_derivation/derive_fp.hpp"

#include "rewriter/base/files.hpp"
#include "rewriter/base/limits.hpp"
#include "rewriter/fp/parser.hpp"
#include "workspace/fp_derivation/calculation.hpp"

namespace tiezip::fp {

Derived derive(const std::filesystem::path& file, const std::string& subject, std::size_t most_steps,
               Budget& budget) {
  Program program = parse_program({file.string(), read_file(file, limits::kSourceBytes)});
  const std::vector<Expr> sides = parse_sides(program, {"<expression>", subject});
  Algebra algebra(program);
  FunctionTerms& terms = algebra.terms();
  Lines left{{terms.term_of(sides[0])}};
  if (sides.size() == 1) {
    calculate(algebra, left, most_steps, budget);
    return {Standing::Derived, text_of(terms, left, {}), obstacles(algebra, left.back().term, budget)};
  }
  Lines right{{terms.term_of(sides[1])}};
  if (const auto witness = difference(terms, left[0].term, right[0].term, budget))
    return {Standing::Refuted, "", {"the equation is false: " + *witness}};
  const bool have_met = join(algebra, left, right, most_steps, budget);
  Derived derived{have_met ? Standing::Derived : Standing::Open, text_of(terms, left, right)};
  if (have_met) return derived;
  derived.remarks.emplace_back("the equation is not derived: the laws do not bring its two sides together");
  for (const Lines* side : {&left, &right})
    std::ranges::move(obstacles(algebra, side->back().term, budget), std::back_inserter(derived.remarks));
  return derived;
}

}  // namespace tiezip::fp
