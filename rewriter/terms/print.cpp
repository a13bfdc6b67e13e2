#include "rewriter/terms/print.hpp"

#include <utility>

#include <fmt/format.h>

#include "rewriter/modules/builtins.hpp"
#include "rewriter/terms/printed_term.hpp"

namespace tiezip {
namespace {

Precedence precedence_of_literal(const std::string& text) {
  if (text.find(' ') != std::string::npos) return Precedence::Sum;
  if (text.find('/') != std::string::npos) return Precedence::Product;
  return text.starts_with('-') ? Precedence::Negate : Precedence::Atom;
}

// The builtin that makes a term which is written as a name applied to its operands.
Builtin builtin_of(Term term) {
  using enum Builtin::Form;
  switch (term.kind()) {
    case Kind::Apply:
      return term.is(Op::Convert) ? Builtin{.form = Conversion, .type = term.type().element()}
                                  : Builtin{.op = term.op()};
    case Kind::Field: return {.form = Field, .index = term.index(), .count = term[0].type().parts().size()};
    case Kind::Half: return {.form = Half, .constructor = term.constructor(), .index = term.index()};
    case Kind::Fill: return {.form = Projection, .index = 0, .count = 2};
    case Kind::Tuple: return {.form = Tuples};
    default: return {.form = Primitive, .kind = term.kind()};
  }
}

class Printer {
 public:
  explicit Printer(const PrintOptions& options, std::vector<PrintedPart>* parts = nullptr)
      : options_(options), parts_(parts) {}

  // Notes what `body` prints as that operand of the part which is being printed.
  template <class Body>
  void as_operand(std::size_t index, Body body) {
    if (!parts_ || is_full()) return body();
    const std::size_t own = parts_->size();
    parts_->push_back({{text_.size(), text_.size()}, std::exchange(enclosing_, own), index});
    body();
    (*parts_)[own].range.end = text_.size();
    enclosing_ = (*parts_)[own].parent;
  }

  std::string finish() {
    if (!is_full()) return std::move(text_);
    std::size_t cut = options_.limit;
    while (cut > 0 && (text_[cut] & 0xC0) == 0x80) --cut;
    return text_.substr(0, cut) + "...";
  }

  void print(Term term, Precedence context) {
    if (is_full()) return;
    if (const std::string name = options_.abbreviate ? options_.abbreviate(term) : ""; !name.empty()) {
      text_ += name;
    } else if (term.is(Kind::Variable)) {
      text_ += term.name();
    } else if (term.is(Kind::Constant)) {
      const std::string literal = to_source(term.value(), term.type());
      within(precedence_of_literal(literal), context, [&] { text_ += literal; });
    } else if (term.is(Kind::Call)) {
      std::span<const Term> operands = term.operands();
      const std::size_t outer = std::exchange(arity_, operands.size());
      print(term.function().spelling, operands, context);
      arity_ = outer;
    } else if (is_list_literal(term)) {
      text_ += '[';
      print_items(term);
      text_ += ']';
    } else if (term.is(Kind::Join)) {
      print_infix(term, term.is(Constructor::Tie) ? "|" : "><", Precedence::Construct, context);
    } else if (term.is(Kind::Tuple) && !term.is_lifted()) {
      print_tuple(term);
    } else if (term.is(Kind::Apply) && describe(term.op()).precedence != Precedence::Application) {
      print_operator(term, context);
    } else {
      within(Precedence::Application, context, [&] { print_builtin(term); });
    }
  }

  // Holes take their terms from the front of `operands`. An application ends where those run out.
  void print(const Spelling& spelling, std::span<const Term>& operands, Precedence context) {
    const auto part = [&](std::size_t i, Precedence precedence, const char* before = "") {
      text_ += before;
      print(spelling.parts[i], operands, precedence);
    };
    switch (spelling.form) {
      case Spelling::Form::Name: return print_name(spelling.text, spelling.origin);
      case Spelling::Form::Hole:
        as_operand(arity_ - operands.size(), [&] { print(operands.front(), context); });
        operands = operands.subspan(1);
        return;
      case Spelling::Form::Tuple:
        if (const Term whole = taken_apart(spelling, operands)) {
          operands = operands.subspan(spelling.parts.size());
          // The text stands for several operands, so it is no part.
          std::vector<PrintedPart>* const parts = std::exchange(parts_, nullptr);
          print(whole, context);
          parts_ = parts;
          return;
        }
        for (std::size_t i = 0; i < spelling.parts.size(); ++i) part(i, Precedence::If, i == 0 ? "(" : ", ");
        text_ += ')';
        return;
      case Spelling::Form::Composition:
        return within(Precedence::Compose, context, [&] {
          part(0, Precedence::Construct);
          part(1, Precedence::Compose, " . ");
        });
      case Spelling::Form::Choice:
        return within(Precedence::If, context, [&] {
          part(0, Precedence::If, "if ");
          part(1, Precedence::If, " then ");
          part(2, Precedence::If, " else ");
        });
      case Spelling::Form::Application: break;
    }
    std::size_t count = 1;
    for (std::size_t needed = holes_in(spelling.parts[0]); count < spelling.parts.size(); ++count) {
      needed += holes_in(spelling.parts[count]);
      if (needed > operands.size()) break;
    }
    if (count == 1) return part(0, context);
    within(Precedence::Application, context, [&] {
      for (std::size_t i = 0; i < count; ++i) part(i, Precedence::Atom, i == 0 ? "" : " ");
    });
  }

 private:
  bool is_full() const { return text_.size() > options_.limit; }

  void print_operand(Term term, std::size_t index, Precedence context) {
    as_operand(index, [&] { print(term[index], context); });
  }

  template <class Body>
  void within(Precedence own, Precedence context, Body body) {
    if (own < context) text_ += '(';
    body();
    if (own < context) text_ += ')';
  }

  static std::size_t holes_in(const Spelling& spelling) {
    std::size_t holes = spelling.form == Spelling::Form::Hole ? 1 : 0;
    for (const Spelling& part : spelling.parts) holes += holes_in(part);
    return holes;
  }

  // The tuple of lists whose fields fill the holes of `tuple`, if they are one's.
  static Term taken_apart(const Spelling& tuple, std::span<const Term> operands) {
    for (std::size_t i = 0; i < tuple.parts.size(); ++i) {
      const Term field = operands[i];
      if (tuple.parts[i].form != Spelling::Form::Hole || !field.is(Kind::Field) || field.is_lifted() ||
          field.index() != i || field[0] != operands[0][0] ||
          field[0].type().parts().size() != tuple.parts.size()) {
        return {};
      }
    }
    return operands[0][0];
  }

  bool is_list_literal(Term term) {
    if (term.is(Kind::Single)) return true;
    if (!term.is(Constructor::Tie) || !term.level().is_constant()) return false;
    if (const auto known = literals_.find(term); known != literals_.end()) return known->second;
    const auto is_part = [&](Term half) {
      return is_list_literal(half) && (!options_.abbreviate || options_.abbreviate(half).empty());
    };
    const bool is_literal = is_part(term[0]) && is_part(term[1]);
    return literals_[term] = is_literal;
  }

  void print_items(Term literal) {
    if (literal.is(Kind::Single)) return print_operand(literal, 0, Precedence::If);
    if (is_full()) return;
    as_operand(0, [&] { print_items(literal[0]); });
    text_ += ", ";
    as_operand(1, [&] { print_items(literal[1]); });
  }

  void print_name(const std::string& name, const Span& origin) {
    text_ += options_.rename ? options_.rename(name, origin) : name;
  }

  void print_tuple(Term tuple) {
    for (std::size_t i = 0; i < tuple.operands().size(); ++i) {
      text_ += i == 0 ? "(" : ", ";
      print_operand(tuple, i, Precedence::If);
    }
    text_ += ')';
  }

  void print_builtin(Term term) {
    print_name(builtin_of(term).name(), {});
    if (term.is(Kind::Tuple)) {
      text_ += ' ';
      return print_tuple(term);
    }
    for (std::size_t i = 0; i < term.operands().size(); ++i) {
      text_ += ' ';
      print_operand(term, i, Precedence::Atom);
    }
  }

  void print_infix(Term term, std::string_view symbol, Precedence own, Precedence context) {
    const bool groups_right = own == Precedence::Power;
    const bool groups_left = !groups_right && own != Precedence::Construct && own != Precedence::Compare;
    within(own, context, [&] {
      print_operand(term, 0, groups_left ? own : tighter(own));
      text_ += fmt::format(" {} ", symbol);
      print_operand(term, 1, groups_right ? own : tighter(own));
    });
  }

  void print_operator(Term term, Precedence context) {
    const Operator& info = describe(term.op());
    if (info.is_infix()) return print_infix(term, info.name, info.precedence, context);
    within(info.precedence, context, [&] {
      if (term.is(Op::Negate)) {
        text_ += '-';
        return print_operand(term, 0, Precedence::Power);
      }
      for (const std::size_t i : {0, 1, 2}) {
        text_ += std::array{"if ", " then ", " else "}[i];
        print_operand(term, i, Precedence::If);
      }
    });
  }

  const PrintOptions& options_;
  std::vector<PrintedPart>* parts_;
  std::size_t enclosing_ = 0;
  std::size_t arity_ = 0;  // of the call whose spelling is being printed
  std::string text_;
  std::unordered_map<Term, bool> literals_;
};

}  // namespace

std::string to_source(Term term, const PrintOptions& options) {
  Printer printer(options);
  printer.print(term, Precedence::If);
  return printer.finish();
}

PrintedTerm printed(Term term) {
  const PrintOptions options;
  PrintedTerm result;
  Printer printer(options, &result.parts);
  printer.as_operand(0, [&] { printer.print(term, Precedence::If); });
  result.text = printer.finish();
  for (PrintedPart& part : result.parts)
    part.range = {std::min(part.range.begin, result.text.size()),
                  std::min(part.range.end, result.text.size())};
  return result;
}

std::string to_source(const Function& function, std::span<const Term> operands, const PrintOptions& options) {
  Printer printer(options);
  printer.print(function.spelling, operands, Precedence::If);
  return printer.finish();
}

std::string signature_of(const Function& function) {
  std::string text;
  for (const Type parameter : function.parameters) text += parameter.to_string() + " -> ";
  return text + function.result.to_string();
}

}  // namespace tiezip
