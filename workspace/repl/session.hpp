#pragma once

#include "workspace/editing/import_stamps.hpp"
#include "workspace/repl/declarations.hpp"
#include "workspace/specs.hpp"

namespace tiezip::repl {

// What has been typed, as a spec that imports the loaded file. A change that does not check throws Error and
// leaves all as it was. Use it on a deep stack.
class Session {
 public:
  struct Declared {
    Declarations accepted;
    std::vector<Error> errors;  // of the others
    std::vector<std::string> notes;
  };

  Session();

  const std::shared_ptr<const Spec>& spec() const { return state_.spec; }
  const Declarations& typed() const { return state_.typed; }
  // Null if no file is loaded.
  const Spec* file() const { return state_.file.empty() ? nullptr : state_.spec->imports.back().get(); }
  // Whether a file that it rests on has changed since it was read.
  bool is_outdated() const { return state_.stamps.is_outdated(); }

  // In place of the file that is loaded. What was typed stays.
  void load(const std::string& path);
  // Reads all its files again.
  void refresh() { read_anew(state_.file); }
  // Likewise, but tries again a file that load() could not take.
  void reload() { read_anew(wanted_file_); }

  // Takes as many of one batch as check.
  Declared declare(const Declarations& batch);
  // Drops what was typed under that name: a function, a theorem, an import's path or an example's line.
  void forget(const std::string& name);
  void clear();

  // The spec that means the same from a file in `folder`.
  std::string text_for(const std::filesystem::path& folder) const;
  // Writes over no file but one that it wrote itself and that is as it left it.
  void save(const std::filesystem::path& path);

 private:
  struct State {
    std::string file;
    Declarations typed;
    SpecLoader loader{library_folder()};  // keeps the files as they were read
    ImportStamps stamps;
    std::shared_ptr<const Spec> spec;
  };

  void read_anew(const std::string& file);
  void adopt(State state, bool has_new_imports);
  void add(std::span<const Declaration> group, std::size_t first_line);
  std::size_t add_first_of(std::span<const Declaration> rest, std::size_t first_line);

  State state_;
  std::string wanted_file_;
  std::map<std::filesystem::path, std::string> saved_;
};

}  // namespace tiezip::repl
