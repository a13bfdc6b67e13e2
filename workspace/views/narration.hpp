#pragma once

#include "workspace/views/recording.hpp"

// A recorded run in words.
namespace tiezip {

// Such as `top-down`; empty for none.
std::string phase_title(Caption::Phase phase);
// A node's label in binary.
std::string binary_label(Label node, int level);

// A value as it fits into a picture: floats have four digits, and an imaginary part of 0 is left out.
std::string brief_value(std::string_view value);

// Such as `Round 2 of 4 (bound 4), top-down: 2 messages across bit 0`.
std::string narrate_round(const Recording& run, std::size_t frame);
// Such as `4 rounds and 14 messages give [57, 57, 57, 57]`.
std::string narrate_result(const Recording& run);
// For each node, whom it sends to and hears from in that round: `⇄ 2`, `→ 2` or `← 2`; empty for nobody.
std::vector<std::string> narrate_traffic(const Recording& run, std::size_t frame);
// How the rounds grow from the first measurement to the last.
std::string narrate_growth(std::span<const MeasuredRounds> measured);

}  // namespace tiezip
