// Parses a batch of queries, so that the tree's entries can be asked for before they are needed.
#include "common/io/early_start.hpp"
#include "common/io/reader.hpp"
#include "common/io/writer.hpp"
#include "point_add_range_sum/wide_tree.hpp"

namespace knob {
constexpr int batch = 1024;    // queries
constexpr int lookahead = 16;  // queries between asking for an entry and using it
}  // namespace knob

int main() {
  constexpr int index_bits = 19;  // for 500,000 values
  constexpr std::size_t batch = knob::batch, query_words = 3;
  io::Reader in;
  io::Writer out;
  const auto size = in.read<std::size_t>(), queries = in.read<std::size_t>();
  WideTree<index_bits> tree;
  const io::Pages<std::uint32_t> words(query_words * (batch + knob::lookahead));
  const io::Pages<std::uint64_t> answers(batch);
  for (std::size_t done = 0; done < size; done += query_words * batch) {
    const std::size_t count = std::min(size - done, query_words * batch);
    in.read(words.data(), count);
    tree.set_first_values(done, words.data(), count);
  }

  for (std::size_t done = 0; done < queries; done += batch) {
    const std::size_t count = query_words * std::min(queries - done, batch);
    in.read(words.data(), count);
    std::size_t answered = 0;
    for (const std::uint32_t* query = words.data(); query != &words[count]; query += query_words) {
      // The last word of an addition is no index, and its kind of 0 makes it one.
      const std::uint32_t* later = query + query_words * knob::lookahead;
      tree.prefetch(later[1] % (1 << index_bits));
      tree.prefetch(later[0] * later[2] % (1 << index_bits));
      if (query[0] == 0) {
        tree.add(query[1], query[2]);
      } else {
        answers[answered++] = tree.prefix(query[2]) - tree.prefix(query[1]);
      }
    }
    out.write(answers.data(), answered, '\n');
  }
}
