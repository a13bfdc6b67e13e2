#include "rewriter/specialise/specialiser.hpp"

#include <fmt/core.h>

#include "rewriter/specialise/elaborator.hpp"
#include "rewriter/specialise/enclosure.hpp"
#include "rewriter/specialise/input_types.hpp"
#include "rewriter/specialise/statement_maker.hpp"
#include "rewriter/syntax/parser.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

using ast::Expr;

ast::Proposition showing(Expr expr) {
  ast::Proposition proposition{.span = expr.span};
  proposition.conclusions.emplace_back().push_back(std::move(expr));
  return proposition;
}

Abstraction abstraction_of(const Statement& statement) {
  return {statement.variables, statement.goals[0].left};
}

bool lies_within(const Error& error, const ast::Definition& definition) {
  const Location* place = error.location();
  const Span last = definition.clauses.back().span;
  return place && place->file == last.source->name() && place->line >= definition.span.line() &&
         place->line <= last.source->line_of(last.end);
}

// The items of a list on the command line are data, which must fit their type. Other literals wrap around.
void require_items_fit(const Expr& expr, const TypeScope& types, bool is_item) {
  const Expr& digits = expr.is_negated_number() ? expr.parts[1] : expr;
  if (!digits.is(Expr::Form::Number)) {
    const bool has_items = expr.is(Expr::Form::List) || (is_item && expr.is(Expr::Form::Tuple));
    for (const Expr& part : expr.parts) require_items_fit(part, types, has_items);
    return;
  }
  const Type type = types.settle(types.use_of(digits)->type).result;
  if (!is_item || digits.number.is_hexadecimal || !type.is_in(kMachineIntegers)) return;
  const Rational written = &digits == &expr ? digits.number.value : -digits.number.value;
  if (convert(number(type, written), type, Base::Rat).as<Rational>() == written) return;
  throw Error(expr.span, fmt::format("{} is outside the type {}", written.to_string(), type.to_string()),
              fmt::format("choose a wider type, or write `{} x` to wrap it around", type.to_string()));
}

}  // namespace

class Specialiser::Session {
 public:
  Session(const Spec& spec, TermStore& store, Purpose purpose)
      : spec(spec), purpose(purpose), instances(spec, store, purpose) {}

  ast::Proposition read(const std::string& text) {
    return showing(parse_expression(sources_.emplace_back("<expression>", text)));
  }

  const Spec& home_of(const Span& span) const {
    if (spec.source.get() == span.source) return spec;
    for (const Spec* candidate : spec.closure()) {
      if (candidate->source.get() == span.source) return *candidate;
    }
    return spec;
  }

  Statement make(Query& query, bool inputs_are_lists = false) {
    query.settle(purpose);
    return make_statement(instances, opaque_functions_, query, purpose, inputs_are_lists);
  }

  Type for_purpose(Type element) const {
    return purpose == Purpose::Running && element == Base::Complex ? Base::C128 : element;
  }

  // Whether a fault may come from taking a function parameter as scalar, so that only a call can show it.
  bool is_inconclusive(const Misfit& misfit, const ast::Definition& definition) const {
    return !lies_within(misfit, definition) || std::ranges::any_of(subterms(misfit.terms()), [&](Term term) {
      if (!term.is(Kind::Call) || !instances.rests_on_opaque(term.function())) return false;
      return term.function().is_quantified() || term.function().name != definition.name;
    });
  }

  const Spec& spec;
  Purpose purpose;
  Instances instances;

 private:
  std::deque<Source> sources_;
  OpaqueFunctions opaque_functions_;
};

namespace {

void require_function(const Query& query) {
  if (query.spine().size() > 1) return;
  throw Error(query.root().span, "this is a value, but a function is needed",
              "leave out its list arguments, as in `scan (+)`");
}

}  // namespace

Specialiser::Specialiser(const Spec& spec, TermStore& store, Purpose purpose)
    : session_(std::make_unique<Session>(spec, store, purpose)) {}

Specialiser::~Specialiser() = default;

Statement Specialiser::statement(const ast::Claim& claim, std::optional<Type> element) {
  Query query(session_->home_of(claim.span), claim.proposition, true);
  if (claim.form == ast::Claim::Form::Example && query.spine().size() > 1) {
    throw Error(claim.proposition.span, "an example compares values, but these are functions",
                "apply them, or state a theorem");
  }
  if (element) query.prefer_element(*element);
  Statement statement = session_->make(query);
  statement.name = claim.name;
  return statement;
}

Statement Specialiser::statement(const ast::Proposition& claim, const Context& context, Type element) {
  const Enclosure enclosure(claim, context);
  Query query(session_->home_of(claim.span), enclosure.closed(), true, {enclosure.type_names()});
  query.prefer_element(element);
  return enclosure.opened(session_->instances.store(), session_->make(query));
}

Term Specialiser::term(const Expr& expr, const Context& context, Type like) {
  const Enclosure enclosure(showing(expr), context);
  Query query(session_->home_of(expr.span), enclosure.closed(), false, {enclosure.type_names(), like});
  return enclosure.opened(session_->instances.store(), session_->make(query)).goals[0].left;
}

std::optional<Abstraction> Specialiser::generic(const ast::Definition& definition) {
  const ast::Proposition proposition = showing({.span = definition.span, .name = definition.name});
  Query query(session_->home_of(definition.span), proposition, false);
  try {
    return abstraction_of(session_->make(query));
  } catch (const NotScalar&) {
    return std::nullopt;
  } catch (const Error& error) {
    const auto is_function = [](const Query::Variable& variable) {
      return spine_of(variable.type).size() > 1;
    };
    const auto* misfit = dynamic_cast<const Misfit*>(&error);
    if (std::ranges::none_of(query.variables(), is_function)) throw;
    // A template's first argument may be a parameter, which only a call shows to be a constructor.
    if (misfit ? !session_->is_inconclusive(*misfit, definition)
               : dynamic_cast<const NoConstructor*>(&error) == nullptr)
      throw;
    return std::nullopt;
  }
}

Term Specialiser::expression(const std::string& text, std::optional<Type> element) {
  const ast::Proposition proposition = session_->read(text);
  Query query(session_->spec, proposition, false);
  if (query.spine().size() > 1)
    throw Error(proposition.span, "this is a function, which has no value to print",
                "give it all its arguments");
  if (element) require_element(query, session_->for_purpose(*element));
  const Term term = session_->make(query).goals[0].left;
  require_items_fit(proposition.conclusions[0][0], TypeScope(query.typing(), session_->purpose), false);
  return term;
}

Term Specialiser::open_expression(const std::string& text) {
  ast::Proposition proposition = session_->read(text);
  const Expr& expr = proposition.conclusions[0][0];
  for_each_name(expr, [&](const Expr& name) {
    const bool is_known = !definitions_named(session_->spec, name.name).empty() || find_builtin(name.name) ||
                          std::ranges::count(proposition.bound, name.name, &ast::Variable::name) > 0;
    // An unknown name alone is a mistake rather than a variable.
    if (!is_known && &name != &expr) proposition.bound.push_back({name.name, name.span});
  });
  Query query(session_->spec, proposition, false);
  return session_->make(query).goals[0].left;
}

std::vector<std::size_t> Specialiser::input_widths(const std::string& text) {
  const ast::Proposition proposition = session_->read(text);
  const Query query(session_->spec, proposition, false);
  require_function(query);
  std::vector<std::size_t> widths;
  for (Ty* type : query.spine()) {
    if (resolve(type)->form == Ty::Form::Arrow) {
      throw Error(proposition.span, "this function still needs a function as an argument",
                  "give it one, as in 'scan (+)'");
    }
    const bool is_open =
        resolve(type)->form == Ty::Form::Open && resolve(type)->allowed.bases.has(Base::Tuple);
    widths.push_back(is_open ? 0 : leaves_of(type).size());
  }
  widths.pop_back();
  return widths;
}

Abstraction Specialiser::function(const std::string& text, std::optional<Type> element,
                                  std::span<const InputHint> hints) {
  const std::size_t count = input_widths(text).size();
  if (!hints.empty() && hints.size() != count)
    throw Error(fmt::format("the function takes {} lists, but is given {}", count, hints.size()));
  const ast::Proposition proposition = session_->read(text);
  Query query(session_->spec, proposition, false);
  settle_inputs(query, element ? std::optional(session_->for_purpose(*element)) : std::nullopt, hints);
  return abstraction_of(session_->make(query, true));
}

Abstraction Specialiser::generic_function(const std::string& text, std::optional<Type> element) {
  const ast::Proposition proposition = session_->read(text);
  Query query(session_->spec, proposition, false);
  require_function(query);
  if (element) require_element(query, session_->for_purpose(*element));
  return abstraction_of(session_->make(query));
}

void check_shapes_and_levels(const Spec& spec) {
  TermStore store;
  Specialiser specialiser(spec, store, Purpose::Proving);
  for (const TypedDefinition& typed : spec.typing->in_order) specialiser.generic(*typed.definition);
  for (const ast::Claim& claim : spec.file.claims) specialiser.statement(claim);
}

Type parse_scalar_type(const std::string& text) {
  const Source source("<type>", text);
  const ast::TypeExpr written = parse_type(source);
  const Spec nothing;
  Typing typing;
  Inference inference(nothing, typing, typing);
  Ty* const type = inference.written(written);
  if (inference.uses_lists() || !inference.type_variables().empty() || spine_of(type).size() > 1)
    throw unknown_type(written.span);
  return TypeScope(typing, Purpose::Proving).settle(type).result;
}

}  // namespace tiezip
