#include <cstring>
#include <memory>

#include <fmt/core.h>

#include "bench/peers/peer.hpp"
#include "bench/peers/plain_loops.hpp"

namespace tiezip::bench {
namespace {

template <class T>
std::vector<Setting> alone(const char* name, void (*loop)(const T*, T*, std::size_t),
                           const Problem& problem) {
  if (problem.threads > 1) return {};
  return {{name, [=] { loop(problem.from<T>(), problem.to<T>(), problem.size()); }}};
}

// Of the inputs or the outputs, whichever are larger. It uses their own arrays if those hold so much.
std::vector<Setting> copy(const Problem& problem) {
  const auto bytes = [](std::span<const Column> columns) {
    std::size_t sum = 0;
    for (const Column& column : columns) sum += column.size() * column.element_bytes();
    return sum;
  };
  const std::size_t count = std::max(bytes(problem.in), bytes(problem.out));
  if (bytes({problem.in.data(), 1}) == count && bytes({problem.out.data(), 1}) == count) {
    return {
        {"memcpy", [=] { plain_copy(problem.from<char>(), problem.to<char>(), count, problem.threads); }}};
  }
  const auto both = std::make_shared<Column>(Base::U8, 2 * count);
  std::memset(both->data(), 1, 2 * count);
  return {{"memcpy", [=] {
             plain_copy(static_cast<char*>(both->data()), static_cast<char*>(both->data(count)), count,
                        problem.threads);
           }}};
}

std::vector<Setting> hadamard(const Problem& problem) {
  return {{"plain loop",
           [=] { plain_wht(problem.from<float>(), problem.to<float>(), problem.size(), problem.threads); }}};
}

std::vector<Setting> bit_reversal(const Problem& problem) {
  std::vector<Setting> settings;
  for (int bits = 0; bits <= std::min(kMostTileBits, problem.level / 2); ++bits) {
    for (const bool is_buffered : {false, true}) {
      settings.push_back({fmt::format("{} of {}", is_buffered ? "buffered tiles" : "tiles", 1 << bits), [=] {
                            plain_bit_reversal(problem.from<double>(), problem.to<double>(), problem.level,
                                               {bits, is_buffered}, problem.threads);
                          }});
    }
  }
  return settings;
}

std::vector<Setting> addition(const Problem& problem) {
  if (problem.threads > 1) return {};
  return {{"plain loop", [=] {
             *problem.to<bool>(1) =
                 plain_add(problem.from<bool>(0), problem.from<bool>(1), problem.to<bool>(0), problem.size());
           }}};
}

const Peer kCopy(Task::Copy, copy);
const Peer kHadamard(Task::Hadamard, hadamard);
const Peer kBitReversal(Task::BitReversal, bit_reversal);
const Peer kAddition(Task::Addition, addition);
const Peer kScan(Task::PrefixSum,
                 [](const Problem& p) { return alone("std::inclusive_scan", standard_scan, p); });
const Peer kSum(Task::Sum, [](const Problem& p) { return alone("std::reduce", standard_total, p); });
const Peer kSort(Task::Sort, [](const Problem& p) { return alone("std::sort", standard_sort, p); });
const Peer kHaar(Task::Haar, [](const Problem& p) { return alone("plain loop", plain_haar, p); });
const Peer kHorner(Task::Evaluation, [](const Problem& p) { return alone("Horner's rule", plain_dft, p); });

}  // namespace
}  // namespace tiezip::bench
