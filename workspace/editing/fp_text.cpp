#include "workspace/editing/fp_text.hpp"

#include <fmt/core.h>

#include "rewriter/fp/object_reader.hpp"
#include "rewriter/fp/parser.hpp"
#include "workspace/editing/spec_outline.hpp"

namespace tiezip {
namespace {

constexpr std::size_t kLongestLine = 4000;

class Colourer : fp::ObjectReader {
 public:
  using ObjectReader::ObjectReader;

  std::vector<ColouredRange> ranges() {
    std::vector<ColouredRange> found;
    try {
      for (std::size_t end = 0; offset_ < kLongestLine; end = offset_) {
        if (!next_token()) {
          const std::size_t comment = text_.find("--", end);
          if (comment != std::string_view::npos) found.push_back({comment, text_.size(), TextRole::Comment});
          break;
        }
        const std::size_t begin = start_;
        if (const std::optional<TextRole> role = read_token()) found.push_back({begin, offset_, *role});
      }
    } catch (const Error&) {
      return found;  // what follows a fault stays plain
    }
    return found;
  }

 private:
  std::optional<TextRole> read_token() {
    const bool follows_def = std::exchange(follows_def_, false);
    if (take("'")) {
      object();
      const std::uint32_t end = offset_;
      if (!take("'")) offset_ = end;
      return TextRole::Literal;
    }
    if (take(":") || take("->") || take(";")) return TextRole::Constructor;
    if (take("+") || take("-") || take("*") || take("/")) return TextRole::Builtin;
    if (!in_word()) {
      advance();
      return std::nullopt;
    }
    const std::string word = read_word();
    follows_def_ = word == "def";
    if (follows_def_ || word == "endef" || word == "aa" || word == "in" || word == "while")
      return TextRole::Keyword;
    if (follows_def) return TextRole::Declared;
    if (is_digit(word[0])) return TextRole::Type;
    if (std::ranges::count(fp::kPrimitives, word, &fp::PrimitiveInfo::name) > 0) return TextRole::Builtin;
    return std::nullopt;
  }

  bool follows_def_ = false;
};

bool holds(const Span& span, std::size_t offset) { return span.begin <= offset && offset <= span.end; }

NameMeaning meaning_of(const fp::Definition& definition) {
  const Span& name = definition.name_span;
  return {definition.name, "", "a function of FP", name.source->locate(name.begin, name.end)};
}

std::optional<NameMeaning> meaning_in(const fp::Program& program, const fp::Expr& function,
                                      std::size_t offset) {
  for (const fp::Expr& part : function.parts) {
    if (auto meaning = meaning_in(program, part, offset)) return meaning;
  }
  if (!holds(function.span, offset)) return std::nullopt;
  if (function.form == fp::Form::Call) return meaning_of(program.definitions[function.index]);
  if (function.form != fp::Form::Primitive) return std::nullopt;
  const fp::PrimitiveInfo& info = describe(function.primitive);
  return NameMeaning{std::string(info.name), "", fmt::format("a primitive, which takes {}", info.needs)};
}

}  // namespace

std::shared_ptr<const fp::Program> read_fp_text(const std::string& file, const std::string& text) {
  return std::make_shared<const fp::Program>(fp::parse_program({file, text}));
}

std::vector<ColouredRange> colour_fp_line(std::string_view line) {
  const Source source("<line>", std::string(line));
  return Colourer(source).ranges();
}

std::vector<OutlineEntry> outline_entries(const fp::Program& program) {
  std::vector<OutlineEntry> entries;
  entries.reserve(program.definitions.size());
  for (const fp::Definition& definition : program.definitions) {
    entries.push_back({.name = definition.name,
                       .title = definition.name,
                       .line = definition.span.line(),
                       .last_line = definition.span.source->line_of(definition.span.end - 1),
                       .offset = definition.name_span.begin});
  }
  return entries;
}

std::optional<NameMeaning> meaning_at(const fp::Program& program, std::size_t offset) {
  for (const fp::Definition& definition : program.definitions) {
    if (holds(definition.name_span, offset)) return meaning_of(definition);
    if (holds(definition.span, offset)) return meaning_in(program, definition.body, offset);
  }
  return std::nullopt;
}

}  // namespace tiezip
