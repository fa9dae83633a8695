#pragma once

#include <string>

#include "judge_sim/build/binutils.hpp"
#include "support/json.hpp"

namespace pond {

struct AsmFinding {
  enum class Kind { clobber, input_written, memory, early_clobber, undeclared_read, unchecked };

  Kind kind = Kind::unchecked;
  SourceLine place;  // of the statement; line 0 stands for the whole source
  std::string message;

  bool is_fault() const { return kind != Kind::unchecked; }
  std::string describe() const;  // "tile.hpp:23: clobber: ..."
  Json json() const;
  static AsmFinding from_json(const Json& json);
};

}  // namespace pond
