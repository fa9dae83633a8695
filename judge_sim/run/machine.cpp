#include "judge_sim/run/machine.hpp"

#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <span>

#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/fd.hpp"
#include "support/files.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::string cpu_info(std::string_view field) {
  static const std::string text = read_file("/proc/cpuinfo");
  for (const auto line : lines_of(text)) {
    const size_t colon = line.find(':');
    if (trim(line.substr(0, colon)) == field) return std::string(trim(line.substr(colon + 1)));
  }
  return "";
}

constexpr size_t cache_line = 64;

// Twice the size of a cache, counted from the last one, within these bounds.
std::span<const volatile char> make_eviction_buffer(size_t from_last, size_t least, size_t most) {
  const auto caches = machine_caches();
  const size_t cache = caches.size() > from_last ? caches[caches.size() - 1 - from_last].bytes : 0;
  const size_t bytes = std::clamp(2 * cache, least, most);
  void* const buffer = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (buffer == MAP_FAILED) throw_errno("allocate memory");
  madvise(buffer, bytes, MADV_HUGEPAGE);
  std::memset(buffer, 1, bytes);
  return {static_cast<char*>(buffer), bytes};
}

void read_through(std::span<const volatile char> buffer) {
  const volatile char* const end = buffer.data() + buffer.size();
  for (const volatile char* line = buffer.data(); line < end; line += cache_line) static_cast<void>(+*line);
}

#if defined(__x86_64__)
constexpr bool can_flush_lines = true;
void flush_lines(std::string_view bytes) {
  for (size_t at = 0; at < bytes.size(); at += cache_line) __builtin_ia32_clflush(bytes.data() + at);
}
#else
constexpr bool can_flush_lines = false;
void flush_lines(std::string_view) {}
#endif

}  // namespace

std::string machine_name() {
  utsname system{};
  uname(&system);
  const std::string model = cpu_info("model name");
  return fmt::format("{} ({})", model.empty() ? system.machine : model, system.nodename);
}

std::vector<std::string> missing_features(const std::vector<std::string>& features) {
  const std::string present = fmt::format(" {} {} ", cpu_info("flags"), cpu_info("Features"));
  std::vector<std::string> missing = features;
  std::erase_if(missing,
                [&](const auto& feature) { return present.find(" " + feature + " ") != std::string::npos; });
  return missing;
}

std::vector<CacheLevel> machine_caches() {
  std::vector<CacheLevel> caches;
  for (const auto& level : entries_of("/sys/devices/system/cpu/cpu0/cache")) {
    const auto bytes = parse_size(kernel_value(level / "size"));
    if (bytes && kernel_value(level / "type") != "Instruction")
      caches.push_back(
          {*bytes, parse_number<int64_t>(kernel_value(level / "ways_of_associativity")).value_or(8)});
  }
  return caches;
}

int usable_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

std::string kernel_value(const fs::path& file) {
  if (access(file.c_str(), R_OK) != 0) return "";
  return std::string(split(read_file(file), '\n').front());
}

CacheEviction::CacheEviction(std::vector<int> input_files) : input_files_(std::move(input_files)) {
  constexpr size_t small_inputs = 1 << 20;
  std::erase(input_files_, -1);
  size_t bytes = 0;
  for (const int file : input_files_) bytes += Fd(dup(file)).size();
  by_address_ = can_flush_lines && bytes <= small_inputs;
}

void CacheEviction::run() const {
  if (!by_address_) {
    static const auto every_cache = make_eviction_buffer(0, 32 << 20, 256 << 20);
    read_through(every_cache);
    return;
  }
  static const auto own_caches = make_eviction_buffer(1, 2 << 20, 8 << 20);
  for (const int file : input_files_) flush_lines(Mapping(Fd(dup(file)), Mapping::Access::read).bytes());
  read_through(own_caches);
}

int64_t CacheEviction::usual_ns() const {
  static std::atomic<int64_t> measured[2];
  auto& cost = measured[by_address_];
  if (cost == 0) {
    run();  // the first call makes the buffer
    const Stopwatch watch;
    run();
    cost = watch.elapsed_ns();
  }
  return cost;
}

PinnedCore::PinnedCore() {
  sched_getaffinity(0, sizeof before_, &before_);
  cpu_set_t here;
  CPU_ZERO(&here);
  CPU_SET(sched_getcpu(), &here);
  sched_setaffinity(0, sizeof here, &here);
}

PinnedCore::~PinnedCore() { sched_setaffinity(0, sizeof before_, &before_); }

}  // namespace pond
