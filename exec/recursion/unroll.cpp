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

Term unroll(TermStore& store, Term body, const BodyOf& body_of) {
  const auto calls_in = [&](Term root) {
    std::vector<Term> calls = subterms(root);
    std::erase_if(calls, [&](Term term) { return !term.is(Kind::Call) || !body_of(term.function()); });
    return calls;
  };
  const std::vector<Term> calls = calls_in(body);
  if (calls.size() < 2 || calls.size() > kMostCalls) return body;
  Substitution unfoldings;
  std::size_t unshared = 0;
  for (const Term call : calls) {
    const Term inner = body_of(call.function());
    if (calls_in(call).size() > 1 || subterms(inner).size() > kMostTerms) return body;
    Substitution arguments;
    for (std::size_t i = 0; i < call.operands().size(); ++i)
      arguments[call.function().equation.patterns[i]] = call[i];
    unfoldings[call] = substitute(store, inner, arguments);
    unshared += calls_in(inner).size();
  }
  const Term unfolded = with_offsets_joined(store, substitute(store, body, unfoldings));
  const bool is_mutual =
      std::ranges::any_of(calls, [&](Term call) { return &call.function() != &calls[0].function(); });
  return unshared <= kMostCalls * kMostCalls && (is_mutual || calls_in(unfolded).size() < unshared) ? unfolded
                                                                                                    : body;
}

}  // namespace tiezip::recursion
