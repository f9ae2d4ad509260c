#include "engine/batch/execute.hpp"

#include <weft/support/disk_full.hpp>
#include <weft/support/file.hpp>

#include <numeric>

#include "engine/batch/pool.hpp"
#include "engine/batch/progress.hpp"
#include "engine/report/page.hpp"
#include "engine/report/summary.hpp"
#include "engine/runtime/stop_signal.hpp"

namespace weft::batch {
namespace {
namespace fs = std::filesystem;

/// For a run that could not write its own.
void write_summary(const fs::path& folder, const Job& job, const Reply& reply) {
  engine::Outcome outcome{.status = reply.status == "invalid" ? "failed" : reply.status,
                          .error = reply.error,
                          .seed = job.seed,
                          .seconds = reply.seconds};
  for (const auto& [name, value] : job.values) {
    if (name == "pipeline") {
      outcome.pipeline = fs::path(value.text).filename();
    } else {
      outcome.vars.emplace_back(name, value.dump());
    }
  }
  write_file(folder / "report.html", engine::report_page(outcome));
  write_file(folder / "summary.json", engine::summary_json(outcome));
}

class Execution {
 public:
  Execution(const Jobs& jobs, const Settings& settings, const Claims& claims, const RecordHandler& on_record)
      : jobs_(jobs),
        settings_(settings),
        claims_(claims),
        on_record_(on_record),
        progress_("runs", jobs.count),
        pool_(settings, [this] { progress_.show(); }, {claims.descriptor()}) {}

  void run() {
    std::vector<std::size_t> waiting(jobs_.count);
    std::iota(waiting.begin(), waiting.end(), 0);
    while (!waiting.empty() && engine::stop_signal() == 0) {
      std::vector<std::size_t> claimed_by_others;
      for (std::size_t place = 0; place < waiting.size(); ++place) {
        Job job = jobs_.at(waiting[place]);
        if (!pool_.wait_for_room(job.bytes)) break;
        if (!try_start(waiting[place], std::move(job), waiting.size() - place))
          claimed_by_others.push_back(waiting[place]);
      }
      waiting = std::move(claimed_by_others);
      if (!waiting.empty()) pool_.wait();
    }
    pool_.finish();
  }

 private:
  bool try_start(std::size_t index, Job job, std::size_t left) {
    if (!claims_.take(job.name())) return false;
    if (Record record = read_record(settings_.folder, job.name()); record.is_settled(settings_.time_limit)) {
      conclude(index, job, std::move(record));
      return true;
    }
    pool_.start("run", job, left, [this, index, job](const Reply& reply) {
      if (reply.status == "disk full") {
        throw DiskFull(reply.error +
                       "\nAll finished runs and checkpoints are kept. Make room, and repeat the command.");
      }
      // A worker may die after it has written the summary.
      Record record = read_record(settings_.folder, job.name());
      if (!reply.error.empty() && reply.status != "interrupted" && record.status != "done") {
        write_summary(run_folder(settings_.folder, job.name()), job, reply);
        record = read_record(settings_.folder, job.name());
      }
      conclude(index, job, std::move(record));
    });
    return true;
  }

  void conclude(std::size_t index, const Job& job, Record record) {
    claims_.release(job.name());
    progress_.count(!record.went_wrong());
    on_record_(index, std::move(record));
  }

  const Jobs& jobs_;
  const Settings& settings_;
  const Claims& claims_;
  const RecordHandler& on_record_;
  Progress progress_;
  Pool pool_;
};

}  // namespace

void execute(const Jobs& jobs, const Settings& settings, const Claims& claims, const RecordHandler& on_record) {
  engine::catch_stop_signals(engine::SecondSignal::kills);
  Execution(jobs, settings, claims, on_record).run();
}

}  // namespace weft::batch
