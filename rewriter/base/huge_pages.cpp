#include "rewriter/base/huge_pages.hpp"

#include <new>

#include <sys/mman.h>

namespace tiezip {
namespace {

class HugePages : public std::pmr::memory_resource {
  static constexpr std::size_t kHugePage = std::size_t{2} << 20;

  static std::align_val_t aligned(std::size_t bytes, std::size_t alignment) {
    return std::align_val_t{bytes < kHugePage ? alignment : kHugePage};
  }
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    void* memory = ::operator new(bytes, aligned(bytes, alignment));
    if (bytes >= kHugePage) ::madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
  }
  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
    ::operator delete(memory, aligned(bytes, alignment));
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

}  // namespace

std::pmr::memory_resource* huge_pages() {
  static HugePages pages;
  return &pages;
}

}  // namespace tiezip
