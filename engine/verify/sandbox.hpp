// Calls a node on memory in which a stray write shows and a stray read changes the result.
#pragma once

#include <deque>

#include "engine/verify/operands.hpp"

namespace weft::engine {

/// What a correct node's results do not depend on.
struct Conditions {
  /// Fills outputs, scratch memory and guard zones.
  std::byte filler{0};
  /// Runs the chunks of a parallel_for from the last to the first.
  bool backwards = false;
};

/// Aligned memory between two guard zones.
class Guarded {
 public:
  Guarded(std::size_t bytes, std::byte filler, std::string label);

  std::byte* data() const;
  std::size_t size() const { return size_; }
  /// Throws Fault if `function` has changed a guard zone.
  void check(std::string_view function) const;

 private:
  Buffer buffer_;
  std::size_t size_;
  std::byte filler_;
  std::string label_;
};

/// One call, on guarded copies of one shard of the operands. One thread has one sandbox at a time.
class Sandbox {
 public:
  Sandbox(Operands& operands, Shard shard, Conditions conditions);
  Sandbox(const Sandbox&) = delete;
  ~Sandbox();

  /// `call` with the values, and with the engine's own host.
  weft_call bind(weft_call call) const;
  /// The same, with a host whose scratch memory and allocations are guarded too.
  weft_call guard(const weft_call& call) const;

  /// Copies the `writable` lists back. Throws Fault if `function` has changed anything else.
  void finish(std::string_view function, const std::vector<List>& writable);

 private:
  struct Copy {
    List list;
    Tensor* tensor;
    Guarded memory;
  };

  weft_value stage(List list, Tensor& tensor);
  static const weft_host& host();

  Shard shard_;
  Conditions conditions_;
  std::vector<Copy> copies_;
  std::array<std::vector<weft_value>, list_count> values_;
  std::deque<std::vector<weft_value>> fields_;
  /// What the node asked for, each with the engine's memory that it stands in for, if any.
  std::vector<std::pair<Guarded, void*>> lent_;
};

}  // namespace weft::engine
