// A Fenwick tree, with the streams as they come.
#include <iostream>
using namespace std;

int n;
long long tree[500005];

void add(int at, long long value) {
  for (at++; at <= n; at += at & -at) tree[at] += value;
}

long long sum_before(int at) {
  long long sum = 0;
  for (; at > 0; at -= at & -at) sum += tree[at];
  return sum;
}

int main() {
  int queries;
  cin >> n >> queries;
  for (int i = 0, value; i < n; i++) {
    cin >> value;
    add(i, value);
  }
  while (queries--) {
    int type, x, y;
    cin >> type >> x >> y;
    if (type == 0) add(x, y);
    if (type == 1) cout << sum_before(y) - sum_before(x) << "\n";
  }
}
