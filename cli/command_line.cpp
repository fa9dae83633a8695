#include "cli/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/completion.hpp"
#include "cli/manual.hpp"
#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr const char* group_titles[] = {"Build", "Measure", "History", "Online judge", "Set-up", ""};

template <class Value>
Value checked(std::optional<Value> value, bool valid, const char* names, std::string_view text,
              std::string_view expected) {
  if (!value || !valid) throw InputError("{} takes {}, not '{}'", split(names, ',').back(), expected, text);
  return *value;
}

std::vector<std::string> command_names() {
  std::vector<std::string> names;
  for (const auto& info : all_commands())
    if (info.group != Group::hidden) names.emplace_back(info.name);
  return names;
}

void reject_unknown_command(std::string_view word) {
  const auto is_named = [&](const CommandInfo& info) { return info.name == word; };
  if (!word.starts_with('-') && std::ranges::none_of(all_commands(), is_named))
    throw_unknown("command", word, command_names());
}

std::vector<std::string> option_names(const CLI::App& command) {
  std::vector<std::string> names;
  for (const auto* option : command.get_options())
    if (option->nonpositional()) names.push_back(option->get_name());
  return names;
}

[[noreturn]] void reject_extra(const CLI::App& command, const std::string& word) {
  if (!word.starts_with('-'))
    throw InputError("unexpected argument '{}'; see `pond {} --help`", word, command.get_name());
  throw_unknown("option", word, option_names(command));
}

// `words` are [COMMAND] WORD.
void print_completions(const CLI::App& app, const std::vector<std::string>& words) {
  const std::string& word = words.back();
  std::vector<std::string> names;
  if (word.starts_with('-')) {
    names = option_names(words.size() == 1 ? app : *app.get_subcommand(words[0]));
  } else {
    names = words.size() == 1 ? command_names() : source_names(Workspace(), word);
  }
  for (const auto& name : names)
    if (name.starts_with(word)) std::puts(printable(name).c_str());
}

std::vector<ManualCommand> manual_commands(const CLI::App& app) {
  std::vector<ManualCommand> commands;
  for (const auto& info : all_commands()) {
    if (info.group == Group::hidden) continue;
    ManualCommand& command = commands.emplace_back(
        ManualCommand{group_titles[static_cast<int>(info.group)], info.name, info.summary, info.example});
    for (const CLI::Option* option : app.get_subcommand(info.name)->get_options())
      command.options.push_back({option->get_name(false, true), option->get_type_name(),
                                 option->get_description(), option->get_positional(),
                                 option->get_required()});
  }
  return commands;
}

}  // namespace

std::vector<CommandInfo>& all_commands() {
  static std::vector<CommandInfo> commands;
  return commands;
}

void Options::argument(const char* name, std::string& value, const char* help) {
  app_.add_option(name, value, help)->type_name("")->required();
}

void Options::optional_argument(const char* name, std::string& value, const char* help) {
  app_.add_option(name, value, help)->type_name("");
}

void Options::arguments(const char* name, std::vector<std::string>& values, const char* help) {
  app_.add_option(name, values, help)->type_name("");
}

void Options::flag(const char* names, bool& value, const char* help) { app_.add_flag(names, value, help); }

void Options::add(const char* names, const char* placeholder, const char* help, const Take& take) {
  const auto take_each = [take](const CLI::results_t& values) {
    std::ranges::for_each(values, take);
    return true;
  };
  app_.add_option(names, take_each, help)->type_name(placeholder)->take_all();
}

void Options::text(const char* names, const char* placeholder, std::string& value, const char* help) {
  add(names, placeholder, help, [&value](const std::string& text) { value = text; });
}

void Options::repeated(const char* names, const char* placeholder, std::vector<std::string>& values,
                       const char* help) {
  add(names, placeholder, help, [&values](const std::string& text) { values.push_back(text); });
}

void Options::integer(const char* names, std::optional<int64_t>& value, int64_t least, int64_t most,
                      const char* help) {
  add(names, "N", help, [=, &value](const std::string& text) {
    const auto parsed = parse_number<int64_t>(text);
    value = checked(parsed, parsed >= least && parsed <= most, names, text,
                    fmt::format("a whole number from {} to {}", least, most));
  });
}

void Options::number(const char* names, std::optional<double>& value, const char* help) {
  add(names, "X", help, [=, &value](const std::string& text) {
    const auto parsed = parse_number<double>(text);
    value = checked(parsed, parsed >= 0 && std::isfinite(*parsed), names, text, "a number, not negative");
  });
}

void Options::time(const char* names, std::optional<int64_t>& nanoseconds, const char* help) {
  add(names, "TIME", help, [=, &nanoseconds](const std::string& text) {
    const auto parsed = parse_time(text);
    nanoseconds = checked(parsed, parsed > 0, names, text, "a time with its unit, such as 300ms or 2s");
  });
}

void Options::size(const char* names, std::optional<int64_t>& bytes, const char* help) {
  add(names, "SIZE", help, [=, &bytes](const std::string& text) {
    const auto parsed = parse_size(text);
    bytes = checked(parsed, parsed > 0, names, text, "a size with its unit, such as 32MB");
  });
}

std::unique_ptr<Command> parse_command_line(int argc, char** argv, bool& json) {
  CLI::App app("A workbench for speed contests: generate, judge, compare and keep the history.", "pond");
  app.set_version_flag("--version", "pond " POND_VERSION);
  app.footer("Example:\n  pond judge mmmf4k\n\n`pond --man | man -l -` shows every command's options.");
  app.require_subcommand(0, 1);

  std::ranges::sort(all_commands(), {}, [](const CommandInfo& info) {
    return std::pair(info.group, std::string_view(info.name));
  });
  std::map<const CLI::App*, std::unique_ptr<Command>> commands;
  for (const auto& info : all_commands()) {
    CLI::App& parser = *app.add_subcommand(info.name, info.summary);
    parser.group(group_titles[static_cast<int>(info.group)])->allow_extras();
    parser.footer(fmt::format("Example:\n  {}", info.example));
    Options options(parser);
    (commands[&parser] = info.make())->declare(options);
    parser.add_flag("--json", json, "Print the result, or the error, as JSON");
    parser.add_flag_callback("-v,--verbose", [] { log::set_level(log::Level::debug); }, "Log each step");
  }

  if (argc > 2 && std::string_view(argv[1]) == "--complete") {
    print_completions(app, {argv + 2, argv + argc});
    return nullptr;
  }
  if (argc == 2 && std::string_view(argv[1]) == "--man") {
    print(man_page(POND_VERSION, manual_commands(app)));
    return nullptr;
  }
  if (argc > 1) reject_unknown_command(argv[1]);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    throw InputError("{}; see `pond {}--help`", error.what(),
                     chosen.empty() ? "" : chosen[0]->get_name() + " ");
  }
  if (app.get_subcommands().empty()) throw InputError("name a command\n\n{}", app.help());
  const CLI::App& chosen = *app.get_subcommands().front();
  for (const auto& word : chosen.remaining())
    if (word != "--") reject_extra(chosen, word);
  if (const CLI::Option* folders = chosen.get_option_no_throw("-I"))
    commands[&chosen]->named_folders = folders->results();
  return std::move(commands[&chosen]);
}

}  // namespace pond
