#include "exec/recursion/stack.hpp"

#include <atomic>
#include <cstdint>
#include <new>
#include <utility>

#include <sys/mman.h>

namespace tiezip::recursion {
namespace {

// For the frames below the last test, and for signal handlers.
constexpr std::size_t kMargin = std::size_t{1} << 20;

std::atomic_ref<std::uintptr_t> limit_at(char* floor) {
  return std::atomic_ref(*reinterpret_cast<std::uintptr_t*>(floor));
}

}  // namespace

StackThread::StackThread(std::size_t bytes) : bytes_(bytes / kMargin * kMargin) {
  void* space = ::mmap(nullptr, kAlignment + bytes_, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (space == MAP_FAILED) throw std::bad_alloc();
  const std::size_t before = -reinterpret_cast<std::uintptr_t>(space) % kAlignment;
  floor_ = static_cast<char*>(space) + before;
  if (before > 0) ::munmap(space, before);
  ::munmap(floor_ + bytes_, kAlignment - before);
  if (::mprotect(floor_, bytes_, PROT_READ | PROT_WRITE) != 0) {
    ::munmap(floor_, bytes_);
    throw std::bad_alloc();
  }
  // Clearing a huge page at each end would take longer than a short run.
  ::madvise(floor_, bytes_, MADV_NOHUGEPAGE);
  limit_at(floor_) = reinterpret_cast<std::uintptr_t>(floor_ + kMargin);
}

StackThread::~StackThread() {
  join();
  ::munmap(floor_, bytes_);
}

bool StackThread::start(std::function<void()> work) {
  work_ = std::move(work);
  const auto run = [](void* self) -> void* {
    static_cast<StackThread*>(self)->work_();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, floor_, bytes_);
  if (pthread_create(&thread_.emplace(), &attributes, run, this) != 0) thread_.reset();
  pthread_attr_destroy(&attributes);
  return thread_.has_value();
}

void StackThread::join() {
  if (const auto thread = std::exchange(thread_, std::nullopt)) pthread_join(*thread, nullptr);
}

void StackThread::close() { limit_at(floor_) = UINTPTR_MAX; }

}  // namespace tiezip::recursion
