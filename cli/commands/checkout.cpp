#include "workflow/history/checkout.hpp"

#include <algorithm>

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::vector<std::string> checked_out_names(const CheckedOut& result) {
  std::vector<std::string> names(result.files.size());
  std::ranges::transform(result.files, names.begin(), display_path);
  return names;
}

std::string checked_out_text(const CheckedOut& result) {
  const std::string knobs = result.knobs.empty() ? "" : ", with the knobs " + to_string(result.knobs);
  return printable(
      fmt::format("{} is in {}{}.\n", node_name(result.node), join(checked_out_names(result), ", "), knobs));
}

Json checked_out_json(const CheckedOut& result) {
  return Json::object({{"node", result.node}, {"files", checked_out_names(result)}, {"knobs", result.knobs}});
}

class CheckoutCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("SRC", request_.spec, "A stored node, such as @6 or @best");
    declare_flags(options, request_.source);
    options.text("-o,--output", "DIR", request_.folder,
                 "Write the files under this folder, and not where they were");
    options.flag("--force", request_.force, "Overwrite what the store does not hold");
  }

  Outcome run(Workspace& workspace) override {
    return present(check_out(workspace, request_), checked_out_text, checked_out_json);
  }

 private:
  CheckoutRequest request_;
};

const Registration<CheckoutCommand> checkout_registration({"checkout", Group::history,
                                                           "Put back the files that a node was made from",
                                                           "pond checkout @best"});

}  // namespace
}  // namespace pond
