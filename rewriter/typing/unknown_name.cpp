#include "rewriter/typing/unknown_name.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "rewriter/modules/builtins.hpp"
#include "rewriter/syntax/habits.hpp"
#include "rewriter/syntax/nearest_name.hpp"

namespace tiezip {
namespace {

std::string remedy_by_place(const ast::Expr& name, const Spec& spec) {
  if (name.span.source != spec.source.get())
    return fmt::format("define it in {}, or import it there", spec.source->name());
  const auto states_it = [&](const ast::Claim& claim) {
    return claim.form == ast::Claim::Form::Theorem && claim.span.begin <= name.span.begin &&
           name.span.end <= claim.proposition.span.end;
  };
  if (const auto theorem = std::ranges::find_if(spec.file.claims, states_it);
      theorem != spec.file.claims.end()) {
    return fmt::format(
        "define or import it; a variable is named before the colon, as in `theorem {} {} : ...`",
        theorem->name, name.name);
  }
  return "define or import it; a binding after `where` sees only those before it";
}

}  // namespace

void refuse_unknown_name(const ast::Expr& name, const Spec& spec, std::span<const std::string_view> locals) {
  const std::string message = fmt::format("`{}` is not defined", name.name);
  if (std::ranges::count(spec.file.claims, name.name, &ast::Claim::name) > 0)
    throw Error(name.span, message, "it is a theorem, but a function or a value is needed here");
  if (const std::string_view remedy = remedy_for_foreign_name(name.name); !remedy.empty())
    throw Error(name.span, message, std::string(remedy));
  NearestName search(name.name);
  for (const std::string_view local : locals) search.consider(local);
  for (const auto& [defined, meanings] : spec.scope) search.consider(defined);
  for (const auto& [builtin, meaning] : named_builtins()) search.consider(builtin);
  // An expression from outside the file may be meant as a theorem.
  if (name.span.source != spec.source.get()) {
    for (const ast::Claim& claim : spec.file.claims) search.consider(claim.name);
  }
  throw UnknownName(name, message,
                    search.nearest().empty() ? remedy_by_place(name, spec)
                                             : fmt::format("did you mean `{}`?", search.nearest()));
}

}  // namespace tiezip
