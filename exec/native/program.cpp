#include "exec/native/program.hpp"

#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "rewriter/values/storage.hpp"

namespace tiezip::native {
namespace {

// On less, starting threads costs more than they save.
constexpr long kSharedBytes = 128 << 10;
// Likewise for a task, in statements run.
constexpr double kTaskWork = 1 << 16;
// And for claiming some blocks of a loop.
constexpr double kClaimWork = 1 << 15;

// A complex atom takes a vector for each part.
long lane_bytes(Type atom) { return atom_bytes(atom) / (atom.is_in(kComplexFloats) ? 2 : 1); }

int choose_lane_bits(const Plan& plan, const Target& target) {
  long widest = 1;
  for (const auto& [type, level] : plan.main.columns) widest = std::max(widest, lane_bytes(type));
  for (const Formula* formula : formulas_of(plan)) {
    for (const Instruction& instruction : formula->code) {
      if (instruction.form == Instruction::Form::Position) widest = std::max(widest, 4L);
      if (instruction.form != Instruction::Form::Constant)
        widest = std::max(widest, lane_bytes(instruction.type));
    }
  }
  return std::countr_zero<unsigned>(target.vector_bytes / widest);
}

long occurrence(const Row& row, std::size_t atom) {
  return std::count(row.begin(), row.begin() + atom, row[atom]);
}

}  // namespace

long atom_bytes(Type atom) { return storage_bytes(atom == Base::Int ? Base::I64 : atom); }

long element_bytes(const Row& row) {
  long bytes = 0;
  for (const Type atom : row) bytes += atom_bytes(atom);
  return bytes;
}

long stack_room(long bytes) { return (bytes + 63) / 64 * 64 + (bytes >= 1024 ? 5 * 64 : 0); }

bool is_far(const Target& target, long bytes) { return bytes >= 16 * target.second_cache_bytes; }

Program::Program(const Plan& plan, const Target& target, Routes routes)
    : plan_(plan), target_(target), routes_(routes), most_lane_bits_(choose_lane_bits(plan, target)) {
  for (const auto* columns : {&plan.main.inputs, &plan.main.outputs}) {
    for (const std::size_t column : *columns)
      add_array({"kCaller", atom_bytes(plan.main.columns[column].atom)
                                << (plan.main.columns[column].level + target.row_bits)});
  }
}

bool Program::is_worth_sharing(long bytes) const {
  return bytes >= scaled(kSharedBytes, target_.choices.sharing);
}

int Program::add_array(Array array) {
  arrays_.push_back(std::move(array));
  return static_cast<int>(arrays_.size()) - 1;
}

int Program::bound_array(std::size_t family, std::size_t number) {
  const auto [entry, is_new] = bound_arrays_.try_emplace({family, number}, arrays_.size());
  return is_new ? add_array({"kCall"}) : entry->second;
}

// Each number of lanes costs a copy of the runtime, so a short list has few to choose from.
void Program::begin_stage(int level) {
  level_ = level;
  lane_bits_ = level > most_lane_bits_ ? most_lane_bits_ : level > loop_lane_bits() ? loop_lane_bits() : 0;
  stage_lists_.clear();
}

int Program::array(Buffer buffer, const Row& row, std::size_t atom, long elements) {
  const auto [entry, is_new] =
      stage_arrays_.try_emplace({buffer, row[atom], occurrence(row, atom)}, arrays_.size());
  if (is_new) add_array({holds_list(buffer) ? "kCall" : "kThread"});
  long& bytes = holds_list(buffer) ? stage_lists_[entry->second] : arrays_[entry->second].bytes;
  bytes = std::max(bytes, atom_bytes(row[atom]) * (holds_list(buffer) ? 1L << level_ : elements));
  return entry->second;
}

int Program::table(const KernelText& kernel, std::span<const Series> series, int lanes) {
  const Type atom = series[0].first.type;
  const std::string type = class_of(atom);
  const std::size_t bits = series[0].turns.size();
  std::vector<std::string> each(series.size());
  std::ranges::transform(series, each.begin(), table_seeds);
  const std::string seeds = fmt::to_string(fmt::join(each, ",\n  "));
  const auto [entry, is_new] =
      tables_.try_emplace(fmt::format("{} {} {}", type, lanes, seeds), arrays_.size());
  if (is_new) {
    definitions_[kernel.lanes()] += fmt::format(
        "\nconst {0}::Seed kSeeds{1}[] = {{{2}}};\nconstexpr auto kFill{1} = fill_table<{0}, {3}>;\n", type,
        entry->second, seeds, series.size());
    add_array({"kTeam", atom_bytes(atom) * std::ssize(series) << bits,
               fmt::format(", lanes{0}::kFill{1}, {2}, lanes{0}::kSeeds{1}, {3}", kernel.lanes(),
                           entry->second, lanes, bits)});
  }
  return entry->second;
}

int Program::route_table(const RouteStep& route) {
  const auto [entry, is_new] = route_tables_.try_emplace(route.sources, arrays_.size());
  if (!is_new) return entry->second;
  Array array{"kTeam", 4 * std::ssize(route.sources)};
  if (routes_ == Routes::InText) {
    route_text_ += fmt::format("\nconst unsigned kRoute{}[] = {{", entry->second);
    for (std::size_t i = 0; i < route.sources.size(); ++i)
      route_text_ += fmt::format("{}{},", i % 16 == 0 ? "\n  " : " ", route.sources[i]);
    route_text_ += "\n};\n";
    array.filling =
        fmt::format(", fill_route, 0, kRoute{}, {}", entry->second, std::countr_zero(route.sources.size()));
  }
  return add_array(array);
}

std::size_t Program::add_numbers(const std::vector<long>& numbers) {
  const auto [entry, is_new] = number_rows_.try_emplace(numbers, number_count_);
  if (is_new) {
    numbers_ += fmt::format("  {},\n", fmt::join(numbers, ", "));
    number_count_ += numbers.size();
  }
  return entry->second;
}

NodeId Program::add_node(Node node) {
  nodes_.push_back(std::move(node));
  return static_cast<NodeId>(nodes_.size()) - 1;
}

NodeId Program::pass(const KernelText::Finished& kernel) {
  const auto [entry, is_new] = kernels_.try_emplace({kernel.lanes, kernel.body}, Kernel{kernels_.size()});
  if (is_new) kernel_lines_ += std::ranges::count(kernel.body, '\n');
  definitions_.try_emplace(kernel.lanes);
  const std::size_t row = add_numbers(kernel.numbers);
  entry->second.rows.insert(row);
  Footprints footprints = kernel.footprints;
  std::erase_if(footprints,
                [&](const Footprint& footprint) { return arrays_[footprint.array].owner == "kThread"; });
  return add_node({"kPass", false,
                   fmt::format("0, {0}, 0, lanes{1}::kernel{2}_{0}", row, kernel.lanes, entry->second.number),
                   kernel.work, footprints});
}

NodeId Program::parent(std::string_view shape, bool is_shared, std::size_t bits,
                       const std::vector<NodeId>& children, double turns) {
  Node node{shape, is_shared, fmt::format("{}, {}, {}", bits, children_.size(), children.size())};
  for (const NodeId child : children) node.work += turns * nodes_[child].work;
  children_.insert(children_.end(), children.begin(), children.end());
  return add_node(std::move(node));
}

Footprints Program::footprints_of(const std::vector<NodeId>& nodes) const {
  Footprints all;
  for (const NodeId node : nodes) std::ranges::copy(nodes_[node].footprints, std::back_inserter(all));
  return all;
}

bool Program::any_is_shared(const std::vector<NodeId>& nodes) const {
  return std::ranges::any_of(nodes, [&](NodeId node) { return nodes_[node].is_shared; });
}

NodeId Program::repeat(int bits, const std::vector<NodeId>& children, long bytes) {
  if (bits == 0 && children.size() == 1) return children[0];
  const Footprints footprints = footprints_of(children);
  if (is_worth_sharing(bytes)) shared_loops_.add_blocks(bits, footprints);
  const NodeId node = parent("kRepeat", is_worth_sharing(bytes), bits, children, std::ldexp(1, bits));
  nodes_[node].footprints = folded(footprints, bits);
  const double least_share =
      std::ceil(std::ldexp(kClaimWork, bits) / std::max(nodes_[node].work, kClaimWork));
  nodes_[node].rest += fmt::format(", nullptr, {:.0f}", least_share);
  return node;
}

NodeId Program::fork(int half_level, NodeId low, NodeId high, long bytes) {
  Footprints footprints = hulls(footprints_of({low, high}));
  if (is_worth_sharing(bytes)) shared_loops_.add_halves(half_level, footprints);
  for (Footprint& footprint : footprints) footprint.inner.push_back({2, 1L << half_level});
  const NodeId node = parent("kFork", is_worth_sharing(bytes), half_level, {low, high});
  nodes_[node].footprints = footprints;
  return node;
}

NodeId Program::either(NodeId alone, NodeId shared) {
  const NodeId node = parent("kEither", true, 0, {alone});
  children_.push_back(shared);
  return node;
}

NodeId Program::call(const std::vector<Binding>& bindings, const std::vector<NodeId>& children,
                     long stack_bytes) {
  std::vector<long> numbers = {stack_bytes, std::ssize(bindings)};
  for (const Binding& binding : bindings)
    numbers.insert(numbers.end(), {binding.array, binding.base, binding.bytes});
  return parent("kBind", any_is_shared(children), add_numbers(numbers), children);
}

NodeId Program::side_by_side(const std::vector<NodeId>& calls, const std::vector<Footprints>& footprints,
                             long stack_bytes) {
  const auto is_large = [&](NodeId call) { return nodes_[call].work >= kTaskWork; };
  if (std::ranges::count_if(calls, is_large) < 2) return parent("kRepeat", any_is_shared(calls), 0, calls);
  task_stack_bytes_ = std::max(task_stack_bytes_, stack_bytes);
  shared_loops_.add_calls(footprints);
  return parent("kTasks", true, 0, calls);
}

}  // namespace tiezip::native
