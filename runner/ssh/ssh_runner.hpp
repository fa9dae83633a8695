// Jobs on another machine, through the user's own ssh. channel.hpp has the protocol.
#pragma once

#include <memory>
#include <string>

#include "runner/runner.hpp"

namespace pond {

// Connects at once, and keeps the one connection for all its jobs. A host that ssh or a shell could take for
// anything but a name is an InputError. Every failure of the connection is a ToolError that gives its cause.
std::unique_ptr<Runner> make_ssh_runner(const std::string& host, const CaseListener& on_case);

}  // namespace pond
