#include "workspace/editing/later_errors.hpp"

#include <algorithm>
#include <climits>
#include <map>
#include <sstream>
#include <utility>

#include "rewriter/syntax/lexer.hpp"
#include "workspace/editing/colouring.hpp"
#include "workspace/specs.hpp"

namespace tiezip {
namespace {

constexpr std::size_t kMostErrors = 20;

struct Line {
  std::string text;
  int column = INT_MAX;  // of its first word, if that can open a declaration
  std::vector<std::string> words;
  std::size_t declaration = 0;
};

Line read_line(std::string text) {
  Line line{std::move(text)};
  with_tokens_of_line(line.text, [&](const std::vector<Token>& tokens) {
    for (const Token& token : tokens) {
      if (token.form == Token::Form::Name) line.words.push_back(token.text);
    }
    if (!tokens.empty() && tokens[0].form == Token::Form::Name && !tokens[0].is_word("proof"))
      line.column = tokens[0].column;
  });
  return line;
}

// A text from which declarations can be left out. The other lines keep their numbers.
class Remainder {
 public:
  explicit Remainder(const std::string& text) {
    std::istringstream stream(text + '\n');
    for (std::string line; std::getline(stream, line);) lines_.push_back(read_line(line));
    const int margin = std::ranges::min(lines_, {}, &Line::column).column;
    for (Line& line : lines_) {
      if (!line.words.empty() && line.column == margin) {
        const bool has_keyword = line.words[0] == "theorem" || line.words[0] == "partial";
        declarations_.push_back({line.words[has_keyword && line.words.size() > 1 ? 1 : 0]});
      }
      line.declaration = declarations_.size() - 1;
      for (const std::string& word : line.words) users_[word].push_back(line.declaration);
    }
  }

  // Leaves out the declaration at that line, and those that name one that is left out. False if nothing more
  // can be learnt, as after a faulty import.
  bool leave_out(std::size_t line) {
    if (line > lines_.size()) return false;
    std::vector<std::size_t> pending{lines_[line - 1].declaration};
    if (declarations_[pending[0]].is_left_out || declarations_[pending[0]].name == "import") return false;
    while (!pending.empty()) {
      Declaration& declaration = declarations_[pending.back()];
      pending.pop_back();
      if (std::exchange(declaration.is_left_out, true) || declaration.name == "example") continue;
      std::ranges::copy(std::exchange(users_[declaration.name], {}), std::back_inserter(pending));
    }
    return true;
  }

  std::string text() const {
    std::string text;
    for (const Line& line : lines_)
      text += declarations_[line.declaration].is_left_out ? "\n" : line.text + '\n';
    return text;
  }

 private:
  struct Declaration {
    std::string name;
    bool is_left_out = false;
  };

  std::vector<Line> lines_;
  std::vector<Declaration> declarations_{1};  // the first is whatever precedes the others
  std::map<std::string, std::vector<std::size_t>> users_;
};

}  // namespace

std::vector<Error> later_errors(const std::filesystem::path& path, const std::string& text,
                                const Error& first, Budget& budget) {
  Remainder remainder(text);
  SpecLoader loader(library_folder());
  const auto leaves_out = [&](const Error& error) {
    const Location* place = error.location();
    return place && place->file == path.string() && remainder.leave_out(place->line);
  };
  std::vector<Error> errors;
  while (errors.size() + 1 < kMostErrors && leaves_out(errors.empty() ? first : errors.back())) {
    budget.check();
    try {
      loader.load(path, remainder.text());
      break;
    } catch (const Error& error) {
      errors.push_back(error);
    }
  }
  return errors;
}

}  // namespace tiezip
