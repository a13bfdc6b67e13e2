#include "workspace/current_error.hpp"

#include "rewriter/base/budget.hpp"

namespace tiezip {

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const ClaimFailed& failure) {
    return Error(failure.what());
  } catch (const Stopped& stopped) {
    return Error(stopped.what());
  } catch (const std::bad_alloc&) {
    return Error("there is not enough memory", "use a shorter list or a narrower type");
  } catch (const std::exception& fault) {
    return Error(std::string("internal fault: ") + fault.what(),
                 "please report it, with the command and its files");
  }
}

}  // namespace tiezip
