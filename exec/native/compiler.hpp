#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tiezip::native {

// Machine code in this process. It is never unloaded.
struct Library {
  void* handle = nullptr;
  double compile_seconds = 0;

  void* symbol(const char* name) const;
};

// The system's C++ compiler, with a cache of what it has built.
class Compiler {
 public:
  // $CXX, or else the first of c++, g++ and clang++ on PATH.
  static std::optional<Compiler> find();

  // Differs with the source, the compiler, its options and the processor.
  std::string key_of(const std::string& source) const;
  bool has_cached(const std::string& source) const;
  // Throws Error if the compiler fails.
  Library load(const std::string& source) const;

 private:
  Compiler(std::filesystem::path program, std::vector<std::string> arguments);

  // Returns the path of the library.
  std::filesystem::path build(const std::string& source, const std::filesystem::path& folder) const;

  std::filesystem::path program_;
  std::vector<std::string> arguments_;
};

}  // namespace tiezip::native
