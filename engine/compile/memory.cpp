#include <bitset>

#include "engine/compile/plan.hpp"
#include "engine/compile/pool.hpp"

namespace weft::engine {
namespace {

/// Who uses a slot. Operations are counted in the order of their segments.
struct Life {
  std::vector<int> segments;
  int last_position = -1;
  bool written = false;
  /// The axis along which all its uses cut it, or -1.
  int axis = -1;
};

class MemoryPlanner {
 public:
  explicit MemoryPlanner(Plan& plan)
      : plan_(plan), lives_(plan.slots.size()), begun_(plan.slots.size()), ancestors_(plan.segments.size()) {}

  void run() {
    trace_lives();
    for (int slot = 0; slot < std::ssize(plan_.slots); ++slot) {
      if (is_pinned(slot)) plan_.slots[slot].offset = shared_.fresh(bytes_of(plan_.slots[slot].layout)).offset;
    }
    position_ = 0;
    for (segment_ = 0; segment_ < std::ssize(plan_.segments); ++segment_) {
      Segment& segment = plan_.segments[segment_];
      for (const int earlier : segment.predecessors) {
        const int distance = segment_ - earlier;
        if (distance < horizon) (ancestors_[segment_] |= ancestors_[earlier] << distance).set(distance);
      }
      segment.lanes.empty() ? place_whole(segment) : place_sharded(segment);
    }
    plan_.shared_bytes = shared_.size();
  }

 private:
  /// Ancestors further back than this many segments are forgotten, which only forgoes some reuse.
  static constexpr int horizon = 256;

  void trace_lives() {
    for (int index = 0; index < std::ssize(plan_.segments); ++index) {
      for (const int operation : plan_.segments[index].operations) {
        plan_.operations[operation].for_each_use([&](const Use& use) {
          Life& life = lives_[use.slot];
          life.axis = life.segments.empty() || life.axis == use.axis ? use.axis : -1;
          if (life.segments.empty() || life.segments.back() != index) life.segments.push_back(index);
          life.last_position = position_;
          life.written = life.written || use.access != Access::read;
        });
        ++position_;
      }
    }
  }

  bool is_external(int slot) const { return plan_.slots[slot].layout.data != nullptr; }

  /// A slot that nothing writes is a gradient of zero, and must stay so.
  bool is_pinned(int slot) const {
    const bool unwritten = !lives_[slot].written && !lives_[slot].segments.empty();
    return !is_external(slot) && (plan_.slots[slot].result || unwritten || !plan_.request.optimise);
  }

  /// Such a tensor never exists whole.
  bool is_private(int slot) const {
    return !is_external(slot) && !is_pinned(slot) && lives_[slot].segments.size() == 1 && lives_[slot].axis >= 0;
  }

  Pool::Block take_shared(std::size_t bytes) {
    const auto is_over = [&](int user) {
      const int distance = segment_ - user;
      return !plan_.parallel || distance == 0 || (distance < horizon && ancestors_[segment_][distance]);
    };
    return shared_.take(bytes, [&](const Pool::Block& block) { return std::ranges::all_of(block.users, is_over); });
  }

  void reserve(int slot) {
    if (is_external(slot) || is_pinned(slot) || held_.contains(slot)) return;
    plan_.slots[slot].offset = (held_[slot] = take_shared(bytes_of(plan_.slots[slot].layout))).offset;
  }

  /// Frees the slot if no operation from `position_` on uses it.
  void release(int slot) {
    const auto held = held_.find(slot);
    if (held == held_.end() || lives_[slot].last_position >= position_) return;
    held->second.users = lives_[slot].segments;
    shared_.give_back(std::move(held->second));
    held_.erase(held);
  }

  bool is_first_to_add(int slot) {
    const bool first = !begun_[slot] && !is_external(slot);
    begun_[slot] = true;
    return first;
  }

  void place_whole(const Segment& segment) {
    for (const int index : segment.operations) {
      plan_.operations[index].for_each_use([&](Use& use) {
        reserve(use.slot);
        use.clear = use.access == Access::add && is_first_to_add(use.slot);
      });
      ++position_;
      plan_.operations[index].for_each_use([&](const Use& use) { release(use.slot); });
    }
  }

  struct Workspace {
    Pool pool;
    /// By slot and axis.
    std::map<std::pair<int, int>, Pool::Block> blocks;
    std::map<int, std::size_t> sum_offsets;
  };

  void place_use(Use& use, Segment& segment, Workspace& workspace) {
    const weft_value& layout = plan_.slots[use.slot].layout;
    const bool hidden = is_private(use.slot);
    if (!hidden) reserve(use.slot);
    if (use.axis < 0 && use.access == Access::read) return;
    if (use.axis < 0) {
      const auto [entry, is_new] = workspace.sum_offsets.emplace(use.slot, segment.sum_bytes);
      if (is_new) segment.sum_bytes += aligned(bytes_of(layout));
      use.home = Home::sum;
      use.offset = entry->second;
      return;
    }
    use.clear = use.access == Access::add && is_first_to_add(use.slot);
    const bool contiguous =
        std::all_of(layout.shape, layout.shape + use.axis, [](Index extent) { return extent == 1; });
    use.home = contiguous && !hidden ? Home::slice : Home::local;
    if (use.home == Home::slice) return;
    const auto [entry, is_new] = workspace.blocks.try_emplace({use.slot, use.axis});
    if (is_new) {
      // A copy is made before the shard's first operation, so it cannot take over memory from one.
      const std::size_t bytes = shard_bytes(layout, use.axis, segment.largest_shard);
      entry->second =
          hidden ? workspace.pool.take(bytes, [](const Pool::Block&) { return true; }) : workspace.pool.fresh(bytes);
      const Transfer copy{use.slot, use.axis, entry->second.offset};
      if (!hidden && use.access != Access::write && !use.clear) segment.copies_in.push_back(copy);
      if (!hidden && use.access != Access::read) segment.copies_out.push_back(copy);
    }
    use.offset = entry->second.offset;
  }

  void place_sharded(Segment& segment) {
    Workspace workspace;
    for (const int index : segment.operations) {
      plan_.operations[index].for_each_use([&](Use& use) { place_use(use, segment, workspace); });
      ++position_;
      plan_.operations[index].for_each_use([&](const Use& use) {
        if (!is_private(use.slot) || lives_[use.slot].last_position >= position_) return;
        if (auto block = workspace.blocks.extract({use.slot, use.axis})) workspace.pool.give_back(block.mapped());
      });
    }
    plan_.workspace_bytes = std::max(plan_.workspace_bytes, workspace.pool.size());
    for (const auto& [slot, offset] : workspace.sum_offsets)
      segment.sums.push_back({slot, -1, offset, is_first_to_add(slot)});
    Pool::Block sums = take_shared(segment.sum_bytes * segment.lanes.size());
    segment.sums_offset = sums.offset;
    sums.users = {segment_};
    shared_.give_back(std::move(sums));
    for (const int index : segment.operations) {
      plan_.operations[index].for_each_use([&](const Use& use) { release(use.slot); });
    }
  }

  Plan& plan_;
  std::vector<Life> lives_;
  std::vector<bool> begun_;
  /// Bit d: the segment d places earlier always ends before this one begins.
  std::vector<std::bitset<horizon>> ancestors_;
  Pool shared_;
  std::map<int, Pool::Block> held_;
  int segment_ = 0;
  int position_ = 0;
};

}  // namespace

void plan_memory(Plan& plan) { MemoryPlanner(plan).run(); }

}  // namespace weft::engine
