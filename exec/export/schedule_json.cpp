#include "exec/export/schedule_json.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "exec/data/memory.hpp"
#include "exec/export/schedule_fields.hpp"
#include "prover/export/certificate/format.hpp"
#include "prover/kernel/kernel.hpp"
#include "rewriter/base/digest.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/base/limits.hpp"

namespace tiezip {
namespace {

using certificate::Json;
using certificate::printable;
using namespace schedule_json;

constexpr const char* kFormat = "tiezip-schedule";
constexpr int kVersion = 1;
constexpr const char* kRemedy = "`tiezip export schedule FILE FN -n N --format json` writes a schedule";

template <class T>
concept Variant = requires(T value) { value.index(); };
template <class T>
concept Optional = requires(T value) { value.has_value(); };
template <class T>
concept Sequence = requires(T value) { value.emplace_back(); };

template <class T>
Json encode(T& value);

struct Writer {
  Json json = Json::object();

  void operator()(const char* key, auto& member) { json[key] = encode(member); }
  void operator()(const char* key, const Value& atom, Type type) {
    json[key] = certificate::encode_atom(atom, type);
  }
  template <class T>
  void omissible(const char* key, T& member) {
    if constexpr (Optional<T>) {
      if (member) json[key] = encode(*member);
    } else if (!member.empty()) {
      json[key] = encode(member);
    }
  }
};

Json encode_type(Type type) {
  if (type.is_list()) return {{"element", encode_type(type.element())}, {"level", type.level().offset}};
  if (type.is_atom()) return type.to_string();
  Json parts = Json::array();
  for (const Type part : type.parts()) parts.push_back(encode_type(part));
  return parts;
}

template <class T>
Json encode(T& value) {
  if constexpr (std::is_integral_v<T> || std::is_same_v<T, std::string>) {
    return value;
  } else if constexpr (std::is_same_v<T, Type>) {
    return encode_type(value);
  } else if constexpr (std::is_same_v<T, Op>) {
    return certificate::name_of(value);
  } else if constexpr (std::is_enum_v<T>) {
    return names_for(value)[static_cast<std::size_t>(value)];
  } else if constexpr (Variant<T>) {
    static_assert(std::tuple_size_v<decltype(names_for(value))> == std::variant_size_v<T>);
    Json json = std::visit([](auto& each) { return encode(each); }, value);
    json["kind"] = names_for(value)[value.index()];
    return json;
  } else if constexpr (Sequence<T>) {
    Json items = Json::array();
    for (auto& item : value) items.push_back(encode(item));
    return items;
  } else {
    Writer writer;
    fields(writer, value);
    return std::move(writer.json);
  }
}

// Its place, a JSON pointer, grows as it leaves each value.
struct Misread {
  std::string fault;
  std::string place;
};

void require(bool condition, const char* fault) {
  if (!condition) throw Misread{fault};
}

void within(const auto& key, auto read) {
  try {
    read();
  } catch (Misread& misread) {
    misread.place.insert(0, fmt::format("/{}", key));
    throw;
  }
}

template <class T>
void decode(const Json& json, T& value);

// Of one object, each of whose keys must be asked for.
class Reader {
 public:
  explicit Reader(const Json& json) : json_(json) { require(json.is_object(), "must be an object"); }

  void operator()(const char* key, auto& member) {
    within(key, [&] { decode(take(key), member); });
  }
  void operator()(const char* key, Value& atom, Type type) {
    within(key, [&] {
      try {
        atom = certificate::decode_atom(take(key), type);
      } catch (const Rejected&) {
        throw Misread{"is no constant of its type"};
      } catch (const Json::exception&) {
        throw Misread{"is no constant of its type"};
      }
    });
  }
  template <class T>
  void omissible(const char* key, T& member) {
    if (!json_.contains(key)) return;
    if constexpr (Optional<T>) {
      (*this)(key, member.emplace());
    } else {
      (*this)(key, member);
    }
  }

  const Json& take(const char* key) {
    require(json_.contains(key), "is missing");
    taken_.insert(key);
    return json_[key];
  }

  void finish() const {
    for (const auto& entry : json_.items()) {
      if (!taken_.contains(entry.key())) throw Misread{"is no key of the format", "/" + entry.key()};
    }
  }

 private:
  const Json& json_;
  std::set<std::string_view> taken_;
};

// `parts` counts down how many more it may have.
Type decode_type(const Json& json, std::size_t& parts) {
  require(parts-- > 0, "has too many parts");
  if (json.is_string()) {
    const std::optional<Type> atom = Type::named(json.get<std::string>());
    // A run takes complex as c128. One exact division can take longer than any limit foresees.
    if (!atom || *atom == Base::Complex) throw Misread{"names no type of a run"};
    return *atom;
  }
  if (json.is_array()) {
    require(json.size() > 1, "is a tuple of fewer than two parts");
    std::vector<Type> types;
    for (const Json& part : json) types.push_back(decode_type(part, parts));
    return Type::tuple(std::move(types));
  }
  Reader reader(json);
  int level = 0;
  reader("level", level);
  const Type element = decode_type(reader.take("element"), parts);
  reader.finish();
  require(element.is_scalar() && level >= 0 && level <= limits::kLevel, "is no type of list");
  return Type::list(element, Level::constant(level));
}

std::size_t place_of_name(const Json& json, const auto& names) {
  const auto name = std::ranges::find_if(names, [&](std::string_view each) {
    return json.is_string() && json.get_ref<const std::string&>() == each;
  });
  require(name != names.end(), "is no name that this tiezip knows");
  return name - names.begin();
}

template <std::size_t Index = 0, Variant T>
void decode_alternative(Reader& reader, std::size_t index, T& value) {
  if constexpr (Index < std::variant_size_v<T>) {
    if (index == Index) return fields(reader, value.template emplace<Index>());
    decode_alternative<Index + 1>(reader, index, value);
  }
}

template <class T>
void decode(const Json& json, T& value) {
  if constexpr (std::is_integral_v<T>) {
    require(json.is_number_unsigned()
                ? std::in_range<T>(json.get<std::uint64_t>())
                : json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>()),
            "must be a whole number in range");
    value = json.get<T>();
  } else if constexpr (std::is_same_v<T, std::string>) {
    require(json.is_string(), "must be a string");
    value = printable(json.get<std::string>());
  } else if constexpr (std::is_same_v<T, Type>) {
    std::size_t parts = limits::kTypeSize;
    value = decode_type(json, parts);
  } else if constexpr (std::is_same_v<T, Op>) {
    std::array<std::string_view, kOperators.size()> names;
    std::ranges::transform(kOperators, names.begin(), certificate::name_of, &Operator::op);
    value = kOperators[place_of_name(json, names)].op;
  } else if constexpr (std::is_enum_v<T>) {
    value = static_cast<T>(place_of_name(json, names_for(value)));
  } else if constexpr (Sequence<T>) {
    require(json.is_array(), "must be an array");
    for (std::size_t i = 0; i < json.size(); ++i) within(i, [&] { decode(json[i], value.emplace_back()); });
  } else {
    Reader reader(json);
    if constexpr (Variant<T>) {
      std::size_t kind = 0;
      within("kind", [&] { kind = place_of_name(reader.take("kind"), names_for(value)); });
      decode_alternative(reader, kind, value);
    } else {
      fields(reader, value);
    }
    reader.finish();
  }
}

bool lists_objects(const Json& json) {
  return json.is_structured() && std::ranges::any_of(json, [&](const Json& item) {
           return (json.is_array() && item.is_object()) || lists_objects(item);
         });
}

// An instruction, a column or an operation is one line.
void lay_out(const Json& json, const std::string& margin, std::string& text) {
  if (!lists_objects(json)) {
    text += json.dump();
    return;
  }
  const std::string inner = margin + ' ';
  text += json.is_array() ? '[' : '{';
  for (auto item = json.begin(); item != json.end(); ++item) {
    text.append(item == json.begin() ? "\n" : ",\n").append(inner);
    if (json.is_object()) text += fmt::format("\"{}\": ", item.key());
    lay_out(*item, inner, text);
  }
  text += fmt::format("\n{}{}", margin, json.is_array() ? ']' : '}');
}

Json parse(std::string_view text) {
  constexpr double kValueBytes = 48;
  constexpr double kNodeBytes = 128;
  const auto starts_node = [](char c) { return c == '[' || c == '{' || c == '"'; };
  require_memory(kValueBytes * static_cast<double>(std::ranges::count(text, ',')) +
                     kNodeBytes * static_cast<double>(std::ranges::count_if(text, starts_node)),
                 "reading the schedule");
  return certificate::parse_json(text, "the schedule", kRemedy);
}

}  // namespace

std::string schedule_to_json(Schedule schedule) {
  validate(schedule);
  Json json = encode(schedule);
  json["format"] = kFormat;
  json["version"] = kVersion;
  const std::string checksum = digest(json.dump());
  json["checksum"] = checksum;
  std::string text;
  lay_out(json, "", text);
  if (text.size() >= kMostScheduleBytes)
    throw Error("the routing tables pass the limit of 1 GiB for a schedule", "give a lower -n");
  return text + '\n';
}

Schedule schedule_from_json(std::string_view text) {
  Json json = parse(text);
  if (!json.contains("format") || json["format"] != kFormat)
    throw Error("this JSON is not a schedule", kRemedy);
  if (json["version"] != kVersion)
    throw Error(fmt::format("the schedule's version is unknown; this tiezip reads version {}", kVersion),
                kRemedy);
  Schedule schedule;
  std::string checksum;
  try {
    Reader reader(json);
    reader.take("format");
    reader.take("version");
    reader("checksum", checksum);
    fields(reader, schedule);
    reader.finish();
  } catch (const Misread& misread) {
    throw Error(fmt::format("in the schedule, {} {}", printable(misread.place), misread.fault), kRemedy);
  }
  validate(schedule);
  json.erase("checksum");
  if (digest(json.dump()) != checksum)
    throw Error("the schedule does not match its checksum, so it has been edited or damaged", kRemedy);
  return schedule;
}

}  // namespace tiezip
