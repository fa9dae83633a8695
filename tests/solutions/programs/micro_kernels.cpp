// Holds each small kernel of the Library Checker solutions, alone, against its plain form.
#include <map>
#include <numeric>
#include <vector>

#include "associative_array/hash_table.hpp"
#include "check.hpp"
#include "common/io/columns.hpp"
#include "common/io/records.hpp"
#include "common/ranges/minimum.hpp"
#include "lca/preorder.hpp"
#include "many_aplusb/carries.hpp"
#include "point_add_range_sum/wide_tree.hpp"

namespace {

using check::below;
using check::require;

std::uint32_t any_length_below(std::uint64_t bound) { return below(bound) >> below(32); }

void check_pipeline() {
  check::context = "the pipeline";
  for (std::ptrdiff_t count = 1; count < 6; ++count) {
    std::ptrdiff_t started = 0, finished = 0;
    avx2::pipeline(
        count, [&](std::ptrdiff_t i) { return 10 * i + started++; }, [](std::ptrdiff_t x) { return -x; },
        [&](std::ptrdiff_t i, std::ptrdiff_t x) {
          require(i == finished++ && x == -11 * i, "a step differs");
        });
    require(started == count && finished == count, "a step is missing or extra");
  }
}

// Arrays that share the huge page, those that no longer fit it, and those with pages of their own.
void check_pages() {
  check::context = "pages";
  std::vector<std::unique_ptr<io::Pages<char>>> arrays;
  for (const std::size_t size : {0, 100, 20'000, 1'000'000, 70'001, 900'000, 400'000, 3'000'000, 20'000}) {
    char* data = arrays.emplace_back(std::make_unique<io::Pages<char>>(size))->data();
    require(std::uintptr_t(data) % 64 == 0, "an array does not start a line");
    require(std::count(data, data + size, 0) == std::ptrdiff_t(size), "an array overlaps an earlier one");
    std::fill_n(data, size, 1);
  }
}

// Lines have from no number to the most, and some numbers have leading zeros.
template <class T>
void check_line_parser() {
  check::context = "the line parser";
  constexpr std::size_t count = 20'000, line_bytes = 64;
  std::vector<T> expected(count), found(count + io::lanes<T>);
  std::vector<std::uint64_t> ends(count * 3);
  std::string text(line_bytes, ' ');
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t bits = below(20) == 0 ? 1U << 31 : any_length_below(1ULL << 32);
    const bool is_dense = i % 1000 < 100;
    expected[i] = is_dense ? below(10) : T(below(2) == 0 ? bits : -bits);
    if (!is_dense && below(9) == 0)
      text += std::string(below(130), ' ') + std::string(expected[i] > 0 ? below(9) : 0, '0');
    text += std::to_string(expected[i]);
    ends[text.size() / line_bytes] |= 1ULL << text.size() % line_bytes;
    text += " \n\t"[below(3)];
  }
  text.resize(text.size() + line_bytes, ' ');
  io::LineParser<T> parser(found.data());
  for (std::size_t line = 1; line < text.size() / line_bytes; ++line)
    parser.add(&text[line * line_bytes], ends[line]);
  parser.store_pending();
  require(parser.end() == &found[count], "the count differs");
  require(std::equal(expected.begin(), expected.end(), found.begin()), "a number differs");
}

void check_format_columns() {
  check::context = "format_columns";
  std::vector<std::uint32_t> values;
  for (std::uint32_t unit = 1; unit < 1'000'000'000; unit *= 10)
    for (std::uint32_t digit = 1; digit <= 9; ++digit)
      values.insert(values.end(), {digit * unit, (digit + 1) * unit - 1});
  while (values.size() < 4000) values.push_back(any_length_below(1'000'000'000));
  std::string expected, found(values.size() * io::column_bytes + 1, '#');
  for (const std::uint32_t value : values)
    expected += std::string(9 - std::to_string(value).size(), ' ') + std::to_string(value) + ' ';
  io::format_columns(values.data(), values.size(), found.data());
  require(found == expected + '#', "the text differs");
}

void check_carry_digits() {
  check::context = "carry_digits";
  for (int round = 0; round < 20'000; ++round) {
    alignas(32) unsigned char places[32] = {}, found[32];
    const std::size_t percent_nines = 70 + below(31);  // which pass a carry on
    for (int i = 9; i < 32; ++i) places[i] = below(100) < percent_nines ? 9 : below(19);
    avx2::store(found, carry_digits(avx2::load(places)));
    for (int i = 31, carry = 0; i >= 0; carry = (places[i] + carry) / 10, --i)
      require(found[i] == (places[i] + carry) % 10, "a digit differs");
  }
}

void check_range_minimum(std::uint32_t size) {
  check::context = "the minimum in " + std::to_string(size) + " values";
  ranges::Minimum minimum(size);
  ranges::Value* values = minimum.values();
  std::generate_n(values, size, [] { return ranges::Value(check::engine()); });
  minimum.prepare();
  for (std::uint32_t begin = 0; begin < size; ++begin) {
    std::vector<std::uint32_t> bounds, found(size - begin), expected(size - begin);
    for (std::uint32_t end = begin + 1; end <= size; ++end) bounds.insert(bounds.end(), {begin, end});
    minimum.find(bounds.data(), found.size(), found.data());
    std::partial_sum(values + begin, values + size, expected.begin(),
                     [](ranges::Value a, ranges::Value b) { return std::min(a, b); });
    require(found == expected, "it differs");
  }
}

template <int IndexBits>
void check_wide_tree() {
  check::context = "the wide tree of " + std::to_string(IndexBits) + " bits";
  constexpr std::size_t size = (1 << IndexBits) - 1;
  std::vector<std::uint32_t> first(size);
  for (std::uint32_t& value : first) value = check::engine();
  WideTree<IndexBits> tree;
  tree.set_first_values(0, first.data(), size / 3);
  tree.set_first_values(size / 3, &first[size / 3], size - size / 3);
  std::vector<std::uint64_t> values(first.begin(), first.end());
  for (int i = 0; i < 1000; ++i) {
    const std::size_t index = below(size), amount = below(1ULL << 40);
    tree.add(index, amount);
    values[index] += amount;
  }
  for (std::uint64_t end = 0, sum = 0; end <= size; sum += end < size ? values[end] : 0, ++end)
    require(tree.prefix(end) == sum, "a prefix differs");
}

// Each subtree must be one stretch of places, which its root starts.
void check_preorder(std::uint32_t size, std::uint32_t reach) {
  check::context = "the preorder";
  std::vector<std::uint32_t> parent(size), place(size), weight(size, 1), sorted(size);
  for (std::uint32_t v = 1; v < size; ++v) parent[v] = v - 1 - below(std::min(v, reach));
  for (std::uint32_t v = size - 1; v > 0; --v) weight[parent[v]] += weight[v];
  find_preorder(parent.data(), size, place.data());
  for (std::uint32_t v = 1; v < size; ++v) {
    const std::uint32_t above = parent[v];
    require(place[above] < place[v] && place[v] + weight[v] <= place[above] + weight[above],
            "a subtree is torn");
  }
  std::iota(sorted.begin(), sorted.end(), 0);
  std::sort(place.begin(), place.end());
  require(place == sorted, "two vertices share a place");
}

// Small tables fill up, so that probing goes past their last bucket.
void check_hash_table(std::size_t most_keys) {
  check::context = "the hash table";
  HashTable table(most_keys, check::engine());
  std::map<std::uint64_t, std::uint64_t> expected;
  const std::size_t shift = below(50);
  for (std::size_t i = 0; i < 8 * most_keys; ++i) {
    const std::uint64_t is_write = below(2), key = below(is_write ? most_keys : 4 * most_keys) << shift;
    const std::uint64_t value = below(4) == 0 ? 0 : check::engine();
    require(table.exchange(table.home(key), key, value, is_write) == expected[key], "a value differs");
    if (is_write) expected[key] = value;
  }
}

// Keys that defeat fixed hashes must spread, and differently for another seed.
void check_spread(std::uint64_t stride) {
  check::context = "multiples of " + std::to_string(stride);
  constexpr int keys = 4000;
  const HashTable table(keys, 1), other(keys, 2);
  std::map<const HashTable::Bucket*, int> load;
  int unmoved = 0;
  for (std::uint64_t key = 0; key < keys * stride; key += stride) {
    require(++load[table.home(key)] < 20, "a bucket is crowded");
    unmoved += table.home(key) - table.home(0) == other.home(key) - other.home(0);
  }
  require(unmoved < keys / 100, "the seed hardly matters");
}

}  // namespace

int main() {
  check_pipeline();
  check_pages();
  check_line_parser<std::uint32_t>();
  check_line_parser<std::int32_t>();
  check_format_columns();
  check_carry_digits();
  for (const std::uint32_t size : {1, 2, 31, 32, 33, 64, 96, 127, 128, 300, 1030}) check_range_minimum(size);
  check_wide_tree<6>();
  check_wide_tree<11>();
  check_wide_tree<19>();
  for (const std::uint32_t reach : {1, 2, 30, 1000}) check_preorder(1000, reach);
  for (int round = 0; round < 300; ++round) check_hash_table(1 + below(round < 290 ? 20 : 2000));
  for (const std::uint64_t stride : {1ULL, 172'933ULL, 1ULL << 39, (1ULL << 32) + 1}) check_spread(stride);
  std::puts("ok");
}
