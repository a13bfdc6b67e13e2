#pragma once

#include "gui/document.hpp"
#include "workspace/editing/spec_outline.hpp"

namespace tiezip::gui {

// Verifies a document each time it is loaded. A change of the text drops every verdict at once.
class Checker : public QObject {
  Q_OBJECT

 public:
  enum class State { Reading, Faulty, Checking, Stopped, Done };

  explicit Checker(Document& document, QObject* parent = nullptr);

  State state() const { return state_; }
  // Whether entries() are those of the present text. If not, they are of the last one that could be read.
  bool is_current() const { return state_ != State::Reading && state_ != State::Faulty; }
  const std::vector<OutlineEntry>& entries() const { return entries_; }
  // Null if none holds the line, or they are not current.
  const OutlineEntry* entry_at(std::size_t line) const;
  std::span<const ClaimResult> results_at(std::size_t line) const;
  // Why the text cannot be read, or an example evaluated. In a spec, more may follow the first a little
  // later.
  const std::vector<Error>& errors() const { return errors_; }
  // The line of this text to which an error belongs; 0 if there is none.
  std::size_t line_of(const Error& error) const;
  // Null if the line has none.
  const Error* error_at(std::size_t line) const;
  // In order: the lines with an error, and those with a claim that is not proved.
  std::vector<std::size_t> problem_lines() const;
  QString summary() const;

  // With the limits that the user has set.
  static VerifyRequest request_for(std::shared_ptr<const Spec> spec);

  void stop();

 Q_SIGNALS:
  void entries_changing();
  void entries_changed();
  void updated();

 private:
  void forget();
  void set_entries(std::vector<OutlineEntry> entries);
  void check();
  void look_past(const Error& first);
  void enter(State state);

  Document& document_;
  QTimer* gather_;
  State state_ = State::Reading;
  std::vector<OutlineEntry> entries_;
  std::map<std::size_t, std::vector<ClaimResult>> results_;
  std::vector<Error> errors_;
  std::string summary_;
  Background background_;
};

}  // namespace tiezip::gui
