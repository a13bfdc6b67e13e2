#include "rewriter/fp/program.hpp"

#include <algorithm>
#include <iterator>

namespace tiezip::fp {

Expr compose(std::vector<Expr> parts, const Span& span) {
  if (parts.empty()) return {.span = span};
  if (parts.size() == 1) return std::move(parts[0]);
  Expr whole{.form = Form::Compose, .span = span};
  for (Expr& part : parts) {
    if (part.form == Form::Compose) {
      std::ranges::move(part.parts, std::back_inserter(whole.parts));
    } else {
      whole.parts.push_back(std::move(part));
    }
  }
  return whole;
}

}  // namespace tiezip::fp
