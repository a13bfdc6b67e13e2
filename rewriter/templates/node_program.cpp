#include "rewriter/templates/node_program.hpp"

#include <map>

#include <fmt/format.h>

#include "rewriter/templates/cost.hpp"
#include "rewriter/templates/local.hpp"
#include "rewriter/templates/source_writer.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

constexpr const char* kPreamble =
    R"(-- Node i of the n-cube holds element i. A procedure works on the subcube of label bits lo to hi, and on x.
-- Each send goes to the neighbour across one bit d, and takes one round with the receive that it meets.
)";
constexpr const char* kPositions =
    R"(-- pos is the number in bits lo to hi of i, size is 2^(hi - lo + 1), and root(m) is the root of unity of order m.
)";
constexpr const char* kInv = R"(
procedure INV(lo, hi)
  while lo < hi
    if bit lo of i != bit hi of i
      send x across lo            -- first round
      receive x across hi         -- second round
    else
      receive y across lo
      send y across hi
    lo := lo + 1; hi := hi - 1
)";

constexpr const char* kRoute = R"(
-- A Benes network. Each node's settings depend on f and n alone, and are worked out before the run.
procedure ROUTE(f)
  for d in n - 1, ..., 1, 0, 1, ..., n - 1
    if the setting for f in this round says so
      send x across d
      receive x across d
)";

class ProgramWriter {
 public:
  explicit ProgramWriter(TermStore& store) : store_(store) {}

  std::string write(const Analysis& analysis) {
    std::string main = "\nprocedure main\n  lo := 0; hi := n - 1\n";
    std::unordered_map<Term, std::string> names;
    for (const Term parameter : analysis.function.parameters) names[parameter] = parameter.name() + "[i]";
    for (const TemplateCall& call : analysis.calls) {
      main += assignment("  ", "x", call.argument, names);
      for (const Family& phase : phases_of(call.factors)) {
        const bool is_routed = std::ranges::any_of(phase.members, is_cross);
        main += is_routed ? routing(phase) : invocation("  ", phase.root, procedures_for(phase));
      }
      names[call.call] =
          &call == &analysis.calls.back() ? "x" : fmt::format("r{}", &call - analysis.calls.data() + 1);
      if (names[call.call] != "x") main += fmt::format("  {} := x\n", names[call.call]);
    }
    const bool has_several = analysis.body.is(Kind::Tuple) && !analysis.body.is_lifted();
    main += assignment("  ", "result[i]",
                       has_several ? store_.lifted_tuple(leaves_of(analysis.body)) : analysis.body, names);
    return fmt::format("{}{}{}{}{}{}", kPreamble, uses_position_ ? kPositions : "", main, procedures_,
                       uses_inv_ ? kInv : "", uses_route_ ? kRoute : "");
  }

 private:
  static std::vector<Term> leaves_of(Term body) {
    if (!body.is(Kind::Tuple) || body.is_lifted()) return {body};
    std::vector<Term> leaves;
    for (const Term part : body.operands()) std::ranges::copy(leaves_of(part), std::back_inserter(leaves));
    return leaves;
  }

  std::string position_text(Term positional) {
    uses_position_ = true;
    if (positional.is(Kind::Iota)) return "pos";
    if (positional.is(Kind::Len))
      return positional[0].level().offset == 0
                 ? "size"
                 : fmt::format("({} * size)", 1 << positional[0].level().offset);
    return positional.is(Kind::Roots) ? "root(size)^pos" : "root(2 * size)^pos";
  }

  // Nothing if the target has that value already.
  std::string assignment(const std::string& indent, const std::string& target, Term local,
                         const std::unordered_map<Term, std::string>& names) {
    const Term element = element_term(store_, local, [&](Term leaf) {
      return store_.variable(is_positional(leaf) ? position_text(leaf) : names.at(leaf),
                             leaf.type().element());
    });
    const SharedText value =
        shared_source(element, {}, [](std::size_t number) { return fmt::format("u{}", number); });
    std::string text;
    for (std::string binding : value.bindings) text += indent + binding.insert(binding.find('='), ":") + "\n";
    return value.text == target ? text : fmt::format("{}{}{} := {}\n", text, indent, target, value.text);
  }

  std::string invocation(const std::string& indent, const FamilyCall& callee,
                         const std::vector<std::string>& names) {
    if (callee.form == FamilyCall::Form::Id) return "";
    uses_inv_ = uses_inv_ || callee.form == FamilyCall::Form::Inv;
    return fmt::format("{}{}(lo, hi)\n", indent,
                       callee.form == FamilyCall::Form::Inv ? "INV" : names[callee.member]);
  }

  std::string routing(const Family& permutation) {
    uses_route_ = true;
    return fmt::format("  ROUTE({})\n", permutation.members[permutation.root.member].name);
  }

  // What the node on one side of the bit does for a pair of adjusters.
  std::string adjustment(const std::array<Abstraction, 2>& pair, std::size_t side) {
    std::string text;
    if (reads_parameter(store_, pair[1 - side], side)) text += "    send x across d\n";
    if (reads_parameter(store_, pair[side], 1 - side)) text += "    receive y across d\n";
    if (is_projection(store_, pair[side], side)) return text;
    const std::vector<Term>& parameters = pair[side].parameters;
    return text +
           assignment("    ", "x", pair[side].body, {{parameters[side], "x"}, {parameters[1 - side], "y"}});
  }

  std::vector<std::string> procedures_for(const Family& phase) {
    std::vector<std::string> names;
    for (const Member& member : phase.members) {
      const int number = ++name_counts_[member.name];
      names.push_back(number == 1 ? member.name : member.name + std::to_string(number));
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
      const Member& member = phase.members[i];
      procedures_ +=
          fmt::format("\nprocedure {}(lo, hi)\n  if lo > hi\n{}    return\n  {}\n", names[i],
                      assignment("    ", "x", member.t.body, {{member.t.parameters[0], "x"}}),
                      member.split == Constructor::Tie ? "d := hi; hi := hi - 1" : "d := lo; lo := lo + 1");
      for (const std::size_t side : {0, 1}) {
        std::string branch = adjustment({member.g, member.h}, side);
        branch += invocation("    ", side == 0 ? member.f0 : member.f1, names);
        branch += adjustment({member.k, member.j}, side);
        procedures_ +=
            (side == 0 ? "  if bit d of i = 0\n" : "  else\n") + (branch.empty() ? "    rest\n" : branch);
      }
    }
    return names;
  }

  TermStore& store_;
  std::string procedures_;
  std::map<std::string, int> name_counts_;
  bool uses_position_ = false;
  bool uses_inv_ = false;
  bool uses_route_ = false;
};

}  // namespace

std::string node_program(TermStore& store, const Analysis& analysis) {
  return ProgramWriter(store).write(analysis);
}

}  // namespace tiezip
