#include "workspace/ranks/reader.hpp"

#include "exec/data/fit.hpp"
#include "workspace/running/engines.hpp"

namespace tiezip {
namespace {

using mpi::Port;

Column as_words(const Column& atoms, std::size_t first, std::size_t count) {
  Column part(atoms.type(), count);
  copy_atoms(atoms, first, part, 0, count);
  if (atoms.type() != Base::Int) return part;
  Column words(Base::I64, count);
  if (fit_atoms(part, count, words, 0) < count) throw int_overflow();
  return words;
}

}  // namespace

RankReader::RankReader(RankTeam& team, RunJob& job, mpi::Engine& engine)
    : team_(team), job_(job), engine_(engine) {
  team.together([&] {
    whole_inputs_.resize(job_.inputs().size());
    for (std::size_t i = 0; team_.is_first() && i < whole_inputs_.size(); ++i) {
      if (!job_.inputs()[i]->has_parts())
        whole_inputs_[i] = job_.inputs()[i]->read(job_.element_of(i), job_.request().progress);
    }
  });
}

void RankReader::read_list(std::size_t list) {
  std::span<const Port> ports = engine_.program().inputs;
  for (std::size_t i = 0; i < job_.inputs().size(); ++i) {
    const std::size_t atoms = job_.element_of(i).leaves().size();
    Input& input = *job_.inputs()[i];
    const std::size_t first = list * input.outline().length;
    if (input.has_parts()) {
      team_.together([&] { read_own_blocks(input, job_.element_of(i), ports.first(atoms), first); });
    } else {
      for (std::size_t atom = 0; atom < atoms; ++atom)
        deal_out(team_.is_first() ? &whole_inputs_[i].columns[atom] : nullptr, ports[atom], first);
    }
    ports = ports.subspan(atoms);
  }
}

void RankReader::read_own_blocks(Input& input, Type element, std::span<const Port> ports, std::size_t first) {
  const std::size_t length = ports[0].block_length();
  for (std::size_t block = 0; block < ports[0].blocks.size(); ++block) {
    if (!engine_.has(ports[0], block)) continue;
    Series part = input.read_part(element, first + block * length, length);
    for (std::size_t atom = 0; atom < ports.size(); ++atom) {
      Column& column = part.columns[atom];
      if (column.type() == Base::Int) column = as_words(column, 0, length);
      engine_.store(ports[atom], block, column);
    }
  }
}

void RankReader::deal_out(const Column* whole, const Port& port, std::size_t first) {
  const std::size_t length = port.block_length();
  for (std::size_t block = 0; block < port.blocks.size(); ++block) {
    std::optional<Column> words;
    team_.together([&] {
      if (whole) words = as_words(*whole, first + block * length, length);
      if (!whole && engine_.has(port, block)) words.emplace(port.word(), length);
    });
    team_.hand_over(0, engine_.rank_with(port.blocks[block]), words, port.block_bytes());
    if (engine_.has(port, block)) engine_.store(port, block, *words);
  }
}

}  // namespace tiezip
