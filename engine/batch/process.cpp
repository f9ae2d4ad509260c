#include "engine/batch/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <weft/error.hpp>
#include <weft/support/strings.hpp>

#include <array>
#include <system_error>

namespace weft::batch {

Descriptor::Descriptor(int number, const std::string& what) : number_(number) {
  if (number < 0) throw std::system_error(errno, std::generic_category(), what);
}

Capture::Capture() : file_(::memfd_create("output", MFD_CLOEXEC), "cannot make a file in memory") {}

std::string Capture::take() const {
  std::string bytes(::lseek(number(), 0, SEEK_END), '\0');
  if (bytes.empty()) return bytes;
  if (::pread(number(), bytes.data(), bytes.size(), 0) < 0 || ::ftruncate(number(), 0) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot read a program's output");
  }
  ::lseek(number(), 0, SEEK_SET);
  return bytes;
}

pid_t spawn(const std::vector<std::string>& command, const Capture& out, const Capture& errors,
            const std::vector<int>& inherited) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, out.number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.number(), STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  for (const int number : inherited) posix_spawn_file_actions_adddup2(&actions, number, number);
  std::vector<char*> words(command.size() + 1);
  for (std::size_t index = 0; index < command.size(); ++index) words[index] = const_cast<char*>(command[index].c_str());
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + command[0]);
  return child;
}

int wait_for(pid_t child) {
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

std::string output_of(const std::vector<std::string>& command) {
  const Capture out, errors;
  if (wait_for(spawn(command, out, errors)) == 0) return out.take();
  throw std::runtime_error(text(command[0], " failed: ", trimmed(errors.take())));
}

bool send_line(int socket, std::string line) {
  line += '\n';
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t count = ::send(socket, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) rest.remove_prefix(count);
  }
  return true;
}

std::optional<std::string> receive_line(int socket) {
  std::string line;
  std::array<char, 4096> block;
  while (!line.ends_with('\n')) {
    const ssize_t count = ::read(socket, block.data(), block.size());
    if (count == 0 || (count < 0 && errno != EINTR)) return std::nullopt;
    if (count > 0) line.append(block.data(), count);
  }
  return line;
}

}  // namespace weft::batch
