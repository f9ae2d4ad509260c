// A segment's calls, built once with every pointer in place, so that running them looks nothing up.
#pragma once

#include "engine/compile/plan.hpp"

namespace weft::engine {

/// By List.
inline constexpr std::array<weft_values weft_call::*, list_count> call_lists{&weft_call::inputs,
                                                                             &weft_call::outputs,
                                                                             &weft_call::weights,
                                                                             &weft_call::state,
                                                                             &weft_call::prepared,
                                                                             &weft_call::input_gradients,
                                                                             &weft_call::output_gradients,
                                                                             &weft_call::weight_gradients,
                                                                             &weft_call::prepared_gradients};

/// Where a slot's elements are, given the plan's shared memory.
std::byte* address(const Slot& slot, std::byte* shared);

/// The values of bindings as nodes see them. It keeps the fields of records.
class BoundValues {
 public:
  /// `visit` is called with each tensor and its use.
  weft_values bind(const Plan& plan, const std::vector<Binding>& bindings, std::byte* shared,
                   const std::function<void(weft_value&, const Use&)>& visit = {});

 private:
  std::vector<std::vector<weft_value>> arrays_;
};

/// One thread at a time may run a frame.
class Frame {
 public:
  Frame(const Plan& plan, const Segment& segment, std::byte* shared, std::byte* workspace);

  /// Points the calls at one shard, and at its lane's accumulators.
  void aim(Shard shard, std::byte* sums);
  void run(weft_scratch& scratch);

 private:
  struct Call {
    weft_function function;
    void* handle;
    Instance* instance;
    std::size_t cleared_count;
    weft_call arguments;
  };

  /// Stands in for a call that is traced, so that the others pay nothing.
  struct Traced {
    weft_function function;
    void* handle;
    Trace* trace;
    int activity;

    static weft_status run(void* self, const weft_call* call);
  };

  struct Cut {
    weft_value* tensor;
    int axis;
    /// For a slice: its slot's elements.
    std::byte* whole;
    std::size_t item_bytes;
  };

  struct Cleared {
    const weft_value* tensor;
    /// Per item, if the tensor is cut.
    std::size_t bytes;
    bool cut;
  };

  BoundValues values_;
  std::vector<Call> calls_;
  std::forward_list<Traced> traced_;
  std::vector<Cut> cuts_;
  std::vector<std::pair<weft_value*, std::size_t>> sums_;
  std::vector<Cleared> cleared_;
  std::size_t items_ = 0;
};

}  // namespace weft::engine
