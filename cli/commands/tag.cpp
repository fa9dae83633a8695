#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/table.hpp"
#include "history/naming.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "workflow/history/annotate.hpp"

namespace pond {
namespace {

std::string tags_text(const std::vector<lineage::Tag>& tags) {
  Table table;
  for (const auto& tag : tags) table.add({"@" + tag.name, node_name(tag.node)});
  return table.render();
}

Json tag_json(const lineage::Tag& tag) { return Json::object({{"tag", tag.name}, {"node", tag.node}}); }

std::string placed_tag_text(const lineage::Tag& tag) {
  return fmt::format("@{} is {}\n", tag.name, node_name(tag.node));
}

std::string deleted_tag_text(const lineage::Tag& tag) {
  return fmt::format("Removed @{} from {}\n", tag.name, node_name(tag.node));
}

class TagCommand : public Command {
 public:
  void declare(Options& options) override {
    options.optional_argument("SRC", spec_, "The node to tag; without it, list the tags");
    options.optional_argument("TAG", name_, "Its new name, to be used as @TAG. A tag that exists is moved");
    options.text("-d,--delete", "TAG", removed_, "Remove this tag");
    declare_flags(options, source_options_);
  }

  Outcome run(Workspace& workspace) override {
    if (!removed_.empty() && !spec_.empty()) throw InputError("--delete takes the tag alone");
    if (!removed_.empty()) return present(delete_tag(workspace, removed_), deleted_tag_text, tag_json);
    if (spec_.empty())
      return present(list_tags(workspace), tags_text,
                     [](const auto& tags) { return Json::array(tags, tag_json); });
    if (name_.empty()) throw InputError("name the tag: pond tag {} TAG", spec_);
    const auto [tag, moved_from] = place_tag(workspace, spec_, source_options_, name_);
    if (moved_from) log::info("moved @{} from {}", tag.name, node_name(*moved_from));
    return present(tag, placed_tag_text, tag_json);
  }

 private:
  std::string spec_;
  std::string name_;
  std::string removed_;
  SourceOptions source_options_;
};

const Registration<TagCommand> tag_registration({"tag", Group::history, "Name a node, or list the names",
                                                 "pond tag @12 champion"});

}  // namespace
}  // namespace pond
