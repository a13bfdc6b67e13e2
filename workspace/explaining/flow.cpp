#include "workspace/explaining/flow.hpp"

#include <fmt/format.h>

#include "rewriter/flow/term_flow.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

std::string edge_label(const flow::Node& user, std::size_t operand) {
  constexpr std::array kOfBranch{"if", "then", "else"};
  return user.role == flow::Role::Branch && (operand == 0 || user.operands.size() == 3) ? kOfBranch[operand]
                                                                                        : "";
}

FlowGraph drawing_of(const flow::Graph& graph, const flow::Facts& facts) {
  FlowGraph drawing{.name = graph.name, .result = graph.result, .grain = facts.grain};
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    const flow::Node& node = graph.nodes[i];
    drawing.nodes.push_back({node.role, node.label, facts.is_needed[i]});
    for (std::size_t k = 0; k < node.operands.size(); ++k)
      drawing.edges.push_back({node.operands[k], i, edge_label(node, k)});
  }
  for (const flow::Group& group : facts.groups) {
    ++drawing.call_groups;
    for (const std::size_t call : group) drawing.nodes[call].group = drawing.call_groups;
  }
  return drawing;
}

// The number of the graph that shows the function: its own, unless it only hands its parameters to another.
std::size_t own_graph(const TermFlow& flow, const Abstraction& function) {
  const Term body = function.body;
  const bool only_names = body.is(Kind::Call) && !body.function().is_quantified() &&
                          std::ranges::equal(body.operands(), function.parameters);
  return only_names ? flow.number_of(body.function()) : 0;
}

std::string dot_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c == '\n' ? "\\n" : c == '&' ? "&amp;" : std::string(1, c);
  }
  return quoted + '"';
}

std::string node_attributes(const FlowNode& node) {
  constexpr std::array kShapes{"invhouse", "plaintext", "ellipse", "diamond", "box"};
  constexpr int kColours = 12;
  std::string text =
      fmt::format("label={}, shape={}",
                  dot_string(node.group ? fmt::format("{}\ngroup {}", node.label, *node.group) : node.label),
                  kShapes[static_cast<std::size_t>(node.role)]);
  if (node.is_strict) text += ", penwidth=2.5";
  if (node.group)
    text += fmt::format(", style=filled, fillcolor=\"/set312/{}\"", (*node.group - 1) % kColours + 1);
  return text;
}

}  // namespace

std::vector<FlowGraph> flow_graphs(const Spec& spec, const std::string& expression,
                                   std::optional<Type> element) {
  TermStore store;
  Specialiser specialiser(spec, store, Purpose::Proving);
  const Abstraction function = specialiser.generic_function(expression, element);
  const TermFlow flow(function);
  std::vector<FlowGraph> graphs;
  for (std::size_t i = own_graph(flow, function); i < flow.program().size(); ++i)
    graphs.push_back(drawing_of(flow.program()[i], flow.facts()[i]));
  return graphs;
}

std::string to_dot(std::span<const FlowGraph> graphs) {
  std::string text = "digraph flow {\n  labelloc=t;\n";
  const auto out = std::back_inserter(text);
  for (std::size_t g = 0; g < graphs.size(); ++g) {
    const FlowGraph& graph = graphs[g];
    fmt::format_to(out, "  subgraph cluster_{} {{\n    label={};\n", g,
                   dot_string(fmt::format("{}\ngrain {:.2f}", graph.name, graph.grain)));
    for (std::size_t i = 0; i < graph.nodes.size(); ++i)
      fmt::format_to(out, "    f{}_{} [{}];\n", g, i, node_attributes(graph.nodes[i]));
    for (const FlowEdge& edge : graph.edges) {
      fmt::format_to(out, "    f{0}_{1} -> f{0}_{2}{3};\n", g, edge.from, edge.to,
                     edge.label.empty() ? "" : " [label=" + dot_string(edge.label) + "]");
    }
    fmt::format_to(out,
                   "    f{0}_result [label=\"result\", shape=house];\n    f{0}_{1} -> f{0}_result;\n  }}\n",
                   g, graph.result);
  }
  return text + "}\n";
}

FlowSummary flow_summary(const Abstraction& function) {
  const TermFlow flow(function);
  FlowSummary summary;
  for (Term body = function.body; body.is(Kind::Call) && !body.function().is_quantified();
       body = body.function().equations()[0].body) {
    if (const std::size_t groups = flow.facts_of(body.function()).groups.size(); groups > 0)
      summary.call_groups = groups;
    if (summary.call_groups || body.function().equations().size() > 1) break;
  }
  if (!function.body.type().is_scalar() || !first_partial_in({&function.body, 1})) return summary;
  const flow::Facts& facts = flow.facts()[own_graph(flow, function)];
  summary.strict.emplace(facts.is_needed.begin(), facts.is_needed.begin() + std::ssize(function.parameters));
  summary.grain = facts.grain;
  return summary;
}

}  // namespace tiezip
