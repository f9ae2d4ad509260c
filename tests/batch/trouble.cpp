// A node that misbehaves to order, and tells the tests what is going on.
#include <weft/node.hpp>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

namespace {

struct Trouble {
  static void declare(weft::Declaration& node) {
    node.summary("Passes its input on, unless it is told to go wrong at the fourth step.");
    node.input("x", weft::f32);
    node.choice("kind", {"none", "throw", "crash", "hang", "exit"}, "How it goes wrong.").by_default("none");
    node.text("log", "A file that gets a line at the first step.");
    node.text("gate", "While this file exists, each step takes 50 ms.");
    node.output("y", weft::f32);
    node.example(R"({"x": {"type": "core.random", "shape": ["$n"]},
                     "y": {"type": "test.trouble", "in": "x", "log": "", "gate": ""}})");
  }

  explicit Trouble(const weft::Parameters& parameters)
      : kind(parameters.text("kind")), log(parameters.text("log")), gate(parameters.text("gate")) {}

  static void shapes(weft::Shapes& shapes) { shapes.output(0, weft::f32, shapes.input(0).shape()); }

  void forward(const weft::Call& call, weft::In x, weft::Out y) const {
    y.array() = x.array();
    if (!call.training()) return;
    if (call.clock().step == 0) std::ofstream(log, std::ios::app) << "started\n";
    if (std::filesystem::exists(gate)) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    if (call.clock().step != 3) return;
    if (kind == "throw") throw std::runtime_error("thrown to order");
    if (kind == "crash") std::raise(SIGABRT);
    if (kind == "hang") std::this_thread::sleep_for(std::chrono::hours(1));
    if (kind == "exit") std::_Exit(7);
  }

  static void backward(weft::In, weft::InGrad d_y, weft::OutGrad d_x) {
    if (d_x) d_x.array() += d_y.array();
  }

  std::string kind, log, gate;
};

}  // namespace

WEFT_NODE(Trouble, "test.trouble");
