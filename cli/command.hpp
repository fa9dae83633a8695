// A command is one file in cli/commands/. It declares its arguments, and runs a workflow that returns a
// value. Printing comes after, as text or as JSON.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/options.hpp"
#include "support/json.hpp"
#include "workspace/workspace.hpp"

namespace pond {

enum class ExitCode { done = 0, found_fault = 1, bad_input = 2, tool_failed = 3, interrupted = 130 };

struct Outcome {
  std::function<std::string()> text;
  std::function<Json()> json;
  ExitCode code = ExitCode::done;
  bool is_verbatim = false;  // the text is a file's own bytes

  // The text, in which no name or message can drive the terminal, whether or not its command saw to that.
  std::string safe_text() const;
};

// The outcome that shows `value` through one of two functions.
template <class Value, class ToText, class ToJson>
Outcome present(Value&& value, ToText to_text, ToJson to_json, ExitCode code = ExitCode::done) {
  const auto shared = std::make_shared<const std::remove_cvref_t<Value>>(std::forward<Value>(value));
  return {[shared, show = std::move(to_text)] { return show(*shared); },
          [shared, show = std::move(to_json)] { return show(*shared); }, code};
}

inline Outcome verbatim(Outcome outcome) {
  outcome.is_verbatim = true;
  return outcome;
}

// Writes to stdout at once.
void print(std::string_view text);

// Logs a failure of the tool or of its input. The JSON of its outcome tells of it too.
Outcome outcome_of(const std::exception& error);

class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(Options& options) = 0;
  virtual Outcome run(Workspace& workspace) = 0;
  virtual bool prints_an_object_a_line() const { return false; }  // and so must the error that ends it

  bool wants_json = false;                 // for a command that prints while it runs
  std::vector<std::string> named_folders;  // with -I
};

// The headings of `pond --help`, in order.
enum class Group { build, measure, history, online, setup, hidden };

struct CommandInfo {
  const char* name;
  Group group;
  const char* summary;
  const char* example;
  std::unique_ptr<Command> (*make)() = nullptr;
};

std::vector<CommandInfo>& all_commands();

// A command's file holds one of these, so that adding a command touches no other file.
template <class Type>
struct Registration {
  explicit Registration(CommandInfo info) {
    info.make = []() -> std::unique_ptr<Command> { return std::make_unique<Type>(); };
    all_commands().push_back(info);
  }
};

}  // namespace pond
