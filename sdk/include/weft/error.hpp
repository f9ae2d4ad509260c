// The exceptions that a node may throw. The C++ layer turns them into the ABI's status codes.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>

namespace weft {

/// Joins anything printable into one string.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  (stream << ... << parts);
  return std::move(stream).str();
}

/// The user's pipeline or file is wrong (exit status 2). About a file, the message begins "path:line: ".
struct InputError : std::runtime_error {
  template <class... Parts>
  explicit InputError(const std::string& first, const Parts&... rest) : std::runtime_error(text(first, rest...)) {}
};

/// An InputError that the engine reports at the place where `parameter` is written.
struct ParameterError : InputError {
  template <class... Parts>
  ParameterError(std::string name, const Parts&... parts) : InputError(text(parts...)), parameter(std::move(name)) {}

  std::string parameter;
};

}  // namespace weft
