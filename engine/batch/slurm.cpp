#include "engine/batch/slurm.hpp"

#include <fmt/format.h>
#include <weft/support/file.hpp>
#include <weft/support/strings.hpp>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <regex>
#include <sstream>

#include "engine/pipeline/json_text.hpp"
#include "engine/runtime/fingerprint.hpp"

namespace weft::batch {
namespace {
namespace fs = std::filesystem;
using engine::Json;

/// The same for every sweep: all that users write reaches it as arguments, which no shell reads.
constexpr std::string_view job_script = R"(#!/bin/sh
# One task of a Weft sweep (version 1). Arguments: the number of the array's first task, a folder, a command.
task=$(($1 + SLURM_ARRAY_TASK_ID))
cd -- "$2" || exit
shift 2
exec "$@" --task="$task" --jobs="${SLURM_CPUS_PER_TASK:-1}"
)";

fs::path submission_folder(const fs::path& sweep_folder, std::size_t number) {
  return sweep_folder / "slurm" / std::to_string(number);
}

std::size_t submission_count(const fs::path& sweep_folder) {
  std::size_t count = 0;
  while (fs::exists(submission_folder(sweep_folder, count + 1) / "submission.json")) ++count;
  return count;
}

/// An array is named PREFIX SUBMISSION-FIRST_TASK. So the queue itself says what is in it, and no job number can be
/// lost between sbatch and a file.
std::string name_prefix(const fs::path& sweep_folder) {
  return "weft-" + engine::digest_of(fs::canonical(sweep_folder).string()).substr(0, 10) + "-";
}

/// sbatch takes "%" for the start of a pattern, unless there is a backslash, which turns all patterns off.
std::string log_pattern(const std::string& folder) {
  if (folder.find('\\') != std::string::npos) return boost::replace_all_copy(folder, "\\", "\\\\") + "/tasks.log";
  return boost::replace_all_copy(folder, "%", "%%") + "/%A_%a.log";
}

Json read_stored(const fs::path& file) {
  Json stored = parse_json_text(read_file(file), file.string());
  if (stored.at("weft").number != 1) throw InputError(file.string(), ": is not of version 1");
  return stored;
}

std::size_t largest_array() {
  const std::string configuration = output_of({"scontrol", "show", "config"});
  std::size_t largest = std::numeric_limits<std::size_t>::max();
  const std::regex limit(R"((?:MaxArraySize|max_array_tasks) *= *(\d+))");
  for (std::sregex_iterator match(configuration.begin(), configuration.end(), limit), end; match != end; ++match) {
    largest = std::min<std::size_t>(largest, std::stoull((*match)[1]));
  }
  if (largest == 0) throw std::runtime_error("this cluster allows no job arrays (its MaxArraySize is 0)");
  return largest;
}

std::vector<std::size_t> task_sizes(const Ledger& ledger, const std::vector<std::size_t>& runs,
                                    const Allocation& allocation) {
  if (allocation.pack > 0) return pack_runs(std::vector(runs.size(), 1.0), static_cast<double>(allocation.pack));
  // Estimates are rough, so a task aims at a quarter of its time limit.
  double task_seconds = 300, cores = 1;
  for (const std::string& option : allocation.options) {
    const std::string value = option.substr(option.find('=') + 1);
    if (option.starts_with("--time=")) task_seconds = std::min(300.0, parse_slurm_time(value) / 4);
    if (option.starts_with("--cpus-per-task=")) cores = parse_number(value).value_or(1);
  }
  constexpr double overhead = 0.1;  // For a run's files, on a network's file system.
  std::vector<double> seconds;
  for (const std::size_t run : runs) seconds.push_back(ledger.cases[ledger.case_of(run)].seconds + overhead);
  return pack_runs(seconds, task_seconds * cores);
}

void write_submission(const fs::path& folder, const Ledger& ledger, const std::vector<std::size_t>& runs,
                      const std::vector<std::size_t>& sizes, const Allocation& allocation) {
  auto run = runs.begin();
  for (std::size_t task = 0; task < sizes.size(); ++task) {
    std::string jobs;
    for (std::size_t count = 0; count < sizes[task]; ++count)
      jobs += (count > 0 ? ",\n" : "") + encode(ledger.job(*run++));
    write_file(task_file(folder, task), {"{\"weft\": 1, \"jobs\": [\n", jobs, "\n]}\n"});
  }
  write_file(folder / "job.sh", job_script);
  std::string options;
  for (const std::string& option : allocation.options)
    options += (options.empty() ? "" : ", ") + engine::json_string(option);
  write_file(folder / "submission.json",
             fmt::format("{{\"weft\": 1, \"options\": [{}], \"pack\": {}}}\n", options, allocation.pack));
}

}  // namespace

double parse_slurm_time(const std::string& written) {
  constexpr double unlimited = std::numeric_limits<double>::infinity();
  if (lower_case(written) == "unlimited" || lower_case(written) == "infinite") return unlimited;
  std::smatch parts;
  if (!std::regex_match(written, parts, std::regex(R"((?:(\d{1,9})-)?(\d{1,9})(?::(\d{1,9}))?(?::(\d{1,9}))?)"))) {
    throw InputError("--time takes minutes, hours:minutes:seconds or days-hours, not ", in_quotes(written));
  }
  const auto part = [&](int index) { return parts[index].matched ? std::stod(parts[index]) : 0; };
  const double unit = parts[1].matched || parts[4].matched ? 3600 : 60;
  const double seconds = 86400 * part(1) + unit * part(2) + unit / 60 * part(3) + part(4);
  return seconds > 0 ? seconds : unlimited;
}

std::vector<std::size_t> pack_runs(const std::vector<double>& seconds, double task_seconds) {
  std::vector<std::size_t> sizes;
  double filled = 0;
  for (const double run : seconds) {
    if (sizes.empty() || filled + run > task_seconds) sizes.push_back(0), filled = 0;
    ++sizes.back();
    filled += run;
  }
  return sizes;
}

std::string submit(const Ledger& ledger, const std::vector<std::size_t>& runs, const Settings& settings,
                   const Allocation& allocation) {
  const std::size_t most_tasks = largest_array();
  const std::size_t number = submission_count(settings.folder) + 1;
  const fs::path folder = fs::absolute(submission_folder(settings.folder, number));
  const std::vector<std::size_t> sizes = task_sizes(ledger, runs, allocation);
  write_submission(folder, ledger, runs, sizes, allocation);
  std::vector<std::string> task = settings.command("batch-task");
  task[0] = fs::read_symlink(task[0]);
  task.push_back("--submission=" + folder.string());
  std::string arrays;
  for (std::size_t first = 0; first < sizes.size(); first += std::min(most_tasks, sizes.size())) {
    std::vector<std::string> command{"sbatch", "--output=" + log_pattern(folder), "--open-mode=append", "--requeue"};
    command.insert(command.end(), allocation.options.begin(), allocation.options.end());
    command.insert(command.end(), {"--parsable", text("--job-name=", name_prefix(settings.folder), number, "-", first),
                                   text("--array=0-", std::min(most_tasks, sizes.size() - first) - 1),
                                   folder / "job.sh", std::to_string(first), fs::current_path()});
    command.insert(command.end(), task.begin(), task.end());
    const std::string answer = output_of(command);
    arrays += " " + answer.substr(0, answer.find_first_of(";\n"));
  }
  return text("submitted ", runs.size(), runs.size() == 1 ? " run in " : " runs in ", sizes.size(),
              sizes.size() == 1 ? " task" : " tasks", " (job", arrays, "); logs are in ",
              submission_folder(settings.folder, number).string());
}

Allocation last_allocation(const fs::path& sweep_folder) {
  const std::size_t last = submission_count(sweep_folder);
  if (last == 0) throw InputError(sweep_folder.string(), ": nothing has been submitted from here; use --slurm");
  const Json stored = read_stored(submission_folder(sweep_folder, last) / "submission.json");
  Allocation allocation{.pack = static_cast<std::int64_t>(stored.at("pack").number)};
  for (const Json& option : stored.at("options").items) allocation.options.push_back(option.text);
  return allocation;
}

Queue::Queue(const fs::path& sweep_folder) {
  if (submission_count(sweep_folder) == 0) return;
  const std::regex ours(name_prefix(sweep_folder) + R"((\d+)-(\d+) (\d+) (\d+))");
  // A task that is completing does no more work, though it may still be saving; claims keep that safe.
  std::istringstream lines(
      output_of({"squeue", "--noheader", "--all", "--array", text("--user=", ::getuid()),
                 "--states=PENDING,CONFIGURING,RUNNING,SUSPENDED,REQUEUED,STOPPED", "--format=%j %K %F"}));
  std::smatch fields;
  for (std::string line; std::getline(lines, line);) {
    if (!std::regex_match(line, fields, ours)) continue;
    task_files.push_back(task_file(submission_folder(sweep_folder, std::stoull(fields[1])),
                                   std::stoull(fields[2]) + std::stoull(fields[3])));
    arrays.insert(fields[4]);
  }
}

std::unordered_set<std::string> Queue::runs() const {
  std::unordered_set<std::string> names;
  for (const fs::path& file : task_files) {
    for (const Job& job : read_task(file)) names.insert(job.name());
  }
  return names;
}

void Queue::cancel() const {
  std::vector<std::string> command{"scancel", "--quiet"};
  command.insert(command.end(), arrays.begin(), arrays.end());
  if (!arrays.empty()) output_of(command);
}

fs::path task_file(const fs::path& submission, std::size_t task) { return submission / text("task-", task, ".json"); }

std::vector<Job> read_task(const fs::path& file) {
  const Json stored = read_stored(file);
  JobDecoder decoder;
  std::vector<Job> jobs;
  for (const Json& job : stored.at("jobs").items) jobs.push_back(decoder.decode(job));
  return jobs;
}

}  // namespace weft::batch
