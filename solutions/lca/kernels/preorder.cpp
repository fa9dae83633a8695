// In a preorder, the vertices after u and up to v all descend from the lowest common ancestor, and one is its
// child. An ancestor has a smaller number than its descendants, so the answer is the least of their parents.
#include "lca/preorder.hpp"

#include "common/io/early_start.hpp"
#include "common/io/reader.hpp"
#include "common/io/writer.hpp"
#include "common/ranges/minimum.hpp"

int main() {
  constexpr std::size_t batch = ranges::Minimum::most_at_once;
  io::Reader in;
  io::Writer out;
  const auto size = in.read<std::size_t>(), queries = in.read<std::size_t>();
  const io::Pages<std::uint32_t> parent(size), place(size);
  in.read(parent.data() + 1, size - 1);
  find_preorder(parent.data(), size, place.data());
  ranges::Minimum least_parent(size);  // entry i is of the vertex at place i + 1
  for (std::size_t vertex = 1; vertex < size; ++vertex)
    least_parent.values()[place[vertex] - 1] = parent[vertex];
  least_parent.prepare();

  const io::Pages<std::uint32_t> pairs(2 * batch), answers(batch);
  for (std::size_t done = 0; done < queries; done += batch) {
    const std::size_t count = std::min(queries - done, batch);
    in.read(pairs.data(), 2 * count);
    for (std::size_t i = 0; i < 2 * count; ++i) pairs[i] = place[pairs[i]];
    for (std::size_t i = 0; i < 2 * count; i += 8) {  // each pair in rising order
      const __m256i places = avx2::load(&pairs[i]),
                    partners = _mm256_shuffle_epi32(places, _MM_SHUFFLE(2, 3, 0, 1));
      avx2::store(&pairs[i], _mm256_blend_epi32(_mm256_min_epu32(places, partners),
                                                _mm256_max_epu32(places, partners), 0xAA));
    }
    least_parent.find(pairs.data(), count, answers.data());
    out.write(answers.data(), count, '\n');
  }
}
