#include <cmath>
#include <random>

#include "exec/data/input.hpp"
#include "rewriter/values/storage.hpp"

namespace tiezip {
namespace {

// The standard fixes the engine's numbers but not those of its distributions, so none is used.
template <class S>
typename S::Element draw(std::mt19937_64& random, std::uint64_t modulus) {
  using Atom = typename S::Element;
  if constexpr (S::kBase == Base::Bool) {
    return random() % 2 == 1;
  } else if constexpr (S::kBase == Base::Mod) {
    return static_cast<Atom>(random() % modulus);
  } else if constexpr (kMachineIntegers.has(S::kBase)) {
    return static_cast<Atom>(random());
  } else if constexpr (kRealFloats.has(S::kBase)) {
    constexpr int kDigits = std::numeric_limits<Atom>::digits;
    return static_cast<Atom>(random() >> (64 - kDigits)) /
               static_cast<Atom>(std::uint64_t{1} << (kDigits - 1)) -
           1;
  } else if constexpr (kComplexFloats.has(S::kBase)) {
    using Part = Storage<real_base(S::kBase), typename Atom::value_type>;
    const auto real = draw<Part>(random, 0);
    return {real, draw<Part>(random, 0)};
  } else {
    const Integer whole = static_cast<std::int64_t>(random() % 2001) - 1000;
    if constexpr (S::kBase == Base::Rat) return Rational(whole, 1 + random() % 8);
    return Atom(whole);
  }
}

class RandomInput : public Input {
 public:
  RandomInput(int level, std::uint64_t seed, std::size_t stream, const std::string& name)
      : seed_(seed), stream_(stream) {
    outline_.name = name;
    outline_.length = std::size_t{1} << level;
  }

  Series read(Type element, const Progress& /*progress*/) override {
    return read_part(element, 0, outline_.length);
  }

  bool has_parts() const override { return true; }

  Series read_part(Type element, std::size_t first, std::size_t count) override {
    std::seed_seq seeds{seed_ & 0xFFFFFFFF, seed_ >> 32, std::uint64_t{stream_}};
    std::mt19937_64 random(seeds);
    Series series = Series::of_size(element, count, 1);
    for (Column& column : series.columns) {
      visit_storage(column.type(), [&]<class S>(S) {
        auto* atoms = static_cast<typename S::Element*>(column.data());
        for (std::size_t i = 0; i < outline_.length; ++i) {
          auto atom = draw<S>(random, column.type().modulus());
          if (i - first < count) atoms[i - first] = std::move(atom);
        }
      });
    }
    return series;
  }

 private:
  std::uint64_t seed_;
  std::size_t stream_;
};

}  // namespace

std::unique_ptr<Input> random_input(int level, std::uint64_t seed, std::size_t stream,
                                    const std::string& name) {
  return std::make_unique<RandomInput>(level, seed, stream, name);
}

}  // namespace tiezip
