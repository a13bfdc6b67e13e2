#include "rewriter/templates/clause_shape.hpp"

#include <boost/range/adaptor/reversed.hpp>

#include "rewriter/evaluate/evaluator.hpp"
#include "rewriter/rules/rule.hpp"
#include "rewriter/templates/local.hpp"
#include "rewriter/templates/survey.hpp"
#include "rewriter/terms/unfold.hpp"

namespace tiezip {
namespace {

using Pair = std::array<Term, 2>;

class ShapeReader {
 public:
  ShapeReader(TermStore& store, Opener& opener, Term call)
      : store_(store),
        opener_(opener),
        call_(call),
        function_(call.function()),
        place_(std::ranges::find(call.operands(), list_operand(call)) - call.operands().begin()),
        input_(call[place_].type().element()),
        output_(call.type().element()),
        p_(list("p", input_)),
        q_(list("q", input_)),
        v_(list("v", output_)),
        w_(list("w", output_)) {}

  ClauseShape read() {
    const auto& clauses = function_.clauses;
    if (clauses.size() != 2 || clauses[0].patterns[place_].level() != Level::constant(0)) {
      throw Outside{call_, "is not defined by one clause for [x] and one for longer lists"};
    }
    const Term pattern = split_of(clauses[1]);
    if (!pattern.is(Kind::Join) || !pattern[0].is(Kind::Variable) || !pattern[1].is(Kind::Variable)) {
      throw Outside{pattern, "is a pattern that does not split the list exactly once"};
    }
    Substitution values = scalar_arguments(clauses[1]);
    // The user's names stay, for an obstacle to be shown in.
    p_ = store_.variable(pattern[0].name(), p_.type());
    q_ = store_.variable(pattern[1].name(), q_.type());
    values[clauses[1].patterns[place_]] = store_.join(pattern.constructor(), p_, q_);
    values.insert({{pattern[0], p_}, {pattern[1], q_}});
    std::optional<ClauseShape> shape = as_written(clauses[1], values);
    if (!shape) shape = as_found(as_join(opener_.open(substitute(store_, clauses[1].body, values))));
    shape->member.name = shape->member.origin = opener_.name_of(function_);
    shape->member.split = pattern.constructor();
    shape->member.t = base_adjuster(clauses[0]);
    return *shape;
  }

 private:
  Term list(const char* name, Type element) {
    return store_.variable(name, Type::list(element, Level::of_variable(0)));
  }

  // The clause's list pattern, which may stand after `where`.
  Term split_of(const Clause& clause) {
    const Term pattern = clause.patterns[place_];
    for (const Term term : subterms(clause.body)) {
      if (pattern.is(Kind::Variable) && term.is(Kind::Half) && term[0] == pattern)
        return store_.join(term.constructor(), p_, q_);
    }
    return pattern;
  }

  Substitution scalar_arguments(const Clause& clause) const {
    Substitution values;
    for (std::size_t i = 0; i < clause.patterns.size(); ++i) {
      if (i != place_) values[clause.patterns[i]] = call_[i];
    }
    return values;
  }

  Abstraction base_adjuster(const Clause& clause) {
    const Term element = store_.variable("#x", input_);
    Substitution values = scalar_arguments(clause);
    const Term pattern = clause.patterns[place_];
    values[pattern] = store_.single(element);
    if (pattern.is(Kind::Single)) values[pattern[0]] = element;
    const Term body = opener_.open(substitute(store_, clause.body, values));

    const Term x = list("x", input_);
    const Term written = element_term(store_, body, [&](Term leaf) {
      if (leaf.is(Kind::Single)) return leaf[0];
      return leaf.is(Kind::Len) ? leaf : store_.primitive(Kind::First, leaf);
    });
    if (const Term lifted = lift(store_, written, {{element, x}}, x)) return {{x}, lifted};
    // It goes through lists of one element, which evaluation removes.
    Budget unlimited;
    const Term evaluated = store_.constant(Evaluator(store_, unlimited).evaluate(body).items()[0], output_);
    return {{x}, lift(store_, evaluated, {{element, x}}, x)};
  }

  // Scalar functions distribute over the constructors, so `2 * (a | b)` is a join too.
  Term as_join(Term term) {
    if (term.is(Kind::Join)) return term;
    if (!is_pointwise(term) && !term.is(Kind::Fill))
      throw Outside{term, "gives the clause's result its elements, but is no tie or zip of two halves"};
    if (const auto known = joins_.find(term); known != joins_.end()) return known->second;
    std::array<std::vector<Term>, 2> halves;
    std::optional<Constructor> constructor;
    for (const Term operand : term.operands()) {
      const Term join = operand.type().is_list() ? as_join(operand) : Term();
      if (join && constructor.value_or(join.constructor()) != join.constructor())
        throw Outside{term, "mixes a tie and a zip"};
      if (join) constructor = join.constructor();
      for (const std::size_t side : {0, 1}) halves[side].push_back(join ? join[side] : operand);
    }
    const Term low = store_.rebuild(term, halves[0]);
    return joins_[term] = store_.join(*constructor, low, store_.rebuild(term, halves[1]));
  }

  // An instance of a template keeps the adjusters that the user gave it, if its callees allow.
  std::optional<ClauseShape> as_written(const Clause& clause, const Substitution& values) {
    if (!is_template_instance(function_) || !clause.body.is(Kind::Join)) return std::nullopt;
    const Pair bound{clause.bindings[0].term, clause.bindings[1].term};
    Pair cuts;
    for (const std::size_t side : {0, 1}) {
      cuts[side] = opener_.open(substitute(store_, bound[side], values));
      const std::vector<Term> callees = callees_of({&cuts[side], 1});
      const bool is_plain = callees.empty() || callees == std::vector{cuts[side]};
      if (!is_plain || cuts[side].type() != v_.type()) return std::nullopt;
    }
    Pair halves;
    for (const std::size_t side : {0, 1}) {
      Substitution results = values;
      results[bound[1 - side]] = side == 0 ? w_ : v_;
      results[bound[side]] = side == 0 ? v_ : w_;
      halves[side] = opener_.open(substitute(store_, clause.body[side], results));
    }
    if (!callees_of(halves).empty()) return std::nullopt;
    return assemble(clause.body.constructor(), cuts, halves, {v_, w_});
  }

  // Of the two ways round, the one with fewer exchanges; or else the one that does them on the way down.
  ClauseShape as_found(Term join) {
    const Pair halves{join[0], join[1]};
    const Pair cuts = cuts_of(halves);
    const auto cost = [&](const ClauseShape& shape) {
      const Member& member = shape.member;
      return (needs_exchange(store_, member.g, member.h) ? 2 : 0) +
             (needs_exchange(store_, member.k, member.j) ? 3 : 0);
    };
    const Pair swapped{cuts[1], cuts[0]};
    const ClauseShape first = assemble(join.constructor(), cuts, halves, cuts);
    const ClauseShape second = assemble(join.constructor(), swapped, halves, swapped);
    return cost(second) < cost(first) ? second : first;
  }

  // The two lists, v and w, through which the halves see p and q.
  Pair cuts_of(const Pair& halves) {
    const std::vector<Term> callees = callees_of(halves);
    for (const Term callee : callees) {
      const Term argument = list_operand(callee);
      if (!callees_of({&argument, 1}).empty()) throw Outside{callee, "works on the result of another call"};
    }
    if (callees.empty()) return halves;
    if (callees.size() > 2) throw Outside{callees[2], "is a third call, where a template makes two"};
    const std::vector<Term> read = lists_read_by(store_.tuple(halves));
    if (read.empty()) return {callees.front(), callees.back()};
    if (callees.size() == 1) {
      const std::vector<Term> candidates = sources_of(halves, std::not_fn(is_callee));
      for (const Term candidate : boost::adaptors::reverse(candidates)) {
        if (candidate.type() != v_.type() || !callees_of({&candidate, 1}).empty()) continue;
        const auto unhidden =
            sources_of(halves, [&](Term term) { return term != candidate && !is_callee(term); });
        if (std::ranges::none_of(read, [&](Term list) {
              return list != candidate && std::ranges::count(unhidden, list) > 0;
            })) {
          return {callees[0], candidate};
        }
      }
    }
    throw Outside{read.back(),
                  "is needed beside the results of the calls, but a node carries one element only"};
  }

  // `marks` are what stands for v and w in the halves.
  ClauseShape assemble(Constructor join, const Pair& cuts, const Pair& halves, const Pair& marks) {
    ClauseShape shape{.member = {.join = join}};
    std::array<Abstraction, 2> down;
    std::array<Abstraction, 2> up;
    const Pair inputs{list("p", input_), list("q", input_)};
    for (const std::size_t side : {0, 1}) {
      const Term cut = cuts[side];
      if (cut.type() != v_.type())
        throw Outside{cut,
                      "has another element type than the result, but the two phases need one between them"};
      if (is_callee(cut)) shape.callees[side] = cut;
      down[side] = {{inputs[0], inputs[1]},
                    reanchor(store_, is_callee(cut) ? list_operand(cut) : cut,
                             {{p_, inputs[0]}, {q_, inputs[1]}}, inputs[0])};
      // Where v and w are one term, each half takes its own copy.
      Substitution results{{marks[1 - side], side == 0 ? w_ : v_}};
      results[marks[side]] = side == 0 ? v_ : w_;
      up[side] = {{v_, w_}, reanchor(store_, halves[side], results, v_)};
    }
    if (down[0].body.type() != down[1].body.type()) {
      throw Outside{cuts[1],
                    "starts from another element type than the other half, but the two phases need one"};
    }
    std::tie(shape.member.g, shape.member.h, shape.member.k, shape.member.j) =
        std::tie(down[0], down[1], up[0], up[1]);
    return shape;
  }

  TermStore& store_;
  Opener& opener_;
  Term call_;
  const Function& function_;
  std::size_t place_;
  Type input_;
  Type output_;
  Term p_, q_, v_, w_;
  Substitution joins_;
};

}  // namespace

ClauseShape shape_of(TermStore& store, Opener& opener, Term call) {
  return ShapeReader(store, opener, call).read();
}

}  // namespace tiezip
