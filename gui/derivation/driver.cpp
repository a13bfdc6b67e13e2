#include "gui/derivation/driver.hpp"

#include <utility>

namespace tiezip::gui {
namespace {

using derivation::Allowance;

constexpr const char* kDraftKey = "derivation";

}  // namespace

DerivationDriver::DerivationDriver(Document& document, QObject* parent)
    : QObject(parent), document_(document) {
  connect(&document, &Document::changed, this, [this] {
    if (is_awake_) Q_EMIT status_changed();
  });
  connect(&document, &Document::loaded, this, &DerivationDriver::catch_up);
  connect(&document, &Document::was_reset, this, [this] {
    worker_.cancel();
    session_.reset();
    wanted_.reset();
    recovered_.clear();
    problem_.clear();
    Q_EMIT replaced(false);
  });
  connect(&document, &Document::saving, this, [this] {
    // An automatic proof is no unsaved work, but whoever saves while looking at it means to keep it.
    if (session_ && (session_->is_modified() ||
                     (is_awake_ && is_current() && session_->state().is_proved && !session_->is_saved())))
      write();
  });
  connect(&document, &Document::draft_recovered, this,
          [this](const std::string& key, const std::string& draft) {
            if (key != kDraftKey) return;
            recovered_ = draft;
            tried_.reset();
            keep_draft();
            catch_up();
          });
}

void DerivationDriver::set_awake(bool is_awake) {
  is_awake_ = is_awake;
  tried_.reset();
  catch_up();
}

void DerivationDriver::open(const std::string& target) {
  worker_.cancel();
  wanted_ = target;
  catch_up();
}

void DerivationDriver::make(Move move) {
  if (!is_current() || is_busy()) return;
  start([session = *session_,
         move = std::move(move)](const Allowance& allowance) { return move(session, allowance); },
        true);
}

void DerivationDriver::cancel() {
  if (!is_busy()) return;
  worker_.cancel();
  report(Error("cancelled"));
}

bool DerivationDriver::write() {
  if (!session_) return false;
  try {
    document_.replace_text(session_->saved_into(document_.text()));
  } catch (const Error& error) {
    report(Error(std::string("the derivation is not in the spec yet: ") + error.what(), error.remedy()));
    return false;
  }
  session_ = session_->as_saved();
  problem_.clear();
  keep_draft();
  Q_EMIT status_changed();
  return true;
}

void DerivationDriver::catch_up() {
  const std::shared_ptr<const Spec> spec = document_.spec();
  if (spec && !is_busy()) {
    if (wanted_) {
      start(
          [spec, target = *std::exchange(wanted_, {})](const Allowance& allowance) {
            return Session::open(spec, derivation::subject_named(*spec, target), allowance);
          },
          false);
    } else if (!recovered_.empty() && std::exchange(tried_, spec) != spec) {
      start([spec, draft = recovered_](
                const Allowance& allowance) { return Session::recover(spec, draft, allowance); },
            false);
    } else if (is_awake_ && session_ && !is_current() && std::exchange(tried_, spec) != spec) {
      start([spec,
             session = *session_](const Allowance& allowance) { return session.moved_to(spec, allowance); },
            true);
    }
  }
  if (is_awake_) Q_EMIT status_changed();
}

void DerivationDriver::start(Work work, bool goes_on) {
  problem_.clear();
  worker_.start([work = std::move(work)](const Job& job) { return work({.cancelled = job.cancelled()}); },
                [this, goes_on](Session session) {
                  session_ = std::move(session);
                  recovered_.clear();
                  keep_draft();
                  Q_EMIT replaced(goes_on);
                  catch_up();
                },
                [this](const Error& error) {
                  report(error);
                  catch_up();
                });
  Q_EMIT status_changed();
}

void DerivationDriver::report(const Error& error) {
  problem_ =
      QString::fromStdString(error.what() + (error.remedy().empty() ? "" : " (" + error.remedy() + ")"));
  Q_EMIT status_changed();
}

void DerivationDriver::keep_draft() {
  document_.set_draft(kDraftKey, !recovered_.empty() || !has_unsaved_work() ? recovered_ : session_->draft());
}

}  // namespace tiezip::gui
