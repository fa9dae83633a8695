#include "generator/bundle.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "generator/computed_include.hpp"
#include "generator/defined_macros.hpp"
#include "generator/listing.hpp"
#include "generator/source_file.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace pond::generator {
namespace {

using Certainty = DefinedMacros::Certainty;

constexpr std::string_view once_prefix = "POND_ONCE_";

struct Header {
  Header(const fs::path& canonical, std::string text) : file(canonical, std::move(text)) {}

  SourceFile file;
  LineNames names;
  std::string once_macro;  // stands in for its `#pragma once`
};

// One pasting of one file.
struct Frame {
  const Header& header;
  fs::path opened_as;
  bool under_condition = false;  // the #include that led here is
  size_t copied = 0;             // bytes of the file that are dealt with
  std::vector<bool> open{};      // for each conditional: whether lines were added or removed in it

  // What the file's own #line directives have made of its numbering.
  const LineNames* names = &header.names;
  int line_shift = 0;
  const Directive* unsure_line = nullptr;

  bool in_branch() const { return open.size() > (header.file.guard.empty() ? 0 : 1); }
  bool is_conditional() const { return under_condition || in_branch(); }
  std::string place(int line) const { return fmt::format("{}:{}", display_path(header.file.path), line); }
};

// The latest #define of a macro.
struct Definition {
  const Header* header = nullptr;
  const Directive* directive = nullptr;
  bool in_branch = false;
  bool has_rivals = false;  // other directives define it too
};

class Bundler {
 public:
  Bundler(const IncludePath& path, const std::function<bool(const std::string&)>& is_system_header)
      : path_(path), is_system_header_(is_system_header) {}

  Bundle run(const fs::path& entry) { return run(load(fs::weakly_canonical(fs::absolute(entry))), entry); }

  Bundle run(const Header& header, const fs::path& entry) {
    paste({header, fs::absolute(entry)});
    const std::string& text = header.file.text;
    result_.code = {text.substr(0, text.size() - without_bom(text).size()) + out_.render(),
                    out_.render(&LineNames::local), out_.render(&LineNames::published)};
    if (result_.code.text != text && sees_line_numbers(result_.code.text))
      result_.code.text = result_.code.numbered_text;
    return std::move(result_);
  }

 private:
  const Header& load(const fs::path& canonical) {
    if (const auto known = headers_.find(canonical); known != headers_.end()) return known->second;
    Header& header = headers_.try_emplace(canonical, canonical, read_file(canonical)).first->second;
    result_.inputs.push_back(canonical);
    result_.input_bytes.push_back(header.file.text);
    header.names = {string_literal(canonical.string()), string_literal(path_.public_name(canonical))};
    if (header.file.has_pragma_once) {
      // To gcc, files with the same bytes that were written in the same second are one file.
      const auto written = std::chrono::floor<std::chrono::seconds>(fs::last_write_time(canonical));
      const std::string digest = sha256(header.file.text);
      const std::string name = sha256(header.names.published + spelling_of(scan(header.file.text)));
      const std::string macro = std::string(once_prefix) + name.substr(0, 8);
      header.once_macro =
          once_macros_.try_emplace({digest, written.time_since_epoch().count()}, macro).first->second;
    }
    return header;
  }

  void paste(Frame frame) {
    const SourceFile& file = frame.header.file;
    if (file.pops_macros) macros_.distrust_all_but(once_prefix);
    stack_.push_back(&frame.header);
    frame.copied = file.text.size() - without_bom(file.text).size();
    out_.mark_line(1, frame.header.names);
    for (const Directive& directive : file.directives) follow(frame, directive);
    copy_until(frame, file.text.size());
    stack_.pop_back();
  }

  void follow(Frame& frame, const Directive& directive) {
    if (directive.name == "include" || directive.name == "include_next" || directive.name == "import") {
      include(frame, directive);
      return;
    }
    answer_has_include(frame, directive);
    if (directive.opens_conditional()) {
      frame.open.push_back(false);
      macros_.open_conditional();
    } else if (directive.starts_branch() || directive.name == "endif") {
      end_branch(frame, directive);
    } else if (directive.name == "define" || directive.name == "undef") {
      note_macro(frame, directive);
    } else if (directive.name == "line") {
      renumber(frame, directive);
    } else if (directive.is_pragma("once") || directive.is_pragma("GCC system_header")) {
      remove(frame, directive);
      if (directive.is_pragma("once")) {
        out_.define_if_needed(frame.header.once_macro);
        macros_.define(frame.header.once_macro);
        pragmas_met_.insert(frame.header.once_macro);
      }
      resume_after(frame, directive);
    }
  }

  void copy_until(Frame& frame, size_t end) {
    out_.append(std::string_view(frame.header.file.text).substr(frame.copied, end - frame.copied));
    frame.copied = end;
  }

  void remove(Frame& frame, const Directive& directive) {
    copy_until(frame, directive.begin);
    out_.append(directive.comments);
    out_.end_line();
    frame.copied = directive.end;
  }

  void resume_after(Frame& frame, const Directive& directive) {
    if (frame.unsure_line)
      throw InputError("{}: this #line is conditional or computed, so the lines below cannot be numbered",
                       frame.place(frame.unsure_line->line));
    out_.mark_line(directive.next_line + frame.line_shift, *frame.names);
    if (!frame.open.empty()) frame.open.back() = true;
  }

  void renumber(Frame& frame, const Directive& directive) {
    const auto& operands = directive.operands;
    const auto line = operands.empty() ? std::nullopt : parse_number<int>(operands[0].text);
    frame.unsure_line = line && *line < INT32_MAX / 2 && !frame.in_branch() ? nullptr : &directive;
    if (frame.unsure_line) return;
    frame.line_shift = *line - directive.next_line;
    if (operands.size() > 1)
      frame.names = &own_names_.emplace_back(LineNames{operands[1].spelling(), operands[1].spelling()});
  }

  void end_branch(Frame& frame, const Directive& directive) {
    if (frame.open.empty()) return;
    const bool renumbered = frame.open.back();
    const std::string& guard = frame.header.file.guard;
    if (directive.name != "endif") {
      macros_.start_branch(directive.name == "else");
    } else if (frame.in_branch()) {
      macros_.close_conditional();
      frame.open.pop_back();
    } else {
      const bool pasted_within_itself = std::ranges::count(stack_, &frame.header) > 1;
      macros_.close_repeat(definitions_[guard].has_rivals || pasted_within_itself ? Certainty::unknown
                                                                                  : Certainty::assumed);
      macros_.define(guard);
      frame.open.pop_back();
    }
    if (!renumbered) return;
    copy_until(frame, directive.end);  // the compiler skips a #line in a branch that it does not take
    resume_after(frame, directive);
  }

  void note_macro(const Frame& frame, const Directive& directive) {
    if (directive.operands.empty()) return;
    const std::string macro = directive.operands[0].spelling();
    Definition& definition = definitions_[macro];
    const bool is_guard =
        directive.name == "define" && macro == frame.header.file.guard && !frame.in_branch();
    const bool rivals =
        definition.has_rivals || !is_guard || (definition.directive && definition.directive != &directive);
    definition = {&frame.header, &directive, frame.in_branch(), rivals};
    if (directive.name == "undef") macros_.distrust(macro);
    if (directive.name == "define") all_definitions_[macro].push_back(&directive);
    if (is_guard) macros_.define(macro);
  }

  // A macro counts only where no flag can change it: defined in this file, outside every conditional. Any
  // other is left to the judge's compiler, provided that it names system headers and no local one; the result
  // is then unset.
  std::optional<HeaderName> header_name(const Frame& frame, Tokens operands, int line) const {
    if (auto written = written_name(operands)) return written;
    if (const auto known = definitions_.find(spelling_of(operands)); known != definitions_.end()) {
      const auto& [header, directive, in_branch, has_rivals] = known->second;
      if (header == &frame.header && !in_branch && directive->line < line)
        if (auto written = written_name(Tokens(directive->operands).subspan(1))) return written;
    }
    const auto is_local = [&](const HeaderName& name) {
      return path_.find(name, frame.opened_as).has_value();
    };
    const auto is_system = [&](const HeaderName& name) {
      return !name.quoted || is_system_header_(name.name);
    };
    const auto names = possible_names(operands, all_definitions_);
    if (names && std::ranges::none_of(*names, is_local) && std::ranges::any_of(*names, is_system))
      return std::nullopt;
    throw InputError("{}: which header '{}' names may depend on the judge's flags; write the name out",
                     frame.place(line), shortened(spelling_of(operands), 80));
  }

  // A directive's file is looked up once, however often the directive is pasted.
  const std::optional<std::pair<fs::path, fs::path>>& locate(const Frame& frame, const HeaderName& header) {
    const auto [entry, added] = located_.try_emplace({frame.opened_as.native(), header.name, header.quoted});
    if (added)
      if (const auto found = path_.find(header, frame.opened_as))
        entry->second = {fs::canonical(found->parent_path()) / found->filename(),
                         fs::weakly_canonical(*found)};
    return entry->second;
  }

  // On the judge there are no local files, so `__has_include` of one becomes 1.
  void answer_has_include(Frame& frame, const Directive& directive) {
    const Tokens tokens = directive.operands;
    const std::string& text = frame.header.file.text;
    for (auto at = tokens.begin(); tokens.end() - at > 3; ++at) {
      if (!at[0].is("__has_include") || !at[1].is("(") ||
          (directive.name == "define" && at == tokens.begin()))
        continue;
      const auto close = std::find_if(at, tokens.end(), [](const Token& token) { return token.is(")"); });
      if (close == tokens.end()) return;
      const auto name = header_name(frame, {at + 2, close}, at->line);
      if (const auto found = name ? locate(frame, *name) : std::nullopt) {
        if (const std::string objection = path_.objection_to(found->second); !objection.empty())
          throw InputError("{}: {} cannot be bundled: {}", frame.place(at->line), found->first.string(),
                           objection);
        copy_until(frame, at->begin_in(text));
        out_.append(" 1 ");
        for (int line = at->line; line < close->line; ++line) out_.append("\\\n");
        frame.copied = close->end_in(text);
      }
      at = close;
    }
  }

  // Leaves the directive to the judge's compiler, which fails if it gets there; refuses if it surely will.
  void leave_or_refuse(const Frame& frame, const Directive& directive, const std::string& reason) {
    const std::string message = fmt::format("{}: {}", frame.place(directive.line), reason);
    if (!frame.is_conditional()) throw InputError("{}", message);
    if (warned_.insert(&directive).second)
      result_.warnings.push_back(message + "; the #include is left as it is");
  }

  void include(Frame& frame, const Directive& directive) {
    const auto named = header_name(frame, directive.operands, directive.line);
    if (!named) return;
    const HeaderName& name = *named;
    const auto& found = locate(frame, name);
    if (!found) {
      if (name.quoted && !frame.is_conditional() && !is_system_header_(name.name))
        throw InputError("{}: there is no header \"{}\"; name its folder with -I",
                         frame.place(directive.line), name.name);
      return;
    }
    const auto& [opened_as, canonical] = *found;
    if (directive.name != "include")
      throw InputError("{}: #{} of a local header cannot be bundled", frame.place(directive.line),
                       directive.name);
    if (!headers_.contains(canonical)) {
      if (!fs::is_regular_file(canonical))
        throw InputError("{}: {} is not a regular file", frame.place(directive.line), name.name);
      if (const std::string objection = path_.objection_to(canonical); !objection.empty()) {
        leave_or_refuse(frame, directive, fmt::format("{} cannot be bundled: {}", name.name, objection));
        return;
      }
    }
    const Header& header = load(canonical);
    remove(frame, directive);
    if (!skip(header)) {
      check_pastable(frame, directive, header);
      paste_once({header, opened_as, frame.is_conditional()});
    }
    resume_after(frame, directive);
  }

  bool skip(const Header& header) {
    // Where another file defines the guard, this one's `#pragma once` may still be to come.
    const Definition& guard = definitions_[header.file.guard];
    const bool by_guard = macros_.certainty_of(header.file.guard) > macros_.certainty_of(header.once_macro) &&
                          (header.once_macro.empty() || (guard.header == &header && !guard.has_rivals));
    const std::string& macro = by_guard ? header.file.guard : header.once_macro;
    const Certainty certainty = macros_.certainty_of(macro);
    if (certainty == Certainty::assumed) {
      out_.append(fmt::format("#ifndef {}\n#error a flag has defined a header guard\n#endif\n", macro));
      out_.need(macro);
      macros_.define(macro);
    }
    return certainty != Certainty::unknown;
  }

  void check_pastable(const Frame& frame, const Directive& directive, const Header& header) {
    const SourceFile& file = header.file;
    if (const auto& defect = file.defect ? file.defect : file.defect_as_header)
      throw InputError("{}:{}: {}", display_path(file.path), defect->line, defect->what);
    const auto refuse = [&](const std::string& limit) {
      const auto repeated = std::ranges::find_if(
          stack_, [&](const Header* open) { return std::ranges::count(stack_, open) > 2; });
      if (repeated == stack_.end()) throw InputError("{}: {}", frame.place(directive.line), limit);
      throw InputError("{}: include cycle: {} has no guard or #pragma once that surely ends it",
                       frame.place(directive.line), display_path((*repeated)->file.path));
    };
    if (stack_.size() > deepest_include)
      refuse(fmt::format("includes nest more than {} deep", deepest_include));
    pasted_bytes_ += file.text.size();
    if (pasted_bytes_ + stack_[0]->file.text.size() > largest_bundle)
      refuse(fmt::format("the bundle grows past {} MB", largest_bundle >> 20));
  }

  void paste_once(const Frame& frame) {
    const std::string& macro = frame.header.once_macro;
    if (!pragmas_met_.contains(macro)) {
      paste(frame);
      return;
    }
    const bool within_itself = std::ranges::find(stack_, macro, &Header::once_macro) != stack_.end();
    out_.append(fmt::format("#ifndef {}\n", macro));
    out_.need(macro);
    macros_.open_conditional();
    paste(frame);
    macros_.close_repeat(within_itself ? Certainty::unknown : Certainty::proven);
    out_.end_line();
    out_.append("#endif\n");
  }

  const IncludePath& path_;
  const std::function<bool(const std::string&)>& is_system_header_;
  Bundle result_;
  Listing out_;
  DefinedMacros macros_;
  std::vector<const Header*> stack_;
  size_t pasted_bytes_ = 0;

  std::map<fs::path, Header> headers_;
  std::map<std::tuple<std::string, std::string, bool>, std::optional<std::pair<fs::path, fs::path>>> located_;
  std::map<std::pair<std::string, int64_t>, std::string> once_macros_;
  std::map<std::string, Definition> definitions_;
  MacroDefinitions all_definitions_;
  std::set<std::string> pragmas_met_;
  std::set<const Directive*> warned_;
  std::deque<LineNames> own_names_;
};

}  // namespace

Bundle bundle(const fs::path& entry, const IncludePath& include_path,
              const std::function<bool(const std::string&)>& is_system_header) {
  return Bundler(include_path, is_system_header).run(entry);
}

Bundle bundle_text(std::string text, const fs::path& entry, const IncludePath& include_path,
                   const std::function<bool(const std::string&)>& is_system_header) {
  Header header(entry, std::move(text));
  const std::string name = string_literal(entry.filename().string());
  header.names = {name, name};
  header.once_macro = std::string(once_prefix) + "ENTRY";
  return Bundler(include_path, is_system_header).run(header, entry);
}

SourceText single_file(std::string_view text, std::string_view name) {
  const std::string numbered = fmt::format("#line 1 {}\n{}", string_literal(name), without_bom(text));
  return {std::string(text), numbered, numbered};
}

}  // namespace pond::generator
