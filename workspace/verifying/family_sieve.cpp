#include "workspace/verifying/family_sieve.hpp"

#include "rewriter/base/error.hpp"
#include "rewriter/templates/survey.hpp"

namespace tiezip {

// A family is one call of its list.
bool FamilySieve::may_be_family(const ast::Definition& definition) try {
  const std::optional<Abstraction> function = specialiser_.generic(definition);
  if (!function) return false;
  const Term call = opener_.open(function->body);
  const auto is_list_parameter = [](Term operand) {
    return operand.is(Kind::Variable) && operand.type().is_list();
  };
  return is_callee(call) && std::ranges::any_of(call.operands(), is_list_parameter);
} catch (const Error&) {
  return true;  // its own check reports the fault
}

}  // namespace tiezip
