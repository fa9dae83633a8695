// A sparse table: level k holds the least of every 2^k neighbours.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
  int size = 0, queries = 0;
  if (std::scanf("%d %d", &size, &queries) != 2) return 1;
  std::vector<std::vector<int>> least(1, std::vector<int>(size));
  for (int& value : least[0])
    if (std::scanf("%d", &value) != 1) return 1;
  for (int half = 1; 2 * half <= size; half *= 2) {
    std::vector<int> level(size - 2 * half + 1);
    for (std::size_t i = 0; i < level.size(); ++i)
      level[i] = std::min(least.back()[i], least.back()[i + half]);
    least.push_back(std::move(level));
  }
  for (int begin = 0, end = 0; queries > 0 && std::scanf("%d %d", &begin, &end) == 2; --queries) {
    int level = 0;
    while (2 << level <= end - begin) ++level;
    std::printf("%d\n", std::min(least[level][begin], least[level][end - (1 << level)]));
  }
}
