#include "engine/batch/worker.hpp"
#include "engine/cli/batch_options.hpp"

namespace weft::cli {
namespace {

struct BatchWorker {
  Command describe() { return {"batch-worker", "", shared.options({{"--socket", "Its descriptor.", &socket}})}; }

  int run() const {
    batch::serve(static_cast<int>(socket), shared.settings());
    return done;
  }

  BatchOptions shared;
  std::int64_t socket = -1;
};

const bool registered = register_command<BatchWorker>();

}  // namespace
}  // namespace weft::cli
