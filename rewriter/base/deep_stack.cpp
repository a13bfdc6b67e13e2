#include "rewriter/base/deep_stack.hpp"

#include <csignal>
#include <future>
#include <new>

#include <pthread.h>

namespace tiezip {

void on_deep_stack(const std::function<void()>& work) {
#ifdef TIEZIP_SANITIZED
  constexpr std::size_t kStackBytes = std::size_t{1} << 30;  // guarded frames are several times as large
#else
  constexpr std::size_t kStackBytes = std::size_t{128} << 20;
#endif
  std::packaged_task<void()> task(work);
  const auto start = [](void* argument) -> void* {
    (*static_cast<std::packaged_task<void()>*>(argument))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_t thread;
  const int failure = pthread_create(&thread, &attributes, start, &task);
  pthread_attr_destroy(&attributes);
  if (failure != 0) throw std::bad_alloc();
  // A signal must interrupt the thread that works, not the one that waits for it.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  pthread_join(thread, nullptr);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  task.get_future().get();
}

}  // namespace tiezip
