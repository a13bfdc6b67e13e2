#include "prover/export/certificate/tables.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "prover/export/function_groups.hpp"
#include "prover/export/plain_name.hpp"
#include "prover/kernel/kernel.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/base/limits.hpp"
#include "rewriter/modules/builtins.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::certificate {
namespace {

constexpr int kLargestLevel = 255;

void require(bool condition, const char* fault) {
  if (!condition) throw Rejected(fault);
}

// Those of the language, and of the text that check prints.
bool has_meaning(const std::string& name) {
  static const std::set<std::string> words{"if",   "then",  "else", "where", "forall",
                                           "true", "false", "and",  "for",   "all"};
  const bool is_modulus =
      name.find("mod") != std::string::npos && std::isdigit(static_cast<unsigned char>(name.back())) != 0;
  return words.contains(name) || is_modulus || find_builtin(name);
}

std::string stem_of(const std::string& name) { return name.substr(0, name.find_last_not_of('\'') + 1); }

Op operator_from(const Json& json) {
  const auto* found = std::ranges::find(kOperators, json.get_ref<const std::string&>(),
                                        [](const Operator& info) { return name_of(info.op); });
  require(found != kOperators.end(), "an operator is unknown");
  return found->op;
}

}  // namespace

std::size_t number_below(const Json& json, std::size_t bound) {
  require(json.is_number_unsigned() && json.get<std::size_t>() < bound,
          "a number or a reference is out of range");
  return json.get<std::size_t>();
}

std::size_t word_among(const Json& json, std::span<const std::string_view> words) {
  const auto found = std::ranges::find(words, json.get_ref<const std::string&>());
  require(found != words.end(), "a word is unknown");
  return found - words.begin();
}

const std::vector<Json>& items_of(const Json& json) { return json.get_ref<const Json::array_t&>(); }

int level_variable_from(const Json& json) {
  return static_cast<int>(number_below(json, limits::kNesting + 1));
}

Level level_from(const Json& json) {
  const auto offset = static_cast<int>(number_below(json.at(1), kLargestLevel + 1));
  return json.at(0).is_null() ? Level::constant(offset)
                              : Level::of_variable(level_variable_from(json.at(0)), offset);
}

std::string ShownNames::fresh(const std::string& name) {
  std::string plain = plain_name(name);
  const bool is_ascii = std::ranges::all_of(plain, [](unsigned char c) { return c < 0x80; });
  const std::string stem = stem_of(plain);
  if (is_ascii && !has_meaning(stem) && !variable_stems_.contains(stem) && taken_.insert(plain).second) {
    stems_.insert(stem);
    return plain;
  }
  return numbered(plain);
}

std::string ShownNames::numbered(const std::string& plain) { return fmt::format("{}#{}", plain, ++count_); }

std::string ShownNames::variable(const std::string& name) {
  const std::string stem = stem_of(name);
  std::string& shown = variables_[stem];
  if (shown.empty()) {
    const std::string plain = stem_of(plain_name(stem));
    shown = stems_.contains(plain) ? numbered(plain) : fresh(plain);
    variable_stems_.insert(shown);
  }
  return shown + name.substr(stem.size());
}

Tables::Tables(TermStore& store, const Json& certificate) : store_(store) {
  for (const Json& entry : items_of(certificate.at("types"))) {
    types_.push_back(read_type(entry));
    size_of(types_.back());
  }
  const std::vector<Json>& functions = items_of(certificate.at("functions"));
  for (const Json& entry : functions) functions_.push_back(&store.add_function(read_signature(entry)));
  for (const Json& entry : items_of(certificate.at("terms"))) {
    terms_.push_back(read_term(entry));
    size_of(terms_.back().type());
  }
  std::map<const Function*, Function*> writable;
  for (std::size_t i = 0; i < functions.size(); ++i)
    read_clauses(functions[i], *(writable[functions_[i]] = functions_[i]));
  for (const auto& group : function_groups({functions_.begin(), functions_.end()})) {
    for (const Function* function : group) writable[function]->is_recursive = is_recursive(group);
  }
}

Type Tables::type(const Json& place) const { return types_[number_below(place, types_.size())]; }
Term Tables::term(const Json& place) const { return terms_[number_below(place, terms_.size())]; }

std::vector<Term> Tables::terms(const Json& places) const {
  std::vector<Term> all;
  for (const Json& place : items_of(places)) all.push_back(term(place));
  return all;
}

std::size_t Tables::size_of(Type type) {
  if (const auto known = sizes_.find(type); known != sizes_.end()) return known->second;
  require(!type.level().is_unsolved(), "a level is not determined");
  require(!type.is_tuple() || type.parts().size() > 1, "a tuple has fewer than two parts");
  std::size_t size = 1;
  for (const Type part : type.parts()) size += size_of(part);
  if (size > limits::kTypeSize)
    throw Error(fmt::format("a type is larger than the limit of {} parts", limits::kTypeSize));
  if (type.level().offset > kLargestLevel)
    throw Error(fmt::format("a level is above the limit of {}", kLargestLevel));
  return sizes_[type] = size;
}

Type Tables::read_type(const Json& entry) {
  if (entry.contains("abstract"))
    return Type::abstract(type_names_.fresh(entry.at("abstract").get<std::string>()));
  if (entry.contains("list")) {
    require(type(entry.at("list")).is_scalar(), "a list holds scalars only");
    return Type::list(type(entry.at("list")), level_from(entry.at("level")));
  }
  if (entry.contains("tuple")) {
    std::vector<Type> parts;
    for (const Json& part : items_of(entry.at("tuple"))) parts.push_back(type(part));
    return Type::tuple(std::move(parts));
  }
  try {
    return Type::named(entry.at("atom").get<std::string>()).value();
  } catch (const std::bad_optional_access&) {
    throw Rejected("a type is unknown");
  } catch (const Error&) {
    throw Rejected("a modulus is no prime");
  }
}

Function Tables::read_signature(const Json& entry) {
  Function function{.name = entry.at("name").get<std::string>(),
                    .spelling = {.form = Spelling::Form::Application},
                    .result = type(entry.at("result")),
                    .is_opaque = entry.at("opaque").get<bool>()};
  function.spelling.parts.push_back({.text = names.fresh(function.name)});
  for (const Json& parameter : items_of(entry.at("parameters"))) {
    function.parameters.push_back(type(parameter));
    function.spelling.parts.push_back({.form = Spelling::Form::Hole});
  }
  return function;
}

Term Tables::read_term(const Json& entry) {
  const auto kind = static_cast<Kind>(word_among(entry.at("kind"), kKinds));
  const std::vector<Term> operands =
      entry.contains("operands") ? terms(entry.at("operands")) : std::vector<Term>();
  const auto exactly = [&](std::size_t count) -> const std::vector<Term>& {
    require(operands.size() == count, "a term has the wrong number of operands");
    return operands;
  };
  const auto own_type = [&] { return type(entry.at("type")); };
  const auto constructor = [&] {
    return static_cast<Constructor>(word_among(entry.at("constructor"), kConstructors));
  };
  const auto index = [&] { return number_below(entry.at("index"), limits::kTypeSize); };
  switch (kind) {
    case Kind::Variable: {
      const auto& name = entry.at("name").get_ref<const std::string&>();
      const Term any = blank(store_, own_type());
      return name == any.name() && any.type().is_list() ? any
                                                        : store_.variable(names.variable(name), own_type());
    }
    case Kind::Constant: return store_.constant(decode_atom(entry.at("value"), own_type()), own_type());
    case Kind::Apply: {
      const Op op = operator_from(entry.at("operator"));
      return op == Op::Convert ? store_.convert(exactly(1)[0], own_type()) : store_.apply(op, operands);
    }
    case Kind::Call:
      return store_.call(*functions_[number_below(entry.at("function"), functions_.size())], operands);
    case Kind::Tuple:
      return entry.at("lifted").get<bool>() ? store_.lifted_tuple(operands) : store_.tuple(operands);
    case Kind::Field: return store_.field(exactly(1)[0], index());
    case Kind::Single: return store_.single(exactly(1)[0]);
    case Kind::Join: exactly(2); return store_.join(constructor(), operands[0], operands[1]);
    case Kind::Half: return store_.half(constructor(), index(), exactly(1)[0]);
    case Kind::Fill: exactly(2); return store_.fill(operands[0], operands[1]);
    case Kind::Len:
    case Kind::Iota: return store_.count(kind, exactly(1)[0], own_type());
    default: return store_.primitive(kind, exactly(1)[0]);
  }
}

void Tables::read_clauses(const Json& entry, Function& function) {
  for (const Json& clause : items_of(entry.at("clauses"))) {
    const std::vector<Term> patterns = terms(clause.at("patterns"));
    const Term call = store_.call(function, patterns);
    const Term body = term(clause.at("body"));
    require(call.type() == body.type() && !call.is_lifted(), "a clause has the wrong type");
    std::set<std::string> bound;
    for (const Term variable : variables_of(call))
      require(bound.insert(variable.name()).second, "two variables of a clause have one name");
    function.clauses.push_back({patterns, body});
  }
  require(function.is_opaque == function.clauses.empty(), "a function must either be opaque or have clauses");
}

}  // namespace tiezip::certificate
