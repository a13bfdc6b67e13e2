#pragma once

#include <QObject>

#include "gui/document.hpp"
#include "workspace/derivation/session.hpp"

namespace tiezip::gui {

// Keeps a derivation in step with the document, and runs its moves off the GUI thread.
class DerivationDriver : public QObject {
  Q_OBJECT

 public:
  using Session = derivation::Session;
  using Move = std::function<Session(const Session&, const derivation::Allowance&)>;

  DerivationDriver(Document& document, QObject* parent);

  // Null if nothing is open.
  const Session* session() const { return session_ ? &*session_ : nullptr; }
  // Whether the session is about the document's text as it is now.
  bool is_current() const { return session_ && &session_->spec() == document_.spec().get(); }
  bool is_busy() const { return worker_.is_running(); }
  bool has_unsaved_work() const { return !recovered_.empty() || (session_ && session_->is_modified()); }
  // Why the latest thing was not done. Empty if it was.
  const QString& problem() const { return problem_; }

  // While it is asleep, an edit of the text costs it nothing. On waking it tries again what failed before.
  void set_awake(bool is_awake);
  // In the place of what is open, saved or not.
  void open(const std::string& target);
  // Does nothing unless the session is current and no other move is being made.
  void make(Move move);
  void cancel();
  // Puts the derivation into the document's text, and returns whether it could.
  bool write();

 Q_SIGNALS:
  // Another session stands in the place of the last. If it is about the same subject, `goes_on`.
  void replaced(bool goes_on);
  void status_changed();

 private:
  using Work = std::function<Session(const derivation::Allowance&)>;

  void catch_up();
  void start(Work work, bool goes_on);
  void report(const Error& error);
  void keep_draft();

  Document& document_;
  std::optional<Session> session_;
  std::optional<std::string> wanted_;  // a target that waits for the text to load
  std::string recovered_;              // a draft that has not been taken up yet
  std::shared_ptr<const Spec> tried_;  // the latest spec to which the work was to be moved
  QString problem_;
  bool is_awake_ = false;
  Background worker_;
};

}  // namespace tiezip::gui
