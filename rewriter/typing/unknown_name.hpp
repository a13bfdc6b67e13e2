#pragma once

#include <span>

#include "rewriter/base/error.hpp"
#include "rewriter/modules/spec.hpp"

namespace tiezip {

// A name that is not defined, and is no habit from another language. The loader may know where it is.
class UnknownName : public Error {
 public:
  UnknownName(const ast::Expr& name, const std::string& message, std::string remedy)
      : Error(name.span, message, std::move(remedy)), name_(std::make_shared<std::string>(name.name)) {}

  const std::string& name() const { return *name_; }

 private:
  std::shared_ptr<const std::string> name_;
};

// Throws Error, with the remedy that suits the name.
[[noreturn]] void refuse_unknown_name(const ast::Expr& name, const Spec& spec,
                                      std::span<const std::string_view> locals);

}  // namespace tiezip
