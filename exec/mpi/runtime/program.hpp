#pragma once

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

#include <unistd.h>

#include "exec/mpi/runtime/transport.hpp"

// The fixed part of an exported MPI program, in the C++ that compilers take by default. The tables that
// describe its work come after it.
namespace tiezip::mpi::program {

struct Kernel {
  void* (*create)();
  int (*run)(void* state, void* const* columns, int threads);
};

// The long tables hold only numbers, which compile quickly.
struct Task {
  int part, kernel;
  long first_offset, columns;
};

// Where its copies and its tasks end. They start where those of the step before end.
struct Step {
  long copies, tasks;
};

struct Block {
  int part;
  long offset;
};

// One atom of a list's elements.
struct Field {
  std::string code;  // NumPy's
  long bytes;
  unsigned long long limit;  // that each value is below; 0 for none
  std::vector<Block> blocks;
};

struct List {
  long length;
  std::vector<Field> fields;

  long item_bytes() const {
    long bytes = 0;
    for (const Field& field : fields) bytes += field.bytes;
    return bytes;
  }
};

struct Tables {
  std::vector<long> memory;
  std::vector<Kernel> kernels;
  std::vector<Copy> copies;
  std::vector<Task> tasks;
  std::vector<long> offsets;
  std::vector<Step> steps;
  std::vector<List> inputs;
  std::vector<List> outputs;
  std::string header;   // of the output file
  std::string failure;  // unless it is empty, the last output is a bool that calls for this message
};

class Program {
 public:
  explicit Program(const Tables& tables)
      : tables_(tables), memory_(tables.memory.size()), states_(tables.kernels.size()) {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
  }

  void perform(const std::vector<std::string>& arguments) {
    read_arguments(arguments);
    require((ranks_ & (ranks_ - 1)) == 0,
            "there are " + std::to_string(ranks_) + " ranks, which is no power of two");
    require(prepare(), "there is not enough memory");
    for (std::size_t i = 0; i < inputs_.size(); ++i) read(inputs_[i], tables_.inputs[i]);
    std::vector<double> times;
    while (static_cast<long>(times.size()) < repeat_) times.push_back(run());
    write();
    std::sort(times.begin(), times.end());
    if (rank_ == 0) std::printf("{\"ranks\": %d, \"seconds\": %g}\n", ranks_, times[times.size() / 2]);
  }

 private:
  // All ranks call it at once. If it fails on any, the lowest such says why, and all stop.
  void require(bool holds, const std::string& message) {
    const int precedence = holds ? 0 : ranks_ - rank_;
    const double highest = largest_of_all(precedence);
    if (highest == 0) return;
    if (highest == precedence) std::fprintf(stderr, "error: %s\n", message.c_str());
    if (rank_ == 0 && !draft_.empty()) std::remove(draft_.c_str());
    MPI_Finalize();
    std::exit(2);
  }

  void read_arguments(const std::vector<std::string>& arguments) {
    bool is_known = arguments.size() % 2 == 0;
    for (std::size_t i = 0; i + 1 < arguments.size(); i += 2) {
      const std::string& value = arguments[i + 1];
      if (arguments[i] == "--input") {
        inputs_.push_back(value);
      } else if (arguments[i] == "--output") {
        output_ = value;
      } else if (arguments[i] == "--threads" || arguments[i] == "--repeat") {
        (arguments[i] == "--threads" ? threads_ : repeat_) = std::strtol(value.c_str(), nullptr, 10);
      } else {
        is_known = false;
      }
    }
    std::string usage = "the arguments are:";
    for (std::size_t i = 0; i < tables_.inputs.size(); ++i) usage += " --input IN.npy";
    require(is_known && inputs_.size() == tables_.inputs.size() && !output_.empty() && threads_ > 0 &&
                repeat_ > 0,
            usage + " --output OUT.npy [--threads N] [--repeat K]");
  }

  bool prepare() {
    const int parts = static_cast<int>(memory_.size());
    for (int part = 0; part < parts; ++part) {
      if (rank_of(part, parts, ranks_) != rank_) continue;
      memory_[part] = static_cast<char*>(aligned_alloc(64, (tables_.memory[part] / 64 + 1) * 64));
      if (!memory_[part]) return false;
    }
    for (const Task& task : tables_.tasks) {
      void*& state = states_[task.kernel];
      if (memory_[task.part] && !state) state = tables_.kernels[task.kernel].create();
      if (memory_[task.part] && !state) return false;
    }
    return true;
  }

  // The header's type codes and its shape, such as "<f8 (1024,)". Empty if it is no .npy file.
  static std::string read_description(std::ifstream& file) {
    std::string start(8, '\0');
    if (!file.read(&start[0], 8) || start.compare(0, 6, "\x93NUMPY") != 0) return "";
    unsigned length = 0;
    file.read(reinterpret_cast<char*>(&length), start[6] == 1 ? 2 : 4);
    std::string header(std::min(length, 1U << 20), '\0');
    file.read(&header[0], static_cast<long>(header.size()));
    header.erase(std::remove(header.begin(), header.end(), ' '), header.end());
    std::string description;
    for (std::size_t at = 0; (at = header.find('\'', at)) != std::string::npos; ++at) {
      if (header.find_first_of("<>|", at) == at + 1)
        description += header.substr(at + 1, header.find('\'', at + 1) - at - 1) + " ";
    }
    const std::size_t shape = std::min(header.find('(', header.find("'shape'")), header.size());
    return description + header.substr(shape, header.find(')', shape) + 1 - shape);
  }

  // Calls `visit` with the place in the file, and the number, of each block that this rank has.
  template <class Visit>
  void for_own_blocks(const List& list, long start, Visit visit) const {
    const auto& blocks = list.fields[0].blocks;
    std::vector<char> items(list.length / blocks.size() * list.item_bytes());
    for (std::size_t block = 0; block < blocks.size(); ++block) {
      if (memory_[blocks[block].part]) visit(start + static_cast<long>(block * items.size()), block, items);
    }
  }

  // Calls `visit` with each atom's field, its place among the items, and its place in the part's memory.
  template <class Visit>
  void for_atoms(const List& list, std::size_t block, std::vector<char>& items, Visit visit) const {
    const long item_bytes = list.item_bytes();
    long within = 0;
    for (const Field& field : list.fields) {
      char* atom = memory_[field.blocks[block].part] + field.blocks[block].offset;
      for (long at = within; at < static_cast<long>(items.size()); at += item_bytes, atom += field.bytes)
        visit(field, &items[at], atom);
      within += field.bytes;
    }
  }

  void read(const std::string& path, const List& list) {
    std::ifstream file(path, std::ios::binary);
    require(file.is_open(), "cannot read " + path);
    std::string wanted;
    for (const Field& field : list.fields) wanted += field.code + " ";
    wanted += "(" + std::to_string(list.length) + ",)";
    require(read_description(file) == wanted, path + " is not a .npy file of type and shape " + wanted);
    const long start = file.tellg();
    require(file.seekg(0, std::ios::end).tellg() == start + list.length * list.item_bytes(),
            path + " is not as long as its header says");
    bool fits = true;
    for_own_blocks(list, start, [&](long place, std::size_t block, std::vector<char>& items) {
      file.seekg(place).read(items.data(), static_cast<long>(items.size()));
      for_atoms(list, block, items, [&](const Field& field, const char* item, char* atom) {
        std::memcpy(atom, item, field.bytes);
        unsigned long long value = 0;
        if (field.limit == 0) return;
        std::memcpy(&value, item, field.bytes);
        fits = fits && value < field.limit;
      });
    });
    require(file.good(), "cannot read " + path);
    require(fits, path + " has a value that is no least residue, or no bool");
  }

  double run() {
    const auto start = std::chrono::steady_clock::now();
    bool overflowed = false;
    Step done{0, 0};
    for (const Step& step : tables_.steps) {
      perform_copies(tables_.copies.data() + done.copies, tables_.copies.data() + step.copies, memory_.data(),
                     static_cast<int>(memory_.size()));
      for (done.copies = step.copies; done.tasks < step.tasks; ++done.tasks) {
        const Task& task = tables_.tasks[done.tasks];
        if (!memory_[task.part]) continue;
        std::vector<void*> columns(task.columns);
        for (long i = 0; i < task.columns; ++i)
          columns[i] = memory_[task.part] + tables_.offsets[task.first_offset + i];
        overflowed |= tables_.kernels[task.kernel].run(states_[task.kernel], columns.data(),
                                                       static_cast<int>(threads_)) != 0;
      }
    }
    const double seconds =
        largest_of_all(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    require(!overflowed, "an int does not fit 64 bits");
    const Block flag = tables_.outputs.back().fields[0].blocks[0];
    require(tables_.failure.empty() || !memory_[flag.part] || memory_[flag.part][flag.offset] == 0,
            tables_.failure);
    return seconds;
  }

  // All write their own blocks into a draft, which then takes the file's name.
  void write() {
    draft_ =
        output_ + ".draft-" + std::to_string(static_cast<long>(largest_of_all(rank_ == 0 ? getpid() : 0)));
    require(rank_ != 0 || (std::ofstream(draft_, std::ios::binary) << tables_.header).flush().good(),
            "cannot write " + output_);
    std::fstream file(draft_, std::ios::in | std::ios::out | std::ios::binary);
    auto start = static_cast<long>(tables_.header.size());
    for (std::size_t i = 0; i < tables_.outputs.size() - (tables_.failure.empty() ? 0 : 1); ++i) {
      const List& list = tables_.outputs[i];
      for_own_blocks(list, start, [&](long place, std::size_t block, std::vector<char>& items) {
        for_atoms(list, block, items, [](const Field& field, char* item, const char* atom) {
          std::memcpy(item, atom, field.bytes);
        });
        file.seekp(place).write(items.data(), static_cast<long>(items.size()));
      });
      start += list.length * list.item_bytes();
    }
    file.close();
    require(file.good(), "cannot write " + output_);
    require(rank_ != 0 || std::rename(draft_.c_str(), output_.c_str()) == 0, "cannot write " + output_);
  }

  const Tables& tables_;
  std::vector<char*> memory_;  // null for the parts of other ranks
  std::vector<void*> states_;
  int rank_ = 0;
  int ranks_ = 0;
  std::vector<std::string> inputs_;
  std::string output_;
  std::string draft_;
  long threads_ = 1;
  long repeat_ = 1;
};

inline int run_main(const Tables& tables, int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  Program(tables).perform({argv + 1, argv + argc});
  MPI_Finalize();
  return 0;
}

}  // namespace tiezip::mpi::program
