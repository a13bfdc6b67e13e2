#include "prover/search/conjecture.hpp"

#include "prover/kernel/binding.hpp"
#include "prover/search/facts.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::search {
namespace {

constexpr std::size_t kLargestConjecture = 60;
constexpr std::size_t kVariantsTried = 14;
constexpr std::size_t kSubtermsTried = 12;

// Keeps the order of equals, and works out each key once.
template <class Item>
void sort_by(std::span<Item> items, const auto& key) {
  std::multimap<decltype(key(items[0])), Item> sorted;
  for (const Item& item : items) sorted.emplace(key(item), item);
  auto place = items.begin();
  for (auto& entry : sorted) *place++ = std::move(entry.second);
}

Rule map_sides(Rule rule, const std::function<Term(Term)>& change) {
  rule.left = change(rule.left);
  rule.right = change(rule.right);
  for (Rule& premise : rule.premises) premise = map_sides(premise, change);
  return rule;
}

std::size_t total_size(const Rule& rule) {
  std::size_t size = 0;
  for (const Term side : terms_of(rule)) size += size_of(side);
  return size;
}

// One with a constructor left in it is seldom more than the stuck case itself.
std::size_t awkwardness(const Rule& rule) {
  constexpr std::size_t kPenalty = 8;
  const bool has_join = std::ranges::count(subterms(terms_of(rule)), Kind::Join, &Term::kind) > 0;
  return total_size(rule) + (has_join ? kPenalty : 0) + rule.premises.size();
}

// The subterms that stand in more than one place, and the scalars that list functions give, the largest
// first.
std::vector<Term> replaceable_in(const Rule& rule) {
  const std::vector<Term> sides = terms_of(rule);
  std::map<Term, int> uses;
  for (const Term side : sides) ++uses[side];
  for (const Term term : subterms(sides)) {
    for (const Term operand : term.operands()) ++uses[operand];
  }
  std::vector<Term> repeated;
  for (const auto& [term, count] : uses) {
    const bool is_worth_it = !term.operands().empty() &&
                             !is_length_operand(term, term.operands().size() - 1) &&
                             term.type().element().is_scalar();
    const bool is_result = term.is(Kind::Call) && term.type().is_scalar() && !is_operation(term);
    if ((count > 1 || is_result) && is_worth_it && !term.is(Kind::Join)) repeated.push_back(term);
  }
  sort_by(std::span(repeated), [](Term term) { return -static_cast<std::ptrdiff_t>(size_of(term)); });
  repeated.resize(std::min(repeated.size(), kSubtermsTried));
  return repeated;
}

// The first, which are the plainest, and then the smallest.
std::vector<Equation> best_variants(const Impasse& impasse) {
  std::vector<Equation> variants{{impasse.goal.left, impasse.goal.right}};
  for (const Equation& variant : impasse.variants) {
    if (std::ranges::count(variants, variant) == 0) variants.push_back(variant);
  }
  sort_by(std::span(variants).subspan(std::min<std::size_t>(3, variants.size())),
          [](const Equation& variant) { return size_of(variant); });
  variants.resize(std::min(variants.size(), kVariantsTried));
  return variants;
}

// An inequality in which one side of a known inequality gives way to the other: from a <= b, the goal a <= c
// follows from b <= c.
void add_strengthenings(TermStore& store, const Rule& known, Equation goal, std::vector<Equation>& variants) {
  const auto is_inequality = [](Term term) { return term.is(Op::LessEqual) || term.is(Op::Less); };
  if (!is_inequality(known.left) || !is_inequality(goal.left)) return;
  for (const std::size_t side : {0, 1}) {
    const Term from = known.left[side];
    const Term to = known.left[1 - side];
    if (!from.has_variables() || from.type() != to.type() || !occurs(from, goal.left[side])) continue;
    variants.push_back(
        {replace_at(store, goal.left, {&side, 1}, substitute(store, goal.left[side], {{from, to}})),
         goal.right});
  }
}

}  // namespace

std::vector<Term> key_of(const Rule& rule) {
  std::vector<Term> key = terms_of(rule);
  if (key[1] < key[0]) std::swap(key[0], key[1]);
  return key;
}

Term Conjecturer::variable(Type type, std::size_t index) {
  const std::string_view letters = type.is_list() ? "pqrsuv" : "xyz";
  const Type element = type.is_list() ? Type::list(type.element(), {}) : type;
  const auto is_alike = [&](const auto& entry) { return entry.first.is_list() == type.is_list(); };
  const std::size_t number =
      type_numbers_.try_emplace(element, std::ranges::count_if(type_numbers_, is_alike)).first->second;
  std::string name = letters[index % letters.size()] + std::string(index / letters.size(), '\'') +
                     (number == 0 ? "" : "_" + std::to_string(number + 1));
  const std::vector<const Function*> functions = functions_of(scope_);
  while (std::ranges::count(theory_.constants, name, &Term::name) +
             std::ranges::count(functions, name, &Function::name) >
         0)
    name += '_';
  return store_.variable(name, type);
}

bool Conjecturer::is_fixed(Term term) const {
  return term.type().is_scalar() && std::ranges::includes(theory_.constants, free_names(term).variables) &&
         free_names(term).levels.empty();
}

Rule Conjecturer::standard(const Rule& rule) {
  std::vector<Term> variables = subterms(terms_of(rule), &Term::has_variables);
  std::erase_if(variables,
                [&](Term term) { return !term.is(Kind::Variable) || theory_.constants.contains(term); });
  Bindings renaming;
  std::vector<int> levels;
  for (const Term old : variables) {
    if (old.level().is_constant() || renaming.find(old.level().variable)) continue;
    renaming.levels.emplace_back(old.level().variable,
                                 Level::of_variable(levels.emplace_back(std::ssize(levels))));
  }
  std::vector<Term> renamed;
  std::map<std::pair<Type, bool>, std::size_t> counts;
  for (const Term old : variables) {
    if (is_blank(old)) continue;
    renamed.push_back(
        variable(map_levels(old.type(), renaming), counts[{old.type().element(), old.type().is_list()}]++));
    renaming.terms.emplace_back(old, renamed.back());
  }
  Rule result = map_sides(rule, [&](Term side) { return instantiate(store_, side, renaming); });
  result.variables = std::move(renamed);
  result.levels = std::move(levels);
  for (std::size_t i = 0; i < result.premises.size(); ++i)
    result.premises[i].name = "given" + std::to_string(i + 1);
  return result;
}

bool Conjecturer::offer(Rule rule, std::vector<Rule>& found) {
  rule.right = fill_to(store_, rule.right, rule.left.type());
  if (rule.left.type() != rule.right.type() || total_size(rule) > kLargestConjecture) return false;
  rule = standard(rule);
  if (rule.levels.empty() || !theory_.sampler.holds(rule)) return false;
  rule = map_sides(rule, [&](Term side) { return theory_.normal(side); });
  if (rule.left == rule.right) return false;
  if (std::ranges::count(found, key_of(rule), key_of) == 0) found.push_back(std::move(rule));
  return true;
}

std::vector<Rule> Conjecturer::transferred_clauses(Equation equation) {
  std::vector<Rule> found;
  for (const auto& [call, other] :
       {std::pair(equation.right, equation.left), std::pair(equation.left, equation.right)}) {
    const auto is_parameter = [&](Term operand) { return operand.is(Kind::Variable) || is_fixed(operand); };
    if (!call.is(Kind::Call) || !std::ranges::all_of(call.operands(), is_parameter) ||
        other.is(Kind::Variable))
      continue;
    const Rule shape = general_rule("", call, other);
    for (const Clause& clause : call.function().clauses) {
      Bindings fixed;
      for (std::size_t i = 0; i < clause.patterns.size(); ++i) {
        if (is_fixed(call[i])) fixed.terms.emplace_back(clause.patterns[i], call[i]);
      }
      const auto transfer = [&](Term term) {
        return transform(store_, instantiate(store_, term, fixed), {},
                         [&](Term part) { return rewrite(store_, shape, Direction::Forward, part); });
      };
      offer({.left = transfer(store_.call(call.function(), clause.patterns)), .right = transfer(clause.body)},
            found);
    }
  }
  return found;
}

Rule Conjecturer::generalised(Rule rule) {
  for (const Term term : replaceable_in(rule)) {
    if (is_fixed(term)) continue;
    const Substitution replacement{{term, fresh(term.type())}};
    const Rule wider = map_sides(rule, [&](Term side) { return substitute(store_, side, replacement); });
    if (key_of(wider) != key_of(rule) && theory_.sampler.holds(standard(wider))) rule = wider;
  }
  for (std::size_t i = rule.premises.size(); i-- > 0;) {
    Rule wider = rule;
    wider.premises.erase(wider.premises.begin() + i);
    if (theory_.sampler.holds(standard(wider))) rule = wider;
  }
  return rule;
}

std::vector<Rule> Conjecturer::generalisations(std::span<const Impasse> impasses) {
  std::vector<Rule> found;
  std::set<Equation> seen;
  for (const Impasse& impasse : impasses) {
    std::vector<Rule> premises;
    for (const Rule* fact : visible_facts(impasse.goal)) {
      if (!fact->is_quantified() && fact->premises.empty() && is_truth_value(fact->right) &&
          !is_spent(theory_, impasse.goal, *fact))
        premises.push_back(*fact);
    }
    std::vector<Equation> variants = best_variants(impasse);
    for (const Rule& premise : premises)
      add_strengthenings(store_, premise, {impasse.goal.left, impasse.goal.right}, variants);
    for (const Equation& variant : variants) {
      std::vector<Equation> parts = differences(store_, theory_.algebra(), variant);
      parts.push_back(variant);
      for (const auto& [left, right] : parts) {
        if (!seen.insert({left, right}).second || left.type() != right.type() ||
            size_of({left, right}) > 2 * kLargestConjecture)
          continue;
        const Rule plain{.left = left, .right = right};
        const Rule conditional{.premises = premises, .left = left, .right = right};
        if (theory_.sampler.holds(plain)) offer(generalised(plain), found);
        if (!premises.empty() && theory_.sampler.holds(conditional)) offer(generalised(conditional), found);
      }
    }
  }
  sort_by(std::span(found), awkwardness);
  return found;
}

std::vector<Rule> Conjecturer::coincidences(std::span<const Impasse> impasses) {
  std::vector<Rule> found;
  for (const Impasse& impasse : impasses) {
    const std::array sides{impasse.goal.left, impasse.goal.right};
    if (size_of({sides[0], sides[1]}) > 8 * kLargestConjecture) continue;
    std::set<Term> paired;
    for (const std::size_t side : {0, 1}) {
      std::vector<Term> others = atoms_of({&sides[1 - side], 1});
      for (const Term atom : atoms_of({&sides[side], 1})) {
        if (paired.contains(atom) || std::ranges::count(others, atom) > 0 || is_length_operand(atom, 0))
          continue;
        // Failing a call on the other side, one of its own arguments, or that inverted.
        std::vector<Term> candidates = others;
        for (const Term part : subterms(atom)) {
          if (part != atom && part.type().is_list())
            candidates.insert(candidates.end(), {part, store_.primitive(Kind::Inv, part)});
        }
        for (const Term other : candidates) {
          const Rule rule{.left = fill_to(store_, atom, other.type()),
                          .right = fill_to(store_, other, atom.type())};
          if (other == atom || rule.left.type() != rule.right.type() || !theory_.sampler.holds(rule) ||
              !offer(generalised(rule), found))
            continue;
          paired.insert(other);
          break;
        }
      }
    }
  }
  return found;
}

}  // namespace tiezip::search
