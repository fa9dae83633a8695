#include "workflow/setup/doctor.hpp"

#include "cli/command.hpp"
#include "cli/print/table.hpp"

namespace pond {
namespace {

Cell state_cell(Checkpoint::State state) {
  const Cell cells[] = {{"ok", Style::good}, {"warning", Style::notice}, {"broken", Style::bad}};
  return cells[static_cast<int>(state)];
}

std::string checkup_text(const std::vector<Checkpoint>& points) {
  Table table;
  for (const auto& point : points) {
    table.add({state_cell(point.state), point.topic, point.found});
    if (!point.advice.empty()) table.add({"", "", Cell(point.advice, Style::dim)});
  }
  return table.render();
}

Json checkup_json(const std::vector<Checkpoint>& points) {
  const auto point_json = [](const Checkpoint& point) {
    return Json::object({{"topic", point.topic},
                         {"state", state_cell(point.state).text},
                         {"found", point.found},
                         {"advice", point.advice}});
  };
  return Json::object({{"checks", Json::array(points, point_json)}});
}

class DoctorCommand : public Command {
 public:
  void declare(Options& options) override {
    options.text("--profile", "NAME", profile_, "The judge to imitate (duck)");
  }

  Outcome run(Workspace& workspace) override {
    const Checkup checkup = check_up(workspace, profile_);
    return present(checkup.points, checkup_text, checkup_json,
                   checkup.can_judge ? ExitCode::done : ExitCode::tool_failed);
  }

 private:
  std::string profile_;
};

const Registration<DoctorCommand> doctor_registration(
    {"doctor", Group::setup, "Check the compiler, the CPU, the sandbox and sources of timing noise",
     "pond doctor"});

}  // namespace
}  // namespace pond
