// Says which node a crash happened in.
#pragma once

namespace weft::engine {

/// From now on, a fatal signal within a node names the node, its type and its library on standard error. The signal
/// then takes its usual course, so that debuggers, core dumps and a parent process see it.
void install_crash_handler();

/// Gives the calling thread a second stack, on which the handler can report an overflow of the first.
void reserve_crash_stack();

}  // namespace weft::engine
