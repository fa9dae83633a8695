#pragma once

#include "judge_sim/run/machine.hpp"
#include "model/profile.hpp"
#include "support/json.hpp"

namespace pond {

// The judge's CPU. Where that is this machine's, its features are null.
inline Json cpu_json(const Cpu& cpu) {
  const auto cache_json = [](const CacheLevel& level) {
    return Json::object({{"bytes", level.bytes}, {"ways", level.ways}});
  };
  return Json::object({{"name", cpu.name.empty() ? machine_name() : cpu.name},
                       {"model", cpu.model},
                       {"features", cpu.features},
                       {"caches", Json::array(cpu.caches, cache_json)}});
}

}  // namespace pond
