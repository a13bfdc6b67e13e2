#include "prover/export/certificate.hpp"

#include "prover/kernel/kernel.hpp"
#include "rewriter/base/error.hpp"
#include "tests/fuzz/harness.hpp"
#include "tests/fuzz/json_mutation.hpp"

namespace tiezip::fuzz {

// A certificate, through the kernel's check.
void take(const std::string& bytes) {
  Budget budget = Budget(std::chrono::seconds(1), nullptr).limited_to(1'000'000);
  try {
    expect(!check_certificate(bytes, budget).empty(), "an accepted certificate says what it proves");
  } catch (const Rejected& fault) {
    throw ClaimFailed(fault.what());
  }
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                               unsigned seed) {
  return mutate_json({data, room}, size, seed, [](nlohmann::json& /*certificate*/) {});
}

}  // namespace tiezip::fuzz
