#include "exec/native/loop_memory.hpp"

#include <bit>

#include <fmt/core.h>

namespace tiezip::native {
namespace {

constexpr long kLineBytes = 64;

bool is_full(const Lanes& lanes) {
  return std::ranges::none_of(lanes, [](const Lane& lane) { return lane.vector.empty(); });
}

}  // namespace

LoopMemory::LoopMemory(const Program& program, const Loop& loop, const LoopShape& shape, KernelText& text)
    : program_(program), loop_(loop), shape_(shape), text_(text) {
  for (const Loop::Access* access : accesses_of(loop)) {
    const Index& index = access->location.index;
    if (index.used() == 0 && !shape.lanes.empty()) continue;
    reaches_[access->location.array] |=
        index.origin | index.at({shape.lanes}).used() | index.at({shape.registers}).used();
  }
}

std::pair<LoopMemory::Window, int> LoopMemory::window_of(const Loop::Access& access, std::size_t vector,
                                                         int lane) const {
  const Index& index = access.location.index;
  const auto origin = static_cast<long>(index.origin);
  const long offset =
      origin + index.offset(shape_.registers, vector) + index.offset(shape_.lanes, lane) + access.slide;
  const long places = shape_.takes_vectors(access.location) ? text_.lanes() - 1 : 0;
  Window window{access.location.array, index.strides(shape_.loops), offset & ~places};
  if (access.span != 0) {
    const long span = static_cast<long>(access.span) | places;
    const long start = origin & ~span;
    long lowest = window.offset;
    long highest = window.offset;
    for (const long stride : window.strides) (stride < 0 ? lowest : highest) += stride;
    if (loop_.warms_up || lowest < start || highest > start + span)
      std::tie(window.start, window.span) = std::pair(start, span);
  }
  return {window, static_cast<int>(offset & places)};
}

// An offset stands in the text only if it does not depend on the level, so that all levels share the kernel.
std::string LoopMemory::address(Type atom, const Window& window) {
  std::string& address = addresses_[window];
  if (!address.empty()) return address;
  const Mask reach = reaches_[window.array] | (text_.lanes() - 1);
  const bool is_compact = std::has_single_bit(reach + 1) && reach < 64UL * text_.lanes();
  const auto written = [&](long offset) {
    return is_compact && std::abs(offset) <= 2 * static_cast<long>(reach) + 2 ? std::to_string(offset)
                                                                              : text_.number(offset);
  };
  address = text_.pointer(atom, window.array, false) + " + ";
  const std::string moved = text_.cursor(window.strides) + " + " + written(window.offset - window.start);
  if (window.span == 0) return address += moved;
  address += written(window.start);
  return address += fmt::format(" + (({}) & {})", moved, text_.number(window.span));
}

void LoopMemory::note_run(int array, Mask start, Mask span) {
  text_.touch({array,
               false,
               static_cast<long>(start),
               std::vector<long>(shape_.loops.size()),
               {{static_cast<long>(span) + 1, 1}}});
}

std::string LoopMemory::start_of(const Loop::Access& access) {
  note_run(access.location.array, 0, access.location.index.used());
  return text_.pointer(access.atom, access.location.array, false);
}

void LoopMemory::note_read(const Loop::Access& access) {
  const auto& [array, array_level, index] = access.location;
  if (access.span != 0) return note_run(array, index.origin & ~access.span, access.span);
  text_.touch({array, false, static_cast<long>(index.origin), index.strides(shape_.loops),
               binary_loops(index.strides(without(first_dimensions(loop_.dimensions), shape_.loops)))});
}

Lanes LoopMemory::load(const Loop::Access& access, std::size_t vector) {
  note_read(access);
  Lanes lanes;
  const bool is_whole = shape_.takes_vectors(access.location);
  for (int lane = 0; lane < text_.lanes(); ++lane) {
    const auto [window, place] = window_of(access, vector, lane);
    const Name name = text_.call(access.atom, is_whole ? "load" : "load_one", {address(access.atom, window)});
    if (is_whole) held_[window] = name;
    lanes.push_back({name, is_whole ? place : lane});
  }
  return lanes;
}

void LoopMemory::put(const Loop::Access& access, std::size_t vector, const Lanes& lanes) {
  for (int lane = 0; lane < text_.lanes(); ++lane) {
    const auto [window, place] = window_of(access, vector, lane);
    Outgoing& outgoing = outgoing_[window];
    outgoing.atom = access.atom;
    outgoing.lanes.resize(text_.lanes());
    outgoing.lanes[place] = lanes[lane];
  }
}

// Whether so much is written to an array, which is not read here, that it had better go round the caches.
bool LoopMemory::is_far(Type atom, int array) const {
  const auto is_there = [&](const Loop::Access& access) { return access.location.array == array; };
  const long bytes = std::ranges::count_if(loop_.stores, is_there) * atom_bytes(atom) << loop_.dimensions;
  const long least_bytes = loop_.run_bits == 0 ? kLineBytes : kLineBytes / 2;
  return atom_bytes(atom) * text_.lanes() >= least_bytes && native::is_far(program_.target(), bytes) &&
         std::ranges::none_of(loop_.loads, is_there);
}

void LoopMemory::store_vector(Type atom, const Window& window, const Name& name) {
  text_.touch({window.array, true, window.offset, window.strides, {{text_.lanes(), 1}}});
  const bool streams = is_far(atom, window.array);
  text_.statement(fmt::format("{}::store<{}>({}, {})", class_of(atom), streams, address(atom, window), name));
  if (streams) text_.end_with("finish_streaming()");
}

void LoopMemory::store_now(const Loop::Access& access, const Name& name) {
  store_vector(access.atom, window_of(access, 0, 0).first, name);
}

void LoopMemory::store_last(const Loop::Access& access, const std::string& vector) {
  const Window window = window_of(access, 0, 0).first;
  text_.touch({window.array, true, window.offset, window.strides});
  text_.end_with(fmt::format("store_lane<{}>({}, {}, kLanes - 1)", class_of(access.atom),
                             address(access.atom, window), vector));
}

void LoopMemory::store_all() {
  std::erase_if(outgoing_, [&](const auto& entry) {
    return held_.contains(entry.first) && entry.second.lanes == lanes_of(text_, held_[entry.first]);
  });
  std::vector<Lanes> full;
  for (const auto& [window, outgoing] : outgoing_) {
    if (is_full(outgoing.lanes)) full.push_back(outgoing.lanes);
  }
  const std::vector<Name> names = assemble(text_, full);
  auto name = names.begin();
  for (const auto& [window, outgoing] : outgoing_) {
    if (is_full(outgoing.lanes)) {
      store_vector(outgoing.atom, window, *name++);
      continue;
    }
    const std::string to = address(outgoing.atom, window);
    for (int place = 0; place < text_.lanes(); ++place) {
      const Lane& lane = outgoing.lanes[place];
      if (lane.vector.empty()) continue;
      text_.touch({window.array, true, window.offset + place, window.strides});
      text_.statement(fmt::format("store_lane<{}>({} + {}, {}, {})", class_of(outgoing.atom), to, place,
                                  lane.vector, lane.lane));
    }
  }
}

}  // namespace tiezip::native
