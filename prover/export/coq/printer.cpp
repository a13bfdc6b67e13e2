#include "prover/export/coq/printer.hpp"

#include <bit>
#include <utility>

#include <fmt/format.h>

#include "prover/export/coq/library.hpp"
#include "prover/export/coq/operators.hpp"
#include "prover/export/size_limit.hpp"
#include "prover/kernel/polynomial.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::coq {
namespace {

enum class Binds { Loosely, AsApplication, AsAtom };

struct Text {
  std::string text;
  Binds binds = Binds::AsAtom;

  std::string within(Binds context) const { return binds < context ? "(" + text + ")" : text; }
};

Text applied(std::string head, std::span<const Text> arguments) {
  for (const Text& argument : arguments) head += " " + argument.within(Binds::AsAtom);
  return {std::move(head), Binds::AsApplication};
}

Text applied(std::string head, std::initializer_list<Text> arguments) {
  return applied(std::move(head), std::span(arguments));
}

Text integer(const Integer& value) {
  return {value.to_string(), value.sign() < 0 ? Binds::Loosely : Binds::AsAtom};
}

// Tuples are pairs that nest to the left.
Text field(Text tuple, std::size_t index, std::size_t count) {
  for (std::size_t i = index + 1; i < count; ++i) tuple = applied("fst", {tuple});
  return index == 0 ? tuple : applied("snd", {tuple});
}

std::string describe_type(Type atom) {
  const std::string name = atom.to_string();
  if (atom.is_in(kFloats)) return name + ": nothing is assumed of its numbers and operators.";
  if (atom.base() == Base::Abstract) return "The element type " + name + ".";
  return name + ": any " + (atom.is_in(kFields) ? "field" : "commutative ring") + " of its characteristic.";
}

}  // namespace

class Printer::Writer {
 public:
  Writer(Printer& printer, const Shorthand& shorthand, const CallHead& head)
      : printer_(printer), shorthand_(shorthand), head_(head) {}

  Text write(Term term) {
    Text text{shorthand_ ? shorthand_(term) : ""};
    if (text.text.empty()) text = in_full(term);
    require_export_size(printer_.written_ += term.operands().empty() ? text.text.size() : 1);
    return text;
  }

 private:
  Text in_full(Term term) {
    if (is_blank(term)) return {printer_.some_value(term.type())};
    if (term.is(Kind::Variable)) return {printer_.variable(term.name())};
    if (term.is(Kind::Constant)) return constant(term);
    if (term.is(Kind::Fill)) return applied("fill", {{printer_.level(term.level())}, write(term[0])});
    if (is_length_operand(term, 0)) return applied(positions(term), {{printer_.level(term[0].level())}});
    std::vector<Text> operands;
    for (const Term operand : term.operands()) operands.push_back(write(operand));
    return term.is_lifted() ? lifted(term, std::move(operands)) : combined(term, operands);
  }

  Text lifted(Term term, std::vector<Text> operands) {
    std::vector<Text> arguments{{}};
    std::string parameters;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (!term[i].type().is_list()) continue;
      const std::string name = printer_.names.of("element", "e" + std::to_string(arguments.size()));
      arguments.push_back(std::exchange(operands[i], {name}));
      parameters += fmt::format(" ({} : {})", name, printer_.type(term[i].type().element()));
    }
    const std::size_t arity = arguments.size() - 1;
    const bool has_name =
        arity == operands.size() && (term.is(Kind::Call) || (term.is(Kind::Apply) && !term.is(Op::If)));
    arguments[0] = has_name
                       ? Text{head_of(term)}
                       : Text{"fun" + parameters + " => " + combined(term, operands).text, Binds::Loosely};
    printer_.arity_ = std::max(printer_.arity_, arity);
    return applied("map" + std::to_string(arity), arguments);
  }

  Text combined(Term term, std::span<const Text> operands) {
    const auto operand = [&](std::size_t i) { return operands[i].within(Binds::AsApplication); };
    if (term.is(Kind::Field)) return field(operands[0], term.index(), term[0].type().parts().size());
    if (term.is(Kind::Tuple)) {
      std::vector<std::string> parts;
      for (std::size_t i = 0; i < operands.size(); ++i) parts.push_back(operand(i));
      return {fmt::format("({})", fmt::join(parts, ", "))};
    }
    if (term.is(Op::If))
      return {fmt::format("If {} then {} else {}", operand(0), operand(1), operand(2)), Binds::Loosely};
    if (term.is(Kind::Apply) && !native_operator(term).infix.empty())
      return {fmt::format("{} {} {}", operand(0), native_operator(term).infix, operand(1)), Binds::Loosely};
    return applied(head_of(term), operands);
  }

  std::string head_of(Term term) {
    switch (term.kind()) {
      case Kind::Apply: return operator_of(term);
      case Kind::Single: return "sing";
      case Kind::Join: return term.is(Constructor::Tie) ? "tie" : "zip";
      case Kind::Half:
        if (term.constructor() == Constructor::Tie) return term.index() == 0 ? "front" : "back";
        return term.index() == 0 ? "even_half" : "odd_half";
      case Kind::Inv: return "inv";
      case Kind::First: return "first";
      case Kind::Last: return "last";
      default: break;
    }
    const std::string head = head_ ? head_(term) : "";
    return head.empty() ? printer_.function(term.function()) : head;
  }

  std::string operator_of(Term term) {
    if (const auto native = native_operator(term).function; !native.empty()) return std::string(native);
    const Type first = term[0].type().element();
    const Type result = term.type().element();
    if (term.is(Op::Convert) && first == Base::Int && result.is_in(kRings))
      return printer_.type(result) + "_of";
    const auto prefix = [&](Type type) { return type == Base::Int ? "int" : printer_.type(type); };
    std::string name = fmt::format("{}_{}", prefix(first), operator_word(term.op()));
    if (is_in_type_library(term)) {
      printer_.use(first).has_equality |= result == Base::Bool;
      return name;
    }
    if (term.is(Op::Convert)) name += "_" + prefix(result);
    if (describe(term.op()).form == Form::ByInteger) name += "_by_" + prefix(term[1].type().element());
    std::string signature;
    for (const Term operand : term.operands()) signature += printer_.type(operand.type().element()) + " -> ";
    return printer_.unknown(name, signature + printer_.type(result),
                            term.is(Op::Convert) ? "a conversion" : std::string(describe(term.op()).name));
  }

  // The function from a level to Len, Iota, Roots or Twiddles.
  std::string positions(Term term) {
    const Type atom = term.type().element();
    std::string word = term.is(Kind::Len)     ? "len"
                       : term.is(Kind::Iota)  ? "iota"
                       : term.is(Kind::Roots) ? "roots"
                                              : "twiddles";
    if (atom == Base::Int) return word;
    const std::string type = printer_.type(atom);
    if (atom.is_in(kFloats)) {
      return printer_.unknown(type + "_" + word,
                              term.is(Kind::Len) ? "nat -> " + type : "forall n : nat, pl " + type + " n",
                              word);
    }
    printer_.use(atom).has_roots |= term.is(Kind::Roots) || term.is(Kind::Twiddles);
    return type + "_" + word;
  }

  Text constant(Term term) {
    const Type atom = term.type();
    if (atom == Base::Bool) return {term.value().as<bool>() ? "true" : "false"};
    if (atom == Base::Int) return integer(term.value().as<Integer>());
    const std::string type = printer_.type(atom);
    if (atom == Base::Rat) return fraction(type, term.value().as<Rational>());
    if (atom == Base::Complex) return complex(term.value().as<Cyclotomic>());
    if (atom.is_in(kRings)) return fraction(type, convert(term.value(), atom, Base::Int).as<Integer>());
    auto& numbers = printer_.float_numbers_;
    const std::size_t number = numbers.emplace(term, numbers.size() + 1).first->second;
    return {printer_.unknown(fmt::format("{}_number{}", type, number), type, to_source(term.value(), atom))};
  }

  static Text fraction(const std::string& type, const Rational& value) {
    const Text numerator = applied(type + "_of", {integer(value.numerator())});
    return value.is_integer() ? numerator
                              : applied(type + "_div", {numerator, fraction(type, value.denominator())});
  }

  Text complex(const Cyclotomic& value) {
    Text sum = fraction("complex", 0);
    for (const auto& summand : value.summands()) {
      Text part = fraction("complex", summand.coefficient);
      if (summand.angle != 0) {
        printer_.use(Base::Complex).has_roots = true;
        const int zeros = std::countr_zero(summand.angle);
        const Text root = applied("complex_root", {integer(64 - zeros)});
        part =
            applied("complex_mul", {part, applied("complex_pow", {root, integer(summand.angle >> zeros)})});
      }
      sum = &summand == value.summands().data() ? part : applied("complex_add", {sum, part});
    }
    return sum;
  }

  Printer& printer_;
  const Shorthand& shorthand_;
  const CallHead& head_;
};

const std::string& Printer::function(const Function& function) {
  const auto [entry, is_new] = function_names_.try_emplace(&function);
  if (is_new) {
    entry->second = names.fresh(function.name);
    functions_.push_back(&function);
  }
  return entry->second;
}

std::string Printer::level(Level level) {
  if (level.is_constant()) return std::to_string(level.offset) + "%nat";
  std::string text;
  for (int i = 0; i < level.offset; ++i) text += "(S ";
  return text + level_variable(level.variable) + std::string(level.offset, ')');
}

Printer::TypeUse& Printer::use(Type atom) {
  if (const auto known = std::ranges::find(types_, atom, &TypeUse::type); known != types_.end())
    return *known;
  if (atom.base() != Base::Abstract) return types_.emplace_back(TypeUse{atom, atom.to_string()});
  const auto earlier =
      std::ranges::count(types_, Base::Abstract, [](const TypeUse& use) { return use.type.base(); });
  return types_.emplace_back(TypeUse{atom, earlier == 0 ? "A" : "A" + std::to_string(earlier + 1)});
}

std::string Printer::type(Type type) {
  if (type.is_list()) return fmt::format("(pl {} {})", this->type(type.element()), level(type.level()));
  if (type == Base::Bool) return "bool";
  if (type == Base::Int) return "Z";
  if (type.is_atom()) return use(type).name;
  std::vector<std::string> parts;
  for (const Type part : type.parts()) parts.push_back(this->type(part));
  return fmt::format("({})%type", fmt::join(parts, " * "));
}

std::string Printer::some_value(Type type) {
  if (type.is_list()) return fmt::format("(fill {} {})", level(type.level()), some_value(type.element()));
  if (type == Base::Bool) return "false";
  if (type == Base::Int) return "0";
  if (type.is_in(kRings)) return this->type(type) + "_zero";
  if (type.is_atom()) return unknown(this->type(type) + "_some", this->type(type), "any element");
  std::vector<std::string> parts;
  for (const Type part : type.parts()) parts.push_back(some_value(part));
  return fmt::format("({})", fmt::join(parts, ", "));
}

std::string Printer::unknown(const std::string& name, const std::string& signature,
                             const std::string& meaning) {
  unknowns_.try_emplace(name, fmt::format("Variable {} : {}. {}\n", name, signature, comment(meaning)));
  return name;
}

std::string Printer::argument(Term term, const Shorthand& shorthand) {
  return Writer(*this, shorthand, {}).write(term).within(Binds::AsAtom);
}

std::string Printer::term(Term term, const Shorthand& shorthand, const CallHead& head) {
  return Writer(*this, shorthand, head).write(term).text;
}

std::string Printer::with_lets(Term term, std::span<const Binding> named, const CallHead& head) {
  const std::vector<Term> parts = subterms(term, [](Term part) { return !is_length_operand(part, 0); });
  std::unordered_map<Term, int> uses;
  std::set<std::string> taken;
  for (const Term variable : variables_of(term)) taken.insert(variable.name());
  for (const Term part : parts) {
    for (std::size_t i = 0; i < part.operands().size(); ++i)
      uses[part[i]] += is_length_operand(part, i) ? 0 : 1;
  }
  std::unordered_map<Term, std::string> lets;
  const Shorthand shorthand = [&](Term part) { return lets.contains(part) ? lets[part] : ""; };
  std::string text;
  for (const Term part : parts) {
    const auto binding = std::ranges::find(named, part, &Binding::term);
    const bool has_name = binding != named.end() && binding->name != "_";
    if (part.operands().empty() || uses[part] < (has_name ? 1 : 2)) continue;
    std::string name = has_name ? binding->name : "t";
    for (int count = 1; !taken.insert(name).second; ++count) name = "t" + std::to_string(count);
    text += fmt::format("let {} := {} in ", variable(name), this->term(part, shorthand, head));
    lets[part] = variable(name);
  }
  return text + this->term(term, shorthand, head);
}

std::string Printer::binders(std::span<const int> levels, std::span<const Term> variables) {
  std::string text;
  for (const int index : levels) text += fmt::format(" ({} : nat)", level_variable(index));
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const Type own = variables[i].type();
    text += (i > 0 && variables[i - 1].type() == own ? " " : " (") + variable(variables[i].name());
    if (i + 1 < variables.size() && variables[i + 1].type() == own) continue;
    const std::string written = type(own);
    text += " : " + (own.is_list() ? written.substr(1) : written + ")");
  }
  return text;
}

std::string Printer::rule(const Rule& rule) {
  std::string text = rule.is_quantified() ? "forall" + binders(rule.levels, rule.variables) + ", " : "";
  for (const Rule& premise : rule.premises) {
    const bool is_plain = !premise.is_quantified() && premise.premises.empty();
    text += (is_plain ? this->rule(premise) : "(" + this->rule(premise) + ")") + " -> ";
  }
  const auto side = [&](Term term) { return Writer(*this, {}, {}).write(term).within(Binds::AsApplication); };
  text += side(rule.left);
  return text + " = " + side(rule.right);
}

std::string Printer::preamble() {
  std::string text = common_library(arity_) + "\nSection Claims.\n";
  for (const TypeUse& use : types_) {
    text += "\n" + comment(describe_type(use.type)) + "\n" +
            type_library(use.type, use.name, use.has_equality, use.has_roots);
  }
  if (!unknowns_.empty()) text += "\n" + comment("Nothing is assumed of these.") + "\n";
  for (const auto& [name, declaration] : unknowns_) text += declaration;
  return text;
}

}  // namespace tiezip::coq
