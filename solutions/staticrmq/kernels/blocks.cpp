// Parses, answers and prints a batch of ranges at a time.
#include "common/io/early_start.hpp"
#include "common/io/reader.hpp"
#include "common/io/writer.hpp"
#include "common/ranges/minimum.hpp"

int main() {
  constexpr std::size_t batch = ranges::Minimum::most_at_once;
  io::Reader in;
  io::Writer out;
  const auto size = in.read<std::size_t>(), queries = in.read<std::size_t>();
  ranges::Minimum minimum(size);
  in.read(minimum.values(), size);
  minimum.prepare();
  const io::Pages<std::uint32_t> bounds(2 * batch), answers(batch);
  for (std::size_t done = 0; done < queries; done += batch) {
    const std::size_t count = std::min(queries - done, batch);
    in.read(bounds.data(), 2 * count);
    minimum.find(bounds.data(), count, answers.data());
    out.write(answers.data(), count, '\n');
  }
}
