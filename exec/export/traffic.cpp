#include "exec/export/traffic.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/format.h>

#include "exec/export/quoting.hpp"
#include "exec/export/round_diagram.hpp"
#include "exec/plan/cost.hpp"
#include "rewriter/base/error.hpp"

namespace tiezip {
namespace {

// The base-2 logarithms of the most that a format's readers take with ease.
struct Capacity {
  std::string_view format;
  int nodes;
  int messages;
};

Cost cost_within(const Plan& plan, Capacity capacity) {
  const auto refuse = [&](std::string_view what, int limit, std::uint64_t count) {
    throw Error(
        fmt::format("`{}` takes at most 2^{} {}, and this has {}", capacity.format, limit, what, count),
        "give a lower -n, or use --format json, which takes any level");
  };
  if (plan.level > capacity.nodes) refuse("nodes", capacity.nodes, Label{1} << plan.level);
  const Cost cost = cost_of(plan);
  if (cost.messages > Label{1} << capacity.messages) refuse("messages", capacity.messages, cost.messages);
  return cost;
}

// Gathers short pieces of text for a sink.
class Printer {
 public:
  explicit Printer(const ByteSink& sink) : sink_(sink) {}

  template <class... Arguments>
  void operator()(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    constexpr std::size_t kBlockBytes = 1 << 16;
    fmt::format_to(fmt::appender(text_), format, std::forward<Arguments>(arguments)...);
    if (text_.size() >= kBlockBytes) flush();
  }

  void flush() {
    sink_({text_.data(), text_.size()});
    text_.clear();
  }

 private:
  const ByteSink& sink_;
  fmt::memory_buffer text_;
};

void for_each_message(const Plan& plan, auto visit) {
  list_messages(plan, [&](std::uint64_t round, std::span<const Message> messages) {
    for (const Message& message : messages) visit(round, message);
  });
}

// One end of a message.
struct Transfer {
  std::uint32_t round;
  std::uint32_t partner;
  std::uint32_t bytes;
  bool is_send;
};

// Each waits for those of the last round in which the node took part.
void print_rank(Printer& print, std::span<const Transfer> transfers) {
  if (transfers.empty()) print("l0: calc 0\n");
  std::size_t previous = 0;
  std::size_t present = 0;
  for (std::size_t i = 0; i < transfers.size(); ++i) {
    const Transfer& transfer = transfers[i];
    if (transfer.round != transfers[present].round) previous = std::exchange(present, i);
    print("l{}: {} {}b {} {} tag {}\n", i, transfer.is_send ? "send" : "recv", transfer.bytes,
          transfer.is_send ? "to" : "from", transfer.partner, transfer.round);
    for (std::size_t earlier = previous; earlier < present; ++earlier)
      print("l{} requires l{}\n", i, earlier);
  }
}

void print_grid(Printer& print, const RoundDiagram& diagram) {
  print("<g id=\"nodes\" text-anchor=\"end\">\n");
  for (Label node = 0; node < diagram.nodes(); ++node) {
    print(R"(<text x="{0}" y="{1}" dy="4">{2:0{3}b}</text><path d="M{4} {1}H{5}" stroke="#d5d9de"/>)"
          "\n",
          diagram.x_of(0) - 10, diagram.y_of(node), node, std::max(diagram.level, 1), diagram.x_of(0) - 4,
          diagram.x_of(diagram.rounds) + 4);
  }
  print("</g>\n<g id=\"rounds\" text-anchor=\"middle\">\n");
  for (std::size_t round = 0; round < diagram.rounds; ++round) {
    print("<text x=\"{}\" y=\"{}\">{}</text>\n", (diagram.x_of(round) + diagram.x_of(round + 1)) / 2,
          diagram.origin.y - 4, round);
  }
  print("</g>\n");
}

}  // namespace

void write_goal(const Schedule& schedule, const ByteSink& sink) {
  cost_within(schedule.plan, {"goal", 20, 23});
  std::vector<std::vector<Transfer>> ranks(std::size_t{1} << schedule.plan.level);
  for_each_message(schedule.plan, [&](std::uint64_t round, const Message& message) {
    const auto transfer = [&](Label partner, bool is_send) {
      return Transfer{static_cast<std::uint32_t>(round), static_cast<std::uint32_t>(partner),
                      static_cast<std::uint32_t>(message.bytes), is_send};
    };
    ranks[message.from].push_back(transfer(message.to, true));
    ranks[message.to].push_back(transfer(message.from, false));
  });
  Printer print(sink);
  print("num_ranks {}\n", ranks.size());
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
    print("\nrank {} {{\n", rank);
    print_rank(print, ranks[rank]);
    print("}}\n");
  }
  print.flush();
}

void write_perfetto(const Schedule& schedule, const ByteSink& sink) {
  // In microseconds. A send takes the first half of a round, and its receipt the second.
  constexpr std::uint64_t kRound = 1000;
  constexpr std::uint64_t kSlice = 400;
  cost_within(schedule.plan, {"perfetto", 14, 19});
  Printer print(sink);
  print(R"({{"traceEvents":[{}{{"ph":"M","pid":1,"name":"process_name","args":{{"name":{}}}}})", '\n',
        json_string(title_of(schedule)));
  const auto start_event = [&](char phase, Label node) {
    // Thread 0 would be taken for the kernel's idle thread.
    print(",\n{{\"ph\":\"{}\",\"pid\":1,\"tid\":{},", phase, node + 1);
  };
  for (Label node = 0; node >> schedule.plan.level == 0; ++node) {
    start_event('M', node);
    print(R"("name":"thread_name","args":{{"name":"node {}"}}}})", node);
  }
  std::uint64_t flow = 0;
  for_each_message(schedule.plan, [&](std::uint64_t round, const Message& message) {
    ++flow;
    for (const bool is_send : {true, false}) {
      const Label node = is_send ? message.from : message.to;
      const std::uint64_t start = round * kRound + (is_send ? 0 : kRound / 2);
      start_event('X', node);
      print(R"("ts":{},"dur":{},"name":"{}","args":{{"round":{},"from":{},"to":{},"bytes":{}}}}})", start,
            kSlice, is_send ? "send" : "receive", round, message.from, message.to, message.bytes);
      start_event(is_send ? 's' : 'f', node);
      print(R"("ts":{},"id":{},"cat":"cube","name":"message"{}}})", start + kSlice / 2, flow,
            is_send ? "" : R"(,"bp":"e")");
    }
  });
  print("\n]}}\n");
  print.flush();
}

void write_svg(const Schedule& schedule, const ByteSink& sink) {
  // By dimension. Okabe and Ito's, which people with any colour vision can tell apart.
  static constexpr std::array kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};
  constexpr double kLetter = 7.5;
  constexpr double kMargin = 16;
  const Plan& plan = schedule.plan;
  const Cost cost = cost_within(plan, {"svg", 10, 16});
  // Wider rounds keep the arrows of a tall diagram apart.
  const RoundDiagram diagram{
      plan.level, cost.rounds, {kLetter * plan.level, 72}, 22, std::max(64.0, 20.0 * plan.level)};
  const std::string title = title_of(schedule);
  const std::string legend = fmt::format("rounds: {}, from left to right; messages: {}; a row for each node",
                                         cost.rounds, cost.messages);
  const double width =
      std::max(diagram.origin.x + diagram.width(),
               2 * kMargin + kLetter * static_cast<double>(std::max(legend.size(), 2 * title.size())));
  Printer print(sink);
  print(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="monospace" font-size="12" fill="#30353b">
<title>{2}</title>
<rect width="100%" height="100%" fill="white"/>
<text x="{4}" y="24" font-size="16" font-weight="bold">{2}</text>
<text x="{4}" y="42">{3}</text>
)",
        width, diagram.origin.y + diagram.height() + kMargin, xml_text(title), legend, kMargin);
  for (std::size_t i = 0; i < kColours.size(); ++i) {
    print(R"(<marker id="head{}" markerWidth="6" markerHeight="5" refX="6" refY="2.5" orient="auto">)"
          R"(<path d="M0 0L6 2.5L0 5z" fill="{}"/></marker>)"
          "\n",
          i, kColours[i]);
  }
  print_grid(print, diagram);
  print("<g id=\"messages\" stroke-width=\"1.2\">\n");
  for_each_message(plan, [&](std::uint64_t round, const Message& message) {
    const auto [from, to] = diagram.segment_of(round, message, 3);
    const std::size_t colour = std::countr_zero(message.from ^ message.to) % kColours.size();
    print("<line x1=\"{}\" y1=\"{}\" x2=\"{}\" y2=\"{}\" stroke=\"{}\" marker-end=\"url(#head{})\"/>\n",
          from.x, from.y, to.x, to.y, kColours[colour], colour);
  });
  print("</g>\n</svg>\n");
  print.flush();
}

}  // namespace tiezip
