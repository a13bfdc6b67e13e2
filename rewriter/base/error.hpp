#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "rewriter/base/source.hpp"

namespace tiezip {

// Bad input, or a stated limit passed. what() names the cause; front ends lay it out.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, std::string remedy = {});
  Error(Location location, const std::string& message, std::string remedy = {});
  Error(const Span& span, const std::string& message, std::string remedy = {});

  // Null when the error belongs to no place in a text.
  const Location* location() const { return details_->location.line > 0 ? &details_->location : nullptr; }
  const std::string& remedy() const { return details_->remedy; }

 private:
  struct Details {
    Location location;
    std::string remedy;
  };
  std::shared_ptr<const Details> details_;
};

// A claim that the work rests on is false: a factor is refuted, or a run passes its bound.
class ClaimFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace tiezip
