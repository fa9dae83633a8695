#include "workflow/measure/boost/habits.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace pond::boosting {
namespace {

const Patterns real_arithmetic{"adds*", "addp*",  "subs*",  "subp*", "muls*", "mulp*", "divs*", "divp*",
                               "vadd*", "vsub*",  "vmul*",  "vdiv*", "vf*",   "fadd*", "fsub*", "fmul*",
                               "fdiv*", "fmadd*", "fmsub*", "fnm*",  "fmla*", "fmls*"};

bool matches_pattern(std::string_view name, std::string_view pattern) {
  const bool any_start = pattern.starts_with('*');
  const bool any_end = pattern.ends_with('*');
  pattern.remove_prefix(any_start ? 1 : 0);
  pattern.remove_suffix(any_end ? 1 : 0);
  if (any_start) return any_end ? name.find(pattern) != std::string_view::npos : name.ends_with(pattern);
  return any_end ? name.starts_with(pattern) : name == pattern;
}

std::optional<std::string> first_match(const std::set<std::string>& names, Patterns patterns) {
  for (const auto pattern : patterns)
    for (const auto& name : names)
      if (matches_pattern(name, pattern)) return name;
  return std::nullopt;
}

// "__isoc99_scanf", "__printf_chk" and "fread_unlocked" are scanf, printf and fread.
std::string plain_symbol(std::string_view name) {
  name = name.substr(0, name.find('('));
  for (const std::string_view prefix : {"__isoc99_", "__isoc23_"})
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  if (name.starts_with("__") && name.ends_with("_chk")) name.remove_prefix(2);
  for (const std::string_view suffix : {"_chk", "_unlocked", "64"})
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  return std::string(name);
}

std::set<std::string> symbols_in(const fs::path& object, const char* which) {
  const auto listed =
      run_process({{"nm", "--demangle", "--format=just-symbols", "--extern-only", which, object}});
  if (!listed.ok()) throw ToolError("nm failed: {}", listed.failure());
  std::set<std::string> names;
  for (const auto line : lines_of(listed.out)) names.insert(plain_symbol(line));
  return names;
}

}  // namespace

Habits::Habits(const Builder& builder, const Code& code) : tokens_(scan_code(code.text)) {
  const Compiled object = builder.compile(code);
  if (!object.entry) throw InputError("{} does not compile:\n{}", code.label, trim(object.messages));
  used_ = symbols_in(object.file(), "--undefined-only");
  defined_ = symbols_in(object.file(), "--defined-only");
  for (const Token& token : tokens_) words_.insert(token.spelling());
  const auto instructions = disassemble(object.file());
  for (const Instruction& instruction : instructions) {
    std::string mnemonic(instruction.mnemonic());
    mnemonics_.insert(mnemonic);
    // In "vfmadd231sd" the digits only say which register is overwritten.
    std::erase_if(mnemonic, [](char letter) { return letter >= '1' && letter <= '3'; });
    if (first_match({mnemonic}, real_arithmetic)) ++real_operations_[mnemonic];
  }
  if (!executes({"vfm*", "vfnm*", "fmadd*", "fmsub*", "fnm*", "fmla*", "fmls*"})) return;
  const Compiled unfused = builder.compile(code, {"-c", "-ffp-contract=off"});
  has_contractions_ = !unfused.entry || !std::ranges::equal(instructions, disassemble(unfused.file()), {},
                                                            &Instruction::bytes, &Instruction::bytes);
}

std::optional<std::string> Habits::uses(Patterns patterns) const { return first_match(used_, patterns); }
std::optional<std::string> Habits::defines(Patterns patterns) const {
  return first_match(defined_, patterns);
}
std::optional<std::string> Habits::executes(Patterns mnemonics) const {
  return first_match(mnemonics_, mnemonics);
}
std::optional<std::string> Habits::says(Patterns words) const { return first_match(words_, words); }

std::optional<std::string> Habits::concurrency() const {
  if (uses({"pthread_create", "thrd_create", "std::thread::_M_start_thread", "GOMP_*", "*tbb::*", "clone"}))
    return "it starts threads";
  if (const auto call = uses({"signal", "*_signal", "sigaction", "timer_create", "fork", "vfork"}))
    return "it calls " + *call;
  return std::nullopt;
}

std::optional<std::string> Habits::fragile_rounding() const {
  if (has_contractions_) return "the judge's compiler fuses some of its floating-point operations";
  if (const auto option = says({"*Ofast*", "*fast-math*", "*unsafe-math*", "*fp-contract*"});
      option && computes_reals())
    return fmt::format("it computes in floating point under {}", *option);
  if (const auto call = uses({"fesetround", "fesetenv"})) return "it calls " + *call;
  // A compiler that can work out one of these does so to the last bit, and the library need not.
  for (const std::string function :
       {"sin",  "cos",   "tan",  "sincos", "asin",   "acos",   "atan", "atan2", "sinh",  "cosh",
        "tanh", "exp",   "exp2", "exp10",  "expm1",  "log",    "log2", "log10", "log1p", "pow",
        "cbrt", "hypot", "erf",  "erfc",   "tgamma", "lgamma", "cexp", "cpow",  "cabs"})
    if (const auto call = uses({function, function + "f", function + "l"}))
      return fmt::format("it calls {}, which a compiler may work out more exactly than the library", *call);
  return std::nullopt;
}

bool Habits::fuses_like(const Habits& other) const {
  return (!has_contractions_ && !other.has_contractions_) || real_operations_ == other.real_operations_;
}

bool Habits::depends_on_chance() const {
  return uses({"std::random_device::*", "std::chrono::*", "time", "clock", "clock_gettime", "gettimeofday",
               "getrandom", "getpid"}) ||
         executes({"rdtsc*", "rdrand", "rdseed"});
}

}  // namespace pond::boosting
