#include "rewriter/base/huge_pages.hpp"

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <new>

#include <sys/mman.h>

namespace tiezip {
namespace {

class HugePages : public std::pmr::memory_resource {
  static constexpr std::size_t kHugePage = std::size_t{2} << 20;

  // A large block is aligned by hand, with its true start just before it. The allocator would trim it, and
  // once freed it would be too small for the next of its size, so that the heap kept growing.
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    if (bytes < kHugePage) return std::memset(::operator new(bytes, std::align_val_t{alignment}), 0, bytes);
    if (bytes > std::numeric_limits<std::size_t>::max() - kHugePage) throw std::bad_alloc();
    // Pages that are new from the system are not cleared a second time.
    auto* block = static_cast<std::byte*>(std::calloc(bytes + kHugePage, 1));
    if (!block) throw std::bad_alloc();
    void* memory = block + (kHugePage - reinterpret_cast<std::uintptr_t>(block) % kHugePage);
    static_cast<void**>(memory)[-1] = block;
    ::madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
  }
  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
    if (bytes < kHugePage) return ::operator delete(memory, std::align_val_t{alignment});
    std::free(static_cast<void**>(memory)[-1]);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

}  // namespace

std::pmr::memory_resource* huge_pages() {
  static HugePages pages;
  return &pages;
}

}  // namespace tiezip
