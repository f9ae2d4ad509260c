#include "engine/verify/sandbox.hpp"

#include <cstring>

#include "engine/verify/example.hpp"

namespace weft::engine {
namespace {

constexpr std::size_t guard_bytes = 1024;

/// The host's `scratch` is given nothing by which it could find its sandbox.
thread_local Sandbox* active = nullptr;

/// Calls `visit(part of the tensor, its dense copy)` for each contiguous part of the shard.
template <class Visit>
void for_each_part(Tensor& tensor, Shard shard, std::byte* dense, const Visit& visit) {
  if (tensor.axis < 0 || tensor.bytes.empty()) return visit(std::span(tensor.bytes), dense);
  std::size_t item = element_bytes(tensor.layout.type);
  for (int inner = tensor.axis + 1; inner < tensor.layout.rank; ++inner) item *= tensor.layout.shape[inner];
  for (std::size_t row = 0; row < tensor.bytes.size(); row += item * tensor.layout.shape[tensor.axis]) {
    visit(std::span(tensor.bytes).subspan(row + shard.first * item, shard.count * item), dense);
    dense += shard.count * item;
  }
}

}  // namespace

Guarded::Guarded(std::size_t bytes, std::byte filler, std::string label)
    : buffer_(bytes + 2 * guard_bytes), size_(bytes), filler_(filler), label_(std::move(label)) {
  std::fill_n(buffer_.data(), bytes + 2 * guard_bytes, filler);
}

std::byte* Guarded::data() const { return buffer_.data() + guard_bytes; }

void Guarded::check(std::string_view function) const {
  const auto changed = [&](const std::byte* zone) {
    return zone[0] != filler_ || std::memcmp(zone, zone + 1, guard_bytes - 1) != 0;
  };
  if (changed(buffer_.data())) throw Fault("bounds: ", function, " writes before the start of ", label_);
  if (changed(data() + size_)) throw Fault("bounds: ", function, " writes past the end of ", label_);
}

Sandbox::Sandbox(Operands& operands, Shard shard, Conditions conditions) : shard_(shard), conditions_(conditions) {
  for (int list = 0; list < list_count; ++list) {
    for (Operand& operand : operands[list]) {
      std::vector<weft_value>& fields = fields_.emplace_back();
      for (Tensor& tensor : operand.tensors) fields.push_back(stage(static_cast<List>(list), tensor));
      weft_value& value = values_[list].emplace_back(fields.empty()              ? Tensor().layout
                                                     : operand.record != nullptr ? describe(operand.record, fields)
                                                                                 : fields[0]);
      value.name = operand.name;
      value.origin = operand.origin;
    }
  }
  active = this;
}

Sandbox::~Sandbox() { active = nullptr; }

weft_value Sandbox::stage(List list, Tensor& tensor) {
  weft_value value = tensor.layout;
  if (value.type == WEFT_ABSENT) return value;
  if (tensor.axis >= 0) value.shape[tensor.axis] = shard_.count;
  copies_.push_back({list, &tensor, Guarded(bytes_of(value), conditions_.filler, tensor.label)});
  value.data = copies_.back().memory.data();
  for_each_part(tensor, shard_, copies_.back().memory.data(),
                [](std::span<std::byte> part, std::byte* dense) { std::ranges::copy(part, dense); });
  return value;
}

const weft_host& Sandbox::host() {
  static const weft_host table = [] {
    weft_host guarded = host_table();
    guarded.scratch = [](weft_scratch*, std::size_t bytes) -> void* {
      if (static_cast<double>(bytes) > memory_limit()) return nullptr;
      Guarded memory(bytes, active->conditions_.filler, "its scratch memory");
      return active->lent_.emplace_back(std::move(memory), nullptr).first.data();
    };
    guarded.allocate = [](const weft_call* call, std::int32_t port, const weft_value* tensor) -> void* {
      void* own = host_table().allocate(call, port, tensor);
      if (own == nullptr) return nullptr;
      Guarded memory(bytes_of(*tensor), active->conditions_.filler, text("output number ", port));
      std::fill_n(memory.data(), memory.size(), std::byte());
      return active->lent_.emplace_back(std::move(memory), own).first.data();
    };
    guarded.parallel_for = [](const weft_call* call, std::int64_t count, std::int64_t grain, Workers::Chunk chunk,
                              void* data) {
      grain = std::max<std::int64_t>(grain, 1);
      for (std::int64_t done = 0, chunks = (count + grain - 1) / grain; done < chunks; ++done) {
        const std::int64_t begin = grain * (active->conditions_.backwards ? chunks - 1 - done : done);
        chunk(data, begin, std::min(begin + grain, count), call->scratch);
      }
    };
    return guarded;
  }();
  return table;
}

weft_call Sandbox::bind(weft_call call) const {
  for (int list = 0; list < list_count; ++list) call.*call_lists[list] = list_of(values_[list]);
  call.first_item = shard_.first;
  return call;
}

weft_call Sandbox::guard(const weft_call& call) const {
  weft_call guarded = bind(call);
  guarded.host = &host();
  return guarded;
}

void Sandbox::finish(std::string_view function, const std::vector<List>& writable) {
  for (const auto& [memory, own] : lent_) {
    memory.check(function);
    if (own != nullptr) std::copy_n(memory.data(), memory.size(), static_cast<std::byte*>(own));
  }
  for (const Copy& copy : copies_) {
    copy.memory.check(function);
    const bool may_change = !copy.tensor->constant && std::ranges::count(writable, copy.list) > 0;
    for_each_part(*copy.tensor, shard_, copy.memory.data(), [&](std::span<std::byte> part, std::byte* dense) {
      if (may_change) {
        std::copy_n(dense, part.size(), part.begin());
      } else if (!std::equal(part.begin(), part.end(), dense)) {
        throw Fault("bounds: ", function, " changes ", copy.tensor->label, ", which it may only read");
      }
    });
  }
}

}  // namespace weft::engine
