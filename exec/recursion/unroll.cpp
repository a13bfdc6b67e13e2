#include "exec/recursion/unroll.hpp"

#include "rewriter/terms/traversal.hpp"

namespace tiezip::recursion {
namespace {

// The unfolded body has up to the square of this many calls.
constexpr std::size_t kMostCalls = 4;
constexpr std::size_t kMostTerms = 200;

bool is_offset(Term term) {
  return (term.is(Op::Add) || term.is(Op::Subtract)) && term.type().is_in(kIntegers) &&
         term[1].is(Kind::Constant);
}

Integer offset_of(Term term) {
  const auto amount = convert(term[1].value(), term.type(), Base::Int).as<Integer>();
  return term.is(Op::Add) ? amount : -amount;
}

// (x - 1) - 2 and (x - 2) - 1 both become x + -3. Integers allow it whether they wrap around or not.
Term with_offsets_joined(TermStore& store, Term body) {
  return transform(store, body, {}, [&](Term term) {
    if (!is_offset(term)) return Term();
    const bool is_twice = is_offset(term[0]);
    const Term base = is_twice ? term[0][0] : term[0];
    const Integer offset = offset_of(term) + (is_twice ? offset_of(term[0]) : 0);
    if (!offset.to_int64()) return Term();
    return offset.is_zero() ? base : store.apply(Op::Add, {base, store.integer(offset, term.type())});
  });
}

}  // namespace

Term unroll_to_share(TermStore& store, const Function& function, Term body) {
  const auto recurses = [&](Term term) { return term.is(Kind::Call) && &term.function() == &function; };
  const auto calls_in = [&](Term term) {
    return static_cast<std::size_t>(std::ranges::count_if(subterms(term), recurses));
  };
  const std::size_t calls = calls_in(body);
  if (calls < 2 || calls > kMostCalls || subterms(body).size() > kMostTerms) return body;
  const auto is_nested = [&](Term term) { return recurses(term) && calls_in(term) > 1; };
  if (std::ranges::any_of(subterms(body), is_nested)) return body;
  const Term unfolded = transform(store, body, {}, [&](Term term) {
    if (!recurses(term)) return Term();
    Substitution arguments;
    for (std::size_t i = 0; i < term.operands().size(); ++i)
      arguments[function.equation.patterns[i]] = term[i];
    return substitute(store, body, arguments);
  });
  const Term joined = with_offsets_joined(store, unfolded);
  return calls_in(joined) < calls * calls ? joined : body;
}

}  // namespace tiezip::recursion
