#include "cli/failures.hpp"

#include "rewriter/base/budget.hpp"

namespace tiezip::cli {

Exit telling_failure(const Command::Action& action, const std::function<void(const Error&)>& tell) {
  try {
    return action();
  } catch (const Error& error) {
    tell(error);
  } catch (const ClaimFailed& failure) {
    tell(Error(failure.what()));
    return Exit::ClaimFalse;
  } catch (const Stopped& stopped) {
    tell(Error(stopped.what()));
  } catch (const std::bad_alloc&) {
    tell(Error("there is not enough memory", "use a shorter list or a narrower type"));
  } catch (const std::exception& fault) {
    tell(Error(std::string("internal fault: ") + fault.what(),
               "please report it, with the command and its files"));
  }
  return Exit::BadInput;
}

Exit worse_of(Exit first, Exit second) {
  for (const Exit exit : {Exit::BadInput, Exit::ClaimFalse, Exit::NotProved}) {
    if (first == exit || second == exit) return exit;
  }
  return Exit::Done;
}

}  // namespace tiezip::cli
