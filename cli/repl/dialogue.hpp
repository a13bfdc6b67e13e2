#pragma once

#include "cli/command.hpp"
#include "cli/repl/command_line.hpp"
#include "workspace/repl/session.hpp"

namespace tiezip::cli {

// Answers the entries of one session.
class Dialogue {
 public:
  // A person is told what each change has done; a pipe gets results alone.
  explicit Dialogue(bool is_with_person) : is_with_person_(is_with_person) {}

  const Spec& spec() const { return *session_.spec(); }
  bool has_ended() const { return has_ended_; }

  // These report their errors, and throw none.
  Exit load(const std::string& path);
  Exit answer(const repl::Entry& entry);

 private:
  Exit obey(const CommandLine& command, const repl::Entry& entry);
  Exit ask(const CommandLine& command, std::size_t line) const;
  Exit prove(const CommandLine& command, std::size_t line) const;
  Exit declare(const repl::Entry& entry);
  Exit show_accepted(const repl::Declarations& accepted) const;
  void catch_up(bool must_succeed);
  void tell_loaded() const;

  bool is_with_person_;
  bool has_ended_ = false;
  repl::Session session_;
};

}  // namespace tiezip::cli
