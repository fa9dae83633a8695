// A balanced tree, which no choice of keys slows down.
#include <cstdio>
#include <map>

int main() {
  int queries = 0, kind = 0;
  if (std::scanf("%d", &queries) != 1) return 1;
  std::map<long long, long long> values;
  for (long long key = 0; queries > 0 && std::scanf("%d %lld", &kind, &key) == 2; --queries) {
    if (kind == 0 && std::scanf("%lld", &values[key]) != 1) return 1;
    if (kind == 1) std::printf("%lld\n", values[key]);
  }
}
