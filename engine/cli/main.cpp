#include <weft/error.hpp>

#include <iostream>

#include "engine/cli/command.hpp"
#include "engine/plugin/crash.hpp"

int main(int count, char** arguments) {
  weft::engine::install_crash_handler();
  try {
    int status = 0;
    const weft::cli::Command* command = weft::cli::parse_command_line(count, arguments, status);
    return command != nullptr ? command->run() : status;
  } catch (const weft::InputError& error) {
    std::cerr << error.what() << '\n';
    return weft::cli::bad_input;
  } catch (const std::bad_alloc&) {
    std::cerr << "out of memory\n";
    return weft::cli::failed;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return weft::cli::failed;
  }
}
