// Runs a plan.
#pragma once

#include "engine/compile/task_graph.hpp"
#include "engine/runtime/frame.hpp"

namespace weft::engine {

/// The memory that running `plan` on `threads` threads takes, besides constants and weights.
double working_bytes(const Plan& plan, int threads);

/// Make and run it within Workers::enter. Once each thread has run each of its segments, a step allocates nothing.
class Program {
 public:
  Program(std::unique_ptr<Plan> plan, Workers& workers);

  /// One step.
  void run();

  const Plan& plan() const { return *plan_; }
  weft_clock& clock() { return plan_->clock; }

  /// These follow the request's lists, and hold the last step's results.
  const weft_value& output(std::size_t index) const { return outputs_.items[index]; }
  const weft_value& gradient(std::size_t index) const { return gradients_.items[index]; }
  weft_values writer_inputs(std::size_t index) const { return writer_inputs_[index]; }
  /// Follows plan().weight_gradients.
  const std::vector<weft_value>& weight_gradients() const { return weight_gradients_; }

 private:
  /// A whole segment, one of its lanes, or the sum of its lanes.
  struct Task {
    enum Kind { whole, lane, sum } kind;
    int segment;
    int lane_index = 0;
  };

  struct Thread {
    Buffer workspace;
    /// By segment; only for sharded ones, and made on first use.
    std::vector<std::unique_ptr<Frame>> frames;
  };

  void perform(const Task& task);
  void run_lane(const Task& task);
  void sum_lanes(const Segment& segment);

  std::unique_ptr<Plan> plan_;
  Workers& workers_;
  Buffer shared_;
  BoundValues results_;
  weft_values outputs_, gradients_;
  std::vector<weft_values> writer_inputs_;
  std::vector<weft_value> weight_gradients_;
  /// By segment; only for whole ones.
  std::vector<std::unique_ptr<Frame>> frames_;
  std::vector<Thread> threads_;
  std::vector<Task> tasks_;
  std::unique_ptr<TaskGraph> flow_;
};

/// The number in a tensor of one element.
double scalar_of(const weft_value& tensor);

}  // namespace weft::engine
