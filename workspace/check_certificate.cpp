#include "workspace/check_certificate.hpp"

#include "prover/export/certificate.hpp"
#include "prover/kernel/kernel.hpp"
#include "rewriter/base/encoding.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/base/limits.hpp"

namespace tiezip {

std::string check_certificate_file(const std::filesystem::path& path, Budget& budget) {
  try {
    return check_certificate(read_json_text(path, limits::kSourceBytes), budget);
  } catch (const Rejected& fault) {
    throw ClaimFailed(std::string("the certificate is rejected: ") + fault.what());
  }
}

}  // namespace tiezip
