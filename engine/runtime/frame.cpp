#include "engine/runtime/frame.hpp"

#include <cstring>

#include "engine/compile/trace.hpp"

namespace weft::engine {

std::byte* address(const Slot& slot, std::byte* shared) {
  return slot.layout.data != nullptr ? static_cast<std::byte*>(slot.layout.data) : shared + slot.offset;
}

weft_values BoundValues::bind(const Plan& plan, const std::vector<Binding>& bindings, std::byte* shared,
                              const std::function<void(weft_value&, const Use&)>& visit) {
  if (bindings.empty()) return {};
  std::size_t count = bindings.size();
  for (const Binding& binding : bindings) count += binding.record != nullptr ? binding.tensors.size() : 0;
  weft_value* const values = arrays_.emplace_back(count, weft_value{.name = "", .item_axis = -1}).data();
  weft_value* fields = values + bindings.size();
  for (std::size_t index = 0; index < bindings.size(); ++index) {
    const Binding& binding = bindings[index];
    weft_value* tensor = &values[index];
    if (binding.record != nullptr) {
      values[index] = describe(binding.record, {fields, binding.tensors.size()});
      tensor = std::exchange(fields, fields + binding.tensors.size());
    }
    for (const Use& use : binding.tensors) {
      if (use.slot >= 0) {
        *tensor = plan.slots[use.slot].layout;
        tensor->data = address(plan.slots[use.slot], shared);
        if (visit) visit(*tensor, use);
      }
      ++tensor;
    }
    values[index].name = binding.name;
    values[index].origin = binding.origin;
  }
  return {values, std::ssize(bindings)};
}

Frame::Frame(const Plan& plan, const Segment& segment, std::byte* shared, std::byte* workspace) {
  const std::function place = [&](weft_value& tensor, const Use& use) {
    const std::size_t bytes = shard_bytes(tensor, use.axis, 1);
    if (use.clear) cleared_.push_back({&tensor, bytes, use.axis >= 0});
    if (use.home == Home::sum) sums_.emplace_back(&tensor, use.offset);
    if (use.home == Home::slice) cuts_.push_back({&tensor, use.axis, static_cast<std::byte*>(tensor.data), bytes});
    if (use.home == Home::local) {
      cuts_.push_back({&tensor, use.axis, nullptr, bytes});
      tensor.data = workspace + use.offset;
    }
  };
  for (const int index : segment.operations) {
    const Operation& operation = plan.operations[index];
    const std::size_t cleared_before = cleared_.size();
    weft_call call = operation.instance != nullptr ? operation.instance->blank_call() : weft_call{};
    call.clock = &plan.clock;
    call.total_items = operation.items;
    for (int list = 0; list < list_count; ++list)
      call.*call_lists[list] = values_.bind(plan, operation.lists[list], shared, place);
    void* handle = operation.instance != nullptr ? operation.instance->handle() : nullptr;
    calls_.push_back({operation.function, handle, operation.instance, cleared_.size() - cleared_before, call});
    if (Trace* trace = operation.instance != nullptr ? operation.instance->trace() : nullptr) {
      const Node& node = operation.instance->node();
      traced_.push_front(
          {operation.function, handle, trace, trace->activity(node.name, node.type->name, operation.phase)});
      calls_.back().function = Traced::run;
      calls_.back().handle = &traced_.front();
    }
  }
}

weft_status Frame::Traced::run(void* self, const weft_call* call) {
  const Traced& traced = *static_cast<Traced*>(self);
  const Trace::Clock::time_point start = Trace::Clock::now();
  const weft_status status = traced.function(traced.handle, call);
  traced.trace->record(traced.activity, start);
  return status;
}

void Frame::aim(Shard shard, std::byte* sums) {
  items_ = shard.count;
  for (const Cut& cut : cuts_) {
    cut.tensor->shape[cut.axis] = shard.count;
    if (cut.whole != nullptr) cut.tensor->data = cut.whole + shard.first * cut.item_bytes;
  }
  for (const auto& [tensor, offset] : sums_) tensor->data = sums + offset;
  for (Call& call : calls_) call.arguments.first_item = shard.first;
}

void Frame::run(weft_scratch& scratch) {
  const weft_scratch::Mark mark = scratch.top;
  const weft_context* outer = running_node;
  const Cleared* cleared = cleared_.data();
  for (Call& call : calls_) {
    for (const Cleared* end = cleared + call.cleared_count; cleared != end; ++cleared) {
      std::memset(cleared->tensor->data, 0, cleared->cut ? cleared->bytes * items_ : cleared->bytes);
    }
    call.arguments.scratch = &scratch;
    running_node = call.arguments.context;
    const weft_status status = call.function(call.handle, &call.arguments);
    running_node = outer;
    scratch.top = mark;
    if (status != WEFT_OK) call.instance->raise(status);
  }
}

}  // namespace weft::engine
