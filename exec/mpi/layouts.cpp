#include "exec/mpi/layouts.hpp"

#include "exec/mpi/spread.hpp"

namespace tiezip::mpi {
namespace {

using native::Action;
using native::has;

class LayoutChooser {
 public:
  LayoutChooser(const native::Sweep& sweep, int bits, double bytes, const Network& network)
      : sweep_(sweep), wanted_(top(sweep.order, bits)), bytes_(bytes), network_(network) {}

  std::vector<Dimensions> run() const {
    Dimensions outer = top(native::first_dimensions(static_cast<int>(sweep_.order.size())),
                           static_cast<int>(wanted_.size()));
    std::vector<Dimensions> layouts;
    for (Actions rest = sweep_.actions; !rest.empty(); rest = rest.subspan(1)) {
      if (crossings(rest.first(1), outer) > 0) outer = cheaper_layout(rest, outer);
      layouts.push_back(outer);
    }
    layouts.push_back(wanted_);
    return layouts;
  }

 private:
  using Actions = std::span<const Action>;

  static double crossings(Actions actions, const Dimensions& outer) {
    return static_cast<double>(std::ranges::count_if(
        actions, [&](const Action& action) { return action.across && has(outer, *action.across); }));
  }

  double change(const Dimensions& from, const Dimensions& to) const {
    return network_.all_to_all(static_cast<int>(native::without(from, to).size()), bytes_);
  }

  double staying(Actions rest, const Dimensions& outer) const {
    return crossings(rest, outer) * network_.message(bytes_) + change(outer, wanted_);
  }

  // Those that are needed last go out, as in a cache.
  Dimensions least_needed(Actions rest, const Dimensions& outer) const {
    Dimensions ranked = sweep_.order;
    std::ranges::sort(ranked, {}, [&](int dimension) {
      const auto use = std::ranges::find(rest, std::optional(dimension), &Action::across);
      return std::tuple(use - rest.begin(), has(wanted_, dimension), has(outer, dimension),
                        native::place_of(sweep_.order, dimension));
    });
    ranked = top(ranked, static_cast<int>(outer.size()));
    return std::ranges::is_permutation(ranked, wanted_) ? wanted_ : ranked;
  }

  Dimensions cheaper_layout(Actions rest, const Dimensions& outer) const {
    const Dimensions other = least_needed(rest, outer);
    if (crossings(rest.first(1), other) > 0) return outer;
    // Exchanges that cross ranks later can be spared in their turn, as many at a time.
    const double turns =
        std::ceil(crossings(rest, other) / static_cast<double>(native::without(outer, other).size()));
    const double later =
        std::min(staying(rest, other), change(other, wanted_) + 2 * turns * change(outer, other));
    return change(outer, other) + later <= staying(rest, outer) ? other : outer;
  }

  const native::Sweep& sweep_;
  Dimensions wanted_;
  double bytes_;
  Network network_;
};

}  // namespace

std::vector<Dimensions> layouts_for(const native::Sweep& sweep, int bits, double bytes,
                                    const Network& network) {
  return LayoutChooser(sweep, bits, bytes, network).run();
}

}  // namespace tiezip::mpi
