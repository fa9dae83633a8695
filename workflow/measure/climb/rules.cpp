#include "workflow/measure/climb/rules.hpp"

#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/log.hpp"
#include "workspace/jury_headers.hpp"
#include "workspace/saved_cases.hpp"
#include "workspace/snapshot.hpp"

namespace pond {

std::string digest_of_rules(const Workspace& workspace, const Source& source, const SourceOptions& options) {
  try {
    Source now = source;
    Problem& problem = now.problem.emplace(workspace.find_problem(source.problem->location()));
    add_include_folders(problem, options.named_folders(workspace));
    add_saved_cases(workspace, problem);
    now.profile = workspace.choose_profile(options.profile, problem);
    const Setting setting = take_snapshot(workspace, now);
    std::vector<std::string> fields{setting.tests,       setting.profile,
                                    setting.flags,       setting.run_model,
                                    setting.cpu,         std::string(to_string(setting.objective)),
                                    now.profile.compiler};
    for (const auto* program : {&problem.generator, &problem.reference, &problem.validator})
      if (*program && (*program)->path != source.kernel && fs::is_regular_file((*program)->path))
        fields.push_back(read_file((*program)->path));
    for (const Case& test : problem.cases) {
      if (!test.saved) continue;
      fields.insert(fields.end(), {test.name, to_string(test.params)});
      if (!test.input.empty())
        fields.insert(fields.end(), {read_file(test.input, SIZE_MAX),
                                     test.answer.empty() ? "" : read_file(test.answer, SIZE_MAX)});
    }
    return fingerprint(fields);
  } catch (const InputError& error) {
    log::warning("{}", error.what());
    return "";
  }
}

}  // namespace pond
