// A Fenwick tree over an Euler tour, out of step with stdio and with endl.
#include <iostream>
#include <vector>
using namespace std;

vector<vector<int>> children;
vector<int> first, last;
vector<long long> tree;
int visited;

void visit_subtree(int v) {
  first[v] = visited++;
  for (int child : children[v]) visit_subtree(child);
  last[v] = visited;
}

void add(int at, long long value) {
  for (at++; at <= visited; at += at & -at) tree[at] += value;
}

long long sum_before(int at) { return at == 0 ? 0 : tree[at] + sum_before(at & (at - 1)); }

int main() {
  ios::sync_with_stdio(false);
  int n, queries;
  cin >> n >> queries;
  vector<int> values(n);
  for (int& value : values) cin >> value;
  children.resize(n);
  first.resize(n);
  last.resize(n);
  tree.resize(n + 1);
  for (int v = 1, parent; v < n; v++) {
    cin >> parent;
    children[parent].push_back(v);
  }
  visit_subtree(0);
  for (int v = 0; v < n; v++) add(first[v], values[v]);
  while (queries--) {
    int type, v, value;
    cin >> type >> v;
    if (type == 0) {
      cin >> value;
      add(first[v], value);
    } else {
      cout << sum_before(last[v]) - sum_before(first[v]) << endl;
    }
  }
}
