// A copy of some tensors, to go back to.
#pragma once

#include <cstring>

#include "engine/compile/model.hpp"

namespace weft::engine {

class Snapshot {
 public:
  explicit Snapshot(std::vector<NamedTensor> live) : live_(std::move(live)) {
    std::size_t total = 0;
    for (const NamedTensor& one : live_) total += sizes_.emplace_back(bytes_of(one.tensor));
    copy_ = Buffer(total);
    save();
  }

  void save() {
    for_each([](void* live, void* copy, std::size_t bytes) { std::memcpy(copy, live, bytes); });
  }
  void restore() {
    for_each([](void* live, void* copy, std::size_t bytes) { std::memcpy(live, copy, bytes); });
  }
  /// `other` is of the same tensors.
  void assign(const Snapshot& other) { std::memcpy(copy_.data(), other.copy_.data(), copy_.size()); }

  const std::vector<NamedTensor>& live() const { return live_; }
  /// The copy, as one tensor of bytes.
  weft_value bytes() const { return describe(u8, {static_cast<Index>(copy_.size())}, -1, "", copy_.data()); }

 private:
  template <class Copy>
  void for_each(const Copy& copy) {
    std::byte* place = copy_.data();
    for (std::size_t index = 0; index < live_.size(); place += sizes_[index++])
      copy(live_[index].tensor.data, place, sizes_[index]);
  }

  std::vector<NamedTensor> live_;
  std::vector<std::size_t> sizes_;
  Buffer copy_;
};

}  // namespace weft::engine
