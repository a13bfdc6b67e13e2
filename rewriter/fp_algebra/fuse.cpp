#include "rewriter/fp_algebra/fuse.hpp"

#include "rewriter/base/error.hpp"
#include "rewriter/fp_algebra/algebra.hpp"

namespace tiezip::fp {
namespace {

constexpr std::uint64_t kMostWork = 200000;
constexpr std::uint32_t kDeepest = 1000;

// A law knows only one ⊥, but a run reports the first that arises. So `aa-fusion`, which makes f and g take
// turns, needs that one of the two cannot fail. The others drop only what is total.
constexpr auto kFusing = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"id-after", ""},
    {"id-before", ""},
    {"constant", ""},
    {"select", "total [fi, …]"},
    {"aa-id", ""},
    {"aa-length", "total f after id and sequence id"},
    {"aa-fusion", "total f after g"},
    {"aa-fusion", "total g after id"},
});

std::vector<Law> fusing_laws() {
  std::vector<Law> chosen;
  for (const auto& [name, stricter] : kFusing) {
    Law& law = chosen.emplace_back(*std::ranges::find(laws(), name, &Law::name));
    if (!stricter.empty()) law.condition = stricter;
  }
  return chosen;
}

void add_reached(const Expr& function, std::vector<bool>& is_reached, std::vector<std::size_t>& reached) {
  for (const Expr& part : function.parts) add_reached(part, is_reached, reached);
  if (function.form != Form::Call || is_reached[function.index]) return;
  is_reached[function.index] = true;
  reached.push_back(function.index);
}

}  // namespace

Program fused(const Program& program, const Budget& budget) {
  const std::vector<Law> chosen = fusing_laws();
  Algebra algebra(program, chosen);
  Budget work = budget.limited_to(kMostWork);
  Program result = program;
  std::vector<bool> is_reached(program.definitions.size());
  std::vector<std::size_t> reached;
  const auto fuse = [&](const Expr& function, Expr& into) {
    add_reached(function, is_reached, reached);
    const Term term = algebra.terms().term_of(function);
    const Term normal = algebra.normal(term, Role::Simplify, kMostWork, work);
    if (normal != term && normal.depth() <= kDeepest) into = algebra.terms().expr_of(normal, work);
  };
  // Each function is right whether it is fused or not, so what is too large is left as it is.
  try {
    fuse(program.main, result.main);
    for (std::size_t next = 0; next < reached.size(); ++next)  // NOLINT(modernize-loop-convert): it grows
      fuse(program.definitions[reached[next]].body, result.definitions[reached[next]].body);
  } catch (const Stopped& stopped) {
    if (stopped.reason() != StopReason::Work) throw;
  } catch (const Error&) {
    return result;
  }
  return result;
}

}  // namespace tiezip::fp
