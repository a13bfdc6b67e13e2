#pragma once

#include "prover/refute/world.hpp"

namespace tiezip {

// Makes the lists of `world` shorter and its values smaller for as long as `still_fails`. If that throws, the
// world is the smallest found so far.
void shrink(const Statement& statement, World& world, const std::function<bool(const World&)>& still_fails);

}  // namespace tiezip
