#ifdef TIEZIP_WITH_NTL

#include <algorithm>

#include <NTL/lzz_p.h>

#include "bench/peers/peer.hpp"
#include "bench/peers/plain_loops.hpp"
#include "rewriter/numbers/modular.hpp"

namespace tiezip::bench {
namespace {

// NTL is timed on its own 64-bit words, and leaves its values in bit-reversed order, at powers of its own
// root.
class Transform {
 public:
  explicit Transform(const Problem& problem)
      : problem_(problem),
        prime_(static_cast<long>(problem.in[0].type().modulus())),
        context_(NTL::INIT_USER_FFT, prime_),
        in_(Base::I64, problem.size()),
        out_(Base::I64, problem.size()) {
    context_.restore();
    words(in_)[1] = 1;
    run();
    const long their_root = words(out_)[problem.size() / 2];
    const auto our_root = static_cast<long>(root_of_unity(prime_, problem.level).value);
    for (long power = 1; power != their_root; power = power * our_root % prime_) ++exponent_;
  }

  void take_input() { std::copy_n(problem_.from<std::uint32_t>(), problem_.size(), words(in_)); }
  void run() { NTL::FFTFwd(words(out_), words(in_), problem_.level, *NTL::zz_pInfo->p_info); }
  void give_output() {
    for (std::size_t i = 0; i < problem_.size(); ++i)
      problem_.to<std::uint32_t>()[i * exponent_ % problem_.size()] =
          words(out_)[reversed(i, problem_.level)];
  }

 private:
  static long* words(Column& column) { return static_cast<long*>(column.data()); }

  Problem problem_;
  long prime_;
  NTL::zz_pContext context_;
  Column in_;
  Column out_;
  std::size_t exponent_ = 0;  // of our root, that gives NTL's
};

std::vector<Setting> fourier(const Problem& problem) {
  if (problem.threads > 1) return {};
  const auto transform = std::make_shared<Transform>(problem);
  return {{"NTL", [=] { transform->run(); }, [=] { transform->take_input(); },
           [=] { transform->give_output(); }}};
}

const Peer kFourier(Task::ModularFourier, fourier);

}  // namespace
}  // namespace tiezip::bench

#endif
