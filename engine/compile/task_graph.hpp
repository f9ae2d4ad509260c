// Numbered tasks and their dependencies on a oneTBB flow graph that is built once.
#pragma once

#include <functional>
#include <memory>
#include <vector>

namespace weft::engine {

/// Make and run it within Workers::enter.
class TaskGraph {
 public:
  TaskGraph(const std::vector<std::vector<int>>& predecessors, std::function<void(int)> task);
  ~TaskGraph();

  /// Runs every task once and waits. An exception cancels the tasks that have not begun, and is thrown here.
  void run();

 private:
  struct Flow;
  std::unique_ptr<Flow> flow_;
};

}  // namespace weft::engine
