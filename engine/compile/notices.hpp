// What nodes have to tell the user.
#pragma once

#include <mutex>
#include <string>
#include <vector>

namespace weft::engine {

struct Notice {
  bool warning = false;
  std::string node;
  std::string message;

  bool operator==(const Notice&) const = default;
};

/// Keeps each message once, under the first name that gave it, whichever thread was first.
class Notices {
 public:
  void add(const Notice& notice);
  std::vector<Notice> all() const;

 private:
  mutable std::mutex mutex_;
  std::vector<Notice> notices_;
};

}  // namespace weft::engine
