#include "exec/native/compiler.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <iterator>
#include <sstream>
#include <utility>

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/io.hpp>
#include <boost/process/search_path.hpp>
#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include "exec/native/target.hpp"
#include "rewriter/base/digest.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/base/files.hpp"

namespace tiezip::native {
namespace fs = std::filesystem;
namespace bp = boost::process;
namespace {

constexpr std::size_t kLargestFile = std::size_t{1} << 30;
constexpr std::uintmax_t kLargestCache = std::uintmax_t{256} << 20;
constexpr const char* kRemedy = "set CXX to GCC 12 or Clang 14 or later, or use --engine cube";

// Contraction is for complex numbers: the generated code shields real ones from it.
constexpr std::array kFlags = {"-std=c++17",
                               "-O2",
                               "-march=native",
                               "-ffp-contract=fast",
                               "-fno-fast-math",
                               "-fno-math-errno",
                               "-fno-exceptions",
                               "-pthread",
                               "-DTIEZIP_THREADS",
                               "-fPIC",
                               "-shared",
                               "-pipe",
                               "-w"};

std::optional<fs::path> find_program(const std::string& name) {
  fs::path path = name.find('/') == std::string::npos ? bp::search_path(name).string() : name;
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored) || ::access(path.c_str(), X_OK) != 0) return std::nullopt;
  return path;
}

// Changes when the program is replaced, and costs less than asking for its version.
std::string fingerprint(const fs::path& program) {
  std::error_code ignored;
  return fmt::format("{} {} {} {}\n", program.string(), fs::canonical(program, ignored).string(),
                     fs::file_size(program, ignored),
                     fs::last_write_time(program, ignored).time_since_epoch().count());
}

class BuildFolder {
 public:
  BuildFolder() {
    std::error_code problem;
    const fs::path temporary = fs::temp_directory_path(problem);
    std::string name = (problem ? "/tmp" : temporary) / "tiezip-XXXXXX";
    if (!::mkdtemp(name.data())) {
      throw Error(
          fmt::format("cannot make {} to compile in: {}", name, std::generic_category().message(errno)),
          "set TMPDIR to a folder that you can write");
    }
    path_ = fs::absolute(name);
  }
  BuildFolder(const BuildFolder&) = delete;
  BuildFolder& operator=(const BuildFolder&) = delete;
  ~BuildFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

// An entry is a library followed by a digest of its key and its bytes, which the loader ignores.
std::optional<fs::path> entry_path(const std::string& key) {
  const std::optional<fs::path> folder = cache_folder("native");
  return folder ? std::optional(*folder / (key + ".so")) : std::nullopt;
}

bool is_intact(const fs::path& entry, const std::string& key) {
  try {
    const std::string bytes = read_file(entry, kLargestFile);
    return bytes.size() > key.size() &&
           bytes.ends_with(digest(key + bytes.substr(0, bytes.size() - key.size())));
  } catch (const Error&) {
    return false;
  }
}

// Removes the entries that have gone unused longest, until the rest fit.
void trim_cache(const fs::path& folder) {
  std::error_code ignored;
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    std::error_code problem;
    const std::uintmax_t bytes = entry.file_size(problem);
    if (!problem && entry.path().extension() == ".so")
      entries.emplace_back(entry.last_write_time(ignored), bytes, entry.path());
  }
  std::ranges::sort(entries, std::greater());
  std::uintmax_t total = 0;
  for (const auto& [used, bytes, path] : entries) {
    total += bytes;
    if (total > kLargestCache) fs::remove(path, ignored);
  }
}

bool store(const fs::path& entry, const std::string& key, const fs::path& library) {
  try {
    const std::string bytes = read_file(library, kLargestFile);
    write_file(entry, bytes + digest(key + bytes));
    trim_cache(entry.parent_path());
    return true;
  } catch (const Error&) {
    return false;
  }
}

void* open_library(const fs::path& path) {
  return ::dlopen(fs::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
}

}  // namespace

void* Library::symbol(const char* name) const {
  void* address = ::dlsym(handle, name);
  if (!address) throw Error(fmt::format("the compiled code lacks {}", name), kRemedy);
  return address;
}

Compiler::Compiler(fs::path program, std::vector<std::string> arguments)
    : program_(std::move(program)), arguments_(std::move(arguments)) {
  arguments_.insert(arguments_.end(), kFlags.begin(), kFlags.end());
}

std::optional<Compiler> Compiler::find() {
  const char* variable = std::getenv("CXX");
  const std::string command = variable ? variable : "";
  std::istringstream text(command);
  const std::vector<std::string> words{std::istream_iterator<std::string>(text), {}};
  if (words.empty()) {
    for (const char* name : {"c++", "g++", "clang++"}) {
      if (const auto program = find_program(name)) return Compiler(*program, {});
    }
    return std::nullopt;
  }
  if (const auto program = find_program(command)) return Compiler(*program, {});
  if (const auto program = find_program(words[0]))
    return Compiler(*program, {words.begin() + 1, words.end()});
  return std::nullopt;
}

std::string Compiler::key_of(const std::string& source) const {
  static const std::string processor = processor_description();
  return digest(
      fmt::format("{}{}\n{}{}", fingerprint(program_), fmt::join(arguments_, "\n"), processor, source));
}

bool Compiler::has_cached(const std::string& source) const {
  const std::string key = key_of(source);
  const std::optional<fs::path> entry = entry_path(key);
  return entry && is_intact(*entry, key);
}

fs::path Compiler::build(const std::string& source, const fs::path& folder) const {
  const fs::path text = folder / "plan.cpp";
  const fs::path messages = folder / "messages";
  fs::path library = folder / "plan.so";
  // GCC hands the source's path to the assembler unquoted, and TMPDIR may have any character in it.
  write_file(text, "#line 1 \"plan.cpp\"\n" + source);
  std::vector<std::string> arguments = arguments_;
  arguments.insert(arguments.end(), {text.string(), "-o", library.string()});
  write_file(messages, "");
  std::error_code problem;
  bp::child child(bp::exe = program_.string(), bp::args = arguments, (bp::std_in < bp::null),
                  ((bp::std_out & bp::std_err) > messages.string()), problem);
  if (!problem) child.wait(problem);
  if (problem) throw Error(fmt::format("cannot run {}: {}", program_.string(), problem.message()), kRemedy);
  if (child.native_exit_code() == 0) return library;
  throw Error(fmt::format("{} cannot build the generated code:\n{:.1500}", program_.string(),
                          read_file(messages, kLargestFile)),
              kRemedy);
}

Library Compiler::load(const std::string& source) const {
  const std::string key = key_of(source);
  const std::optional<fs::path> entry = entry_path(key);
  if (entry && is_intact(*entry, key)) {
    std::error_code ignored;
    fs::last_write_time(*entry, fs::file_time_type::clock::now(), ignored);
    if (void* handle = open_library(*entry)) return {handle};
  }
  const auto start = std::chrono::steady_clock::now();
  const BuildFolder folder;
  const fs::path library = build(source, folder.path());
  // Either place may be on a file system that forbids running code.
  void* handle = entry && store(*entry, key, library) ? open_library(*entry) : nullptr;
  if (!handle) handle = open_library(library);
  if (!handle) throw Error(fmt::format("cannot load the compiled code: {}", ::dlerror()), kRemedy);
  return {handle, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
}

}  // namespace tiezip::native
