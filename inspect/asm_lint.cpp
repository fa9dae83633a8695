#include "inspect/asm_lint.hpp"

#include <algorithm>
#include <map>

#include "inspect/asm_check.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

#if defined(__x86_64__)
constexpr bool can_lint_asm = true;
#else
constexpr bool can_lint_asm = false;
#endif

Json lint_preprocessed(const Builder& builder, const Code& code, const fs::path& preprocessed) {
  const Toolchain& toolchain = builder.toolchain();
  const MarkedSource marked = mark_asm_statements(read_file(preprocessed, SIZE_MAX));
  std::map<size_t, std::vector<AsmBlock>> copies;
  if (!marked.statements.empty()) {
    CompilerJob job{builder.flags_for(code), marked.text};
    if (toolchain.name().starts_with("clang")) job.arguments.emplace_back("-fno-integrated-as");
    const bool is_cpp = !builder.profile().languages.at(code.language).is_c;
    // The unwind directives show where functions begin and end.
    job.arguments.insert(job.arguments.end(), {"-S", "-w", "-fasynchronous-unwind-tables", "-x",
                                               is_cpp ? "c++-cpp-output" : "cpp-output", "source"});
    const Compiled assembly = toolchain.run(job);
    if (!assembly.entry)
      throw ToolError("the compiler refused it: {}", shortened(trim(assembly.messages), 300));
    for (auto& block : expand_asm_blocks(toolchain, read_file(assembly.file(), SIZE_MAX), marked.statements))
      if (block.in_function) copies[block.statement].push_back(std::move(block));
  }
  std::vector<AsmFinding> findings;
  for (const auto& [index, blocks] : copies)
    std::ranges::move(check_statement(marked.statements.at(index), blocks), std::back_inserter(findings));
  return Json::object(
      {{"statements", copies.size()},
       {"findings", Json::array(findings, [](const AsmFinding& found) { return found.json(); })}});
}

AsmLint lint_through_cache(const Builder& builder, const Code& code) {
  if (!can_lint_asm) throw ToolError("the lint reads only x86-64");
  const Compiled preprocessed = builder.compile(code, {"-E"});
  if (!preprocessed.entry) throw ToolError("the preprocessor refused it");
  const auto entry =
      cached(fingerprint({"asm lint 2", preprocessed.entry->key()}), [&](const fs::path& folder) {
        write_file(folder / "lint", lint_preprocessed(builder, code, preprocessed.file()).dump());
        return true;
      });
  const Json stored = Json::parse(read_file(*entry / "lint")).value();
  AsmLint lint{.statements = stored["statements"].integer().value()};
  for (const Json& found : stored["findings"].items()) {
    std::string& file = lint.findings.emplace_back(AsmFinding::from_json(found)).place.file;
    // "source" is the compiler's name for text that no #line directive places.
    file = file == "source" ? code.label : display_path(file);
  }
  return lint;
}

}  // namespace

AsmLint lint_asm(const Builder& builder, const Code& code) {
  if (!mentions_asm(code.text)) return {};
  try {
    return lint_through_cache(builder, code);
  } catch (const ToolError& error) {
    return {{{AsmFinding::Kind::unchecked,
              {code.label},
              fmt::format("its inline assembly was not checked: {}", error.what())}}};
  }
}

}  // namespace pond
