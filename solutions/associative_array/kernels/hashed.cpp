// Parses and hashes a batch of queries, so that buckets can be asked for before they are needed.
#include "associative_array/hash_table.hpp"
#include "common/io/early_start.hpp"
#include "common/io/reader.hpp"
#include "common/io/writer.hpp"

namespace knob {
constexpr int batch = 1024;    // words
constexpr int lookahead = 24;  // queries between asking for a bucket and using it
}  // namespace knob

namespace {

// The kernel gives each process random bytes.
std::uint64_t random_seed() {
  std::uint64_t seed = 0;
  std::memcpy(&seed, reinterpret_cast<const void*>(getauxval(AT_RANDOM)), sizeof seed);
  return seed;
}

// A write is the words `0 key value`, and a read is `1 key`.
constexpr std::size_t most_words = 3, most_queries = knob::batch / 2 + 1;

struct Query {
  const std::uint64_t* words;
  HashTable::Bucket* home;
};

}  // namespace

int main() {
  io::Reader in;
  io::Writer out;
  auto left = in.read<std::size_t>();
  HashTable table(left, random_seed());
  static std::uint64_t words[knob::batch + most_words], answers[most_queries];
  static Query queries[most_queries];
  std::size_t answered = 0;
  const auto answer = [&](const Query& query) INLINED {
    const std::uint64_t is_read = query.words[0];
    answers[answered] = table.exchange(query.home, query.words[1], query.words[2], 1 - is_read);
    answered += is_read;
  };

  for (std::size_t held = 0; left > 0;) {
    in.read(words + held, knob::batch);
    const std::uint64_t *next = words, *const end = words + held + knob::batch;
    std::size_t count = 0;
    for (; count < left && next + most_words <= end; next += most_words - next[0], ++count) {
      queries[count] = {next, table.home(next[1])};
      __builtin_prefetch(queries[count].home);
      __builtin_prefetch(queries[count].home + 1);
      if (count >= knob::lookahead) answer(queries[count - knob::lookahead]);
    }
    for (std::size_t i = count - std::min<std::size_t>(count, knob::lookahead); i < count; ++i)
      answer(queries[i]);
    out.write(answers, std::exchange(answered, 0), '\n');
    left -= count;
    if (left > 0) held = std::copy(next, end, words) - words;
  }
}
