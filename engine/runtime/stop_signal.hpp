// Turns Ctrl-C and its kin into a request that the work can answer in its own time.
#pragma once

namespace weft::engine {

/// What a signal does that comes a second or more after the first.
enum class SecondSignal { kills, is_ignored };

/// From now on SIGINT, SIGTERM and SIGHUP are only noted.
void catch_stop_signals(SecondSignal second);

/// The first signal noted, or 0.
int stop_signal();

/// If a signal was noted, dies of it, so that a shell's loop ends too.
void die_of_stop_signal();

}  // namespace weft::engine
