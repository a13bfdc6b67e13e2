#include "workspace/depfile.hpp"

#include "rewriter/base/error.hpp"
#include "workspace/export_schedule.hpp"

namespace tiezip {
namespace fs = std::filesystem;
namespace {

std::string make_word(const fs::path& path) {
  std::string word;
  for (const char c : fs::absolute(path).string()) {
    // Make would run what follows a semicolon, and has no escape for it that Ninja reads too.
    if (c == '\n' || c == ';')
      throw Error("a depfile cannot name a path with a line break or `;`", "rename " + path.string());
    if (c == ' ' || c == '\t' || c == '#') word += '\\';
    if (c == '$') word += '$';
    word += c;
  }
  return word;
}

void refuse_to_replace(const fs::path& depfile, const fs::path& other) {
  std::error_code problem;
  const fs::path place = fs::weakly_canonical(fs::absolute(depfile), problem);
  if (!problem && place == fs::weakly_canonical(fs::absolute(other), problem))
    throw Error("the depfile would replace " + other.string(), "give --depfile another file");
}

}  // namespace

Depfile::Depfile(const fs::path& path, const fs::path& output, const Spec& spec) : file_(path) {
  refuse_to_replace(path, output);
  refuse_to_replace(path, header_beside(output));
  std::string rule = make_word(output) + ':';
  for (const Spec* read : spec.closure()) {
    refuse_to_replace(path, read->source->name());
    rule += " \\\n  " + make_word(read->source->name());
  }
  file_.write(rule + '\n');
}

}  // namespace tiezip
