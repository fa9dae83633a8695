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

Proposal propose_gcc(const Original& original, Draft draft) {
  const std::string path = "gcc-15.2.0/bin/x86_64-conda-linux-gnu-g++";
  return recompile(original, std::move(draft),
                   {.toolchain = Toolchain(Profile{.compiler = path}),
                    .path = path,
                    .flags = {"-fpermissive"},
                    .assembly_flags = {},
                    .recording_flag = "-fprofile-generate",
                    .recording_into = gcc_recording_into,
                    .using_records = gcc_using_records});
}

}  // namespace

const Step gcc_step{"gcc", "submit the assembly of a newer gcc with -O3 -fprofile-use", 3, propose_gcc};

}  // namespace pond::boosting
