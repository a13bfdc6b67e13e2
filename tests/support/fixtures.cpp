#include "tests/support/fixtures.hpp"

#include <cstdlib>

#include "rewriter/base/files.hpp"
#include "rewriter/modules/loader.hpp"

namespace tiezip::test {

std::string source_path(const std::string& relative) {
  return std::string(TIEZIP_SOURCE_DIR) + "/" + relative;
}

std::shared_ptr<const Spec> spec_from(const std::string& text) {
  return SpecLoader(source_path("library")).load("test.pwl", text);
}

TempFolder::TempFolder() {
  std::string name = (std::filesystem::temp_directory_path() / "tiezip-test-XXXXXX").string();
  if (!::mkdtemp(name.data())) throw std::runtime_error("cannot make a temporary folder");
  root_ = name;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string TempFolder::write(const std::string& name, const std::string& bytes) const {
  std::filesystem::create_directories((root_ / name).parent_path());
  write_file(root_ / name, bytes);
  return path(name);
}

std::string TempFolder::read(const std::string& name) const {
  return read_file(root_ / name, std::size_t{1} << 30);
}

}  // namespace tiezip::test
