#pragma once

#include <QString>

#include "rewriter/base/error.hpp"

namespace tiezip::gui {

inline QString qt_text(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

// Users' text within rich text.
inline QString html_text(std::string_view text) { return qt_text(text).toHtmlEscaped(); }

// The cause, and under it the remedy.
inline QString error_text(const Error& error) {
  return error.what() + qt_text(error.remedy().empty() ? "" : "\n" + error.remedy());
}

}  // namespace tiezip::gui
