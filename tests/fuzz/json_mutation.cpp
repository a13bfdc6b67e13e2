#include "tests/fuzz/json_mutation.hpp"

#include <algorithm>
#include <random>

#include <nlohmann/json.hpp>

#include "prover/export/certificate/format.hpp"
#include "rewriter/values/operators.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace tiezip::fuzz {
namespace {

using Json = nlohmann::json;

class Mutation {
 public:
  Mutation(Json& document, unsigned seed) : random_(seed) { collect(document, ""); }

  void apply() {
    const Place& place = pick(places_);
    Json& value = *place.value;
    if (below(8) == 0) {
      value = Json(*pick(places_).value);
    } else if (below(3) == 0) {
      value = Json(*kin_of(place).value);
    } else if (value.is_number()) {
      change_number(value);
    } else if (value.is_string()) {
      change_string(value, place.key);
    } else if (value.is_boolean()) {
      value = !value.get<bool>();
    } else if (value.is_structured() && !value.empty()) {
      change_items(value);
    }
  }

 private:
  struct Place {
    Json* value;
    std::string_view key;  // the nearest above it
  };

  void collect(Json& value, std::string_view key) {
    places_.push_back({&value, key});
    if (!value.is_structured()) return;
    for (auto item = value.begin(); item != value.end(); ++item)
      collect(*item, value.is_object() ? item.key() : key);
  }

  std::size_t below(std::size_t bound) { return random_() % bound; }
  template <class Items>
  const typename Items::value_type& pick(const Items& items) {
    return items[below(items.size())];
  }

  Place kin_of(const Place& place) {
    std::vector<Place> kin;
    std::ranges::copy_if(places_, std::back_inserter(kin), [&](const Place& other) {
      return other.key == place.key && other.value->type() == place.value->type();
    });
    return pick(kin);
  }

  void change_number(Json& value) {
    const std::uint64_t old = value.is_number_unsigned() ? value.get<std::uint64_t>() : 0;
    const std::uint64_t power = std::uint64_t{1} << below(64);
    value =
        pick(std::array<Json, 7>{old + 1, old - 1, below(old % 256 + 2), below(66), power, power - 1, -1});
  }

  void change_string(Json& value, std::string_view key) {
    constexpr auto kAtoms = std::to_array<const char*>(
        {"bool", "int", "rat", "i8", "i64", "u8", "u64", "f32", "f64", "c64", "c128", "mod2", "complex"});
    if (key == "op" || key == "operator") {
      value = certificate::name_of(pick(kOperators).op);
    } else if ((key == "type" || key == "atom") && below(2) == 0) {
      // Everywhere, so that the types still fit each other.
      const auto old = value.get<std::string>();
      const char* atom = pick(kAtoms);
      for (const Place& place : places_) {
        if (place.value->is_string() && *place.value == old) *place.value = atom;
      }
    } else {
      std::string text = value;
      const std::size_t size = text.size();
      text.resize(size + 16);
      text.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(text.data()), size, text.size()));
      value = certificate::printable(text);
    }
  }

  void change_items(Json& value) {
    const auto any = [&] { return std::next(value.begin(), static_cast<long>(below(value.size()))); };
    if (below(3) == 0) {
      std::iter_swap(any(), any());
    } else if (value.is_array() && below(2) == 0) {
      value.insert(any(), Json(*any()));
    } else {
      value.erase(any());
    }
  }

  std::mt19937_64 random_;
  std::vector<Place> places_;
};

}  // namespace

std::size_t mutate_json(std::span<std::uint8_t> room, std::size_t size, unsigned seed,
                        void (*finish)(Json&)) {
  Json document = Json::parse(room.data(), room.data() + size, nullptr, false);
  if (seed % 16 != 0 && document.is_object()) {
    Mutation(document, seed).apply();
    if (document.is_object()) finish(document);
    if (const std::string text = document.dump(); text.size() <= room.size())
      return std::ranges::copy(text, room.begin()).out - room.begin();
  }
  return LLVMFuzzerMutate(room.data(), size, room.size());
}

}  // namespace tiezip::fuzz
