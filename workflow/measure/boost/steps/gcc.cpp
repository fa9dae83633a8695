// The newest gcc here, with a profile: Library Checker's if it is installed, or else the system's.
#include "workflow/measure/boost/recompile.hpp"

namespace pond::boosting {
namespace {

// Every run adds to one file, which is named after the object.
std::vector<std::string> gcc_recording_into(const fs::path& folder, size_t) {
  return {"GCOV_PREFIX=" + folder.string(), "GCOV_PREFIX_STRIP=999"};
}

// Code that no training case reached is still compiled for speed.
std::vector<std::string> gcc_using_records(const Toolchain&, const fs::path& folder) {
  const fs::path counts = folder / "output.gcda";
  if (!fs::exists(counts)) return {};
  return {"-fprofile-use=" + counts.string(), "-fprofile-partial-training", "-fprofile-correction"};
}

// Whether only the source itself uses the names that it defines. gcc knows of main and operator new.
bool keeps_its_names(const Original& original) {
  const Habits& habits = original.habits;
  return original.is_whole_program() && !habits.says({"asm", "__asm", "__asm__"}) &&
         !habits.defines({"malloc", "free", "environ", "opterr", "optind", "__*"});
}

Proposal propose_gcc(const Original& original, Draft draft) {
  // Those two passes turn a conditional move, as in a modular sum, into a branch that cannot be predicted.
  std::vector<std::string> flags{"-fpermissive", "-fno-split-paths", "-fno-tracer"};
  if (keeps_its_names(original)) flags.emplace_back("-fwhole-program");
  const std::string path = "gcc-15.2.0/bin/x86_64-conda-linux-gnu-g++";
  const Toolchain toolchain(Profile{.compiler = path});
  if (const auto reason = objection_to_compiler(original, toolchain)) return Declined{*reason};
  return recompile(original, std::move(draft),
                   {.toolchain = toolchain,
                    .path = path,
                    .flags = flags,
                    .assembly_flags = {},
                    .recording_flag = "-fprofile-generate",
                    .recording_into = gcc_recording_into,
                    .using_records = gcc_using_records});
}

}  // namespace

const Step gcc_step{"gcc", "submit the assembly of a newer gcc with -O3 -fprofile-use", 3, propose_gcc,
                    Promise::some};

}  // namespace pond::boosting
