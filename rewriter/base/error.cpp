#include "rewriter/base/error.hpp"

namespace tiezip {

Error::Error(const std::string& message, std::string remedy)
    : Error(Location{}, message, std::move(remedy)) {}

Error::Error(Location location, const std::string& message, std::string remedy)
    : std::runtime_error(message),
      details_(std::make_shared<Details>(Details{std::move(location), std::move(remedy)})) {}

Error::Error(const Span& span, const std::string& message, std::string remedy)
    : Error(span.source ? span.source->locate(span.begin, span.end) : Location{}, message,
            std::move(remedy)) {}

}  // namespace tiezip
