// Prefix sums, with every int made a long long.
#include <iostream>
#include <vector>
#define int long long
using namespace std;

signed main() {
  ios::sync_with_stdio(false);
  cin.tie(nullptr);
  int n, queries;
  cin >> n >> queries;
  vector<int> sums(n + 1);
  for (int i = 1; i <= n; i++) {
    cin >> sums[i];
    sums[i] += sums[i - 1];
  }
  while (queries--) {
    int left, right;
    cin >> left >> right;
    cout << sums[right] - sums[left] << "\n";
  }
}
