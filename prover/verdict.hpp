#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tiezip {

enum class Verdict { Unknown, Proved, Checked, Refuted, Vacuous };
inline constexpr std::array<std::string_view, 5> kVerdictNames = {"unknown", "proved", "checked", "refuted",
                                                                  "vacuous"};

constexpr std::string_view name_of(Verdict verdict) {
  return kVerdictNames[static_cast<std::size_t>(verdict)];
}

// Values that make a claim false, in source syntax. The evaluator has confirmed them.
struct Counterexample {
  struct Entry {
    std::string name;
    std::string value;
    bool is_definition = false;  // of a function: `value` is its clauses, name and all
  };
  std::vector<Entry> values;
  std::vector<Entry> sides;  // of the goal that fails, with what each comes to
};

// What is known of one claim.
struct Finding {
  Verdict verdict = Verdict::Unknown;
  std::string type;
  std::optional<int> checked_to;
  std::optional<Counterexample> counterexample;
  std::string reason;  // why it is unknown or vacuous, or why it was checked no further
  std::string stuck;   // the subgoal on which the proof stuck
  // Time or memory ran out, so another run may find more.
  bool is_cut_short = false;
};

}  // namespace tiezip
