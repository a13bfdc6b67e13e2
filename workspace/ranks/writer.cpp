#include "workspace/ranks/writer.hpp"

#include <fstream>

#include <fmt/core.h>

#include "exec/data/fit.hpp"
#include "exec/data/memory.hpp"
#include "exec/data/npy.hpp"
#include "exec/data/output.hpp"
#include "workspace/running/values.hpp"

namespace tiezip {

using mpi::Port;

RankWriter::RankWriter(RankTeam& team, const RunJob& job, const mpi::Engine& engine, const Table& shape,
                       std::optional<OutputFile>& file)
    : team_(team), job_(job), engine_(engine) {
  std::size_t atoms = 0;
  for (const Series& part : shape.parts) atoms += part.element.leaves().size();
  results_ = std::span(engine.program().outputs).first(atoms);
  const std::string header = has_extension(job_.request().output, ".npy") ? npy_header(shape) : "";
  team_.together([&] {
    if (!team_.is_first()) return;
    if (!header.empty()) draft_ = file->share();
    if (!draft_.empty()) return file->write(header);
    for (const Port& port : results_) {
      const std::size_t length = job_.lists() << port.slot.level;
      require_memory(static_cast<double>(length * element_bytes(port.slot.atom)),
                     "the result, on the first rank");
      gathered_.emplace_back(port.slot.atom, length);
    }
  });
  team_.ranks().broadcast(draft_);
  written_ =
      static_cast<long>(team_.ranks().largest(team_.is_first() ? static_cast<double>(header.size()) : 0));
}

void RankWriter::gather_list(std::size_t list) {
  for (std::size_t atom = 0; atom < results_.size(); ++atom) {
    const Port& port = results_[atom];
    const std::size_t length = port.block_length();
    for (std::size_t block = 0; block < port.blocks.size(); ++block) {
      std::optional<Column> words;
      if (engine_.has(port, block)) words = engine_.load(port, block);
      if (!words && team_.is_first()) words.emplace(port.word(), length);
      team_.hand_over(engine_.rank_with(port.blocks[block]), 0, words, port.block_bytes());
      if (team_.is_first())
        fit_atoms(*words, length, gathered_[atom], (list << port.slot.level) + block * length);
    }
  }
}

void RankWriter::write_own_blocks() {
  team_.together([&] {
    std::fstream file(draft_, std::ios::in | std::ios::out | std::ios::binary);
    std::span<const Port> ports = results_;
    for (const Series& part : parts_of_result(job_.result())) {
      const std::span<const Port> atoms = ports.first(part.element.leaves().size());
      for (std::size_t block = 0; block < atoms[0].blocks.size(); ++block)
        write_block(file, part.element, atoms, block);
      ports = ports.subspan(atoms.size());
    }
    file.close();
    if (!file)
      throw Error(fmt::format("rank {} cannot write {}: {}", team_.ranks().rank(), job_.request().output,
                              std::generic_category().message(errno)));
  });
}

void RankWriter::write_block(std::fstream& file, Type element, std::span<const Port> atoms,
                             std::size_t block) {
  if (engine_.has(atoms[0], block)) {
    Series items{element, atoms[0].block_length()};
    for (const Port& port : atoms) items.columns.push_back(engine_.load(port, block));
    file.seekp(written_);
    write_npy_items(items, 0, items.length, [&](std::string_view bytes) { file << bytes; });
  }
  for (const Port& port : atoms) written_ += port.block_bytes();
}

}  // namespace tiezip
