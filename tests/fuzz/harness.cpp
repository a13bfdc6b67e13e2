#include "tests/fuzz/harness.hpp"

#include <csignal>
#include <cstdlib>

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include "rewriter/base/budget.hpp"
#include "rewriter/base/error.hpp"

namespace tiezip::fuzz {
namespace {

// An input that takes longer is a hang. It is processor time, so a busy machine reports none falsely.
constexpr long kMostSeconds = 20;
constexpr rlim_t kDeepStackBytes = rlim_t{1} << 30;

void allow_seconds(long seconds) {
  const itimerval timer{.it_value = {.tv_sec = seconds}};
  ::setitimer(ITIMER_PROF, &timer, nullptr);
}

}  // namespace

bool succeeds(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Error&) {
    return false;
  } catch (const ClaimFailed&) {
    return false;
  } catch (const Stopped&) {
    return false;
  }
}

void expect(bool holds, const char* claim) {
  if (holds) return;
  fmt::print(stderr, "finding: it is not so that {}\n", claim);
  std::abort();
}

// libFuzzer works on the main thread, whose stack is fixed at the start, so it starts again with a deep one.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** arguments) {
  rlimit stack{};
  ::getrlimit(RLIMIT_STACK, &stack);
  if (stack.rlim_cur != kDeepStackBytes) {
    stack.rlim_cur = kDeepStackBytes;
    expect(::setrlimit(RLIMIT_STACK, &stack) == 0, "the stack may be deep");
    ::execv((*arguments)[0], *arguments);
    expect(false, "the target can start itself");
  }
  std::signal(SIGPROF, [](int /*signal*/) { std::abort(); });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  allow_seconds(kMostSeconds);
  succeeds([&] { take({data, data + size}); });
  allow_seconds(0);
  return 0;
}

}  // namespace tiezip::fuzz
