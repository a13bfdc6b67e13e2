#include "rewriter/modules/loader.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "rewriter/base/digest.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/base/files.hpp"
#include "rewriter/base/limits.hpp"
#include "rewriter/base/nesting.hpp"
#include "rewriter/modules/advice.hpp"
#include "rewriter/modules/import_paths.hpp"
#include "rewriter/modules/prelude.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "rewriter/typing/definitions.hpp"
#include "rewriter/typing/unknown_name.hpp"

namespace tiezip {
namespace fs = std::filesystem;
namespace {

// A name that is defined nearer hides the others: the file's own, then its imports', then what those import.
void add_imported_names(Spec& spec) {
  for (const bool is_direct : {true, false}) {
    decltype(spec.scope) found;
    for (const auto& import : spec.imports) {
      for (const auto& [name, definitions] : import->scope) {
        for (const ast::Definition* definition : definitions) {
          if ((definition->span.source == import->source.get()) != is_direct) continue;
          if (std::ranges::count(found[name], definition) == 0) found[name].push_back(definition);
        }
      }
    }
    spec.scope.merge(found);
  }
}

fs::path identity_of(const fs::path& path) {
  std::error_code problem;
  const fs::path canonical = fs::weakly_canonical(path, problem);
  return problem ? path : canonical;
}

}  // namespace

std::shared_ptr<const Spec> SpecLoader::load(const fs::path& path) {
  loading_.clear();
  try {
    return read(path);
  } catch (const Error& error) {
    throw with_advice(error, path, library_);
  }
}

std::shared_ptr<const Spec> SpecLoader::load(const fs::path& path, std::string text) {
  loading_.clear();
  return check(path, std::move(text));
}

std::shared_ptr<const Spec> SpecLoader::read(const fs::path& path) {
  const fs::path identity = identity_of(path);
  if (const auto known = loaded_.find(identity); known != loaded_.end()) return known->second;
  return loaded_.emplace(identity, check(path, read_file(path, limits::kSourceBytes))).first->second;
}

std::shared_ptr<const Spec> SpecLoader::check(const fs::path& path, std::string text) {
  const std::shared_ptr<Spec> spec = parse_spec(path.string(), std::move(text));
  spec->prelude = prelude();
  spec->fingerprint += prelude()->fingerprint;
  loading_.push_back(identity_of(path));
  for (const ast::Import& import : spec->file.imports) {
    spec->imports.push_back(load_import(import, path));
    spec->fingerprint += spec->imports.back()->fingerprint;
  }
  loading_.pop_back();
  spec->fingerprint = digest(spec->fingerprint);
  add_imported_names(*spec);
  try {
    spec->typing = type_definitions(*spec);
    check_shapes_and_levels(*spec);
  } catch (const UnknownName& error) {
    const std::string home = shipped_spec_defining(error.name(), library_);
    if (home.empty()) throw;
    throw Error(*error.location(), error.what(), fmt::format("define it, or add `import \"{}\"`", home));
  }
  return spec;
}

std::shared_ptr<const Spec> SpecLoader::load_import(const ast::Import& import, const fs::path& importer) {
  if (std::ssize(loading_) > limits::kImportDepth)
    throw Nesting::too_deep(limits::kImportDepth, "this import", import.span);
  bool names_importer = false;
  for (const fs::path& path : paths_of(import, importer, library_)) {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) continue;
    // A file may import the shipped spec whose name it shares.
    if (identity_of(path) == loading_.back()) {
      names_importer = true;
      continue;
    }
    if (std::ranges::count(loading_, identity_of(path)) > 0) {
      throw Error(import.span,
                  fmt::format("the imports go round in a circle: {} leads back here", path.string()),
                  "move what the files share into a file of its own");
    }
    return read(path);
  }
  if (names_importer) throw Error(import.span, "this file imports itself", "remove the import");
  if (std::error_code ignored; !fs::is_directory(library_, ignored)) {
    throw Error(import.span,
                fmt::format("cannot find {} beside this file, and the shipped library is missing from {}",
                            import.path, library_.string()),
                "install tiezip whole, or copy its library there");
  }
  const fs::path meant = nearest_spec(importer.parent_path() / import.path, library_);
  throw Error(import.span,
              fmt::format("cannot find {} beside this file or in the shipped library", import.path),
              meant.empty() || identity_of(meant) == loading_.back()
                  ? "give the path from this file's folder, with its .pwl"
                  : fmt::format("did you mean {}?", meant.filename().string()));
}

}  // namespace tiezip
