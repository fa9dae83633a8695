// Times and sizes as the judge writes them, and as users type them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pond {

// "8.412 s", "480.239 ms", "92.4 us"; "N/A" when unknown.
std::string format_time(std::optional<int64_t> nanoseconds);

// "4 min 05 s", "12 s": how long a user has to wait.
std::string format_wait(int64_t nanoseconds);

// "8 KB", "2 MB", "213 MB + 964 KB"; "N/A" when unknown.
std::string format_memory(std::optional<int64_t> kilobytes);

// Nanoseconds in "480.239 ms", "300ms", "2S", "10min". The unit is required.
std::optional<int64_t> parse_time(std::string_view text);

// Bytes in "213 MB + 964 KB", "32MB", "1gib", "105 B". The unit is required, and a KB is 1024 bytes.
std::optional<int64_t> parse_size(std::string_view text);

// "66.7" out of 100, and otherwise "20 of 50", or "1234.5" where there is no bound.
std::string format_score(double score, std::optional<double> full_score);

}  // namespace pond
