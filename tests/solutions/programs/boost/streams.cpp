// streams SEED MODE: prints what a chain of calls makes of its input. It is built with and without
// common/boost/, and both must print the same. MODE is one of:
//   mixed     the streams and stdio in turn
//   unsynced  the streams alone, after sync_with_stdio(false)
//   raw       those, stdio and write() in turn, so that the output shows when each buffer is emptied
//   direct    the same in step with stdio
#include <unistd.h>

#include <iomanip>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "stdio_calls.h"

using std::cin;
using std::cout;

struct Point {
  int x = 1;
  long long y = 2;
};

std::istream& operator>>(std::istream& in, Point& point) { return in >> point.x >> point.y; }
std::ostream& operator<<(std::ostream& out, const Point& point) { return out << point.x << ',' << point.y; }

template <class T>
void echo(T value) {
  try {
    cin >> value;
  } catch (const std::exception&) {
    cout << "thrown ";
  }
  cout << value << ' ' << cin.rdstate() << ' ' << cin.width() << '\n';
}

void change_input_state() {
  switch (below(12)) {
    case 0: cin >> std::hex; break;
    case 1: cin >> std::noskipws; break;
    case 2: cin >> std::setw(3); break;
    case 3: cin.unsetf(std::ios::basefield); break;
    case 4: cin.tie(below(2) ? &cout : nullptr); break;
    default: cin >> std::dec >> std::skipws;
  }
}

void read_by_chance() {
  if (below(8) != 0) cin.clear();
  if (cin.good() && below(8) == 0) cin.exceptions(below(2) ? std::ios::failbit : std::ios::eofbit);
  switch (below(12)) {
    case 0: echo(7); break;
    case 1: echo(7U); break;
    case 2: echo(7L); break;
    case 3: echo(7UL); break;
    case 4: echo(7LL); break;
    case 5: echo(7ULL); break;
    case 6: echo('7'); break;
    case 7: echo(std::string("seven")); break;
    case 8: echo(Point()); break;
    case 9: echo(7.5); break;
    case 10: echo(short{7}); break;
    default: change_input_state();
  }
  cin.exceptions(std::ios::goodbit);
  std::string line;
  if (below(30) == 0 && getline(cin, line)) {
    std::istringstream in(line);
    std::ostringstream out(std::string(60, '.'));
    for (int value = 0; in >> value;) out << value << std::endl;
    cout << out.str() << in.rdstate();
  }
  if (below(10) == 0) cout << cin.get() << ' ' << cin.gcount();
}

void write_by_chance() {
  const unsigned long long value = any_number();
  switch (below(24)) {
    case 0: cout << std::hex; break;
    case 1: cout << std::oct << std::showbase; break;
    case 2: cout << std::showpos; break;
    case 3: cout << std::setw(24) << std::setfill('_'); break;
    case 4: cout << std::left << std::setw(3); break;
    case 5: cout << static_cast<const char*>(nullptr); break;
    case 6: cout << (below(20) == 0 ? std::unitbuf : std::nounitbuf); break;
    default: cout.flags(std::ios::dec);
  }
  switch (below(9)) {
    case 0: cout << static_cast<int>(value); break;
    case 1: cout << static_cast<unsigned>(value); break;
    case 2: cout << static_cast<long long>(value); break;
    case 3: cout << value; break;
    case 4: cout << static_cast<char>(value) << (value > 9); break;
    case 5: cout << std::string(below(50) ? below(9) : below(3000), 's'); break;
    case 6: cout << static_cast<long>(value) << static_cast<short>(value); break;
    case 7: cout << "text"; break;
    default:
      cout << (below(8) == 0 ? std::endl<char, std::char_traits<char>>
                             : std::ends<char, std::char_traits<char>>);
  }
  cout.clear();
}

// Objects of all sizes come and go, and keep what was stored in them.
void churn_the_heap() {
  static std::map<unsigned, std::vector<unsigned char>> kept;
  auto& bytes = kept[below(2000)];
  unsigned sum = 0;
  for (const unsigned char byte : bytes) sum += byte;
  const unsigned size = below(below(20) ? 300 : 9000);
  std::vector<unsigned char>(size, static_cast<unsigned char>(draw())).swap(bytes);
  cout << sum << ' ' << reinterpret_cast<size_t>(bytes.data()) % 16;
#if __cplusplus >= 201703L
  struct alignas(64) Line {
    char bytes[64];
  };
  if (reinterpret_cast<size_t>(std::vector<Line>(1).data()) % alignof(Line) != 0) abort();
#endif
}

int main(int, char** argv) {
  state = strtoull(argv[1], nullptr, 10);
  const std::string mode = argv[2];
  if (mode == "unsynced" || mode == "raw") std::ios::sync_with_stdio(false);
  for (int calls_at_the_end = 0; calls_at_the_end < 50; calls_at_the_end += cin.eof()) {
    read_by_chance();
    write_by_chance();
    if (below(4) == 0) churn_the_heap();
    if (mode == "unsynced" || below(4) != 0) continue;
    scan_by_chance();
    print_by_chance();
    if (mode != "mixed" && below(10) == 0 && write(STDOUT_FILENO, "|", 1) != 1) return 1;
  }
}
