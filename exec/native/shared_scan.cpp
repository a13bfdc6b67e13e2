#include "exec/native/shared_scan.hpp"

#include "exec/native/loop_text.hpp"
#include "exec/plan/formula.hpp"

namespace tiezip::native {
namespace {

constexpr int kBlockBits = 6;

// The list is read more than once, which pays only once it outgrows a core's cache.
bool pays(const Program& program, const Loop& loop) {
  long bytes = 0;
  for (const Loop::Access& load : loop.loads) bytes += atom_bytes(load.atom) << loop.dimensions;
  return loop.run_bits == loop.dimensions && loop.dimensions >= 2 * kBlockBits &&
         program.is_worth_sharing(bytes) && bytes >= program.target().second_cache_bytes;
}

}  // namespace

std::optional<NodeId> write_shared_scan(Program& program, Frame& frame, Loop loop) {
  if (!pays(program, loop)) return std::nullopt;
  loop.run_bits -= kBlockBits;
  const Index by_block = Index::packed(loop.dimensions, ~Mask{0} << loop.run_bits);
  std::vector<NodeId> nodes;
  for (std::size_t step = 0; step < loop.steps.size(); ++step) {
    auto* running = std::get_if<Loop::Running>(&loop.steps[step].form);
    if (!running) continue;
    Loop middle{.dimensions = kBlockBits, .run_bits = kBlockBits, .steps = {{*running}}};
    running->carries.clear();
    Loop totals{loop.dimensions, loop.run_bits, loop.loads};
    std::ranges::copy(std::span(loop.steps).first(step + 1), std::back_inserter(totals.steps));
    const Row state = output_types(*running->combine);
    for (std::size_t atom = 0; atom < state.size(); ++atom) {
      const Location total = frame.allocate(state[atom], kBlockBits);
      totals.totals.push_back({{false, step, atom}, {state[atom], total.at(by_block)}});
      middle.loads.push_back({state[atom], total});
      middle.steps[0].inputs.push_back({true, atom});
      const Location carry = running->is_tree ? total : frame.allocate(state[atom], kBlockBits);
      running->carries.push_back({state[atom], carry.at(by_block)});
      if (running->is_tree) continue;
      middle.stores.push_back({state[atom], carry});
      middle.stored.push_back({false, 0, state.size() + atom});
    }
    const auto is_here = [&](const Loop::Total& total) { return total.state.number == step; };
    for (const Loop::Total& total : loop.totals) {
      if (is_here(total)) middle.totals.push_back({{false, 0, total.state.output}, total.to});
    }
    std::erase_if(loop.totals, is_here);
    nodes.push_back(write_loop(program, totals));
    if (!middle.stores.empty() || !middle.totals.empty()) nodes.push_back(write_loop(program, middle));
  }
  if (!loop.stores.empty()) nodes.push_back(write_loop(program, loop));
  return program.call({}, nodes, 0);
}

}  // namespace tiezip::native
