// A Fenwick tree.
#include <cstdio>
#include <vector>

int main() {
  int size = 0, queries = 0;
  if (std::scanf("%d %d", &size, &queries) != 2) return 1;
  std::vector<long long> tree(size + 1);
  const auto add = [&](int index, int amount) {
    for (int i = index + 1; i <= size; i += i & -i) tree[i] += amount;
  };
  const auto prefix = [&](int end) {
    long long sum = 0;
    for (int i = end; i > 0; i -= i & -i) sum += tree[i];
    return sum;
  };
  for (int i = 0, value = 0; i < size && std::scanf("%d", &value) == 1; ++i) add(i, value);
  for (int kind = 0, x = 0, y = 0; queries > 0 && std::scanf("%d %d %d", &kind, &x, &y) == 3; --queries) {
    if (kind == 0) add(x, y);
    if (kind == 1) std::printf("%lld\n", prefix(y) - prefix(x));
  }
}
