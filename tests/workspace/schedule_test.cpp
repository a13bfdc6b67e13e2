#include <random>

#include <nlohmann/json.hpp>

#include "exec/cube/cube.hpp"
#include "exec/data/input.hpp"
#include "exec/export/c_library.hpp"
#include "exec/export/schedule_json.hpp"
#include "exec/mpi/rank_program.hpp"
#include "exec/native/generate.hpp"
#include "rewriter/base/digest.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/plans.hpp"
#include "tests/support/random_plan.hpp"
#include "workspace/export_schedule.hpp"
#include "workspace/specs.hpp"

namespace tiezip::test {
namespace {

using Json = nlohmann::json;

constexpr const char* kPlanted = "\"); system(\"planted\"); //";

std::string exported(const std::string& function, const std::string& type, int level) {
  static const auto spec = open_spec(source_path("tests/cli/schedules/functions.pwl"));
  const TempFolder folder;
  export_schedule(*spec, {function, level, Type::named(type), ScheduleFormat::Json, folder.path("out")});
  return folder.read("out");
}

// With a list for each column.
Schedule schedule_of(const Plan& plan) {
  const auto lists = [&](const std::vector<std::size_t>& columns) {
    std::vector<Type> types(columns.size());
    std::ranges::transform(columns, types.begin(), [&](std::size_t column) {
      return Type::list(plan.main.columns[column].atom, Level::constant(plan.main.columns[column].level));
    });
    return types;
  };
  const std::vector<Type> results = lists(plan.main.outputs);
  return {"f", lists(plan.main.inputs), results.size() == 1 ? results[0] : Type::tuple(results), plan};
}

Schedule constant_schedule(Type type, const Value& value) {
  const Formula formula{.inputs = {Base::U64}, .code = {{.type = type, .constant = value}}, .outputs = {0}};
  Plan plan = plan_of_step(2, MapStep{formula});
  plan.main.columns[plan.main.outputs[0]].atom = type;
  return schedule_of(plan);
}

// As a forger would.
std::string sealed(Json json) {
  json.erase("checksum");
  const std::string checksum = digest(json.dump());
  json["checksum"] = checksum;
  return json.dump();
}

// Empty if there is none.
std::string fault_of(const std::function<void()>& attempt) {
  try {
    attempt();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

std::string refusal_of(const std::string& text) {
  return fault_of([&] { schedule_from_json(text); });
}

using Places = std::vector<std::pair<std::string, Json*>>;

// Each value, with the key that it is or lies under.
void find_places(Json& json, const std::string& key, Places& places) {
  places.emplace_back(key, &json);
  if (!json.is_structured()) return;
  for (auto item = json.begin(); item != json.end(); ++item)
    find_places(*item, json.is_object() ? item.key() : key + "[]", places);
}

// Mostly into something plausible, so that some mutants pass for plans.
void mutate(Json& schedule, std::mt19937_64& random) {
  static const Json kOdd = Json::parse(
      R"([-1, 0, 31, 40, 64, 4294967296, 18446744073709551615, 0.5, null, true, [], {}, "mod4", "bool", "/"])");
  Places places;
  find_places(schedule, "", places);
  const auto [key, value] = places[1 + random() % (places.size() - 1)];
  const std::uint64_t way = random() % 8;
  if (way == 0) {
    *value = value->is_string() ? Json(kPlanted) : kOdd[random() % kOdd.size()];
  } else if (way < 4 && value->is_number_integer()) {
    *value = value->get<long>() ^ (1 << random() % 2);
  } else if (way < 6 && value->is_array() && !value->empty()) {
    const Json item = (*value)[random() % value->size()];
    if (random() % 2 == 0) value->erase(random() % value->size());
    if (random() % 4 != 0)
      value->insert(value->begin() + static_cast<long>(random() % (value->size() + 1)), item);
  } else {
    std::erase_if(places, [key = key](const auto& place) { return place.first != key; });
    *value = Json(*places[random() % places.size()].second);
  }
}

// Each engine must give what the plan means.
void check_engines(const Plan& plan, bool compiles) {
  std::vector<Column> inputs;
  std::vector<Column> outputs;
  for (const std::size_t column : plan.main.inputs) {
    const Slot slot = plan.main.columns[column];
    inputs.push_back(std::move(random_input(slot.level, 0, column)->read(slot.atom, no_progress).columns[0]));
  }
  const std::vector<Column> expected = interpret(plan, inputs);
  CHECK(are_same(run_on_cube(plan, inputs).outputs, expected));
  if (native_refusal(plan)) return;
  CHECK_FALSE(contains(native::generate(plan, {}).text, "planted"));
  CHECK(mpi::distribute(plan, 4).outputs.size() == expected.size());
  if (!compiles) return;
  outputs.reserve(expected.size());
  for (const Column& column : expected) outputs.emplace_back(column.type(), column.size());
  REQUIRE(NativeKernel(plan).run(inputs, outputs, 1) == NativeOutcome::Done);
  CHECK(are_same(outputs, expected));
}

}  // namespace

TEST_CASE("a plan is read as it was written", "[schedules]") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Plan plan = random_plan(4, seed);
    const Plan read = schedule_from_json(schedule_to_json(schedule_of(plan))).plan;
    CHECK((read.procedures == plan.procedures && read.routines == plan.routines && read.main == plan.main));
  }
}

TEST_CASE("constants of every type keep their bits", "[schedules]") {
  std::vector<std::pair<Type, Value>> constants{
      {Base::F64, Value::of(-0.0)},
      {Base::F32, Value::of(std::uint32_t{0xffc12345})},
      {Base::C128, Value::of(std::complex(5e-324, -HUGE_VAL))},
      {Base::Int, Value::of(-shift_left(Integer(3), Integer(200)))}};
  for (const char* name : {"bool", "rat", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "c64",
                           "mod17", "mod18446744069414584321"}) {
    const Type type = Type::named(name).value_or(Type());
    constants.emplace_back(type, random_input(0, 1, 0)->read(type, no_progress).get(0));
  }
  for (const auto& [type, value] : constants) {
    const Schedule schedule = constant_schedule(type, value);
    CHECK((schedule_from_json(schedule_to_json(schedule)).plan.procedures == schedule.plan.procedures));
  }
}

TEST_CASE("a schedule grows with the level, not with the length", "[schedules]") {
  CHECK(exported("fft", "c128", 40).size() < 5 * exported("fft", "c128", 10).size());
  CHECK(exported("batcher", "i32", 24).size() < 5 * exported("batcher", "i32", 8).size());
}

TEST_CASE("layout does not matter to a schedule, and damage does", "[schedules]") {
  const std::string text = exported("fft", "mod17", 2);
  CHECK(refusal_of("\xEF\xBB\xBF" + Json::parse(text).dump(1, '\t') + "\r\n").empty());
  for (std::size_t length = 0; length + 1 < text.size(); length += 37)
    CHECK_CONTAINS(refusal_of(text.substr(0, length)), "not JSON");
  const auto edited = [&](const char* place, const Json& value) {
    Json json = Json::parse(text);
    json[Json::json_pointer(place)] = value;
    return json;
  };
  CHECK_CONTAINS(refusal_of(edited("/function", "ifft").dump()), "checksum");
  CHECK_CONTAINS(refusal_of(sealed(edited("/version", 2))), "version");
  CHECK_CONTAINS(refusal_of(sealed(edited("/main/inputs/0", -1))), "/main/inputs/0 must be a whole number");
  CHECK_CONTAINS(refusal_of(sealed(edited("/main/\x1b", 0))), "/main/? is no key");
  CHECK_CONTAINS(refusal_of(sealed(edited("/guarantee/rounds", 1))), "more rounds");
  CHECK_CONTAINS(refusal_of(sealed(edited("/result/level", 3))), "outputs");
  CHECK_CONTAINS(refusal_of(sealed(edited("/result/element", "complex"))), "no type of a run");
  std::string nested = edited("/result", "here").dump();
  nested.replace(nested.find("\"here\""), 6, std::string(100000, '[') + std::string(100000, ']'));
  CHECK_CONTAINS(refusal_of(nested), "nests deeper than the limit of 2000");
  CHECK_CONTAINS(refusal_of(edited("/function", "\\\"" + std::string(5000, '[')).dump()), "checksum");
}

TEST_CASE("a tiny schedule cannot ask for endless work", "[schedules]") {
  // Each routine calls the one before it twice.
  const Slot scalar{Base::U64, 0};
  Plan plan{.main = {{scalar, scalar}, {View{0, 1}}, {0}, {1}}};
  for (std::size_t callee = 0; callee < 60; ++callee) {
    plan.routines.push_back(plan.main);
    plan.main = {{scalar, scalar, scalar}, {CallGroup{callee, {{{0}, {1}}, {{0}, {2}}}}}, {0}, {2}};
  }
  CHECK_CONTAINS(fault_of([&] { validate(schedule_of(plan)); }), "operations");
}

TEST_CASE("every mutant is refused, and with a forged checksum is refused or runs as it reads",
          "[schedules]") {
  const std::vector<std::string> texts{exported("tour", "mod17", 3),
                                       exported("survey", "", 2),
                                       exported("rooted", "mod5", 3),
                                       exported("lf (/) 0.5", "rat", 3),
                                       exported("ripple false", "", 2),
                                       exported("weave", "i16", 4),
                                       schedule_to_json(schedule_of(random_plan(3, 1)))};
  int survivors = 0;
  for (std::uint64_t seed = 0; seed < 490; ++seed) {
    INFO("seed " << seed);
    std::mt19937_64 random(seed);
    const Json original = Json::parse(texts[seed % texts.size()]);
    Json mutant = original;
    while (mutant == original || random() % 4 == 0) mutate(mutant, random);
    CHECK_FALSE(refusal_of(mutant.dump()).empty());
    const std::string forged = sealed(mutant);
    if (refusal_of(forged).empty()) check_engines(schedule_from_json(forged).plan, ++survivors % 40 == 0);
  }
  CHECK(survivors >= 40);
}

TEST_CASE("a C name is made from any function", "[schedules]") {
  CHECK(c_name_for("FFT'") == "FFT_prime");
  CHECK(c_name_for("lf (+) 0") == "lf_0");
  CHECK(c_name_for("(*) 2") == "function_2");
  CHECK(c_name_for("反转") == "function");
  CHECK(c_name_for("pthread") == "function_pthread");
  CHECK(is_safe_c_name("int"));
  for (const char* name : {"", "_x", "2x", "a b", "x();", "timer"}) CHECK_FALSE(is_safe_c_name(name));
}

}  // namespace tiezip::test
