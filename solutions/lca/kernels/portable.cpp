// Heavy paths: the vertex whose path starts later climbs to the path above, until both are on one.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
  int size = 0, queries = 0;
  if (std::scanf("%d %d", &size, &queries) != 2) return 1;
  std::vector<int> parent(size), weight(size, 1), top(size);
  for (int v = 1; v < size; ++v)
    if (std::scanf("%d", &parent[v]) != 1) return 1;
  for (int v = size - 1; v > 0; --v) weight[parent[v]] += weight[v];
  for (int v = 1; v < size; ++v) top[v] = 2 * weight[v] > weight[parent[v]] ? top[parent[v]] : v;
  for (int u = 0, v = 0; queries > 0 && std::scanf("%d %d", &u, &v) == 2; --queries) {
    while (top[u] != top[v]) {
      if (top[u] < top[v]) std::swap(u, v);
      u = parent[top[u]];
    }
    std::printf("%d\n", std::min(u, v));
  }
}
