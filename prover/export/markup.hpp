#pragma once

#include <memory>
#include <span>
#include <string>

namespace tiezip {

// The pieces of a document, in one markup language. Arguments named `prose` are already marked up; all others
// are plain text, or source syntax, and stay that whatever they hold.
class Markup {
 public:
  // `left` is = or empty in a calculation.
  struct Row {
    std::string left;
    std::string formula;
    std::string reason;
  };

  virtual ~Markup() = default;

  virtual std::string name(const std::string& text) const = 0;
  virtual std::string formula(const std::string& source) const = 0;
  virtual std::string strong(const std::string& prose) const = 0;
  virtual std::string emphasised(const std::string& prose) const = 0;
  virtual std::string end_of_proof() const = 0;

  // Each of these is a block.
  virtual std::string heading(int rank, const std::string& prose) const = 0;
  virtual std::string display(std::span<const Row> rows) const = 0;
  virtual std::string document(const std::string& prose) const = 0;
};

std::unique_ptr<Markup> latex_markup();
std::unique_ptr<Markup> markdown_markup();

}  // namespace tiezip
