#include "engine/compile/task_graph.hpp"

#include <oneapi/tbb/flow_graph.h>

#include <deque>
#include <set>

namespace weft::engine {
namespace flow = tbb::flow;

struct TaskGraph::Flow {
  std::function<void(int)> task;
  flow::graph graph;
  flow::broadcast_node<flow::continue_msg> start{graph};
  std::deque<flow::continue_node<flow::continue_msg>> vertices;
};

TaskGraph::TaskGraph(const std::vector<std::vector<int>>& predecessors, std::function<void(int)> task)
    : flow_(std::make_unique<Flow>()) {
  flow_->task = std::move(task);
  for (int index = 0; index < std::ssize(predecessors); ++index) {
    auto& vertex = flow_->vertices.emplace_back(flow_->graph,
                                                [own = flow_.get(), index](flow::continue_msg) { own->task(index); });
    if (predecessors[index].empty()) flow::make_edge(flow_->start, vertex);
    for (const int earlier : std::set(predecessors[index].begin(), predecessors[index].end())) {
      flow::make_edge(flow_->vertices[earlier], vertex);
    }
  }
}

TaskGraph::~TaskGraph() = default;

void TaskGraph::run() {
  try {
    flow_->start.try_put({});
    flow_->graph.wait_for_all();
  } catch (...) {
    // A cancelled graph keeps the counts of the messages that did arrive.
    flow_->graph.reset();
    throw;
  }
}

}  // namespace weft::engine
