#include "exec/recursion/wide_text.hpp"

#include <fmt/format.h>

#include "exec/recursion/scope.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::recursion {
namespace {

// A group's batch holds, for each vector of callers in turn, the calls of each site in turn. A later kernel
// finds the results by working out the same conditions again.
class KernelWriter {
 public:
  KernelWriter(const Program& program, std::size_t number, const FlatBody& body, int lane_bits)
      : program_(program), number_(number), body_(body), scope_(lane_bits) {}

  std::string phase(std::size_t phase) {
    std::size_t column = bind_parameters();
    for (std::size_t group = 0; group < phase; ++group) unpack_results(group);
    if (phase < body_.groups.size()) {
      pack_arguments(phase);
    } else {
      const Names results = value(body_.result);
      for (std::size_t i = 0; const Type atom : body_.result.type().leaves())
        scope_.statement(fmt::format("put<{}>({} + i, {})", class_for(atom), pointer("own", column++, atom),
                                     results[i++]));
    }
    return finish("wide", phase);
  }

  std::string summing(std::size_t group) {
    bind_parameters();
    if (sums_alone()) find_constant_parameters();
    pack_arguments(group);
    if (group > 0) return finish("sum", group);
    const Type type = body_.own_part.type();
    preamble_ += fmt::format("  {}::V sums{{}};\n", class_for(type));
    scope_.statement(fmt::format("sums = as_{}.add(sums, only({}, live))", type.to_string(),
                                 value(body_.own_part).front()));
    ending_ += "  add_lanes(*total, sums);\n";
    return finish("sum", group);
  }

 private:
  // Whether no other function's calls are in the same sums as this one's.
  bool sums_alone() const {
    const auto calls_this = [&](Term term) {
      return term.is(Kind::Call) && program_.callee_of(term) == number_;
    };
    for (std::size_t other = 1; other < program_.definitions.size(); ++other) {
      if (other != number_ && std::ranges::any_of(subterms(program_.definitions[other].body), calls_this))
        return false;
    }
    return body_.groups.size() == 1 && body_.groups[0].callee == number_;
  }

  // All environments of such a sum come from one, so they agree in a parameter that every call passes on.
  void find_constant_parameters() {
    const std::vector<Term>& parameters = program_.definitions[number_].parameters;
    for (std::size_t i = 0, column = 0; i < parameters.size();
         column += parameters[i++].type().leaves().size()) {
      const Type type = parameters[i].type();
      const auto passes_on = [&](const Site& site) { return site.arguments[i] == parameters[i]; };
      if (!type.is_in({kIntegers, kRealFloats}) || !std::ranges::all_of(body_.groups[0].sites, passes_on))
        continue;
      constant_columns_.insert(column);
      const std::string from = pointer("own", column, type);
      ending_ += fmt::format("  fill<{}>({}, k0, {}[first]);\n", class_for(type),
                             pointer("groups + 0", column, type), from);
    }
  }

  // Returns how many columns they take.
  std::size_t bind_parameters() {
    std::size_t column = 0;
    for (const Term parameter : program_.definitions[number_].parameters) {
      Names names;
      for (const Type atom : parameter.type().leaves()) {
        names.push_back(fmt::format("in.a{}", column));
        fields_ += fmt::format(" decltype({}::load(nullptr)) a{};", class_for(atom), column);
        loads_ += fmt::format("{}::load({} + i), ", class_for(atom), pointer("own", column++, atom));
      }
      scope_.bind(parameter, std::move(names));
    }
    return column;
  }

  std::string finish(std::string_view kind, std::size_t phase) {
    for (std::size_t group = 0; group <= phase; ++group) preamble_ += fmt::format("  long k{} = 0;\n", group);
    return fmt::format(
        "KERNEL({0}_{1}_{2}) {{\n{3}  struct In {{{4} }};\n"
        "  const auto load = [&](long i) INLINED {{ return In{{{5}}}; }};\n"
        "  const bool fits = for_vectors(first, end, load, [&](long i, In in, unsigned live) INLINED {{\n"
        "{6}{7}    return as_int.faults;\n  }});\n{8}  return fits ? k{2} : kOverflow;\n}}\n",
        kind, number_, phase, preamble_, fields_, loads_, declare_classes(program_.atoms), scope_.take(),
        ending_);
  }

  std::string pointer(const std::string& batch, std::size_t column, Type atom) {
    const std::string expression = fmt::format("column<{}>({}, {})", class_for(atom), batch, column);
    const auto [entry, is_new] = pointers_.try_emplace(expression, fmt::format("c{}", pointers_.size()));
    if (is_new) preamble_ += fmt::format("  auto* const {} = {};\n", entry->second, expression);
    return entry->second;
  }

  std::string place_in(std::size_t group, std::size_t column, Type atom) {
    return fmt::format("{} + k{}", pointer(fmt::format("groups + {}", group), column, atom), group);
  }

  Names value(Term term) {
    if (const Names* known = scope_.find(term)) return *known;
    return scope_.compute(term, [&](Term operand) { return value(operand); });
  }

  native::Name lanes_of(const Site& site) {
    return scope_.value(fmt::format("lanes_of({}) & live", value(site.is_made).front()));
  }

  void pass(std::size_t group, const native::Name& lanes) {
    scope_.statement(fmt::format("k{} += __builtin_popcount({})", group, lanes));
  }

  void pack_arguments(std::size_t group) {
    for (const Site& site : body_.groups[group].sites) {
      const native::Name lanes = lanes_of(site);
      std::size_t column = 0;
      for (const Term argument : site.arguments) {
        if (constant_columns_.contains(column)) {
          ++column;
          continue;
        }
        const Names names = value(argument);
        for (std::size_t i = 0; const Type atom : argument.type().leaves()) {
          const native::Name packed = scope_.value(fmt::format("pack({}, {})", names[i++], lanes));
          scope_.statement(
              fmt::format("put<{}>({}, {})", class_for(atom), place_in(group, column++, atom), packed));
        }
      }
      pass(group, lanes);
    }
  }

  void unpack_results(std::size_t group) {
    const std::size_t columns = program_.columns_of(body_.groups[group].callee).size();
    for (const Site& site : body_.groups[group].sites) {
      const native::Name lanes = lanes_of(site);
      const std::vector<Type> atoms = site.result.type().leaves();
      Names names;
      for (const Type atom : atoms) {
        const std::string place = place_in(group, columns - atoms.size() + names.size(), atom);
        names.push_back(fmt::format("r{}", results_++));
        scope_.statement(fmt::format("const auto {} = unpack({}::load({}), {})", names.back(),
                                     class_for(atom), place, lanes));
      }
      scope_.bind(site.result, std::move(names));
      pass(group, lanes);
    }
  }

  const Program& program_;
  std::size_t number_;
  const FlatBody& body_;
  Scope scope_;
  std::map<std::string, std::string> pointers_;
  std::string preamble_;
  std::string fields_;
  std::string loads_;
  std::string ending_;
  std::set<std::size_t> constant_columns_;
  int results_ = 0;
};

}  // namespace

std::string wide_text(const Program& program, std::size_t number, const FlatBody& body, int lane_bits) {
  std::string text;
  for (std::size_t phase = 0; phase <= body.groups.size(); ++phase)
    text += KernelWriter(program, number, body, lane_bits).phase(phase);
  return text;
}

std::string sum_text(const Program& program, std::size_t number, const FlatBody& body, int lane_bits) {
  std::string text;
  for (std::size_t group = 0; group < body.groups.size(); ++group)
    text += KernelWriter(program, number, body, lane_bits).summing(group);
  return text;
}

}  // namespace tiezip::recursion
