// Disjoint sets, with the streams out of step with stdio.
#include <iostream>
using namespace std;

int parent[200005];

int root(int v) { return parent[v] == v ? v : parent[v] = root(parent[v]); }

int main() {
  ios::sync_with_stdio(false);
  cin.tie(nullptr);
  int n, queries;
  cin >> n >> queries;
  for (int v = 0; v < n; v++) parent[v] = v;
  while (queries--) {
    int type, u, v;
    cin >> type >> u >> v;
    u = root(u);
    v = root(v);
    if (type == 0) parent[u] = v;
    if (type == 1) cout << (u == v ? 1 : 0) << '\n';
  }
  return 0;
}
