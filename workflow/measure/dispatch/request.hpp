#pragma once

#include <string>

#include "workflow/measure/compare.hpp"

namespace pond {

struct DispatchRequest {
  std::string problem;
  SourceOptions source;
  Conditions conditions;  // its cases are the ones to tune; all are judged
  Measuring measuring;
  std::string output;  // empty: kernels/NAME.cpp if it is saved, or else ID-dispatch.cpp here
  std::string save_as;
};

}  // namespace pond
