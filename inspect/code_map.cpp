#include "inspect/code_map.hpp"

#include <algorithm>
#include <utility>

#include "support/line_directives.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::set<std::string> functions_defined_in(const fs::path& object) {
  std::set<std::string> functions;
  for (const Instruction& instruction : disassemble(object)) functions.insert(instruction.function);
  return functions;
}

// objdump ends a call or a jump with "<name>". Empty for one through a register, or into a function's middle.
std::string target_function(const Instruction& instruction) {
  const std::string& text = instruction.text;
  const size_t start = text.find('<');
  if (start == std::string::npos || !text.ends_with('>') || text.find("+0x", start) != std::string::npos)
    return "";
  return text.substr(start + 1, text.size() - start - 2);
}

bool is_same_line(const SourceLine& a, const SourceLine& b) { return a.line == b.line && a.file == b.file; }

bool is_call(const Instruction& instruction) { return instruction.mnemonic().starts_with("call"); }

bool is_static_constructor(std::string_view function) {
  return function.starts_with("_GLOBAL__sub_I") || function.starts_with("__static_initialization");
}

CodePlace place_among(const std::vector<SourceLine>& frames, const Program& program, const UserFiles& files) {
  CodePlace place;
  const std::string entry = display_path(files.entry);
  for (const SourceLine& frame : frames) {
    const auto own = program.own_line({frame});
    if (!own) continue;
    if (!place.written) place.written = own;
    if (own->file == entry) return {place.written, own};
    const auto holds_it = [&](const fs::path& folder) { return is_within(frame.file, folder); };
    if (!place.users && std::ranges::none_of(files.library_folders, holds_it)) place.users = own;
  }
  return place;
}

const Instruction* instruction_with(const std::vector<Instruction>& code, uint64_t Instruction::* key,
                                    uint64_t value) {
  const auto found = std::ranges::lower_bound(code, value, {}, key);
  return found != code.end() && (*found).*key == value ? &*found : nullptr;
}

}  // namespace

CodeMap::CodeMap(std::vector<Instruction> instructions, std::set<std::string> own_functions)
    : instructions_(std::move(instructions)), own_functions_(std::move(own_functions)) {
  index_calls();
}

CodeMap::CodeMap(const Program& program, const Code& code, const UserFiles& files)
    : CodeMap(disassemble(program.file), functions_defined_in(program.object / "output")) {
  std::vector<uint64_t> addresses;
  for (const Instruction& instruction : instructions_)
    if (is_own(instruction)) addresses.push_back(instruction.address);
  const auto frames = source_lines(program.file, addresses);
  CodePlace place;
  for (size_t i = 0; i < addresses.size(); ++i) {
    if (i == 0 || !std::ranges::equal(frames[i], frames[i - 1], is_same_line))
      place = place_among(frames[i], program, files);
    places_[addresses[i]] = place;
  }
  for (const auto& [file, lines] : lines_by_file(code.located_text)) {
    auto& texts = texts_[display_path(file)];
    for (const auto& [number, text] : lines) texts[number] = trim(text);
  }
}

void CodeMap::index_calls() {
  for (const Instruction& instruction : instructions_) {
    if (!is_own(instruction)) continue;
    if (is_static_constructor(instruction.function)) inner_functions_.insert(instruction.function);
    const std::string target = target_function(instruction);
    if (target.empty() || target == instruction.function) continue;
    if (instruction.mnemonic().starts_with('j'))
      tail_callees_[instruction.function].insert(target);
    else if (!is_call(instruction))
      continue;
    inner_functions_.insert(target);
    ways_in_[target].push_back(&instruction - instructions_.data());
  }
}

const Instruction* CodeMap::at_offset(uint64_t file_offset) const {
  return instruction_with(instructions_, &Instruction::file_offset, file_offset);
}

const Instruction* CodeMap::at_address(uint64_t address) const {
  return instruction_with(instructions_, &Instruction::address, address);
}

CodePlace CodeMap::place_of(const Instruction& instruction) const {
  const auto found = places_.find(instruction.address);
  return found == places_.end() ? CodePlace() : found->second;
}

std::string CodeMap::text_of(const SourceLine& line) const {
  const auto file = texts_.find(line.file);
  return file != texts_.end() && file->second.contains(line.line) ? file->second.at(line.line) : "";
}

std::optional<SourceLine> CodeMap::only_line_calling(const std::string& function) const {
  std::optional<SourceLine> found;
  std::set<std::string> seen{function};
  for (std::vector<std::string> open{function}; !open.empty();) {
    const auto ways = ways_in_.find(open.back());
    open.pop_back();
    if (ways == ways_in_.end()) continue;
    for (const size_t index : ways->second) {
      const Instruction& call = instructions_[index];
      const auto line = place_of(call).users;
      if (line && found && !is_same_line(*line, *found)) return std::nullopt;
      if (line) found = line;
      if (!line && seen.insert(call.function).second) open.push_back(call.function);
    }
  }
  return found;
}

bool CodeMap::leads_to(const Instruction& call, const std::string& function) const {
  const std::string target = target_function(call);
  const auto tails = tail_callees_.find(target);
  return target.empty() || target == function ||
         (tails != tail_callees_.end() && tails->second.contains(function));
}

bool CodeMap::leads_to_library(const Instruction& call) const {
  return target_function(call).empty() || !library_function_of(call).empty();
}

std::string CodeMap::library_function_of(const Instruction& call) const {
  std::string target = target_function(call);
  if (!own_functions_.contains(target)) return target;
  if (const auto tails = tail_callees_.find(target); tails != tail_callees_.end())
    for (const std::string& callee : tails->second)
      if (!own_functions_.contains(callee)) return callee;
  return "";
}

// A live call has a live one further out that leads to its function, and so on up to main. A dead one has
// lost that chain. Where the words end before main, as in deep recursion, the nearest call that fits has to
// do.
std::vector<const Instruction*> CodeMap::calls_behind(const Instruction* leaf,
                                                      std::span<const uint64_t> stack_words) const {
  struct Frame {
    const Instruction* call;
    const Frame* outer = nullptr;
    bool is_live = false;
  };
  std::vector<Frame> frames;
  for (const uint64_t word : stack_words) {
    const Instruction* const next = at_offset(word);
    if (next && next != instructions_.data() && is_own(next[-1]) && is_call(next[-1]))
      frames.push_back({next - 1});
  }
  for (size_t at = frames.size(); at-- > 0;) {
    Frame& frame = frames[at];
    frame.is_live = !inner_functions_.contains(frame.call->function);
    for (size_t outer = at + 1; outer < frames.size() && !frame.is_live; ++outer)
      if (frames[outer].is_live && leads_to(*frames[outer].call, frame.call->function))
        frame = {frame.call, &frames[outer], true};
  }

  const auto fits = [&](const Frame& frame) {
    return leaf && is_own(*leaf) ? leads_to(*frame.call, leaf->function) : leads_to_library(*frame.call);
  };
  auto first = std::ranges::find_if(frames, [&](const Frame& frame) { return frame.is_live && fits(frame); });
  if (first == frames.end()) first = std::ranges::find_if(frames, fits);
  std::vector<const Instruction*> calls;
  for (const Frame* frame = first == frames.end() ? nullptr : &*first; frame; frame = frame->outer)
    calls.push_back(frame->call);
  return calls;
}

}  // namespace pond
