#include "tests/support/command.hpp"
