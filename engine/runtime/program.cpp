#include "engine/runtime/program.hpp"

#include <cstring>

#include "engine/plugin/crash.hpp"

namespace weft::engine {
namespace {

/// Copies a shard's strided part of a tensor to or from its dense form.
void transfer(const weft_value& layout, int axis, Shard shard, std::byte* whole, std::byte* dense, bool to_dense) {
  Index rows = 1;
  for (int outer = 0; outer < axis; ++outer) rows *= layout.shape[outer];
  if (rows == 0) return;
  const std::size_t item = shard_bytes(layout, axis, 1) / rows;
  for (Index row = 0; row < rows; ++row) {
    std::byte* part = whole + (row * layout.shape[axis] + shard.first) * item;
    std::byte* copy = dense + row * shard.count * item;
    std::memcpy(to_dense ? copy : part, to_dense ? part : copy, shard.count * item);
  }
}

struct LaneSum {
  std::byte* total;
  const std::byte* first_lane;
  std::size_t lane_bytes;
  std::size_t lanes;
  bool first;

  template <class Number>
  static void add(void* data, std::int64_t begin, std::int64_t end, weft_scratch*) {
    const LaneSum& self = *static_cast<LaneSum*>(data);
    Number* __restrict total = reinterpret_cast<Number*>(self.total);
    if (self.first) std::fill(total + begin, total + end, Number());
    for (std::size_t lane = 0; lane < self.lanes; ++lane) {
      const auto* part = reinterpret_cast<const Number*>(self.first_lane + lane * self.lane_bytes);
      for (std::int64_t index = begin; index < end; ++index) total[index] += part[index];
    }
  }
};

}  // namespace

double scalar_of(const weft_value& tensor) {
  if (tensor.type == WEFT_F32) return *static_cast<const float*>(tensor.data);
  if (tensor.type == WEFT_F64) return *static_cast<const double*>(tensor.data);
  return tensor.type == WEFT_I32 ? *static_cast<const std::int32_t*>(tensor.data)
                                 : *static_cast<const std::uint8_t*>(tensor.data);
}

double working_bytes(const Plan& plan, int threads) {
  return static_cast<double>(plan.shared_bytes) +
         static_cast<double>(plan.workspace_bytes) * (plan.parallel ? threads : 1);
}

Program::Program(std::unique_ptr<Plan> plan, Workers& workers)
    : plan_(std::move(plan)),
      workers_(workers),
      shared_(plan_->shared_bytes),
      outputs_(results_.bind(*plan_, plan_->outputs, shared_.data())),
      gradients_(results_.bind(*plan_, plan_->gradients, shared_.data())),
      frames_(plan_->segments.size()),
      threads_(workers.count()) {
  for (const std::vector<Binding>& inputs : plan_->writer_inputs)
    writer_inputs_.push_back(results_.bind(*plan_, inputs, shared_.data()));
  for (const WeightGradient& gradient : plan_->weight_gradients) {
    weight_gradients_.push_back(plan_->slots[gradient.slot].layout);
    weight_gradients_.back().data = address(plan_->slots[gradient.slot], shared_.data());
  }
  std::vector<std::vector<int>> predecessors;
  std::vector<int> last_task;
  for (int index = 0; index < std::ssize(plan_->segments); ++index) {
    const Segment& segment = plan_->segments[index];
    std::vector<int> before;
    for (const int earlier : segment.predecessors) before.push_back(last_task[earlier]);
    std::vector<int> lanes;
    for (int lane = 0; lane < std::ssize(segment.lanes); ++lane) {
      lanes.push_back(static_cast<int>(tasks_.size()));
      tasks_.push_back({Task::lane, index, lane});
      predecessors.push_back(before);
    }
    if (lanes.empty()) frames_[index] = std::make_unique<Frame>(*plan_, segment, shared_.data(), nullptr);
    last_task.push_back(static_cast<int>(tasks_.size()));
    tasks_.push_back({lanes.empty() ? Task::whole : Task::sum, index});
    predecessors.push_back(lanes.empty() ? before : lanes);
  }
  if (plan_->parallel && workers.count() > 1) {
    flow_ = std::make_unique<TaskGraph>(predecessors, [this](int task) { perform(tasks_[task]); });
  }
}

void Program::run() {
  if (flow_) return flow_->run();
  weft_scratch& scratch = workers_.scratch();
  for (const Task& task : tasks_) task.kind == Task::whole ? frames_[task.segment]->run(scratch) : perform(task);
}

void Program::perform(const Task& task) {
  if (task.kind == Task::whole) frames_[task.segment]->run(workers_.scratch());
  if (task.kind == Task::lane) run_lane(task);
  if (task.kind == Task::sum) sum_lanes(plan_->segments[task.segment]);
}

void Program::run_lane(const Task& task) {
  const Segment& segment = plan_->segments[task.segment];
  Thread& thread = threads_[Workers::current()];
  if (thread.frames.empty()) {
    reserve_crash_stack();
    thread.workspace = Buffer(plan_->workspace_bytes);
    thread.frames.resize(plan_->segments.size());
  }
  std::unique_ptr<Frame>& frame = thread.frames[task.segment];
  if (!frame) frame = std::make_unique<Frame>(*plan_, segment, shared_.data(), thread.workspace.data());

  std::byte* sums = shared_.data() + segment.sums_offset + task.lane_index * segment.sum_bytes;
  std::memset(sums, 0, segment.sum_bytes);
  weft_scratch& scratch = workers_.scratch();
  for (const Shard shard : segment.lanes[task.lane_index]) {
    const auto copy = [&](const std::vector<Transfer>& copies, bool to_dense) {
      for (const Transfer& one : copies) {
        const Slot& slot = plan_->slots[one.slot];
        transfer(slot.layout, one.axis, shard, address(slot, shared_.data()), thread.workspace.data() + one.offset,
                 to_dense);
      }
    };
    copy(segment.copies_in, true);
    frame->aim(shard, sums);
    frame->run(scratch);
    copy(segment.copies_out, false);
  }
}

void Program::sum_lanes(const Segment& segment) {
  constexpr std::int64_t chunk = 4096;
  for (const Transfer& one : segment.sums) {
    const Slot& slot = plan_->slots[one.slot];
    LaneSum sum{address(slot, shared_.data()), shared_.data() + segment.sums_offset + one.offset, segment.sum_bytes,
                segment.lanes.size(), one.first};
    const Workers::Chunk add = slot.layout.type == WEFT_F32   ? LaneSum::add<float>
                               : slot.layout.type == WEFT_F64 ? LaneSum::add<double>
                               : slot.layout.type == WEFT_I32 ? LaneSum::add<std::int32_t>
                                                              : LaneSum::add<std::uint8_t>;
    workers_.parallel_for(Shape(slot.layout).size(), chunk, add, &sum);
  }
}

}  // namespace weft::engine
