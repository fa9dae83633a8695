#include "cli/manual.hpp"

#include <fmt/format.h>

#include <map>

#include "support/text.hpp"

namespace pond {
namespace {

constexpr int commands_that_make_an_option_common = 4;

constexpr const char* manual_opening = R"(.SH NAME
pond \- a workbench for speed contests on online judges
.SH SYNOPSIS
.B pond
.I COMMAND
.RI [ ARGUMENTS ]
.RI [ OPTIONS ]
.SH DESCRIPTION
pond makes a single-file submission from a source in C or C++, judges it as the real judge would, compares its versions,
and keeps their history. This page lists the commands and their options. The guide and the reference, which defines
each term, are in pond's documentation folder, such as /usr/share/doc/pond/docs.
)";

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) {
    if (c == '\\')
      escaped += "\\e";
    else
      escaped += c == '-' ? "\\-" : std::string(1, c);
  }
  return escaped;
}

std::string option_entry(const ManualOption& option) {
  return fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(option.names), roff(option.placeholder),
                     roff(option.help));
}

std::string usage_of(const ManualCommand& command) {
  std::string usage = "pond " + command.name;
  for (const ManualOption& option : command.options)
    if (option.is_argument)
      usage += option.is_required ? " " + option.names : fmt::format(" [{}]", option.names);
  return usage;
}

}  // namespace

std::string man_page(const std::string& version, const std::vector<ManualCommand>& commands) {
  std::map<std::string, int> uses;
  for (const ManualCommand& command : commands)
    for (const ManualOption& option : command.options)
      uses[option_entry(option)] += option.is_argument ? 0 : 1;

  std::string page = fmt::format(".TH POND 1 \"\" \"pond {}\"\n{}", version, manual_opening);
  for (std::string group; const ManualCommand& command : commands) {
    if (command.group != group) page += fmt::format(".SH \"COMMANDS: {}\"\n", group = command.group);
    page += fmt::format(".SS {}\n{}.\n", roff(usage_of(command)), roff(command.summary));
    std::vector<std::string> common;
    for (const ManualOption& option : command.options) {
      if (uses[option_entry(option)] >= commands_that_make_an_option_common)
        common.emplace_back(trim(split(option.names, ',').back()));
      else
        page += option_entry(option);
    }
    page += fmt::format(".PP\nCommon options: {}.\n.PP\nExample: \\fB{}\\fR\n", roff(join(common, " ")),
                        roff(command.example));
  }
  page += ".SH \"COMMON OPTIONS\"\n";
  for (const auto& [entry, count] : uses)
    if (count >= commands_that_make_an_option_common) page += entry;
  return page;
}

}  // namespace pond
