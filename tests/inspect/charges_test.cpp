#include "inspect/charges.hpp"

#include <doctest/doctest.h>
#include <sys/syscall.h>

#include <ostream>

#include "inspect/counts.hpp"
#include "inspect/function_names.hpp"

namespace pond {
namespace {

// An instruction's index is its address.
CodeMap small_code_map() {
  std::vector<Instruction> code;
  for (const auto& [function, text] : {std::pair("main", "call 4 <ask()>"),
                                       {"main", "call 7 <printf@plt>"},
                                       {"main", "add"},
                                       {"main", "ret"},
                                       {"ask()", "call 6 <__isoc99_scanf@plt>"},
                                       {"ask()", "ret"},
                                       {"__isoc99_scanf@plt", "jmp"},
                                       {"printf@plt", "jmp"}})
    code.push_back({code.size(), code.size(), "", text, function, true});
  return {code, {"main", "ask()"}};
}

constexpr uint64_t after_ask = 1, after_printf = 2, after_scanf = 5;

}  // namespace

TEST_CASE("a library's time goes to the live call, and not to one that an old frame left on the stack") {
  const CodeMap code = small_code_map();
  const auto called = [&](const std::vector<uint64_t>& words) {
    return library_function(code.library_function_of(*code.calls_behind(nullptr, words).at(0)));
  };
  CHECK(called({after_scanf, after_ask}) == "scanf");
  CHECK(called({after_scanf, after_printf}) == "printf");
  CHECK(called({after_scanf}) == "scanf");  // the words end before main
  CHECK(code.calls_behind(nullptr, std::vector{after_scanf, after_ask}).size() == 2);
}

TEST_CASE("library functions are named as a program calls them") {
  CHECK(library_function("__memset_avx2_unaligned_erms") == "memset");
  CHECK(library_function("__printf_chk@plt") == "printf");
  CHECK(library_function("std::istream::operator>>(int&)@plt") == "std::istream::operator>>");
  CHECK(library_function("std::ostream& std::ostream::_M_insert<long>(long)") == "std::ostream::operator<<");
  CHECK(library_function("operator new(unsigned long)@plt") == "operator new");
  CHECK(short_function("void (anonymous namespace)::f<3>(int) const") == "f");
}

TEST_CASE("samples become parts that add up, and a long system call counts for its whole length") {
  using Place = protocol::Sample::Place;
  Measurements measured{.time_ns = 1'500'000,
                        .start_ns = 300'000,
                        .exit_ns = 100'000,
                        .interval_ns = 100'000,
                        .sampled_runs = 1};
  measured.samples = {
      {{.ran_us = 110}, 2},
      {{.ran_us = 110}, std::nullopt, "libc.so.6", {after_printf}},
      {{.ran_us = 110, .page_faults = 30, .place = Place::page_fault}, 2},
      {{.ran_us = 510, .place = Place::system_call, .call = SYS_write, .descriptor = 1, .result = 9}},
      {{.ran_us = 310, .page_faults = 100, .place = Place::system_call, .call = SYS_read, .result = 9}},
      {{.ran_us = 0}, 2}};  // it was waiting for its core
  const CodeMap code = small_code_map();
  const auto breakdown_now = [&] {
    return breakdown_of(measured, charge_time(measured, code, {.small_page_ns = 1000}));
  };
  std::string parts;
  for (const auto& part : breakdown_now().parts)
    parts += part.title() + " " + std::to_string(part.time_ns / 1000) + ", ";
  CHECK(parts ==
        "start and loading 300, reading 200, page faults 200, own code 100, library: printf 100, writing "
        "500, exit 100, ");
  CHECK(breakdown_now().user_ns == 200'000);
  CHECK(breakdown_now().kernel_ns == 1'300'000);

  measured.user_share = 0.15;
  CHECK(breakdown_now().user_ns == 225'000);
  measured.user_share = 0.9;
  CHECK(breakdown_now().user_ns == 240'000);
}

TEST_CASE("callgrind's report gives events by instruction, without those of calls") {
  const CallgrindReport report = parse_callgrind(R"(events: Ir Dr Dw D1mr DLmr Bc Bcm
ob=/p
fn=main
0x2 10 4 3 2 1 5 2
cfn=printf
calls=1 0x50
0x1 70 20
ob=/libc.so.6
fn=printf
0x2 70 20
)",
                                                 "/p");
  const Counts counts = place_counts(report, small_code_map());
  CHECK(counts.total.instructions == 80);
  REQUIRE(counts.by_address.size() == 1);
  CHECK(counts.by_address.at(2).accesses == 7);
  CHECK(counts.by_address.at(2).branch_misses == 2);
  CHECK(report.calls.at(0).callee == "printf");
  CHECK(!instruction_valgrind_lacks("==1== Events : Ir"));
  CHECK(instruction_valgrind_lacks(
            "vex amd64->IR: unhandled instruction bytes: 0xC4 0xE3 0x7D 0x44 0xC0 0x0 0xC3\n")
            .value()
            .starts_with("vpclmulqdq"));
}

}  // namespace pond
