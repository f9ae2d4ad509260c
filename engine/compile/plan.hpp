// One step, fully decided: which calls, on which memory, in which shards and in which order. All shapes are fixed.
#pragma once

#include <array>

#include "engine/compile/infer.hpp"

namespace weft::engine {

/// One tensor: a value, a field, a weight or a gradient.
struct Slot {
  /// With data if it lives outside the plan, as constants and weights do.
  weft_value layout;
  /// It is read after the step, so its memory serves nothing else.
  bool result = false;
  /// Its place in the plan's shared memory, if it has one.
  std::size_t offset = 0;
};

enum class Access { read, write, add };

enum class Home {
  whole,  ///< The slot itself.
  slice,  ///< The shard's part of the slot, which is contiguous.
  local,  ///< A dense tensor of the shard's size in the thread's workspace.
  sum,    ///< The lane's own accumulator.
};

/// One tensor as one operation uses it.
struct Use {
  /// -1 for a field without a gradient.
  int slot = -1;
  Access access = Access::read;
  /// The axis that shards cut, or -1.
  int axis = -1;
  Home home = Home::whole;
  /// In the workspace or the accumulator.
  std::size_t offset = 0;
  /// It is the first to add to the tensor, which is zeroed just before.
  bool clear = false;
};

/// One value of a call. Without tensors it is absent.
struct Binding {
  const char* name = "";
  const char* origin = nullptr;
  const char* record = nullptr;
  std::vector<Use> tensors;
};

/// The lists of weft_call, in its order.
enum List {
  inputs,
  outputs,
  weights,
  state,
  prepared,
  input_gradients,
  output_gradients,
  weight_gradients,
  prepared_gradients,
  list_count
};

struct Operation {
  /// Null for the engine's own operations.
  Instance* instance = nullptr;
  weft_function function = nullptr;
  const char* phase = "";
  std::array<std::vector<Binding>, list_count> lists;
  /// As the shape rule gave them.
  std::int64_t items = 0;
  std::int64_t grain = 1;
  double nanoseconds = 0;
  /// Whether it is called on shards of its items.
  bool sharded = false;

  template <class Visit>
  void for_each_use(const Visit& visit) {
    for (std::vector<Binding>& list : lists) {
      for (Binding& binding : list) {
        for (Use& use : binding.tensors) {
          if (use.slot >= 0) visit(use);
        }
      }
    }
  }

  void run_whole() {
    sharded = false;
    for_each_use([](Use& use) { use.axis = -1; });
  }
};

struct Shard {
  std::int64_t first = 0;
  std::int64_t count = 0;
};

/// A slot that a segment keeps a second place for: a strided part copied to or from the workspace, or an accumulator.
struct Transfer {
  int slot = 0;
  int axis = -1;
  std::size_t offset = 0;
  /// For an accumulator: nothing was added to the slot before.
  bool first = false;
};

/// Operations that run one after another, on each shard in turn.
struct Segment {
  std::vector<int> operations;
  std::vector<int> predecessors;
  double nanoseconds = 0;
  /// A lane is one task: its shards run in order and add to its own accumulators, which are then summed in order.
  /// Empty if the operations run on whole values.
  std::vector<std::vector<Shard>> lanes;
  std::int64_t largest_shard = 0;
  std::vector<Transfer> copies_in, copies_out, sums;
  /// The lanes' accumulators lie side by side in the shared memory.
  std::size_t sums_offset = 0;
  std::size_t sum_bytes = 0;
};

struct WeightGradient {
  std::string name;
  weft_value weight;
  int slot = 0;
};

struct Plan {
  /// Calls point to it; the runtime advances it.
  weft_clock clock{};
  Request request;
  Inference inference;
  std::vector<Slot> slots;
  std::vector<Operation> operations;
  /// Each after its predecessors.
  std::vector<Segment> segments;
  /// Whether the step is large and wide enough to repay a fork.
  bool parallel = false;
  std::size_t shared_bytes = 0;
  /// For each thread.
  std::size_t workspace_bytes = 0;

  /// These follow the request's lists.
  std::vector<Binding> outputs, gradients;
  std::vector<std::vector<Binding>> writer_inputs;
  std::vector<WeightGradient> weight_gradients;
};

/// The bytes of `count` items of a tensor along `axis`.
std::size_t shard_bytes(const weft_value& tensor, int axis, std::int64_t count);

/// Runs all passes, within Workers::enter. Throws as `infer` does.
std::unique_ptr<Plan> compile(Model& model, Request request);

// The passes after inference, in order.

/// Lists the operations: each node forward, then backward in reverse for all between the weights and the objectives.
void differentiate(const Model& model, Plan& plan);
/// Groups the operations into segments, as long as dependencies allow.
void fuse(Plan& plan);
/// Cuts segments into lanes and shards, by shapes and costs alone.
void shard(Plan& plan);
/// Gives each use its home, and tensors that are never alive together the same memory.
void plan_memory(Plan& plan);

}  // namespace weft::engine
