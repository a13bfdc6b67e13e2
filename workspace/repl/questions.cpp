#include "workspace/repl/questions.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "rewriter/modules/builtins.hpp"
#include "rewriter/specialise/query.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "rewriter/syntax/parser.hpp"
#include "workspace/explain.hpp"
#include "workspace/repl/names.hpp"

namespace tiezip::repl {
namespace {

// A longer unknown name that is used as a function is a slip of the finger.
constexpr std::size_t kLongestFunctionVariable = 2;
constexpr const char* kPieceName = "<expression>";

// The nearest one, as `derive` finds it.
std::pair<const Spec*, const ast::Claim*> theorem_named(const Spec& prompt, const std::string& name) {
  std::pair<const Spec*, const ast::Claim*> found{};
  for (const Spec* home : prompt.closure()) {
    for (const ast::Claim& claim : home->file.claims) {
      if (claim.form == ast::Claim::Form::Theorem && claim.name == name) found = {home, &claim};
    }
  }
  return found;
}

const Spec& home_of(const Session& session, const std::string& name) {
  const Spec& prompt = *session.spec();
  if (const Spec* home = theorem_named(prompt, name).first) return *home;
  const auto definitions = definitions_named(prompt, name);
  for (const Spec* home : prompt.closure()) {
    if (definitions.size() == 1 && home->source.get() == definitions[0]->span.source) return *home;
  }
  return prompt;
}

// An example is named by its line.
std::optional<std::string> lone_name(const std::string& text) {
  const Source source(kPieceName, text);
  const std::vector<Token> tokens = tokenise(source);
  if (tokens.size() != 1 || tokens[0].form == Token::Form::Symbol) return std::nullopt;
  return tokens[0].form == Token::Form::Name ? tokens[0].text : std::string(tokens[0].span.text());
}

void require_current(const Session& session) {
  if (session.is_outdated()) throw Error("a file has changed since it was read", "`:reload` reads it again");
}

FileReport check(const std::shared_ptr<const Spec>& prompt, const Spec& home, std::vector<std::string> names,
                 VerifyRequest request) {
  request.loaded = {prompt, &home};
  request.only = std::move(names);
  FileReport report = std::move(verify(request).front());
  for (ClaimResult& result : report.results) {
    const bool is_claim = result.kind == "theorem" || result.kind == "example";
    if (const auto reason = hidden_ground(*prompt, home, result.name, is_claim))
      result.finding = {.reason = *reason + "\nrename or :forget that one, or restate here what uses it"};
  }
  return report;
}

// A statement as a theorem, whose errors point into the statement alone.
class TypedStatement {
 public:
  TypedStatement(const Spec& prompt, std::string text) : text_(std::move(text)) {
    while (prompt.scope.contains(name_) || theorem_named(prompt, name_).first) name_ += '\'';
    const Source source(std::string(kInputName), theorem());
    for_each_free_name(placing([&] { return parse_file(source); }).claims[0].proposition,
                       [&](const ast::Expr& each, bool is_function) {
                         const bool is_slip = is_function && each.name.size() > kLongestFunctionVariable;
                         if (!is_slip && definitions_named(prompt, each.name).empty() &&
                             !find_builtin(each.name) && std::ranges::count(variables_, each.name) == 0)
                           variables_.push_back(each.name);
                       });
  }

  FileReport prove(Session session, std::size_t line, const VerifyRequest& request) const {
    placing([&] {
      const Session::Declared declared =
          session.declare({{TypedLine::Form::Theorem, name_, line, theorem()}});
      if (!declared.errors.empty()) throw Error(declared.errors[0]);
    });
    FileReport report = check(session.spec(), *session.spec(), {name_}, request);
    report.results.at(0).name =
        variables_.empty() ? text_ : fmt::format("forall {}, {}", fmt::join(variables_, " "), text_);
    return report;
  }

 private:
  std::string heading() const { return fmt::format("theorem {} {} : ", name_, fmt::join(variables_, " ")); }
  std::string theorem() const { return heading() + text_; }

  template <class Read>
  std::invoke_result_t<Read> placing(Read read) const {
    try {
      return read();
    } catch (const Error& error) {
      if (!error.location() || error.location()->line_text != theorem()) throw;
      const std::size_t start = Source("", theorem()).locate(heading().size(), 0).column;
      Location place{kPieceName, 1, std::max(error.location()->column, start) - start + 1, 1, text_};
      if (error.location()->column >= start) place.width = error.location()->width;
      throw Error(place, error.what(), error.remedy());
    }
  }

  std::string text_;
  std::string name_ = "it";
  std::vector<std::string> variables_;
};

}  // namespace

bool denotes_function(const Spec& spec, const std::string& expression) {
  const Source source(kPieceName, expression);
  ast::Proposition shown{.conclusions = {{parse_expression(source)}}};
  shown.span = shown.conclusions[0][0].span;
  return Query(spec, shown, false).spine().size() > 1;
}

bool is_statement_alone(const std::string& text) {
  const auto parses = [](const std::string& spec) {
    try {
      parse_file(Source("", spec));
      return true;
    } catch (const Error&) {
      return false;
    }
  };
  return !parses(text) && parses("theorem it : " + text);
}

std::string type_text(const Spec& spec, const std::string& expression) {
  if (const auto name = lone_name(expression); name && !spec.scope.contains(*name)) {
    if (const ast::Claim* theorem = theorem_named(spec, *name).second)
      return std::string(theorem->proposition.span.text());
  }
  TermStore store;
  if (denotes_function(spec, expression))
    return type_of(Specialiser(spec, store, Purpose::Proving).generic_function(expression));
  return Specialiser(spec, store, Purpose::Running).expression(expression).type().to_string();
}

std::vector<FileReport> prove(const Session& session, const std::string& target, std::size_t line,
                              const VerifyRequest& request) {
  require_current(session);
  const std::shared_ptr<const Spec>& prompt = session.spec();
  std::vector<FileReport> reports;
  if (target.empty()) {
    if (session.file()) reports.push_back(check(prompt, *session.file(), {}, request));
    if (!session.typed().empty()) reports.push_back(check(prompt, *prompt, {}, request));
  } else if (const auto name = lone_name(target)) {
    reports.push_back(check(prompt, home_of(session, *name), {*name}, request));
  } else {
    reports.push_back(TypedStatement(*prompt, target).prove(session, line, request));
  }
  return reports;
}

std::vector<FileReport> prove(const Session& session, const Declarations& accepted,
                              const VerifyRequest& request) {
  std::vector<std::string> names;
  for (const Declaration& each : accepted) {
    if (each.is_claim()) names.push_back(each.name);
  }
  // A proof that is typed on its own is that of the last theorem before it.
  if (accepted.front().form == TypedLine::Form::Proof) {
    const auto proof = std::ranges::find(session.typed(), accepted.front().line, &Declaration::line);
    if (proof != session.typed().end()) names.push_back(std::prev(proof)->name);
  }
  if (names.empty()) return {};
  require_current(session);
  return {check(session.spec(), *session.spec(), names, request)};
}

void require_unhidden(const Session& session, const std::string& target) {
  require_current(session);
  const Spec& prompt = *session.spec();
  const std::optional<std::string> name = lone_name(target);
  if (!name) return;
  const bool is_theorem = theorem_named(prompt, *name).first != nullptr;
  if (const auto reason = hidden_ground(prompt, home_of(session, *name), *name, is_theorem))
    throw Error(fmt::format("`{}` is not derived: {}", *name, *reason), "rename or :forget that one");
}

}  // namespace tiezip::repl
