// Input and output through common/boost/, which works in the libraries' own buffers.
#include <fmt/format.h>

#include "generator/boost/wording.hpp"
#include "workflow/measure/boost/step.hpp"

namespace pond::boosting {
namespace {

// After sync_with_stdio(false), a stream and its file have a buffer each, and which goes first depends on
// size.
bool mixes_unsynced_buffers(const Habits& habits) {
  if (!habits.uses({"std::ios_base::sync_with_stdio"})) return false;
  return (habits.uses({"std::cin"}) && habits.uses({"stdin", "scanf", "vscanf", "getchar", "gets"})) ||
         (habits.uses({"std::cout"}) &&
          habits.uses({"stdout", "printf", "vprintf", "putchar", "puts", "fcloseall"}));
}

// Whether nothing can tell when buffers are filled and emptied.
bool may_hold_output(const Original& original) {
  const Habits& habits = original.habits;
  return !original.source.problem->interactor && !mixes_unsynced_buffers(habits) &&
         !habits.uses(
             {"read",       "readv",      "pread",     "write",           "writev",
              "pwrite",     "dprintf",    "mmap",      "lseek",           "open",
              "close",      "dup*",       "fdopen",    "fileno",          "*splice",
              "sendfile",   "syscall",    "getauxval", "_exit",           "_Exit",
              "quick_exit", "exec*",      "system",    "popen",           "setbuf*",
              "setvbuf",    "setlinebuf", "*fpurge",   "*stdio_filebuf*", "*__basic_file<char>::sys_open"}) &&
         !habits.executes({"syscall", "svc"}) && !habits.says({"\"/dev/*", "\"/proc/*"});
}

std::optional<std::string> objection_to_fast_io(const Original& original) {
  const Habits& habits = original.habits;
  if (!original.is_whole_program()) return "the problem's own code reads and writes";
  if (auto reason = habits.concurrency()) return reason;
  if (const auto name =
          habits.uses({"*locale::global", "*::imbue", "setlocale", "uselocale", "register_printf*"}))
    return "it calls " + *name;
  if (const auto name =
          habits.uses({"std::wc*", "*wprintf", "*wscanf", "*getwc*", "*putwc*", "fwide", "fputws"}))
    return fmt::format("it uses {}, which is for wide characters", *name);
  if (const auto macro = habits.says({"_GNU_SOURCE", "_POSIX_C_SOURCE", "_XOPEN_SOURCE", "_DEFAULT_SOURCE"});
      macro && original.is_c())
    return fmt::format("it sets {}, which must come before any header", *macro);
  return std::nullopt;
}

Proposal propose_io(const Original& original, Draft draft) {
  if (const auto reason = objection_to_fast_io(original)) return Declined{*reason};
  const Habits& habits = original.habits;

  std::string renames;
  for (const char* function : {"scanf", "fscanf", "getchar", "getc", "fgetc", "printf", "fprintf", "puts",
                               "putchar", "putc", "fputc"})
    if (generator::only_uses(habits.tokens(), function))
      renames += fmt::format("#define {0} pond_{0}\n", function);

  // The library remembers the last byte that it read for unget, and would not know of one that was taken.
  const auto meddling = habits.says({"rdbuf", "unget", "_GLIBCXX_USE_CXX11_ABI"});
  const bool uses_streams = habits.uses({"std::cin", "std::cout"}).has_value();
  if (renames.empty() && uses_streams && meddling)
    return Declined{fmt::format("it uses {}, so its streams are left to the library", *meddling)};
  if (renames.empty() && !uses_streams)
    return Declined{"it uses neither scanf, printf and the like, nor cin and cout"};

  draft.prelude += fmt::format("#define POND_HOLDS_OUTPUT {:d}\n", may_hold_output(original) && !meddling);
  if (uses_streams && !meddling) draft.prelude += "#include \"common/boost/streams.hpp\"\n";
  if (!renames.empty())
    draft.prelude += fmt::format("#include \"common/boost/{}\"\n{}",
                                 original.is_c() ? "stdio_in_c.h" : "stdio.hpp", renames);
  return draft;
}

}  // namespace

const Step io_step{"io", "parse and print numbers yourself, in large buffers, and never flush", 1, propose_io,
                   Promise::much};

}  // namespace pond::boosting
