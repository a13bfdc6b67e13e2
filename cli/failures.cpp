#include "cli/failures.hpp"

#include "workspace/current_error.hpp"

namespace tiezip::cli {

Exit telling_failure(const Command::Action& action, const std::function<void(const Error&)>& tell) {
  try {
    return action();
  } catch (const ClaimFailed&) {
    tell(current_error());
    return Exit::ClaimFalse;
  } catch (const std::exception&) {
    tell(current_error());
    return Exit::BadInput;
  }
}

Exit worse_of(Exit first, Exit second) {
  for (const Exit exit : {Exit::BadInput, Exit::ClaimFalse, Exit::NotProved}) {
    if (first == exit || second == exit) return exit;
  }
  return Exit::Done;
}

}  // namespace tiezip::cli
