#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace tiezip {
struct Spec;
}

namespace tiezip::test {

// A path in the checkout, such as "library/paper.pwl".
std::string source_path(const std::string& relative);

// A spec from text. It can import the shipped library.
std::shared_ptr<const Spec> spec_from(const std::string& text);

// A new folder, removed with all that is in it.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  std::string path(const std::string& name = "") const { return (root_ / name).string(); }
  // Returns the file's path.
  std::string write(const std::string& name, const std::string& bytes) const;
  std::string read(const std::string& name) const;

 private:
  std::filesystem::path root_;
};

struct Outcome {
  int exit = 0;
  std::string out;
  std::string err;
};

struct Surroundings {
  std::string input;
  std::map<std::string, std::string> environment;
};

Outcome run_program(const std::string& program, const std::vector<std::string>& arguments,
                    const Surroundings& surroundings = {});
std::string tiezip_program();
Outcome run_tiezip(const std::vector<std::string>& arguments, const Surroundings& surroundings = {});

}  // namespace tiezip::test
