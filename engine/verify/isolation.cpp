#include "engine/verify/isolation.hpp"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

namespace weft::engine {
namespace {

/// Both processes see it.
struct Mailbox {
  enum { unfinished, passed, failed } outcome;
  /// Until the work has finished, its last announcement.
  std::array<char, 8192> text;

  void post(std::string_view message) { text[message.copy(text.data(), text.size() - 1)] = '\0'; }
};

}  // namespace

Verdict run_isolated(const Registry& registry, const std::filesystem::path& samples,
                     const std::function<std::string(const Workshop&, const Announce&)>& work) {
  void* shared = mmap(nullptr, sizeof(Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  const auto unmap = [](Mailbox* mapped) { munmap(mapped, sizeof(Mailbox)); };
  const std::unique_ptr<Mailbox, decltype(unmap)> mailbox(static_cast<Mailbox*>(shared), unmap);
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (child == 0) {
    const Announce announce = [&](std::string_view activity) { mailbox->post(activity); };
    try {
      Workers workers(1);
      workers.enter([&] { mailbox->post(work({registry, workers, samples}, announce)); });
      mailbox->outcome = Mailbox::passed;
    } catch (const std::exception& error) {
      mailbox->post(text(error.what(), "\nduring ", mailbox->text.data()));
      mailbox->outcome = Mailbox::failed;
    }
    std::fflush(nullptr);
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (mailbox->outcome != Mailbox::unfinished) return {mailbox->outcome == Mailbox::passed, mailbox->text.data()};
  const std::string cause =
      WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : text("exit status ", WEXITSTATUS(status));
  return {false, text("crash: ", cause, "\nduring ", mailbox->text.data())};
}

}  // namespace weft::engine
