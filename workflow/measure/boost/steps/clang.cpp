// clang, with the passes of generator/boost/passes/. A profile helps some sources and misleads on others, so
// it is a step of its own.
#include <fmt/format.h>

#include "generator/boost/call_order.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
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
  // Code that training did not reach is still compiled for speed, and a loop that is mostly short is still
  // vectorised.
  return {"-fprofile-use=" + merged.string(), "-mllvm", "-pgso=false", "-mllvm",
          "-loop-vectorize-with-block-frequency=false"};
}

Compiled compile_passes(const Workspace& workspace, const Toolchain& toolchain) {
  log::progress("compiling pond's passes for clang");
  const fs::path folder = workspace.installed("passes");
  return toolchain.run({.arguments = {"-std=c++20", "-DNDEBUG", "-fPIC", "-shared", "-isystem",
                                      toolchain.prefix() / "include", folder / "plugin.cpp"},
                        .readable = {folder}});
}

template <bool WithProfile>
Proposal propose_clang(const Original& original, Draft draft) {
  const std::string path = "clang-22/bin/x86_64-conda-linux-gnu-clang++";
  const Toolchain toolchain(Profile{.compiler = path});
  if (toolchain.stands_in() || !fs::exists(toolchain.prefix() / "include/llvm"))
    return Declined{"clang is not installed; `install-judge-compiler clang` gets it"};
  if (WithProfile && !original.can_train()) return Declined{"there is no case that it can be trained on"};
  if (const auto line = generator::line_with_open_order(original.habits.tokens()))
    return Declined{
        fmt::format("clang may evaluate line {} of its one file in another order than gcc", *line)};
  if (const auto reason = objection_to_compiler(original, toolchain)) return Declined{*reason};
  const Compiled passes = compile_passes(original.workspace, toolchain);
  if (!passes.entry) throw ToolError("pond's passes for clang do not compile:\n{}", passes.messages);
  // Contest code leans on sums that wrap, which gcc mostly lets pass. A transform's inner loops are often
  // short: a rest of four is still worth a vector, and only a profile can tell whether unrolling is worth its
  // tests.
  std::vector<std::string> flags{"-fwrapv", "-Wno-c++11-narrowing", "-fpass-plugin=" + passes.file().string(),
                                 "-mllvm", "-epilogue-vectorization-minimum-VF=8"};
  if (!WithProfile) flags.insert(flags.end(), {"-mllvm", "-unroll-runtime=false"});
  return recompile(original, std::move(draft),
                   {.toolchain = toolchain,
                    .path = path,
                    .flags = flags,
                    .assembly_flags = {"-fno-integrated-as", "-fbinutils-version=2.30", "-fno-addrsig",
                                       "-fno-verbose-asm"},
                    .readable = {passes.file()},
                    .recording_flag = WithProfile ? "-fprofile-generate" : "",
                    .recording_into = clang_recording_into,
                    .using_records = clang_using_records});
}

}  // namespace

const Step clang_step{"clang", "submit the assembly of clang with -O3, and vectorise modular products", 2,
                      propose_clang<false>, Promise::much};
const Step clang_pgo_step{"clang-pgo", "submit the assembly of clang with -O3 -fprofile-use", 3,
                          propose_clang<true>, Promise::some};

}  // namespace pond::boosting
