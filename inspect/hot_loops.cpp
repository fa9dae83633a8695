#include "inspect/hot_loops.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <span>

#include "inspect/loops.hpp"
#include "judge_sim/build/x86.hpp"
#include "support/error.hpp"
#include "support/line_directives.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

using Instructions = std::span<const Instruction>;

void describe_instructions(HotLoop& loop, bool has_frame_pointer) {
  for (const auto& entry : loop.body) {
    const auto operation = x86::decode(entry.instruction).value_or(x86::Operation());
    const auto stack_slot = std::ranges::find_if(operation.operands, [&](const x86::Operand& operand) {
      return operand.kind == x86::Operand::Kind::in_memory &&
             (operand.is_at(x86::rsp) || (has_frame_pointer && operand.is_at(x86::rbp)));
    });
    if (stack_slot != operation.operands.end()) ++(stack_slot->is_written ? loop.spills : loop.reloads);
    loop.vector_bytes = std::max(loop.vector_bytes, operation.packed_bytes());
  }
}

void add_loops_of(Instructions function, std::span<const int64_t> samples, std::vector<HotLoop>& found) {
  const bool has_frame_pointer = std::ranges::any_of(function, [](const Instruction& instruction) {
    return x86::plain_text(instruction) == "mov %rsp,%rbp";
  });
  auto loops = loops_in(function);
  auto& whole = loops.emplace_back(function.size());
  std::iota(whole.begin(), whole.end(), 0);
  std::vector<bool> taken(function.size());
  for (const auto& range : loops) {
    HotLoop loop;
    for (const size_t at : range) {
      if (taken[at]) continue;
      taken[at] = true;
      loop.body.push_back({function[at], samples[at]});
      loop.samples += samples[at];
    }
    if (loop.samples == 0) continue;
    if (loop.body.size() < range.size()) loop.kind = HotLoop::Kind::outer;
    if (&range == &loops.back()) loop.kind = HotLoop::Kind::straight;
    describe_instructions(loop, has_frame_pointer);
    found.push_back(std::move(loop));
  }
}

}  // namespace

std::optional<SourceLine> HotLoop::line() const {
  if (kind != Kind::straight && body.back().line) return body.back().line;
  const auto placed = std::ranges::find_if(body, [](const auto& entry) { return entry.line.has_value(); });
  return placed == body.end() ? std::nullopt : placed->line;
}

std::vector<HotLoop> find_hot_loops(const std::vector<Instruction>& code,
                                    const std::vector<uint64_t>& sampled_file_offsets) {
  std::vector<int64_t> counts(code.size());
  for (const uint64_t offset : sampled_file_offsets)
    if (const auto at = std::ranges::lower_bound(code, offset, {}, &Instruction::file_offset);
        at != code.end() && at->file_offset == offset)
      ++counts[at - code.begin()];
  std::vector<HotLoop> loops;
  for (size_t start = 0, end = 0; start < code.size(); start = end) {
    bool sampled = false;
    for (; end < code.size() && code[end].function == code[start].function; ++end)
      sampled = sampled || counts[end] > 0;
    if (sampled)
      add_loops_of(Instructions(code).subspan(start, end - start), std::span(counts).subspan(start), loops);
  }
  std::ranges::stable_sort(loops, std::greater(), &HotLoop::samples);
  return loops;
}

void add_source_lines(std::vector<HotLoop>& loops, const Program& program, const Code& code) {
  std::vector<uint64_t> addresses;
  for (const HotLoop& loop : loops)
    for (const auto& entry : loop.body) addresses.push_back(entry.instruction.address);
  const auto places = source_lines(program.file, addresses);
  LinesByFile texts;
  for (auto& [file, lines] : lines_by_file(code.located_text)) texts[display_path(file)] = std::move(lines);
  for (size_t next = 0; HotLoop & loop : loops)
    for (auto& entry : loop.body) {
      entry.line = program.own_line(places[next++]);
      if (entry.line) entry.source = trim(texts[entry.line->file][entry.line->line]);
    }
}

void add_model(HotLoop& loop, const fs::path& llvm_mca, const std::string& cpu) {
  if (loop.kind == HotLoop::Kind::straight) return;
  std::vector<Instruction> body;
  body.reserve(loop.body.size());
  for (const auto& entry : loop.body) body.push_back(entry.instruction);
  try {
    loop.model = model_throughput(llvm_mca, cpu, body);
  } catch (const ToolError& error) {
    loop.why_no_model = error.what();
  }
}

std::string short_function(std::string_view function) {
  std::string name;
  int depth = 0;
  for (const char letter : function) {
    depth += letter == '<' || letter == '(' || letter == '[';
    if (depth == 0) name += letter;
    depth -= depth > 0 && (letter == '>' || letter == ')' || letter == ']');
  }
  for (size_t at = 0; (at = name.find("::::")) != std::string::npos;)
    name.erase(at, 2);  // an anonymous namespace
  auto words = words_of(name);
  std::erase(words, "const");
  return words.empty() ? "" : shortened(words.back().substr(words.back().starts_with("::") ? 2 : 0), 40);
}

}  // namespace pond
