#include "workspace/fp.hpp"

#include <fmt/core.h>

#include "exec/data/byte_source.hpp"
#include "rewriter/base/files.hpp"
#include "rewriter/base/limits.hpp"
#include "rewriter/fp/parser.hpp"
#include "workspace/processors.hpp"

namespace tiezip {
namespace {

Source file_source(const std::filesystem::path& file) {
  return {file.string(), read_file(file, limits::kSourceBytes)};
}

Source standard_input() {
  ByteSource input("-");
  std::string text;
  for (std::string more; !(more = input.read(1 << 16)).empty();) {
    text += more;
    if (text.size() > limits::kSourceBytes)
      throw Error(
          fmt::format("{} is longer than the limit of {} MiB", input.name(), limits::kSourceBytes >> 20));
  }
  return {input.name(), std::move(text)};
}

}  // namespace

fp::Program open_fp(const std::filesystem::path& file) { return fp::parse_program(file_source(file)); }

fp::Object read_fp_object(const std::string& given) {
  if (given == "-") return fp::parse_object(standard_input());
  return fp::parse_object(given.starts_with('@') ? file_source(given.substr(1)) : Source("<object>", given));
}

tree::Run run_fp(fp::Program program, const std::string& function, const fp::Object& object,
                 tree::Options options, const Budget& budget) {
  program.main = fp::parse_function(program, {"<function>", function});
  if (options.threads == 0) options.threads = usable_processors();
  return tree::run(program, object, options, budget);
}

}  // namespace tiezip
