#include "engine/batch/pool.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <weft/support/strings.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstring>

#include "engine/runtime/stop_signal.hpp"

namespace weft::batch {

Pool::Pool(const Settings& settings, std::function<void()> on_wait, std::vector<int> inherited)
    : settings_(settings), on_wait_(std::move(on_wait)), inherited_(std::move(inherited)) {
  // If whoever started us ignored it, we would not learn how a worker ended.
  std::signal(SIGCHLD, SIG_DFL);
}

Pool::~Pool() {
  for (Worker& worker : workers_) {
    if (worker.handler) ::kill(worker.process, SIGKILL);
    worker.socket = {};
  }
  for (const Worker& worker : workers_) wait_for(worker.process);
}

bool Pool::wait_for_room(double bytes) {
  while (busy_cores_ > 0 && (busy_cores_ >= settings_.cores || busy_bytes_ + bytes > settings_.memory)) wait();
  return engine::stop_signal() == 0;
}

Pool::Worker& Pool::idle_worker() {
  const auto idle = std::ranges::find_if(workers_, [](const Worker& worker) { return !worker.handler; });
  if (idle != workers_.end()) return *idle;
  std::array ends{-1, -1};
  ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  const Descriptor theirs(ends[1], "cannot make a socket");
  Worker worker{.socket = {ends[0], ""}};
  std::vector<std::string> command = settings_.command("batch-worker");
  command.push_back(text("--socket=", theirs.number()));
  std::vector<int> inherited = inherited_;
  inherited.push_back(theirs.number());
  worker.process = spawn(command, worker.output, worker.output, inherited);
  return workers_.emplace_back(std::move(worker));
}

void Pool::start(std::string_view action, const Job& job, std::size_t left, Handler handler) {
  const double that_fit = std::floor((settings_.memory - busy_bytes_) / std::max(job.bytes, 1.0));
  const double sharers = std::clamp(that_fit, 1.0, static_cast<double>(left));
  Worker& worker = idle_worker();
  worker.handler = std::move(handler);
  worker.cores = std::max(1, static_cast<int>((settings_.cores - busy_cores_) / sharers));
  worker.bytes = job.bytes;
  worker.start = Clock::now();
  busy_cores_ += worker.cores;
  busy_bytes_ += worker.bytes;
  // A worker that is gone shows at the next wait.
  send_line(worker.socket.number(),
            fmt::format(R"({{"action": "{}", "threads": {}, "job": {}}})", action, worker.cores, encode(job)));
}

void Pool::wait() {
  const bool must_stop = engine::stop_signal() != 0 && !std::exchange(stopping_, true);
  std::vector<pollfd> sockets;
  for (Worker& worker : workers_) {
    sockets.push_back({worker.socket.number(), POLLIN, 0});
    if (must_stop && worker.handler) ::kill(worker.process, SIGTERM);
  }
  ::poll(sockets.data(), sockets.size(), 100);
  auto next = workers_.begin();
  for (const pollfd& socket : sockets) {
    const auto worker = next++;
    // A run stops itself at its limit, between two steps. This is for one that hangs, and leaves time to save.
    if (socket.revents != 0) {
      collect(worker);
    } else if (worker->handler && worker->seconds() > 1.1 * settings_.time_limit + 2) {
      worker->overdue = true;
      ::kill(worker->process, SIGKILL);
    }
  }
  on_wait_();
}

void Pool::finish() {
  while (busy_cores_ > 0) wait();
}

void Pool::collect(std::list<Worker>::iterator worker) {
  const Handler handler = std::exchange(worker->handler, nullptr);
  busy_cores_ -= std::exchange(worker->cores, 0);
  busy_bytes_ -= std::exchange(worker->bytes, 0);
  Reply reply{.seconds = worker->seconds()};
  if (std::optional<std::string> line = receive_line(worker->socket.number()); line && !worker->overdue) {
    reply.answer = parse_json_text(std::move(*line), "a worker's answer");
    if (const engine::Json* status = reply.answer.find("status")) reply.status = status->text;
    if (const engine::Json* error = reply.answer.find("error")) reply.error = error->text;
    fmt::print(stderr, "{}", worker->output.take());
  } else {
    reply = obituary(*worker);
    workers_.erase(worker);
  }
  if (reply.status == "interrupted" && engine::stop_signal() == 0) std::raise(SIGTERM);
  if (handler) handler(reply);
}

Reply Pool::obituary(const Worker& worker) const {
  const int status = wait_for(worker.process);
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  if (worker.overdue) {
    return {"timeout",
            text("it passed its time limit of ", settings_.time_limit, " s and did not stop, so it was killed"),
            {},
            settings_.time_limit};
  }
  if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP) return {"interrupted", "interrupted"};
  if (signal == SIGKILL) return {"killed", "it was killed, perhaps for lack of memory", {}, worker.seconds()};
  constexpr std::size_t most_kept = 8000;
  const std::string said = worker.output.take();
  const std::string end = signal != 0
                              ? text("its process died of signal ", signal, " (", lower_case(strsignal(signal)), ")")
                              : text("its process exited with status ", WEXITSTATUS(status));
  return {"crashed",
          std::string(trimmed(said.substr(said.size() - std::min(said.size(), most_kept)) + end)),
          {},
          worker.seconds()};
}

}  // namespace weft::batch
