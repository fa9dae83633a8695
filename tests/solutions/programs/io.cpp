// Holds io::Reader and io::Writer against from_chars and to_chars, on every kind of stream.
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <charconv>
#include <functional>
#include <limits>
#include <vector>

#include "check.hpp"

namespace {
void* offered_buffers = nullptr;
}
#define getauxval(key) ((key) == 0x6b637564 ? std::uintptr_t(offered_buffers) : 0)
#include "common/io/reader.hpp"
#include "common/io/writer.hpp"

namespace {

using check::below;
using check::require;

constexpr std::size_t page = 4096;

enum class Stream { file, pipe, trickle, direct };

// A process has one Reader and one Writer.
pid_t start(const std::function<void()>& work) {
  const pid_t child = fork();
  if (child != 0) return child;
  work();
  std::_Exit(0);
}

void finish(pid_t child) {
  int status = 0;
  require(waitpid(child, &status, 0) == child && status == 0, "a child failed");
}

void send(int to, std::string_view text) {
  require(write(to, text.data(), text.size()) == ssize_t(text.size()), "write");
}

// Shared with children. The pages before and after it fault.
char* guarded(std::size_t size) {
  size = (size + page - 1) / page * page;
  char* all =
      static_cast<char*>(mmap(nullptr, size + 2 * page, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  require(mprotect(all + page, size, PROT_READ | PROT_WRITE) == 0, "mprotect");
  return all + page;
}

void with_input(Stream stream, std::string_view text, const std::function<void(io::Reader&)>& work) {
  finish(start([&] {
    io::DirectBuffers direct{};
    int ends[2] = {memfd_create("input", 0), -1};
    if (stream == Stream::file) {
      send(ends[0], text);
      lseek(ends[0], 0, SEEK_SET);
    } else if (stream == Stream::direct) {
      char* copy = guarded(text.size());
      direct = {40, copy, text.copy(copy, text.size()), nullptr, 0, 0};
      offered_buffers = &direct;
    } else {
      // Packets keep their sizes, so that reads end at seeded places.
      require((stream == Stream::pipe ? pipe(ends) : socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends)) == 0,
              "pipe");
      start([&] {
        close(ends[0]);
        for (std::size_t at = 0, size = 0; at < text.size(); at += size) {
          size = stream == Stream::pipe ? text.size() : 3 + below(at < 2000 ? 8 : 700);
          send(ends[1], text.substr(at, size));
        }
      });
      close(ends[1]);
    }
    dup2(ends[0], STDIN_FILENO);
    io::Reader in;
    work(in);
    require(in.at_end() && in.read<int>() == 0 && in.read_word().empty(), "there is more than was written");
  }));
}

// What goes past the capacity of a direct buffer follows through write().
std::string output_of(std::size_t direct_capacity, const std::function<void(io::Writer&)>& work) {
  const int file = memfd_create("output", 0);
  auto* direct = reinterpret_cast<io::DirectBuffers*>(guarded(page));
  *direct = {40, nullptr, 0, guarded(direct_capacity), direct_capacity, 0};
  finish(start([&] {
    dup2(file, STDOUT_FILENO);
    if (direct_capacity != 0) offered_buffers = direct;
    io::Writer out;
    work(out);
  }));
  std::string written(lseek(file, 0, SEEK_END), '\0');
  require(pread(file, written.data(), written.size(), 0) == ssize_t(written.size()), "pread");
  close(file);
  require(direct_capacity == 0 || direct->output_size > 0, "the direct buffer is empty");
  require(written.empty() || direct_capacity - direct->output_size < knob::write_bytes,
          "the direct buffer was not used");
  return std::string(direct->output, direct->output_size) + written;
}

// Any length, and often beside a multiple of a power of ten, where a quotient from a reciprocal would slip.
template <class T>
T any_number() {
  std::uint64_t unit = 1;
  for (std::size_t zeros = below(std::numeric_limits<T>::digits10 + 1); zeros > 0; --zeros) unit *= 10;
  const std::uint64_t any = std::make_unsigned_t<T>(check::engine()) >> below(8 * sizeof(T));
  switch (below(8)) {
    case 0: return T(std::uint64_t(std::numeric_limits<T>::max()) + below(3) - 1);
    case 1: return T(unit + below(3) - 1);
    case 2: return T(any / unit * unit + below(3) - 1);
    case 3: return T(std::make_unsigned_t<T>(check::engine()) / unit * unit + below(3) - 1);
    case 4: return T(-any);
    default: return T(any);
  }
}

template <class T>
std::string spelled(T value) {
  char text[24];
  return {text, std::to_chars(text, std::end(text), value).ptr};
}

template <class T>
void check_reading(Stream stream, std::size_t count, bool ends_with_page) {
  const std::string separators[] = {" ", " ", "\n", "\r\n", "\t", "  \r\n\r\n", std::string(70, ' ')};
  std::string text;
  std::vector<T> expected(count);
  for (T& value : expected) {
    const std::string word = spelled(any_number<T>());
    std::from_chars(word.data(), word.data() + word.size(), value);
    if (!text.empty())
      text += below(3000) == 0 ? std::string(20'000, '\n') : separators[below(std::size(separators))];
    text += word;
  }
  if (ends_with_page) text.insert(0, -text.size() % page, ' ');
  if (!ends_with_page && below(2) == 0) text += "\r\n";
  with_input(stream, text, [&](io::Reader& in) {
    for (std::size_t at = 0; at < count;) {
      const std::size_t size = std::min(count - at, below(2) == 0 ? below(20) : below(2000));
      std::vector<T> values(size + 1, 77);
      in.read(values.data(), size);
      require(std::equal(values.begin(), values.end() - 1, expected.begin() + at), "a batch differs");
      require(values.back() == 77, "a batch overran its array");
      at += size;
      if (at < count) require(in.read<T>() == expected[at++], "a number differs");
    }
  });
}

template <class T>
void check_writing(std::size_t direct_capacity) {
  std::vector<std::vector<T>> lines(60);
  std::string expected;
  for (auto& line : lines) {
    line.resize(below(2) == 0 ? below(20) : below(3000));
    for (T& value : line) expected += spelled(value = any_number<T>()) + ' ';
    if (!line.empty()) expected.pop_back();
    expected += '\n';
    for (const T value : line) expected += spelled(value) + ',';
  }
  const std::string long_text(3 * knob::write_bytes, 'x');
  const std::string written = output_of(direct_capacity, [&](io::Writer& out) {
    for (const auto& line : lines) {
      out.write_line(line.data(), line.size());
      if (line.size() % 4 == 0) out.flush();
      for (const T value : line) out.write(value, ',');
    }
    out.write(long_text);
  });
  require(written == expected + long_text, "the output differs");
}

void check_padded_lines(std::size_t direct_capacity) {
  check::context = "padded lines";
  constexpr std::uint32_t bound = 1'000'000'000;
  std::vector<std::vector<std::uint32_t>> lines{{}, {bound - 1}};
  for (int i = 0; i < 100; ++i) {
    for (auto& value : lines.emplace_back(below(2) == 0 ? below(20) : below(3000)))
      value = any_number<std::uint32_t>() % bound;
  }
  std::string expected;
  for (const auto& line : lines) {
    for (const auto value : line)
      expected += std::string(9 - spelled(value).size(), ' ') + spelled(value) + ' ';
    if (!line.empty()) expected.pop_back();
    expected += '\n';
  }
  const std::string written = output_of(direct_capacity, [&](io::Writer& out) {
    for (const auto& line : lines) out.write_padded_line(line.data(), line.size());
  });
  require(written == expected, "the output differs");
}

template <class T>
void check_type(const std::string& name) {
  for (const Stream stream : {Stream::file, Stream::pipe, Stream::trickle, Stream::direct}) {
    for (const std::size_t count : {0, 1, 3, 9, 300, 20'000}) {
      check::context = "reading " + spelled(count) + " of " + name + " from stream " + spelled(int(stream));
      check_reading<T>(stream, count, false);
      check_reading<T>(stream, count, true);
    }
  }
  check::context = "writing " + name;
  for (const std::size_t direct_capacity : {0 * page, 30 * page, 4000 * page})
    check_writing<T>(direct_capacity);
}

void check_words(Stream stream) {
  check::context = "words from stream " + spelled(int(stream));
  const std::string long_word(150'000, 'w');
  std::string densest;
  for (int i = 0; i < 10'000; ++i) densest += " 7";
  with_input(stream,
             "\xEF\xBB\xBF"
             "12 汉字\r\n" +
                 long_word + " a-b 5 -007 +8" + densest + " " + long_word,
             [&](io::Reader& in) {
               require(in.read<int>() == 12, "the number after a byte-order mark");
               require(in.read_word() == "汉字", "UTF-8");
               require(!in.at_end() && in.read_word() == long_word, "a word of many pieces");
               require(in.read_word() == "a-b" && in.read<int>() == 5, "a number after a word with a dash");
               require(in.read<long>() == -7 && in.read<long>() == 8, "signs and leading zeros");
               std::vector<int> sevens(10'000);
               in.read(sevens.data(), sevens.size());
               require(sevens == std::vector<int>(10'000, 7), "the densest text");
               require(in.read_word() == long_word, "a word after an array");
             });
}

}  // namespace

int main() {
  check_type<std::uint32_t>("uint32");
  check_type<std::int32_t>("int32");
  check_type<std::uint64_t>("uint64");
  check_type<std::int64_t>("int64");
  for (const Stream stream : {Stream::file, Stream::pipe, Stream::trickle, Stream::direct})
    check_words(stream);
  for (const std::size_t direct_capacity : {0 * page, 30 * page}) check_padded_lines(direct_capacity);
  std::puts("ok");
}
