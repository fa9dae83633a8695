// Leaves at the end of main without running destructors, if all that they do is free memory.
#include <fmt/format.h>

#include "generator/boost/wording.hpp"
#include "workflow/measure/boost/step.hpp"

namespace pond::boosting {
namespace {

std::optional<std::string> work_after_main(const Habits& habits) {
  if (const auto name = generator::first_destructor(habits.tokens()))
    return fmt::format("it has a destructor, ~{}, which may write", *name);
  if (const auto name =
          habits.uses({"atexit", "on_exit", "*basic_filebuf*", "*fstream*", "*syncbuf*", "std::wc*"}))
    return fmt::format("it uses {}, which may write at the end", name->substr(0, name->find('<')));
  // These run code of the source's own: an attribute, a deleter or an allocator.
  if (const auto word =
          habits.says({"destructor", "__destructor__", "cleanup", "__cleanup__", "*fini_array*", "unique_ptr",
                       "shared_ptr", "deallocate", "do_deallocate", "scope_exit", "osyncstream"}))
    return fmt::format("it uses {}, which may write at the end", *word);
  const Tokens code = habits.tokens();
  for (size_t at = 0; at < code.size(); ++at)
    if (generator::spells(code, at, {"operator", "delete"}))
      return "it has an operator delete, which may write";
  return habits.concurrency();
}

Proposal propose_exit(const Original& original, Draft draft) {
  const Habits& habits = original.habits;
  if (!original.is_whole_program()) return Declined{"the problem's own code ends the program"};
  if (!habits.uses({"operator delete*"})) return Declined{"it has nothing to destroy"};
  if (const auto reason = work_after_main(habits)) return Declined{*reason};
  const auto body = generator::at_end_of_main(draft.body, "pond_leave();");
  if (!body) return Declined{"its text does not show where main ends"};
  draft.body = *body;
  draft.prelude += fmt::format("#define POND_FLUSHES_STREAMS {:d}\n#include \"common/boost/leave.hpp\"\n",
                               habits.uses({"std::cout", "std::clog", "std::cerr"}).has_value());
  return draft;
}

}  // namespace

const Step exit_step{"exit", "flush, and end main with _exit(0)", 1, propose_exit};

}  // namespace pond::boosting
