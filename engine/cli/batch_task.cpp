#include <cstdlib>

#include "engine/batch/batch.hpp"
#include "engine/cli/batch_options.hpp"

namespace weft::cli {
namespace {

struct BatchTask {
  Command describe() {
    return {"batch-task", "",
            shared.options({{"--submission", "Its folder.", &submission}, {"--task", "Its number there.", &task}})};
  }

  int run() {
    if (const char* megabytes = std::getenv("SLURM_MEM_PER_NODE"); megabytes != nullptr && std::atol(megabytes) > 0) {
      shared.memory = megabytes;
    }
    return batch::run_task(batch::task_file(submission, task), shared.settings()) ? done : failed;
  }

  BatchOptions shared;
  std::string submission;
  std::int64_t task = 0;
};

const bool registered = register_command<BatchTask>();

}  // namespace
}  // namespace weft::cli
