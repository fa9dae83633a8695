// One run of a program in the sandbox, seen from outside: harness/protocol.hpp has the exchange.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "judge_sim/build/build.hpp"
#include "judge_sim/check/fixture.hpp"
#include "judge_sim/harness/protocol.hpp"
#include "judge_sim/run/process_watch.hpp"
#include "support/process.hpp"

namespace pond {

// Called while the process is stopped, after the loader and just before the clock starts.
using StartListener = std::function<void(pid_t)>;

struct RunPlan {
  protocol::Mode mode = protocol::Mode::timed;
  Limits limits;
  protocol::Calls calls = protocol::Calls::native;
  const protocol::Footprint* footprint = nullptr;
  bool cold_caches = false;
  bool leaves_calls = false;  // see protocol::Control
  int64_t sample_interval_us = 0;
  StartListener on_start{};
  std::vector<std::string> wrapper{};  // a tool that runs the program, such as valgrind
  fs::path wrapper_folder{};           // where it may write
};

// What a run of an interactive problem adds to the facts.
struct Dialogue {
  std::optional<Check> judgement;  // the interactor's; unset if the solution failed before it had one
  bool refused_first = false;      // so nothing that the solution did afterwards counts
  std::string stall;               // who was waiting, if the solution was stopped for that
  std::string transcript;          // empty for a timed run
};

// One of the names in the control block, safe to print.
std::string file_named(const protocol::FileName& name);

// The facts of a run, before anyone has judged them.
struct Execution {
  enum class Stop { none, time, memory, refusal };

  bool started = false;                // it reached the point where the clock starts
  Stop stopped_for = Stop::none;       // by pond
  std::optional<ExitStatus> own_exit;  // set if the process ended without waiting for pond
  int64_t cpu_ns = 0;                  // by the kernel's account
  int64_t time_ns = 0;                 // what the judge would charge
  int64_t lost_ns = 0;                 // to other work on its core
  int64_t exit_ns = 0;  // the part of an ordinary process's time in which it gave its memory back
  std::optional<int64_t> memory_kb;  // a survey's written pages, or an ordinary process's peak
  Mapping control_block;
  Mapping output;
  Mapping errors;
  std::optional<Dialogue> dialogue;

  // Written by the solution's process, and so only as honest as the solution.
  const protocol::Control& control() const {
    return *reinterpret_cast<protocol::Control*>(control_block.data());
  }

  // The parts of the two files that the program wrote.
  std::string_view stdout_text() const;
  std::string_view stderr_text() const;

  // It may be more than stdout_text() holds.
  uint64_t stdout_size() const;

  // It returned, or exited with 0.
  bool ended_well() const;
};

}  // namespace pond
