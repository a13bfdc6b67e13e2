
#include <boost/range/adaptor/reversed.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "prover/export/certificate.hpp"
#include "prover/export/certificate/format.hpp"
#include "prover/kernel/binding.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

using namespace certificate;
using namespace inference;

Json encode_level(Level level) {
  return Json::array({level.is_constant() ? Json() : Json(level.variable), level.offset});
}

template <class Enumeration>
std::string_view word(std::span<const std::string_view> words, Enumeration value) {
  return words[static_cast<std::size_t>(value)];
}

// Each table gets an entry when it is first referred to, and after what the entry refers to.
class Writer {
 public:
  std::string write(std::span<const Theorem> theorems) {
    for (const Theorem& theorem : theorems) {
      for (const Rule& claim : theorem.claims()) encode(terms_of(claim));
    }
    const Json conclusions = encode(theorems);
    for (std::size_t i = 0; i < functions_.size(); ++i) {
      Json clauses = Json::array();
      for (const Clause& clause : called_[i]->clauses)
        clauses.push_back({{"patterns", encode(clause.patterns)}, {"body", encode(clause.body)}});
      functions_[i]["clauses"] = std::move(clauses);
    }
    std::string text = fmt::format("{{\"format\": \"{}\", \"version\": {},\n", kFormat, kVersion);
    for (const auto& [name, table] : {std::pair("types", &types_),
                                      {"functions", &functions_},
                                      {"terms", &terms_},
                                      {"theorems", &theorems_}}) {
      text += fmt::format("\"{}\": [", name);
      for (const Json& entry : *table) text += (&entry == table->data() ? "\n  " : ",\n  ") + entry.dump();
      text += "\n],\n";
    }
    return text + "\"conclusions\": " + conclusions.dump() + "}\n";
  }

 private:
  template <class Key, class Make>
  static std::size_t enter(std::map<Key, std::size_t>& places, Key key, std::vector<Json>& table, Make make) {
    if (const auto known = places.find(key); known != places.end()) return known->second;
    Json entry = make();
    table.push_back(std::move(entry));
    return places[key] = table.size() - 1;
  }

  template <std::ranges::range Items>
  Json encode(const Items& items) {
    Json all = Json::array();
    for (const auto& item : items) all.push_back(encode(item));
    return all;
  }

  std::size_t encode(Type type) {
    return enter(type_places_, type, types_, [&]() -> Json {
      if (type.is_list()) return {{"list", encode(type.element())}, {"level", encode_level(type.level())}};
      if (type.is_tuple()) return {{"tuple", encode(type.parts())}};
      return {{type.base() == Base::Abstract ? "abstract" : "atom", type.to_string()}};
    });
  }

  std::size_t encode(const Function* function) {
    return enter(function_places_, function, functions_, [&]() -> Json {
      called_.push_back(function);
      return {{"name", function->name},
              {"parameters", encode(function->parameters)},
              {"result", encode(function->result)},
              {"opaque", function->is_opaque}};
    });
  }

  std::size_t encode(Term term) {
    return enter(term_places_, term, terms_, [&] {
      Json json{{"kind", word(kKinds, term.kind())}};
      if (!term.operands().empty()) json["operands"] = encode(term.operands());
      if (term.is(Kind::Variable)) json["name"] = term.name();
      if (term.is(Kind::Variable) || term.is(Kind::Constant)) json["type"] = encode(term.type());
      if (term.is(Op::Convert) || term.is(Kind::Len) || term.is(Kind::Iota))
        json["type"] = encode(term.type().element());
      if (term.is(Kind::Constant)) json["value"] = encode_atom(term.value(), term.type());
      if (term.is(Kind::Apply)) json["operator"] = name_of(term.op());
      if (term.is(Kind::Call)) json["function"] = encode(&term.function());
      if (term.is(Kind::Tuple)) json["lifted"] = term.is_lifted();
      if (term.is(Kind::Field) || term.is(Kind::Half)) json["index"] = term.index();
      if (term.is(Kind::Join) || term.is(Kind::Half))
        json["constructor"] = word(kConstructors, term.constructor());
      return json;
    });
  }

  Json encode(const Rule& rule) {
    return {{"name", rule.name},         {"variables", encode(rule.variables)},
            {"levels", rule.levels},     {"premises", encode(rule.premises)},
            {"left", encode(rule.left)}, {"right", encode(rule.right)}};
  }

  Json encode(const Step& step) {
    return {{"reason", word(kReasons, step.reason)},
            {"rule", step.rule},
            {"backward", step.direction == Direction::Backward},
            {"position", step.position},
            {"from", encode(step.from)},
            {"to", encode(step.to)}};
  }

  std::size_t encode(const Theorem& theorem) {
    return enter(theorem_places_, &theorem.claims(), theorems_, [&]() -> Json {
      return {{"name", theorem.name()},
              {"claims", encode(theorem.claims())},
              {"proofs", encode(theorem.proofs())}};
    });
  }

  // Flat, so that the JSON nests no deeper for a long proof.
  Json encode(const Proof& whole) {
    Json inferences = Json::array();
    for (std::vector<const Proof*> pending{&whole}; !pending.empty();) {
      const Proof& proof = *pending.back();
      pending.pop_back();
      Json json = std::visit([&](const auto& inference) { return details(inference); }, proof.inference);
      json["by"] = kInferences[proof.inference.index()];
      json["subproofs"] = proof.subproofs.size();
      inferences.push_back(std::move(json));
      for (const Proof& next : boost::adaptors::reverse(proof.subproofs)) pending.push_back(&next);
    }
    return inferences;
  }

  Json details(const Calculate& rule) { return {{"left", encode(rule.left)}, {"right", encode(rule.right)}}; }
  static Json details(const Congruence& /*rule*/) { return Json::object(); }
  static Json details(const Solver& rule) { return {{"facts", rule.facts}}; }
  Json details(const Induction& rule) {
    return {
        {"level", rule.level}, {"generalised", encode(rule.generalised)}, {"hypothesis", rule.hypothesis}};
  }
  Json details(const Split& rule) {
    return {{"variable", encode(rule.variable)},
            {"constructor", word(kConstructors, rule.constructor)},
            {"names", rule.names}};
  }
  Json details(const Cases& rule) { return {{"condition", encode(rule.condition)}, {"name", rule.name}}; }
  Json details(const Have& rule) { return {{"lemma", encode(rule.lemma)}}; }
  Json details(const Use& rule) {
    Json json{{"fact", rule.fact}, {"name", rule.name}, {"terms", Json::array()}, {"levels", Json::array()}};
    for (const auto& [variable, value] : rule.bindings.terms)
      json["terms"].push_back(encode(std::array{variable, value}));
    for (const auto& [variable, value] : rule.bindings.levels)
      json["levels"].push_back(Json::array({variable, encode_level(value)}));
    return json;
  }
  Json details(const Cite& rule) { return {{"theorem", encode(rule.theorem)}}; }
  static Json details(const Decompose& rule) { return {{"fact", rule.fact}}; }

  std::vector<Json> types_, functions_, terms_, theorems_;
  std::map<Type, std::size_t> type_places_;
  std::map<const Function*, std::size_t> function_places_;
  std::map<Term, std::size_t> term_places_;
  std::map<const std::vector<Rule>*, std::size_t> theorem_places_;
  std::vector<const Function*> called_;
};

}  // namespace

std::string to_certificate(std::span<const Theorem> theorems) { return Writer().write(theorems); }

}  // namespace tiezip
