// clang, with a profile.
#include <fmt/format.h>

#include "generator/boost/call_order.hpp"
#include "support/process.hpp"
#include "workflow/measure/boost/recompile.hpp"

namespace pond::boosting {
namespace {

std::vector<std::string> clang_recording_into(const fs::path& folder, size_t run) {
  return {fmt::format("LLVM_PROFILE_FILE={}/{}.profraw", folder.string(), run)};
}

std::vector<std::string> clang_using_records(const Toolchain& toolchain, const fs::path& folder) {
  const fs::path merged = folder / "merged.profdata";
  Launch merge{{toolchain.prefix() / "bin/llvm-profdata", "merge", "--failure-mode=all", "-o", merged}};
  const size_t without_records = merge.arguments.size();
  for (const auto& record : entries_of(folder))
    if (fs::file_size(record) > 0) merge.arguments.push_back(record);
  if (merge.arguments.size() == without_records || !run_process(merge).ok()) return {};
  return {"-fprofile-use=" + merged.string()};
}

Proposal propose_clang(const Original& original, Draft draft) {
  const std::string path = "clang-22/bin/x86_64-conda-linux-gnu-clang++";
  const Toolchain toolchain(Profile{.compiler = path});
  if (toolchain.stands_in())
    return Declined{"clang is not installed; `install-judge-compiler clang` gets it"};
  if (const auto line = generator::line_with_open_order(original.habits.tokens()))
    return Declined{
        fmt::format("clang may evaluate line {} of its one file in another order than gcc", *line)};
  // Contest code leans on what gcc lets pass: sums that wrap, and unions or casts that read another type.
  return recompile(original, std::move(draft),
                   {.toolchain = toolchain,
                    .path = path,
                    .flags = {"-fwrapv", "-fno-strict-aliasing", "-Wno-c++11-narrowing"},
                    .assembly_flags = {"-fno-integrated-as", "-fbinutils-version=2.30", "-fno-addrsig",
                                       "-fno-verbose-asm"},
                    .recording_flag = "-fprofile-generate",
                    .recording_into = clang_recording_into,
                    .using_records = clang_using_records});
}

}  // namespace

const Step clang_step{"clang", "submit the assembly of clang with -O3 -fprofile-use", 3, propose_clang};

}  // namespace pond::boosting
