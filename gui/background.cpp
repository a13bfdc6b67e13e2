#include "gui/background.hpp"

#include <QCoreApplication>
#include <QThreadPool>

#include "rewriter/base/deep_stack.hpp"
#include "workspace/current_error.hpp"

namespace tiezip::gui {

void Job::post(std::function<void()> action) const {
  if (*cancelled_) return;
  QMetaObject::invokeMethod(
      QCoreApplication::instance(),
      [cancelled = cancelled_, action = std::move(action)] {
        if (!*cancelled) action();
      },
      Qt::QueuedConnection);
}

void Background::cancel() {
  *job_.cancelled_ = true;
  is_running_ = false;
}

void Background::launch(std::function<std::function<void()>(const Job&)> work, Failed failed) {
  // A long job of one view must not keep another's short one waiting.
  constexpr int kJobsAtOnce = 32;
  cancel();
  job_ = Job();
  is_running_ = true;
  QThreadPool::globalInstance()->setMaxThreadCount(kJobsAtOnce);
  QThreadPool::globalInstance()->start(
      [this, job = job_, work = std::move(work), failed = std::move(failed)] {
        std::function<void()> deliver;
        try {
          on_deep_stack([&] { deliver = work(job); });
        } catch (const std::exception&) {
          deliver = [failed, error = current_error()] { failed(error); };
        }
        job.post([this, deliver = std::move(deliver)] {
          is_running_ = false;
          deliver();
        });
      });
}

}  // namespace tiezip::gui
