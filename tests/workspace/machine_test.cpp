#include <set>

#include "exec/export/round_diagram.hpp"
#include "rewriter/base/error.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "workspace/run.hpp"
#include "workspace/specs.hpp"
#include "workspace/views/decomposition.hpp"
#include "workspace/views/flow_layout.hpp"
#include "workspace/views/list_functions.hpp"
#include "workspace/views/narration.hpp"

namespace tiezip {
namespace {

using Texts = std::vector<std::string>;

const Spec& paper() {
  static const auto spec = open_spec(test::source_path("library/paper.pwl"));
  return *spec;
}

Texts values_at(const Recording& run, std::size_t frame) {
  Texts values;
  for (Label node = 0; node < run.nodes(); ++node) values.push_back(run.value(frame, node));
  return values;
}

Texts names_in(const DecompositionStep& step) {
  Texts names;
  for (const auto& factor : step.factors) names.push_back(factor.name + ": " + factor.rounds);
  return names;
}

}  // namespace

TEST_CASE("a recording has each round of the paper's run of sms", "[machine]") {
  const Recording run = record_run(paper(), {"sms", "", {"4 1 3 7"}});
  REQUIRE(run.rounds() == 4);
  CHECK(run.bound == 4);
  CHECK(values_at(run, 0) == Texts{"4", "1", "3", "7"});
  CHECK(values_at(run, 1) == Texts{"4", "7", "3", "1"});
  CHECK(values_at(run, 2) == Texts{"49", "4", "3", "1"});
  CHECK(values_at(run, 3) == Texts{"53", "53", "4", "4"});
  CHECK(values_at(run, 4) == Texts{"57", "57", "57", "57"});
  CHECK(narrate_round(run, 2) == "Round 2 of 4 (bound 4), top-down: 2 messages across bit 0");
  CHECK(narrate_traffic(run, 2) == Texts{"⇄ 1", "⇄ 0", "", ""});
  CHECK(run.texts[run.frames[2].nodes[0].function] == "sms");
  CHECK(run.texts[run.frames[2].nodes[3].function].empty());
  CHECK(narrate_result(run) == "4 rounds and 14 messages give [57, 57, 57, 57]");
}

TEST_CASE("a recording shows swaps, several lists, and runs with no round", "[machine]") {
  const Recording swap = record_run(paper(), {"inv", "", {"0 1 2 3"}});
  REQUIRE(swap.rounds() == 2);
  CHECK(values_at(swap, 2) == Texts{"0", "2", "1", "3"});
  const auto spec = test::spec_from("import \"paper.pwl\"\nboth p q = (rev p, sum q)\n");
  CHECK(record_run(*spec, {"both", "", {"1 2", "3 4"}}).result == "([2, 1], [7, 7])");
  const Recording local = record_run(*spec, {"square", "f64", {"1.5 2"}});
  CHECK(local.rounds() == 0);
  CHECK(local.result == "[2.25, 4.0]");
  CHECK(values_at(local, 0) == Texts{"2.25", "4.0"});
  CHECK(values_at(record_run(*spec, {"sms", "", {"7"}}), 0) == Texts{"49"});
}

TEST_CASE("each node shows its own function, though another does just the same", "[machine]") {
  const auto functions_at = [](const Recording& run, std::size_t frame) {
    Texts functions;
    for (const RecordedNode& node : run.frames.at(frame).nodes) functions.push_back(run.texts[node.function]);
    return functions;
  };
  const Recording run = record_run(paper(), {"sms", "", {"1 2 3 4 5 6 7 8"}});
  CHECK(functions_at(run, 4) == Texts{"sms", "sms", "sum", "sum", "sum", "sum", "sum", "sum"});
  CHECK(functions_at(run, 5) == Texts{"sms", "sms", "sms", "sms", "sum", "sum", "sum", "sum"});
  CHECK(functions_at(run, 6) == Texts(8, "sms"));
  const Recording chain = record_run(paper(), {"sum . sms", "", {"1 2 3 4"}});
  CHECK(functions_at(chain, 3) == Texts{"sms", "sms", "sum", "sum"});
  CHECK(functions_at(chain, 5) == Texts(4, "sum"));
}

TEST_CASE("a recorded run has the rounds of one that is not watched", "[machine]") {
  for (const char* function :
       {"sms", "sum . sms", "rev . sms . inv", "FFT' . FFT", "rr . max . rr'", "ls . sum"}) {
    CAPTURE(function);
    const Texts values = sample_values(paper(), {function}, 3, 1);
    GivenData lists;
    for (const std::string& text : values) lists.emplace_back(DataText{text, "a list"});
    RunRequest plain{.function = function, .engine = Engine::Cube};
    plain.data = std::move(lists);
    CHECK(record_run(paper(), {function, "", values}).rounds() ==
          run_function(paper(), plain).traffic->rounds);
  }
}

TEST_CASE("a brief value keeps its magnitude", "[machine]") {
  CHECK(brief_value("1.2246467991473532e-16 - 0.70710678i") == "1.225e-16 - 0.7071i");
  CHECK(brief_value("21 + 0i; (123456789, -1/3)") == "21; (123456789, -1/3)");
  CHECK(brief_value("1 + 0.001i") == "1 + 0.001i");
}

TEST_CASE("a recording refuses what it cannot show", "[machine]") {
  CHECK_THROWS_WITH(record_run(paper(), {"sum", "", {"1 2 3"}}), Catch::Contains("the list"));
  CHECK_THROWS_WITH(record_run(paper(), {"sum", "", sample_values(paper(), {"sum"}, 11, 0)}),
                    Catch::Contains("at most 1024"));
  const std::atomic<bool> cancelled = true;
  CHECK_THROWS_AS(record_run(paper(), {"sum", "", {"1 2"}, &cancelled}), Stopped);
  CHECK_THROWS_AS(decompose(paper(), "sms", &cancelled), Stopped);
}

TEST_CASE("sample values suit the function", "[machine]") {
  const auto spec = test::spec_from(
      "import \"paper.pwl\"\nturn : [(bool, (i8, f64))]^n -> [(bool, (i8, f64))]^n\nturn p = rev p\n");
  for (const char* function : {"turn", "fft", "max"}) {
    CAPTURE(function);
    for (const int level : {0, 1, 8})
      CHECK(record_run(*spec, {function, "", sample_values(*spec, {function}, level, 1)}).level == level);
  }
  Budget budget;
  const Texts offered = functions_to_offer(*spec, budget);
  CHECK(offered.front() == "turn");
  CHECK(std::ranges::count(offered, "fft") == 1);
  CHECK(std::ranges::count(offered, "square") == 0);
}

TEST_CASE("the measured rounds are those of the theory", "[machine]") {
  int next = 0;
  measure_rounds(paper(), {"sum"}, [&](const MeasuredRounds& point) {
    CHECK(point.level == next);
    CHECK(point.rounds == next);
    CHECK(point.bound == 2 * next++);
  });
  CHECK(next == Recording::kTopLevel + 1);
}

TEST_CASE("a decomposition has each theorem with its verdict", "[machine]") {
  const Decomposition sms = decompose(paper(), "sms");
  REQUIRE(sms.steps.size() == 2);
  CHECK(sms.definition == "sms = HDF (|) square sms sum ge le (+) (+)");
  CHECK(names_in(sms.steps[0]) == Texts{"sms_up: n", "sms_down: n"});
  CHECK(sms.steps[0].finding.checked_to == 6);

  const Decomposition fft = decompose(paper(), "fft");
  REQUIRE(fft.steps.size() == 3);
  CHECK(fft.steps[1].theorem == "Theorem 10");
  CHECK(names_in(fft.steps[1]) == Texts{"fft_up: n", "inv: 2 * (n // 2)", "id: 0"});
  for (const DecompositionStep& step : fft.steps) CHECK(step.finding.verdict == Verdict::Proved);

  const auto mixed =
      test::spec_from("f = HDF (|) id g f (+) (-) (+) (-)\ng = CDF (><) id f g (+) (-) (*) (+)\n");
  const Decomposition family = decompose(*mixed, "f");
  REQUIRE(family.steps.size() == 2);
  CHECK(family.steps[0].factors.size() == 3);
  CHECK(family.steps[1].claim == "f takes at most 4 * n rounds on 2^n nodes");

  CHECK(decompose(paper(), "sum . rev").steps.size() == 4);
  CHECK(decompose(paper(), "gray").steps.empty());
  CHECK(grounds_of({.verdict = Verdict::Checked, .checked_to = 3}).find("Proved") == std::string::npos);
}

TEST_CASE("the diagram finds what it placed, and thinning keeps each pair of bands", "[machine]") {
  const RoundDiagram diagram = RoundDiagram::fitted(10, 20, {50, 40}, 700, 512);
  CHECK(diagram.node_at(diagram.y_of(777)) == 777);
  CHECK(diagram.station_at(diagram.segment_of(6, {1, 3}).to.x) == 7);
  CHECK(diagram.nodes_within(-1e9, 1e9).end == 1024);
  std::vector<Message> messages;
  for (Label node = 0; node < 1024; ++node) messages.push_back({node, node ^ Label{1} << node * 7 % 10});
  const auto bands = [](const std::vector<Message>& some) {
    std::set<std::pair<Label, Label>> pairs;
    for (const Message message : some) pairs.emplace(message.from / 8, message.to / 8);
    return pairs;
  };
  const std::vector<Message> kept = diagram.thinned(messages, 4);
  CHECK(bands(kept) == bands(messages));
  CHECK(kept.size() == bands(kept).size());
}

TEST_CASE("a flow graph's edges run down, and nothing covers a box", "[machine]") {
  const auto spec = open_spec(test::source_path("tests/specs/recursion.pwl"));
  std::vector<FlowGraph> graphs = flow_graphs(paper(), "sms");
  for (const char* function : {"tak", "queens", "choose", "pick"})
    std::ranges::move(flow_graphs(*spec, function), std::back_inserter(graphs));
  for (const FlowGraph& graph : graphs) {
    CAPTURE(graph.name);
    Budget budget;
    const FlowLayout layout = lay_out_flow(graph, budget);
    REQUIRE(layout.routes.size() == graph.edges.size() + 1);
    const auto boxes_over = [&](FlowLayout::Point point) {
      return std::ranges::count_if(layout.boxes, [&](const FlowLayout::Box& box) {
        return std::abs(point.x - box.centre.x) <= box.width / 2 + 1 &&
               std::abs(point.y - box.centre.y) <= FlowLayout::kBoxHeight / 2 + 1;
      });
    };
    for (const FlowLayout::Box& box : layout.boxes) {
      CHECK(boxes_over({box.centre.x - box.width / 2, box.centre.y}) == 1);
      CHECK(box.centre.x + box.width / 2 <= layout.width + 1);
    }
    for (const auto& route : layout.routes) {
      CHECK(std::ranges::is_sorted(route, {}, &FlowLayout::Point::y));
      for (std::size_t i = 0; i < route.size(); ++i)
        CHECK(boxes_over(route[i]) == (i == 0 || i + 1 == route.size() ? 1 : 0));
    }
  }
}

}  // namespace tiezip
