// Other programs, started without a shell, and the descriptors that lead to them.
#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace weft::batch {

class Descriptor {
 public:
  Descriptor() = default;
  /// Takes the result of a system call; if that failed, throws with `what` and the cause.
  Descriptor(int number, const std::string& what);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept { return std::swap(number_, other.number_), *this; }
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  int number() const { return number_; }

 private:
  int number_ = -1;
};

/// Collects what a child prints, without ever blocking it.
class Capture {
 public:
  Capture();

  int number() const { return file_.number(); }
  /// What has come since the last call.
  std::string take() const;

 private:
  Descriptor file_;
};

/// The child has no input, and keeps the descriptors `inherited` under their numbers.
pid_t spawn(const std::vector<std::string>& command, const Capture& out, const Capture& errors,
            const std::vector<int>& inherited = {});

/// The status as waitpid gives it.
int wait_for(pid_t child);

/// Runs a program to its end. If it fails, throws with what it said.
std::string output_of(const std::vector<std::string>& command);

/// Lines over a socket. The two ends take turns, so a line is all that there is to read. Both tell if the peer is gone.
bool send_line(int socket, std::string line);
std::optional<std::string> receive_line(int socket);

}  // namespace weft::batch
