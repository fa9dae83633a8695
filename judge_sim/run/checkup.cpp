#include "judge_sim/run/checkup.hpp"

#include "judge_sim/build/toolchain.hpp"
#include "judge_sim/run/execution.hpp"
#include "judge_sim/run/machine.hpp"
#include "judge_sim/run/sandbox.hpp"
#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

using State = Checkpoint::State;

Checkpoint expect(bool good, std::string topic, std::string found, std::string advice,
                  State otherwise = State::warning) {
  return {std::move(topic), good ? State::ok : otherwise, std::move(found), good ? "" : std::move(advice)};
}

Checkpoint check_compiler(const Profile& profile) {
  try {
    const Toolchain toolchain(profile);
    CompilerJob job{profile.flags, "int main() {}\n"};
    job.arguments.insert(job.arguments.end(), {"-x", "c++", "source"});
    if (const Compiled case_run = toolchain.run(job); !case_run.entry)
      return {"compiler", State::broken, toolchain.name(),
              "it cannot build an empty program: " + case_run.messages};
    return expect(
        !toolchain.stands_in(), "compiler", toolchain.name(),
        fmt::format(
            "it stands in for {}, so code and times may differ; run pond's script install-judge-compiler{}",
            profile.compiler, profile.site.judge.empty() ? "" : " " + profile.site.judge));
  } catch (const ToolError& error) {
    return {"compiler", State::broken, "unusable", error.what()};
  }
}

Checkpoint check_program(const char* topic, const std::optional<fs::path>& path, const char* advice,
                         State otherwise) {
  return expect(path.has_value(), topic, path ? path->string() : "not found", advice, otherwise);
}

Checkpoint check_features(const Profile& profile) {
  const auto wanted = profile.cpu.features.value_or(std::vector<std::string>{"avx2", "fma"});
  const auto missing = missing_features(wanted);
  return expect(missing.empty(), "CPU features",
                missing.empty() ? join(wanted, " ") : "no " + join(missing, " "),
                "-march=native leaves these out, and variants that need them are skipped; use another "
                "machine for those");
}

std::string describe_caches(const std::vector<CacheLevel>& caches) {
  std::vector<std::string> sizes;
  sizes.reserve(caches.size());
  for (const auto& level : caches) sizes.push_back(format_memory(level.bytes / 1024));
  return sizes.empty() ? "unknown" : join(sizes, ", ");
}

void check_noise(std::vector<Checkpoint>& points) {
  const fs::path cpu = "/sys/devices/system/cpu";
  const std::string governor = kernel_value(cpu / "cpu0/cpufreq/scaling_governor");
  points.push_back(expect(governor.empty() || governor == "performance", "governor",
                          governor.empty() ? "not visible" : governor,
                          "the clock follows the load; run `cpupower frequency-set -g performance` as root"));
  const bool amd_boost = kernel_value(cpu / "cpufreq/boost") == "1";
  const bool intel_boost = kernel_value(cpu / "intel_pstate/no_turbo") == "0";
  points.push_back(expect(!amd_boost && !intel_boost, "turbo",
                          amd_boost || intel_boost ? "on" : "off, or not visible",
                          fmt::format("the clock follows the temperature; write {}",
                                      amd_boost ? "0 to " + (cpu / "cpufreq/boost").string()
                                                : "1 to " + (cpu / "intel_pstate/no_turbo").string())));
  const bool siblings = kernel_value(cpu / "smt/active") == "1";
  points.push_back(expect(!siblings, "SMT", siblings ? "on" : "off",
                          "work on a sibling thread slows a run; keep the machine idle, or write off to " +
                              (cpu / "smt/control").string()));
  const bool guest = missing_features({"hypervisor"}).empty();
  points.push_back(expect(!guest, "virtual machine", guest ? "yes" : "no",
                          "other guests share its caches; decide by `pond compare`, which cancels drift"));
  const std::string load(split(kernel_value("/proc/loadavg"), ' ').front());
  points.push_back(expect(parse_number<double>(load).value_or(0) < 0.5, "load",
                          fmt::format("{} on {}", load, counted(usable_cores(), "core")),
                          "other work slows a run; stop it before you measure"));
  const std::string clock = kernel_value("/sys/devices/system/clocksource/clocksource0/current_clocksource");
  points.push_back(expect(clock != "hpet" && clock != "acpi_pm" && clock != "jiffies", "clock source", clock,
                          "it is slow or coarse, which blurs short runs; boot with clocksource=tsc"));
}

}  // namespace

std::vector<Checkpoint> check_machine(const Profile& profile) {
  const auto has = [](bool present) { return present ? "yes" : "no"; };
  std::vector<Checkpoint> points{
      check_compiler(profile),
      check_program("objdump", find_program("objdump"), "nothing can be judged; install binutils",
                    State::broken),
      check_program("llvm-mca", find_llvm_mca(), "`pond inspect` has no model of throughput; install llvm",
                    State::warning),
      check_program("valgrind", find_program("valgrind"),
                    "`pond inspect` counts no passes or misses; install valgrind", State::warning),
      {"CPU", State::ok, machine_name()},
      check_features(profile),
      {"caches", State::ok,
       describe_caches(machine_caches()) +
           (profile.cpu.caches.empty() ? "" : "; the judge has " + describe_caches(profile.cpu.caches))},
      expect(has_seccomp(), "seccomp", has(has_seccomp()),
             "pond runs no solution without it; use Linux 4.14 or later", State::broken),
      expect(has_landlock(), "Landlock", has(has_landlock()),
             "the compiler and --sanitize can read your files, so read strangers' code first; Linux 5.13 has "
             "it (lsm=landlock,...)"),
      expect(
          can_count_pages(), "page counts", can_count_pages() ? "exact" : "approximate",
          "memory comes from the kernel's running estimate; an exact figure needs /proc/PID/smaps_rollup")};
  check_noise(points);
  return points;
}

}  // namespace pond
