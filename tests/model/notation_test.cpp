#include "model/notation.hpp"

#include <doctest/doctest.h>

namespace pond {

TEST_CASE("times read as the judge writes them") {
  CHECK(format_time(8'412'000'000) == "8.412 s");
  CHECK(format_time(480'239'276) == "480.239 ms");
  CHECK(format_time(92'400) == "92.4 us");
  CHECK(format_time(70'000'000) == "70 ms");
  CHECK(format_time(999'999'900) == "1 s");
  CHECK(format_time(0) == "0 ns");
  CHECK(format_time(std::nullopt) == "N/A");
}

TEST_CASE("memory reads as the judge writes it") {
  CHECK(format_memory(8) == "8 KB");
  CHECK(format_memory(2048) == "2 MB");
  CHECK(format_memory(213 * 1024 + 964) == "213 MB + 964 KB");
}

TEST_CASE("quantities need a unit, in any letter case") {
  CHECK(parse_time("480.239 ms") == 480'239'000);
  CHECK(parse_time(" 2S ") == 2'000'000'000);
  CHECK(parse_time("1.5min") == 90'000'000'000);
  CHECK(parse_size("213 MB + 964 KB") == (213 * 1024 + 964) * 1024);
  CHECK(parse_size("1gib") == 1 << 30);
  for (const char* bad : {"", "300", "ms", "-1s", "1,5 s", "1.2.3s", "99999999999999999999 s", "N/A"})
    CHECK_FALSE(parse_time(bad).has_value());
  for (const char* bad : {"32", "1 MB +", "1 MB + 2", "1 TB"}) CHECK_FALSE(parse_size(bad).has_value());
}

}  // namespace pond
