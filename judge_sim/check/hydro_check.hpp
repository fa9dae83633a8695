// The six protocols by which Hydro calls a checker, and how it reads what testlib says.
#pragma once

#include <string_view>
#include <vector>

#include "judge_sim/check/fixture.hpp"
#include "judge_sim/check/jury.hpp"

namespace pond {

// What a checker is asked about.
struct CheckedTexts {
  const Case& test;
  const TestText& input;
  const TestText& output;
  const TestText& answer;
};

Check check_as_hydro(const Jury& checker, JuryProgram::Protocol protocol,
                     const std::vector<fs::path>& working_files, const CheckedTexts& texts);

// Hydro goes by the words with which stderr begins, and not by the exit code. `role` is for messages.
Check read_hydro_run(const Jury& jury, std::string_view role, const JuryRun& run, const Case& test);
Check read_hydro_words(std::string_view role, std::string_view words, const Case& test);

// Copies the files into the folder, and returns its path.
const fs::path& stocked(const TempDir& folder, const std::vector<fs::path>& files);

}  // namespace pond
