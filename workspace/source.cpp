#include "workspace/source.hpp"

#include "generator/knobs.hpp"
#include "support/error.hpp"

namespace pond {

const Problem& problem_of(const Source& source) {
  if (!source.problem) throw InputError("which problem is {} for? Name it with -p", source.label);
  return *source.problem;
}

Source with_knobs(Source source, const Knobs& knobs) {
  for (std::string* text : {&source.text, &source.located_text, &source.numbered_text})
    *text = generator::set_knobs(*text, knobs);
  for (const auto& [name, value] : knobs) source.knobs[name] = value;
  return source;
}

Knobs knob_values(const Source& source) {
  Knobs values;
  for (const auto& knob : generator::find_knobs(source.text)) values.emplace(knob.name, knob.value);
  return values;
}

}  // namespace pond
