#include <csignal>

#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/commands.hpp"

namespace tiezip::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

constexpr const char* kSpec =
    "rev [x] = [x]\nrev (p | q) = rev q | rev p\ntwice p = rev (rev p)\ntheorem same p : twice p = p\n";

Outcome piped(const std::string& script, const Arguments& arguments = {}) {
  return run_tiezip(Arguments{"repl"} + arguments, {script});
}

// The program on a pseudo-terminal, in `folder`.
class Terminal {
 public:
  Terminal(const TempFolder& folder, const std::string& file) {
    const std::string program = tiezip_program();
    const winsize size{.ws_row = 50, .ws_col = 200};
    child_ = ::forkpty(&master_, nullptr, nullptr, &size);
    if (child_ == 0) {
      fs::current_path(folder.path());
      ::execlp("env", "env", ("XDG_STATE_HOME=" + folder.path("state")).c_str(), "TERM=xterm", "NO_COLOR=1",
               "LC_ALL=C", "EDITRC=/dev/null", program.c_str(), "repl", file.c_str(), nullptr);
      ::_exit(127);
    }
    await("tiezip> ");
  }
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() {
    if (child_ > 0) {
      ::kill(child_, SIGKILL);
      ::waitpid(child_, nullptr, 0);
    }
    ::close(master_);
  }

  // Gives what was shown up to the end of `reply`.
  std::string type(const std::string& keys, const std::string& reply = "tiezip> ") {
    REQUIRE(::write(master_, keys.data(), keys.size()) == std::ssize(keys));
    return await(reply);
  }

  int leave() {
    type("\4", "\n");
    pollfd hangup{master_};
    REQUIRE(::poll(&hangup, 1, kPatienceMilliseconds) == 1);
    int status = -1;
    ::waitpid(std::exchange(child_, 0), &status, 0);
    return status;
  }

  std::string await(const std::string& text) {
    while (shown_.find(text) == std::string::npos) {
      INFO("waiting for " << text << " after " << shown_);
      pollfd output{master_, POLLIN};
      char byte = 0;
      REQUIRE((::poll(&output, 1, kPatienceMilliseconds) == 1 && ::read(master_, &byte, 1) == 1));
      shown_ += byte;
    }
    return std::exchange(shown_, "");
  }

 private:
  static constexpr int kPatienceMilliseconds = 30000;

  int master_ = -1;
  pid_t child_ = 0;
  std::string shown_;
};

}  // namespace

TEST_CASE("the repl answers as the other commands do", "[repl]") {
  const TempFolder folder;
  const std::string spec = folder.write("it's a \"spec\".pwl", kSpec + "theorem wrong p : rev p = p\n"s);
  for (const auto& [entry, command] : std::vector<std::pair<std::string, Arguments>>{
           {"rev [1, 2] --type f32", {"eval", spec, "rev [1, 2]", "--type", "f32"}},
           {"-7 // 2 -- a comment", {"eval", spec, "-7 // 2"}},
           {":derive same", {"derive", spec, "same"}},
           {":d rev (p | q)", {"derive", spec, "rev (p | q)"}},
           {":explain rev --json", {"explain", spec, "rev", "--json"}},
           {":run rev . id --values '1 2' --engine cube", {"run", spec, "rev", "--values", "1 2"}},
           {":prove", {"verify", spec, "--no-cache"}}}) {
    CAPTURE(entry);
    const Outcome expected = run_tiezip(command);
    const Outcome outcome = piped(entry, {spec});
    CHECK(outcome.out == expected.out);
    CHECK(outcome.exit == expected.exit);
    CHECK(outcome.err.empty());
  }
}

TEST_CASE("declarations are entered, continued and replaced", "[repl]") {
  for (const auto& [script, out] : std::vector<std::pair<std::string, std::string>>{
           {"f x = x + 1\ng x = f x * 2\ng 1\nf x = x\nf x = x + 2\ng 1", "4\n6\n"},
           {"f : i8 -> i8\nf 0 = 1\nf n = n * 100\nf 2\nf n = n * 100\nf 2", "-56\n200\n"},
           {"f x = y\n\n  where y = g x\ng x = x +\n1\nf 1\n[1,\n2]", "2\n[1, 2]\n"},
           {"b = 7\nf x = a + b where\na = x\nb = 2\ng x = c\nwhere c = b\n(f 1, g 1)", "(3, 7)\n"},
           {":{\n  f x = y\n    where y = 3\n:}\nf 0", "3\n"},
           {"import \"paper.pwl\"\nmax [1, 2]\n:t max [1, 2]\n:q\n1", "[2, 1]\nmax [1, 2] : [int]^1\n"},
           {"\uFEFFf\u00A0x = y\r\n\twhere y = x ⋈ x\r\n:eval\u00A0f [1]\r\n", "[1, 1]\n"},
           {std::string("\xFF\xFE"
                        "1\0\r\0\n\0"
                        "2\0",
                        10),
            "1\n2\n"},
           {"a = 1\nb = 2\n:forget a\n:list\n:clear\n:list", "b = 2\n"}}) {
    CAPTURE(script);
    const Outcome outcome = piped(script);
    succeeds(outcome);
    CHECK(outcome.out == out);
  }
}

TEST_CASE("an error points into what was typed, and loses nothing", "[repl]") {
  const Outcome outcome = piped(
      "a = 1\nb = oops\nc x = x + a\n1 + nope\n:type  c (nope 1)\n:prove p = nope p\na = true\n:zip\nc "
      "1\n:prove 1 = 2");
  for (const char* place :
       {"<input>:2:5: error: `oops`", "<input>:4:5: error: `nope`", "<input>:5:11: error: `nope`",
        "<input>:6:12: error: `nope`", ":prove p = nope p\n", "`:forget c`", "`a` stays as it was",
        "<input>:8:1: error: there is no command `:zip`"})
    CHECK_CONTAINS(outcome.err, place);
  CHECK(outcome.out.starts_with("2\nrefuted <input>:10: 1 = 2"));
  CHECK(outcome.exit == 2);
  CHECK(piped("example 1 = 2\n:prove x < x => x = 1").exit == 1);
  CHECK(piped(":prove x < x => x = 1").exit == 3);
  CHECK_CONTAINS(piped("inv . inv = id").err, "`:prove`");
  CHECK(piped("1", {"missing.pwl"}).exit == 2);
}

TEST_CASE("nothing is proved of a definition that was replaced or is hidden", "[repl]") {
  const TempFolder folder;
  const std::string spec = folder.write("a.pwl", kSpec + "theorem inv_inv p : inv (inv p) = p\n"s);
  const std::string broken = "rev [x] = [x]\nrev (p | q) = rev q | rev q\n";
  const Outcome replaced = piped(kSpec + broken + ":prove same");
  CHECK(replaced.out.starts_with("proved  <input>:4: same"));
  CHECK_CONTAINS(replaced.out, "\nrefuted <input>:4: same");
  const Outcome hidden = piped(broken +
                                   "inv p = p\n:prove same\n:prove inv_inv\n:prove twice p = p\ntheorem t p "
                                   ": twice p = p\n:derive same",
                               {spec});
  CHECK(hidden.out.find("proved") == std::string::npos);
  CHECK_CONTAINS(hidden.out, "a.pwl, which the one at <input>:1 hides");
  CHECK_CONTAINS(hidden.out, "the built-in `inv`");
  CHECK_CONTAINS(hidden.err, "`same` is not derived");
  CHECK(piped("p = [1, 2]\nq = 1\n:prove same", {spec}).out.starts_with("proved"));
}

TEST_CASE("what is saved is a spec that verifies, and replaces no other file", "[repl]") {
  const TempFolder folder;
  const std::string spec = folder.write("a.pwl", kSpec);
  const std::string saved = folder.path("saved here.pwl");
  const Outcome outcome =
      piped("f p = p\n:save " + saved + "\nf p = twice p\ntheorem t p : f p = p\nproof\n  auto\n:save " +
                saved + "\n:save " + spec,
            {spec});
  CHECK_CONTAINS(outcome.err, "a.pwl exists");
  CHECK(folder.read("a.pwl") == kSpec);
  CHECK_CONTAINS(folder.read("saved here.pwl"), "f p = twice p\ntheorem t p : f p = p\nproof\n  auto\n");
  succeeds(run_tiezip({"verify", saved}));
}

TEST_CASE("on a terminal, a changed file is read again and a broken one loses nothing", "[repl]") {
  const TempFolder folder;
  folder.write("b.pwl", kSpec);
  folder.write("a.pwl", "import \"b.pwl\"\ntheorem same p : rev (rev p) = p\n");
  Terminal terminal(folder, "a.pwl");
  CHECK_CONTAINS(terminal.type("mine p = rev p\r"), "mine : [a]^n -> [a]^n");
  CHECK_CONTAINS(terminal.type(":prove same\r"), "proved");
  folder.write("b.pwl", "rev = (");
  CHECK_CONTAINS(terminal.type(":reload\r"), "b.pwl:1:");
  CHECK_CONTAINS(terminal.type("mine [1, 2]\r"), "[2, 1]");
  CHECK(terminal.type("other = 1\r").find("error") == std::string::npos);
  CHECK(terminal.type(":prove same\r").find("proved") == std::string::npos);
  folder.write("b.pwl", "rev p = p + 1");
  CHECK_CONTAINS(terminal.type(":prove same\r"), "refuted");
  CHECK_CONTAINS(terminal.type("mine [1, 2]\r"), "[2, 3]");
}

TEST_CASE("on a terminal, keys complete, interrupt and recall", "[repl]") {
  const TempFolder folder;
  folder.write("other spec.pwl",
               kSpec + "partial spin n = if n < 1 then 0 else spin (n - 1) + spin (n - 2)\n"s);
  {
    Terminal terminal(folder, "");
    terminal.type(":loa\t", "d ");
    terminal.type("oth\t", "er spec.pwl");
    CHECK_CONTAINS(terminal.type("\r"), "loaded");
    terminal.type("twic\t", "e");
    CHECK_CONTAINS(terminal.type(" (⟨1⟩ ⋈ ⟨2 × 3⟩)\r"), "[1, 6]");
    terminal.type("f 0 = 1\r", "...> ");
    terminal.type("\3");
    CHECK_CONTAINS(terminal.type("f 0\r"), "`f` is not defined");
    terminal.type("g\u00A0x = y\r\n\twhere\ty = x + 40\r\ng 2\r", "\n42\r\ntiezip> ");
    // The note comes from the job, so the interrupt cannot come before it.
    folder.write("data", "title\n100\n");
    terminal.type(":run spin --input data --engine evaluator\r", "heading");
    CHECK_CONTAINS(terminal.type("\3"), "interrupted");
    CHECK_CONTAINS(terminal.type("g 60 + 23\r"), "123");
    terminal.type("6 × 111\r");
    CHECK(terminal.leave() == 0);
  }
  CHECK(fs::status(folder.path("state/tiezip/history")).permissions() ==
        (fs::perms::owner_read | fs::perms::owner_write));
  CHECK_CONTAINS(Terminal(folder, "").type("\x10\r"), "666");
}

}  // namespace tiezip::test
