#include "rewriter/fp/parser.hpp"

#include <charconv>
#include <unordered_map>

#include <fmt/core.h>

#include "rewriter/base/nesting.hpp"
#include "rewriter/fp/limits.hpp"
#include "rewriter/fp/object_reader.hpp"
#include "rewriter/syntax/nearest_name.hpp"

namespace tiezip::fp {
namespace {

constexpr std::array<std::string_view, 5> kKeywords = {"def", "endef", "aa", "in", "while"};
constexpr const char* kDefinitionRemedy = "a definition is written `def name = function endef`";
constexpr const char* kComposeRemedy = "functions are composed with a colon, as in f:g";

const PrimitiveInfo* primitive_named(std::string_view name) {
  const auto found = std::ranges::find(kPrimitives, name, &PrimitiveInfo::name);
  return found == kPrimitives.end() ? nullptr : &*found;
}

Error too_many_parts(const Span& span) {
  return {span, fmt::format("this form has more parts than the limit of {}", limits::kFpParts),
          "split it into smaller definitions"};
}

// Gives each call the number of its definition.
class Linker {
 public:
  explicit Linker(const std::vector<Definition>& definitions) : definitions_(definitions) {
    for (const Definition& each : definitions) {
      const auto [entry, is_new] = numbers_.try_emplace(each.name, numbers_.size());
      if (is_new) continue;
      throw Error(each.name_span,
                  fmt::format("`{}` is already defined, on line {}", each.name,
                              definitions[entry->second].span.line()),
                  "choose another name");
    }
  }

  void link(Expr& function, bool allows_undefined = false) const {
    for (Expr& part : function.parts) link(part, allows_undefined);
    if (function.form != Form::Call) return;
    const auto found = numbers_.find(function.name);
    if (found == numbers_.end() && !allows_undefined) throw unknown(function);
    function.index = found == numbers_.end() ? kUndefinedName : found->second;
  }

 private:
  Error unknown(const Expr& call) const {
    NearestName search(call.name);
    for (const Definition& definition : definitions_) search.consider(definition.name);
    for (const PrimitiveInfo& info : kPrimitives) search.consider(info.name);
    return {call.span, fmt::format("`{}` is not defined", call.name),
            search.nearest().empty()
                ? "define it with `def`; FP has no variables, and a constant is written 'x'"
                : fmt::format("did you mean `{}`?", search.nearest())};
  }

  const std::vector<Definition>& definitions_;
  std::unordered_map<std::string_view, std::size_t> numbers_;
};

class Parser : public ObjectReader {
 public:
  using ObjectReader::ObjectReader;

  std::vector<Definition> definitions() {
    std::vector<Definition> all;
    while (next_token()) all.push_back(definition());
    return all;
  }

  std::vector<Expr> sides() {
    std::vector<Expr> all{function()};
    if (take("=")) all.push_back(function());
    expect_end(all.size() == 1 ? "`:`, `=` or the end of the function" : "`:` or the end of the equation",
               kComposeRemedy);
    return all;
  }

  // A condition needs no brackets where its end is plain.
  Expr function() {
    next_token();
    const std::uint32_t begin = start_;
    const Nesting nesting(depth_, limits::kNesting, "this function", span());
    std::vector<Expr> chain = separated(":", &Parser::operand);
    Expr first = compose(std::move(chain), since(begin));
    if (first.parts.size() > limits::kFpParts) throw too_many_parts(first.span);
    if (!take("->")) return first;
    return condition_on(std::move(first), begin);
  }

 private:
  Definition definition() {
    const std::uint32_t begin = start_;
    expect("def", kDefinitionRemedy);
    if (!next_token() || !at_letter()) throw unexpected("a name", kDefinitionRemedy);
    Definition result{.name = read_word(), .name_span = span()};
    end_ = offset_;
    if (primitive_named(result.name) || std::ranges::count(kKeywords, result.name) > 0)
      throw Error(span(), fmt::format("`{}` is part of the language", result.name), "choose another name");
    expect("=", "FP has no parameters: " + std::string(kDefinitionRemedy));
    result.body = function();
    if (!take("endef")) {
      const bool is_over = !next_token() || rest().starts_with("def");
      throw unexpected("`:` or `endef`", is_over ? kDefinitionRemedy : kComposeRemedy);
    }
    result.span = since(begin);
    return result;
  }

  Expr condition_on(Expr test, std::uint32_t begin) {
    Expr condition{.form = Form::Condition};
    condition.parts.push_back(std::move(test));
    condition.parts.push_back(function());
    expect(";", "a condition is written (p -> f; g)");
    condition.parts.push_back(function());
    condition.span = since(begin);
    return condition;
  }

  std::vector<Expr> separated(std::string_view separator, Expr (Parser::*read)()) {
    std::vector<Expr> parts;
    do {
      parts.push_back((this->*read)());
      if (parts.size() > limits::kFpParts) throw too_many_parts(parts.back().span);
    } while (take(separator));
    return parts;
  }

  Expr operand() {
    next_token();
    const std::uint32_t begin = start_;
    Expr result;
    if (take("(")) {
      result = bracketed();
      if (!take(")")) throw unexpected("`:` or `)`", unclosed("(", begin));
      if (result.parts.empty()) return result;
    } else if (take("[")) {
      result.form = Form::Construct;
      if (!take("]")) {
        result.parts = separated(",", &Parser::function);
        if (!take("]")) throw unexpected("`:`, `,` or `]`", unclosed("[", begin));
      }
    } else if (take("'")) {
      result = {.form = Form::Constant, .constant = object()};
      expect("'", "a constant stands between two apostrophes, as in '0'");
    } else {
      result = is_digit(byte()) ? selector() : named();
      end_ = offset_;
    }
    result.span = since(begin);
    return result;
  }

  std::string unclosed(std::string_view bracket, std::uint32_t place) const {
    return fmt::format("the `{}` on line {} is still open; {}", bracket, source_.line_of(place),
                       kComposeRemedy);
  }

  Expr bracketed() {
    Expr form;
    if (take("aa")) {
      form.form = Form::ApplyToAll;
    } else if (take("in")) {
      form.form = Form::Insert;
    } else if (take("while")) {
      form.form = Form::While;
      form.parts.push_back(function());
      expect(";", "a loop is written (while p; f)");
    } else {
      return function();
    }
    form.parts.push_back(function());
    return form;
  }

  Expr selector() {
    const std::string word = read_word('.');
    Expr result{.form = Form::Selector};
    const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), result.index);
    if (failure == std::errc() && *end == '\0' && result.index > 0) return result;
    throw Error(span(), fmt::format("`{:.40}` is no selector", word),
                fmt::format("selectors count from 1, and a constant is written '{:.40}'", word));
  }

  Expr named() {
    if (rest().starts_with("*t*") || rest().starts_with("*f*") || byte() == '<' || byte() == '"' ||
        (byte() == '-' && is_digit(byte(1)))) {
      throw Error(span(), "expected a function, but found an object",
                  "a constant stands between two apostrophes, as in '<>' and '*t*'");
    }
    for (const std::string_view sign : {"+", "-", "*", "/"}) {
      if (!rest().starts_with("->") && take(sign)) return {.primitive = primitive_named(sign)->primitive};
    }
    const std::string word = at_letter() ? read_word() : "";
    if (const PrimitiveInfo* info = primitive_named(word)) return {.primitive = info->primitive};
    if (!word.empty() && std::ranges::count(kKeywords, word) == 0) return {.form = Form::Call, .name = word};
    offset_ = start_;
    throw unexpected("a function",
                     "the forms are f:g, [f, g], (p -> f; g), 'x', (in f), (aa f) and (while p; f)");
  }

  int depth_ = 0;
};

const Source& kept_by(Program& program, Source source) {
  return *program.sources.emplace_back(std::make_shared<Source>(std::move(source)));
}

}  // namespace

Program parse_program(Source source) {
  Program program;
  program.definitions = Parser(kept_by(program, std::move(source))).definitions();
  const Linker linker(program.definitions);
  for (Definition& definition : program.definitions) linker.link(definition.body);
  return program;
}

Expr parse_function(Program& program, Source source) {
  Parser parser(kept_by(program, std::move(source)));
  Expr function = parser.function();
  parser.expect_end("`:` or the end of the function", kComposeRemedy);
  Linker(program.definitions).link(function);
  return function;
}

std::vector<Expr> parse_sides(Program& program, Source source) {
  std::vector<Expr> sides = Parser(kept_by(program, std::move(source))).sides();
  for (Expr& side : sides) Linker(program.definitions).link(side, true);
  return sides;
}

Object parse_object(const Source& source) {
  ObjectReader reader(source);
  Object object = reader.object();
  reader.expect_end("the end of the object",
                    "a function takes one object; several go in a sequence, as in <1, 2>");
  return object;
}

}  // namespace tiezip::fp
