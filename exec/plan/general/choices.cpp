#include <utility>

#include "exec/plan/general/bodies.hpp"

namespace tiezip::general {

std::size_t Bodies::choice_of(const std::vector<std::size_t>& members) {
  if (members.size() == 1) return members.front();
  const auto [known, is_new] = choices_.try_emplace(members, signatures_.size());
  if (!is_new) return known->second;
  Signature choice{signatures_[members.front()].function, members};
  for (const std::size_t member : members) {
    std::ranges::copy(signatures_[member].inputs, std::back_inserter(choice.inputs));
    choice.outputs += signatures_[member].outputs;
  }
  choice.inputs.push_back({Base::Bool, 0});
  signatures_.push_back(std::move(choice));
  return known->second;
}

// Each member's body stands in a branch of its own, so that their calls can merge in turn.
Body Bodies::follow_members(const Signature& choice, const Row& inputs) {
  Body whole{inputs};
  Row earlier_flags;
  auto next = inputs.begin();
  for (const std::size_t member : choice.members) {
    Row arguments(next, next + std::ssize(signatures_[member].inputs));
    next += std::ssize(arguments);
    const Id is_needed = std::exchange(arguments.back(), graph_.boolean(true));
    const Body& body = of(member, arguments);
    std::unordered_map<Id, Id> given;
    for (std::size_t i = 0; i < arguments.size(); ++i) given[body.inputs[i]] = arguments[i];
    for (Id output : graph_.substitute(body.outputs, std::move(given))) {
      const Id zero = graph_.zero(graph_[output].slot);
      output = graph_.choose(is_needed, output, zero);
      for (const Id flag : earlier_flags) output = graph_.choose(flag, zero, output);
      whole.outputs.push_back(output);
    }
    whole.caption.function += (earlier_flags.empty() ? "" : " or ") + body.caption.function;
    earlier_flags.push_back(is_needed);
  }
  return whole;
}

}  // namespace tiezip::general
