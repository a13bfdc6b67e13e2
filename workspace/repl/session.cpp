#include "workspace/repl/session.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "rewriter/base/files.hpp"
#include "rewriter/base/limits.hpp"
#include "rewriter/modules/import_paths.hpp"

namespace tiezip::repl {
namespace fs = std::filesystem;
namespace {

using Form = TypedLine::Form;

// The most declarations that are tried together, when they fail one by one, as mutual recursion does.
constexpr std::size_t kLargestGroup = 16;

// A proof goes with the theorem before it.
void erase_declarations(Declarations& typed, const std::function<bool(const Declaration&)>& is_unwanted) {
  Declarations kept;
  bool was_erased = false;
  for (Declaration& each : typed) {
    was_erased = is_unwanted(each) || (was_erased && each.form == Form::Proof);
    if (!was_erased) kept.push_back(std::move(each));
  }
  typed = std::move(kept);
}

// Null unless the error lies in one of them.
const Declaration* holder_of(const Error& error, const Declarations& typed) {
  const Location* place = error.location();
  if (!place || place->file != kInputName) return nullptr;
  const auto holder = std::ranges::find_if(typed, [&](const Declaration& each) {
    return each.line <= place->line && place->line <= each.line + std::ranges::count(each.text, '\n');
  });
  return holder == typed.end() ? nullptr : &*holder;
}

std::optional<std::string> note_on(const Declaration& function, const Spec& before) {
  const auto known = before.scope.find(function.name);
  if (function.form != Form::Clause || known == before.scope.end()) return std::nullopt;
  const Source* home = known->second[0]->span.source;
  if (home == before.source.get())
    return fmt::format("`{}` is redefined; earlier verdicts were about the old one", function.name);
  return fmt::format("`{}` hides the one in {}, which that file goes on using", function.name, home->name());
}

}  // namespace

Session::Session() { adopt({}, false); }

void Session::adopt(State state, bool has_new_imports) {
  const std::string text = spec_text(state.typed) + (state.file.empty() ? "" : import_text(state.file));
  if (has_new_imports) state.stamps.add(kInputName, text);
  try {
    state.spec = state.loader.load(kInputName, text);
  } catch (const Error& error) {
    if (const Declaration* earlier = holder_of(error, state_.typed); earlier && !earlier->name.empty()) {
      throw Error(*error.location(), error.what(),
                  fmt::format("the change would break this, so it is not made; `:forget {}` drops it",
                              earlier->name));
    }
    // Nobody typed the line that imports the file.
    if (error.location() && error.location()->file == kInputName && !holder_of(error, state.typed))
      throw Error(error.what());
    throw;
  }
  state_ = std::move(state);
}

void Session::read_anew(const std::string& file) {
  std::error_code ignored;
  const auto places = paths_of({file}, kInputName, library_folder());
  if (!file.empty() &&
      std::ranges::none_of(places, [&](const fs::path& each) { return fs::is_regular_file(each, ignored); }))
    throw Error(fmt::format("there is no spec {}, here or in the shipped library", file));
  adopt({file, state_.typed}, true);
}

void Session::load(const std::string& path) {
  std::error_code ignored;
  if (fs::is_regular_file(path, ignored)) wanted_file_ = path;
  read_anew(path);
  wanted_file_ = path;
}

void Session::add(std::span<const Declaration> group, std::size_t first_line) {
  State state = state_;
  for (const Declaration& each : group) {
    if (each.form == Form::Proof && !state.typed.empty() && state.typed.back().form == Form::Proof)
      state.typed.pop_back();
    erase_declarations(state.typed, [&](const Declaration& earlier) {
      const bool is_old_signature = each.form == Form::Clause && earlier.form == Form::Signature &&
                                    earlier.name == each.name && earlier.line < first_line;
      return each.replaces(earlier) || is_old_signature;
    });
    state.typed.push_back(each);
  }
  adopt(std::move(state), std::ranges::count(group, Form::Import, &Declaration::form) > 0);
}

// The first, with as few after it as it needs, or all. Gives their number, or throws the first one's error.
std::size_t Session::add_first_of(std::span<const Declaration> rest, std::size_t first_line) {
  std::exception_ptr first_error;
  for (std::size_t count = 1; count <= std::min(rest.size(), kLargestGroup); ++count) {
    try {
      add(rest.first(count), first_line);
      return count;
    } catch (const Error&) {
      if (!first_error) first_error = std::current_exception();
    }
  }
  std::rethrow_exception(first_error);
}

Session::Declared Session::declare(const Declarations& batch) {
  const std::shared_ptr<const Spec> before = state_.spec;
  Declared declared;
  try {
    add(batch, batch[0].line);
    declared.accepted = batch;
  } catch (const Error&) {
    for (std::span rest(batch); !rest.empty();) {
      std::size_t count = 1;
      try {
        count = add_first_of(rest, batch[0].line);
        std::ranges::copy(rest.first(count), std::back_inserter(declared.accepted));
      } catch (const Error& error) {
        declared.errors.push_back(error);
        if (rest[0].form == Form::Clause && state_.spec->scope.contains(rest[0].name))
          declared.notes.push_back(fmt::format("`{}` stays as it was", rest[0].name));
        // Its proof must not go to an earlier theorem.
        if (rest.size() > 1 && rest[1].form == Form::Proof) count = 2;
      }
      rest = rest.subspan(count);
    }
  }
  for (const Declaration& each : declared.accepted) {
    if (auto note = note_on(each, *before)) declared.notes.push_back(std::move(*note));
  }
  return declared;
}

void Session::forget(const std::string& name) {
  State state = state_;
  erase_declarations(state.typed, [&](const Declaration& each) { return each.name == name; });
  if (state.typed.size() == state_.typed.size())
    throw Error(fmt::format("nothing named `{}` was typed here", name), "`:list` shows what was");
  adopt(std::move(state), false);
}

void Session::clear() {
  State state = state_;
  state.typed.clear();
  adopt(std::move(state), false);
}

std::string Session::text_for(const fs::path& folder) const {
  const Spec& spec = *state_.spec;
  std::string text;
  for (std::size_t i = 0; i < spec.imports.size(); ++i) {
    const ast::Import& import = spec.file.imports[i];
    const fs::path found = spec.imports[i]->source->name();
    std::error_code ignored;
    const bool is_found_again =
        fs::path(import.path).is_absolute() ||
        (found != paths_of(import, kInputName, {})[0] && !fs::exists(folder / import.path, ignored));
    text += import_text(is_found_again ? import.path
                                       : (fs::proximate(fs::absolute(found).parent_path(), folder, ignored) /
                                          found.filename())
                                             .lexically_normal()
                                             .string()) +
            '\n';
  }
  for (const Declaration& each : state_.typed) {
    if (each.form != Form::Import) text += each.text + '\n';
  }
  return text;
}

void Session::save(const fs::path& path) {
  std::error_code ignored;
  const fs::path identity = fs::weakly_canonical(fs::absolute(path), ignored);
  if (fs::is_regular_file(path, ignored)) {
    const auto is_imported = [&](const Spec* each) {
      return fs::equivalent(each->source->name(), path, ignored);
    };
    const auto known = saved_.find(identity);
    if (known == saved_.end() || known->second != read_file(path, limits::kSourceBytes) ||
        std::ranges::any_of(state_.spec->closure(), is_imported))
      throw Error(path.string() + " exists, and would be lost",
                  "give another name, or remove that file first");
  }
  const std::string text = text_for(identity.parent_path());
  write_file(path, text);
  saved_[identity] = text;
}

}  // namespace tiezip::repl
