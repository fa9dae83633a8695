#include "cli/command.hpp"
#include "cli/print/cpu.hpp"
#include "cli/print/table.hpp"
#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "workspace/task.hpp"

namespace pond {
namespace {

const char* role_name(Case::Role role) {
  constexpr const char* names[] = {"timed", "untimed", "extra"};
  return names[static_cast<int>(role)];
}

Json problem_json(const Workspace& workspace, const Problem& problem) {
  const Profile profile = workspace.choose_profile("", problem);
  const std::string signature = signature_of(workspace, problem);
  const auto case_json = [](const Case& test) {
    return Json::object({{"name", test.name},
                         {"role", role_name(test.role)},
                         {"group", test.group},
                         {"params", test.params},
                         {"tolerance", test.tolerance}});
  };
  const auto variant_json = [](const Variant& variant) {
    return Json::object({{"name", variant.name},
                         {"about", variant.about},
                         {"kernel", variant.kernel.string()},
                         {"needs", variant.needs},
                         {"knobs", variant.knobs},
                         {"sweep", variant.sweep}});
  };
  return Json::object({{"id", problem.id},
                       {"title", problem.title},
                       {"kind", problem.is_function() ? "function" : "stdio"},
                       {"format", problem.format},
                       {"folder", problem.location().string()},
                       {"profile", profile.name},
                       {"signature", signature.empty() ? Json() : Json(signature)},
                       {"flags", compiler_flags(profile, profile.default_language)},
                       {"cpu", cpu_json(profile.cpu)},
                       {"time_limit_ns", problem.time_limit_rule ? Json() : Json(problem.limits.time_ns)},
                       {"memory_limit_kb", problem.limits.memory_bytes / 1024},
                       {"default_variant", problem.default_variant},
                       {"cases", Json::array(problem.cases, case_json)},
                       {"variants", Json::array(problem.variants, variant_json)}});
}

std::string list_text(const std::vector<Problem>& problems) {
  Table table({"Problem", "Title", ">Time", ">Memory", "Variants (* default)"});
  for (const auto& problem : problems) {
    std::vector<std::string> variants;
    variants.reserve(problem.variants.size());
    for (const auto& variant : problem.variants)
      variants.push_back(variant.name + (variant.name == problem.default_variant ? "*" : ""));
    table.add({problem.id, problem.title,
               problem.time_limit_rule ? "derived" : format_time(problem.limits.time_ns),
               format_memory(problem.limits.memory_bytes / 1024), join(variants, " ")});
  }
  return table.render();
}

std::string detail_text(const Problem& problem) {
  Table cases({"Case", "Group", "Role", "Parameters", "Tolerance"});
  for (const auto& test : problem.cases)
    cases.add({test.name, test.group, role_name(test.role), to_string(test.params),
               test.tolerance ? fmt::format("{:.4g}", *test.tolerance) : ""});
  Table variants({"Variant", "Kernel", "Knobs", "Needs", "About"});
  for (const auto& variant : problem.variants)
    variants.add({variant.name, variant.kernel.lexically_relative(problem.folder).string(),
                  to_string(variant.knobs), join(variant.needs, " "), variant.about});
  return fmt::format("{}in {}\n\n{}\n{}", list_text({problem}), printable(display_path(problem.location())),
                     cases.render(), variants.render());
}

class Problems : public Command {
 public:
  void declare(Options& options) override {
    options.optional_argument("PROBLEM", name_, "Show this problem's cases and variants");
  }

  Outcome run(Workspace& workspace) override {
    const auto to_json = [&workspace](const Problem& problem) { return problem_json(workspace, problem); };
    if (!name_.empty()) return present(workspace.find_problem(name_), detail_text, to_json);
    std::vector<Problem> problems;
    ExitCode code = ExitCode::done;
    for (const auto& id : workspace.problem_ids()) {
      try {
        for (const auto& folder : workspace.problem_folders(id))
          problems.push_back(workspace.find_problem(folder));
      } catch (const InputError& error) {  // one broken problem does not hide the rest
        log::write(log::Level::error, error.what());
        code = ExitCode::bad_input;
      }
    }
    return present(
        problems, list_text, [to_json](const auto& all) { return Json::array(all, to_json); }, code);
  }

 private:
  std::string name_;
};

const Registration<Problems> problems_registration({"problems", Group::setup,
                                                    "List the problems and their variants",
                                                    "pond problems mmmf4k"});

}  // namespace
}  // namespace pond
