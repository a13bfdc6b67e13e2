#include "exec/recursion/plain_text.hpp"

#include <map>

#include <fmt/format.h>

#include "exec/recursion/scope.hpp"
#include "rewriter/flow/term_flow.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::recursion {
namespace {

// The C++ types in which scalars are passed.
class Records {
 public:
  std::string type_of(Type scalar) {
    if (scalar.is_atom()) return class_for(scalar) + "::Atom";
    const auto [entry, is_new] = names_.try_emplace(scalar, fmt::format("Record{}", names_.size()));
    if (is_new) {
      std::string fields;
      for (std::size_t i = 0; const Type atom : scalar.leaves())
        fields += fmt::format(" {} a{};", type_of(atom), i++);
      declarations_ += fmt::format("struct {} {{{} }};\n", entry->second, fields);
    }
    return entry->second;
  }

  // The record of these atoms, or the atom itself.
  std::string join(Type scalar, const std::vector<std::string>& atoms) {
    return scalar.is_atom() ? atoms[0] : fmt::format("{}{{{}}}", type_of(scalar), fmt::join(atoms, ", "));
  }

  static std::string atom_of(Type scalar, const std::string& record, std::size_t index) {
    return scalar.is_atom() ? record : fmt::format("{}.a{}", record, index);
  }

  const std::string& declarations() const { return declarations_; }

 private:
  std::map<Type, std::string> names_;
  std::string declarations_;
};

class FunctionWriter {
 public:
  FunctionWriter(const Program& program, std::size_t number, Records& records)
      : program_(program), number_(number), definition_(program.definitions[number]), records_(records) {}

  std::string head() {
    std::vector<std::string> parameters;
    for (std::size_t i = 0; i < definition_.parameters.size(); ++i) {
      const std::string type = records_.type_of(definition_.parameters[i].type());
      parameters.push_back(definition_.is_lazy[i] ? fmt::format("Need<{}>* p{}", type, i)
                                                  : fmt::format("{} p{}", type, i));
    }
    return fmt::format("static inline {} f{}({})", records_.type_of(definition_.body.type()), number_,
                       fmt::join(parameters, ", "));
  }

  std::string body() {
    Scope scope(0);
    for (std::size_t i = 0; i < definition_.parameters.size(); ++i) {
      const Term parameter = definition_.parameters[i];
      if (definition_.is_lazy[i]) {
        cells_[parameter] = fmt::format("(*p{})", i);
      } else {
        unpack(scope, parameter, fmt::format("p{}", i));
      }
    }
    for (const Term term : terms_kept()) declare_cell(scope, term);
    give(scope, definition_.body);
    return fmt::format("{{\n{}  for (;;) {{\n{}  }}\n}}\n", declare_classes(program_.atoms), scope.take());
  }

 private:
  bool is_lazy_argument(Term user, std::size_t place) const {
    return user.is(Kind::Call) && program_.definitions[program_.callee_of(user)].is_lazy[place];
  }

  // The terms that wait in a cell until they are needed: lazy arguments, and shared calls and branches. A
  // call that is only ever the result needs none.
  std::vector<Term> terms_kept() const {
    std::vector<Term> terms = subterms(definition_.body);
    std::unordered_map<Term, int> uses;
    std::unordered_set<Term> operands;
    std::unordered_set<Term> kept;
    for (std::size_t next = terms.size(); next-- > 0;) {
      const Term term = terms[next];
      if (uses[term] > 1 && (is_branch(term) || (term.is(Kind::Call) && operands.contains(term))))
        kept.insert(term);
      const bool ends_body = is_branch(term) && !operands.contains(term) && !kept.contains(term);
      for (std::size_t i = 0; i < term.operands().size(); ++i) {
        uses[term[i]] +=
            is_branch(term) || kept.contains(term) || term.is(Kind::Call) ? 1 : std::max(uses[term], 1);
        uses[term[i]] = std::min(uses[term[i]], 2);
        if (i == 0 || !ends_body) operands.insert(term[i]);
        if (is_lazy_argument(term, i)) kept.insert(term[i]);
      }
    }
    std::erase_if(terms, [&](Term term) { return !kept.contains(term) || cells_.contains(term); });
    return terms;
  }

  // The block within `outer` that `write` makes.
  static std::string block(const Scope& outer, const std::function<void(Scope&)>& write) {
    Scope inner = outer;
    inner.take();
    write(inner);
    return fmt::format("{{\n{}    }}", inner.take());
  }

  void declare_cell(Scope& scope, Term term) {
    const std::string work =
        block(scope, [&](Scope& inner) { inner.statement("return " + packed(inner, term)); });
    const std::string name = fmt::format("c{}", cells_.size());
    scope.statement(fmt::format("auto {} = later<{}>([&] {})", name, records_.type_of(term.type()), work));
    cells_[term] = name;
  }

  static const Names& unpack(Scope& scope, Term term, const std::string& record) {
    Names names;
    for (const Type atom : term.type().leaves()) {
      names.push_back(scope.value(
          fmt::format("lane<{}>({})", class_for(atom), Records::atom_of(term.type(), record, names.size()))));
    }
    return scope.bind(term, std::move(names));
  }

  std::string packed(Scope& scope, Term term) {
    Names atoms = value(scope, term);
    const std::vector<Type> types = term.type().leaves();
    for (std::size_t i = 0; i < atoms.size(); ++i)
      atoms[i] = fmt::format("atom<{}>({})", class_for(types[i]), atoms[i]);
    return records_.join(term.type(), atoms);
  }

  Names value(Scope& scope, Term term) {
    if (const Names* known = scope.find(term)) return *known;
    if (cells_.contains(term)) return unpack(scope, term, scope.value(cells_[term] + ".get()"));
    if (term.is(Kind::Call)) return unpack(scope, term, scope.value(call(term, arguments(scope, term))));
    if (is_branch(term)) {
      const std::string chosen = fmt::format("b{}", branches_++);
      scope.statement(fmt::format("{} {}", records_.type_of(term.type()), chosen));
      branch(scope, term, chosen + " = ",
             [&](Scope& inner, Term arm) { inner.statement(chosen + " = " + packed(inner, arm)); });
      return unpack(scope, term, chosen);
    }
    const Names names = scope.compute(term, [&](Term operand) { return value(scope, operand); });
    if (term.is(Kind::Apply) && term.type() == Base::Int) scope.statement("require_fit(as_int)");
    return names;
  }

  // `use` is what to do with the answer of an && or || that its first operand settles.
  void branch(Scope& scope, Term term, const std::string& use, const std::function<void(Scope&, Term)>& arm) {
    const native::Name condition = value(scope, term[0]).front();
    const auto side = [&](Op settled, Term taken) {
      if (term.is(settled)) return fmt::format("{{ {}{}; }}", use, settled == Op::Or ? 1 : 0);
      return block(scope, [&](Scope& inner) { arm(inner, taken); });
    };
    const std::string then = side(Op::Or, term[1]);
    scope.statement(
        fmt::format("if ({}[0]) {} else {}", condition, then, side(Op::And, term.operands().back())));
  }

  std::vector<std::string> arguments(Scope& scope, Term call) {
    std::vector<std::string> texts;
    for (std::size_t i = 0; i < call.operands().size(); ++i)
      texts.push_back(is_lazy_argument(call, i) ? "&" + cells_.at(call[i]) : packed(scope, call[i]));
    scope.value("require_room()");
    return texts;
  }

  std::string call(Term term, const std::vector<std::string>& arguments) const {
    return fmt::format("f{}({})", program_.callee_of(term), fmt::join(arguments, ", "));
  }

  // A call of the function itself goes round the loop, unless it is passed a cell of this round.
  bool loops(Term call) const {
    for (std::size_t i = 0; i < call.operands().size(); ++i) {
      if (is_lazy_argument(call, i) && !cells_.at(call[i]).starts_with("(*p")) return false;
    }
    return program_.callee_of(call) == number_;
  }

  void give(Scope& scope, Term term) {
    const bool is_fresh = !scope.find(term) && !cells_.contains(term);
    if (is_fresh && is_branch(term))
      return branch(scope, term, "return ", [&](Scope& inner, Term arm) { give(inner, arm); });
    if (!is_fresh || !term.is(Kind::Call)) return scope.statement("return " + packed(scope, term));
    std::vector<std::string> texts = arguments(scope, term);
    if (!loops(term)) return scope.statement("return " + call(term, texts));
    for (std::string& text : texts) text = scope.value(text);
    for (std::size_t i = 0; i < texts.size(); ++i) scope.statement(fmt::format("p{} = {}", i, texts[i]));
    scope.statement("continue");
  }

  const Program& program_;
  std::size_t number_;
  const Definition& definition_;
  Records& records_;
  std::unordered_map<Term, std::string> cells_;
  int branches_ = 0;
};

std::string kernel_of(const Program& program, std::size_t number, Records& records) {
  const Definition& definition = program.definitions[number];
  std::size_t columns = 0;
  const auto next_atoms = [&](Type scalar) {
    std::vector<std::string> atoms;
    for (const Type atom : scalar.leaves())
      atoms.push_back(fmt::format("column<{}>(own, {})[i]", class_for(atom), columns++));
    return atoms;
  };
  std::vector<std::string> arguments;
  for (const Term parameter : definition.parameters)
    arguments.push_back(records.join(parameter.type(), next_atoms(parameter.type())));
  std::string stores;
  for (std::size_t i = 0; const std::string& place : next_atoms(definition.body.type()))
    stores += fmt::format("    {} = {};\n", place, Records::atom_of(definition.body.type(), "result", i++));
  return fmt::format(
      "KERNEL(plain_{0}) {{\n  return for_each(first, end, [=](long i) {{\n"
      "    const auto result = f{0}({1});\n{2}  }});\n}}\n",
      number, fmt::join(arguments, ", "), stores);
}

}  // namespace

std::string plain_text(const Program& program) {
  Records records;
  std::string heads;
  std::string bodies;
  for (std::size_t number = 0; number < program.definitions.size(); ++number) {
    FunctionWriter writer(program, number, records);
    heads += writer.head() + ";\n";
    bodies += writer.head() + " " + writer.body();
    if (std::ranges::count(program.definitions[number].is_lazy, true) == 0)
      bodies += kernel_of(program, number, records);
  }
  return records.declarations() + heads + bodies;
}

}  // namespace tiezip::recursion
