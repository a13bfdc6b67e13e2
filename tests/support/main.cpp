#define CATCH_CONFIG_RUNNER
#include "rewriter/base/deep_stack.hpp"
#include "tests/support/catch.hpp"

int main(int argc, char** argv) {
  int status = 0;
  tiezip::on_deep_stack([&] { status = Catch::Session().run(argc, argv); });
  return status;
}
