#include "exec/data/column.hpp"

#include <algorithm>
#include <new>

#include <sys/mman.h>

#include "rewriter/values/storage.hpp"

namespace tiezip {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;

std::align_val_t alignment_for(std::size_t bytes) {
  return std::align_val_t{bytes >= kHugePage ? kHugePage : 64};
}

}  // namespace

Column::Column(Type atom, std::size_t size)
    : type_(atom), size_(size), element_bytes_(storage_bytes(atom)), bytes_(nullptr, Release{atom, size}) {
  const std::size_t bytes = size * element_bytes_;
  void* memory = ::operator new(bytes, alignment_for(bytes));
  if (bytes >= kHugePage) ::madvise(memory, bytes, MADV_HUGEPAGE);
  visit_storage(atom, [&]<class S>(S) {
    std::uninitialized_value_construct_n(static_cast<typename S::Element*>(memory), size);
  });
  bytes_.reset(static_cast<std::byte*>(memory));
}

void Column::Release::operator()(std::byte* bytes) const {
  visit_storage(type,
                [&]<class S>(S) { std::destroy_n(reinterpret_cast<typename S::Element*>(bytes), size); });
  ::operator delete(bytes, alignment_for(size * storage_bytes(type)));
}

}  // namespace tiezip
