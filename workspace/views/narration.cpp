#include "workspace/views/narration.hpp"

#include <charconv>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "workspace/counted.hpp"

namespace tiezip {
namespace {

std::string bits_crossed(std::span<const Message> messages) {
  Label crossed = 0;
  for (const Message message : messages) crossed |= message.from ^ message.to;
  std::vector<int> bits;
  for (; crossed != 0; crossed &= crossed - 1) bits.push_back(std::countr_zero(crossed));
  return fmt::format("{} {}", bits.size() == 1 ? "bit" : "bits", fmt::join(bits, ", "));
}

}  // namespace

std::string phase_title(Caption::Phase phase) {
  switch (phase) {
    case Caption::Phase::Down: return "top-down";
    case Caption::Phase::Moving: return "permutation";
    case Caption::Phase::Up: return "bottom-up";
    default: return "";
  }
}

std::string binary_label(Label node, int level) { return fmt::format("{:0{}b}", node, std::max(level, 1)); }

std::string brief_value(std::string_view value) {
  constexpr std::size_t kMostLetters = 300;
  std::string brief;
  while (!value.empty() && brief.size() < kMostLetters) {
    const std::size_t digits = std::min(value.find_first_not_of("0123456789"), value.size());
    std::size_t length = std::max<std::size_t>(digits, 1);
    if (digits > 0 && value.substr(digits).starts_with('.')) {
      double number = 0;
      length = std::from_chars(value.data(), value.data() + value.size(), number).ptr - value.data();
      brief += fmt::format("{:.4g}", number);
    } else {
      brief += value.substr(0, std::min(length, kMostLetters));
    }
    value.remove_prefix(length);
    if (brief.ends_with(" + 0i") || brief.ends_with(" - 0i")) brief.resize(brief.size() - 5);
  }
  return brief;
}

std::string narrate_round(const Recording& run, std::size_t frame) {
  const std::string bound = run.bound ? fmt::format("bound {}", *run.bound) : "no bound is known";
  if (run.rounds() == 0) return "No round is needed: each node has worked out its result alone";
  if (frame == 0) {
    return fmt::format("Start: {} to go on {} ({})", counted(run.rounds(), "round"),
                       counted(run.nodes(), "node"), bound);
  }
  const RecordedRound& round = run.frames[frame];
  const std::string phase = phase_title(round.phase);
  return fmt::format("Round {} of {} ({}){}{}: {} across {}", frame, run.rounds(), bound,
                     phase.empty() ? "" : ", ", phase, counted(round.messages.size(), "message"),
                     bits_crossed(round.messages));
}

std::string narrate_result(const Recording& run) {
  std::size_t messages = 0;
  for (const RecordedRound& round : run.frames) messages += round.messages.size();
  return fmt::format("{} and {} give {}", counted(run.rounds(), "round"), counted(messages, "message"),
                     run.result);
}

std::vector<std::string> narrate_traffic(const Recording& run, std::size_t frame) {
  std::vector<std::optional<Label>> to(run.nodes());
  std::vector<std::optional<Label>> from(run.nodes());
  for (const Message message : run.frames[frame].messages) {
    to[message.from] = message.to;
    from[message.to] = message.from;
  }
  std::vector<std::string> texts(run.nodes());
  for (std::size_t node = 0; node < texts.size(); ++node) {
    if (to[node]) texts[node] = fmt::format("{} {}", to[node] == from[node] ? "⇄" : "→", *to[node]);
    if (from[node] && from[node] != to[node])
      texts[node] += fmt::format("{}← {}", to[node] ? " " : "", *from[node]);
  }
  return texts;
}

std::string narrate_growth(std::span<const MeasuredRounds> measured) {
  if (measured.size() < 2) return "";
  const MeasuredRounds& first = measured[(measured.size() - 1) / 2];
  const MeasuredRounds& last = measured.back();
  return fmt::format("From n = {} to n = {}, the nodes go from {} to {}, and the rounds from {} to {}.",
                     first.level, last.level, 1 << first.level, 1 << last.level, first.rounds, last.rounds);
}

}  // namespace tiezip
