#include "exec/data/column.hpp"

#include <algorithm>

#include "rewriter/base/huge_pages.hpp"
#include "rewriter/values/storage.hpp"

namespace tiezip {
namespace {

constexpr std::size_t kVectorBytes = 64;
constexpr std::size_t kPageBytes = 4096;

}  // namespace

Column::Column(Type atom, std::size_t size)
    : type_(atom), size_(size), element_bytes_(storage_bytes(atom)), bytes_(nullptr, Release{atom, size}) {
  auto* memory = static_cast<std::byte*>(huge_pages()->allocate(size * element_bytes_, kVectorBytes));
  visit_storage(atom, [&]<class S>(S) {
    if constexpr (kFixedSize.has(S::kBase)) {
      // The pages are taken now, and not during a run that is timed.
      for (std::size_t i = 0; i < size * element_bytes_; i += kPageBytes) memory[i] = {};
    } else {
      std::uninitialized_value_construct_n(reinterpret_cast<typename S::Element*>(memory), size);
    }
  });
  bytes_.reset(memory);
}

void Column::Release::operator()(std::byte* bytes) const {
  visit_storage(type,
                [&]<class S>(S) { std::destroy_n(reinterpret_cast<typename S::Element*>(bytes), size); });
  huge_pages()->deallocate(bytes, size * storage_bytes(type), kVectorBytes);
}

}  // namespace tiezip
