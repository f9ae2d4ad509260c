#include "engine/compile/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "engine/pipeline/json_text.hpp"

namespace weft::engine {
namespace {

constexpr std::size_t event_limit = 100'000;
constexpr std::size_t row_limit = 40;

double microseconds(Trace::Clock::duration length) { return std::chrono::duration<double, std::micro>(length).count(); }

}  // namespace

int Trace::activity(const std::string& node, const std::string& type, const std::string& phase) {
  const std::scoped_lock lock(mutex_);
  return activities_.try_emplace({node, type, phase}, activities_.size()).first->second;
}

void Trace::record(int activity, Clock::time_point start) {
  const Clock::duration length = Clock::now() - start;
  Thread& thread = threads_[Workers::current()];
  if (activity >= std::ssize(thread.totals)) thread.totals.resize(activity + 1);
  Total& total = thread.totals[activity];
  if (total.calls == 0 || thread.events.size() < event_limit / threads_.size()) {
    thread.events.push_back({activity, start - origin_, length});
  }
  ++total.calls;
  total.length += length;
}

std::string Trace::json() const {
  std::vector<std::string> labels(activities_.size());
  for (const auto& [activity, number] : activities_) {
    labels[number] = fmt::format(R"("name":{},"cat":{})", json_string(activity.node + " " + activity.phase),
                                 json_string(activity.type));
  }
  std::string events = R"({"ph":"M","pid":1,"name":"process_name","args":{"name":"weft"}})";
  for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
    for (const Event& event : threads_[thread].events) {
      events += fmt::format(",\n{{\"ph\":\"X\",\"pid\":1,\"tid\":{},\"ts\":{:.3f},\"dur\":{:.3f},{}}}", thread + 1,
                            microseconds(event.start), microseconds(event.length), labels[event.activity]);
    }
  }
  return "{\"weft\": 1, \"displayTimeUnit\": \"ns\", \"traceEvents\": [\n" + events + "\n]}\n";
}

std::string Trace::table() const {
  struct Row {
    const Activity* first = nullptr;
    std::int64_t calls = 0;
    /// Forward, backward and the rest.
    std::array<double, 3> milliseconds{};
    double sum = 0;
  };
  std::vector<Row> rows;
  double all = 0;
  for (const auto& [activity, number] : activities_) {
    if (rows.empty() || rows.back().first->node != activity.node) rows.push_back({&activity});
    for (const Thread& thread : threads_) {
      const Total total = number < std::ssize(thread.totals) ? thread.totals[number] : Total();
      const double milliseconds = microseconds(total.length) / 1000;
      rows.back().calls += total.calls;
      rows.back().milliseconds[activity.phase == "forward" ? 0 : activity.phase == "backward" ? 1 : 2] += milliseconds;
      rows.back().sum += milliseconds;
      all += milliseconds;
    }
  }
  std::ranges::stable_sort(rows, std::greater(), &Row::sum);
  std::string table = fmt::format("{:<24} {:<28} {:>9} {:>12} {:>12} {:>10} {:>6}\n", "node", "type", "calls",
                                  "forward ms", "backward ms", "other ms", "share");
  for (const Row& row : std::span(rows).first(std::min(rows.size(), row_limit))) {
    table +=
        fmt::format("{:<24} {:<28} {:>9} {:>12.3f} {:>12.3f} {:>10.3f} {:>5.1f}%\n", row.first->node, row.first->type,
                    row.calls, row.milliseconds[0], row.milliseconds[1], row.milliseconds[2], 100 * row.sum / all);
  }
  return rows.size() > row_limit ? table + fmt::format("and {} more\n", rows.size() - row_limit) : table;
}

}  // namespace weft::engine
