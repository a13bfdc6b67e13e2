#include "exec/cube/benes.hpp"

namespace tiezip::cube {
namespace {

// Sets the first and the last layer so that no element crosses their bit between them. Two elements that
// meet in either layer must pass through different halves, which links the elements in cycles.
void set_outer_layers(std::span<const std::uint32_t> sources, Switches& first, Switches& last) {
  const Label bit = first.across;
  std::vector<std::uint32_t> targets(sources.size());
  for (std::size_t i = 0; i < sources.size(); ++i) targets[sources[i]] = static_cast<std::uint32_t>(i);
  std::vector<bool> is_set(sources.size());
  const auto send_low = [bit](Switches& layer, Label index) {
    layer.is_crossed[index] = layer.is_crossed[index ^ bit] = (index & bit) != 0;
  };
  for (Label start = 0; start < sources.size(); ++start) {
    for (Label low = start; !is_set[low & ~bit]; low = sources[targets[low] ^ bit] ^ bit) {
      is_set[low & ~bit] = true;
      send_low(first, low);
      send_low(last, targets[low]);
    }
  }
}

Label through(const Switches& layer, Label index) {
  return layer.is_crossed[index] ? index ^ layer.across : index;
}

}  // namespace

std::vector<Switches> benes_network(std::span<const std::uint32_t> sources) {
  const std::size_t size = sources.size();
  if (size < 2) return {};
  std::vector<Switches> layers(2 * std::countr_zero(size) - 1, {0, std::vector<bool>(size)});
  std::vector<std::uint32_t> outer(sources.begin(), sources.end());
  std::vector<std::uint32_t> inner(size);
  auto first = layers.begin();
  auto last = layers.end() - 1;
  for (Label bit = size / 2; first != last; bit /= 2, ++first, --last) {
    first->across = last->across = bit;
    set_outer_layers(outer, *first, *last);
    for (Label i = 0; i < size; ++i)
      inner[through(*last, i)] = static_cast<std::uint32_t>(through(*first, outer[i]));
    outer.swap(inner);
  }
  first->across = 1;
  for (Label i = 0; i < size; ++i) first->is_crossed[i] = outer[i] != i;
  return layers;
}

}  // namespace tiezip::cube
