// Ancestors by jump pointers, with the streams out of step with stdio.
#include <iostream>
#include <utility>
using namespace std;

int parent[500005], jump[500005], depth[500005];

int main() {
  cin.tie(nullptr)->sync_with_stdio(false);
  int n, queries;
  cin >> n >> queries;
  for (int v = 1; v < n; v++) {
    cin >> parent[v];
    int up = parent[v], far = jump[up];
    depth[v] = depth[up] + 1;
    jump[v] = depth[up] - depth[far] == depth[far] - depth[jump[far]] ? jump[far] : up;
  }
  while (queries--) {
    int u, v;
    cin >> u >> v;
    if (depth[u] < depth[v]) swap(u, v);
    while (depth[u] > depth[v]) u = depth[jump[u]] >= depth[v] ? jump[u] : parent[u];
    while (u != v) {
      const int* step = jump[u] == jump[v] ? parent : jump;
      u = step[u];
      v = step[v];
    }
    cout << u << '\n';
  }
}
