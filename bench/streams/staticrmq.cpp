// A sparse table, read through an operator of its own.
#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

template <class T>
istream& operator>>(istream& in, vector<T>& values) {
  for (T& value : values) in >> value;
  return in;
}

int main() {
  ios::sync_with_stdio(false);
  cin.tie(nullptr);
  int n, queries;
  cin >> n >> queries;
  vector<vector<int>> least(20, vector<int>(n));
  cin >> least[0];
  for (int level = 1; level < 20; level++)
    for (int i = 0; i + (1 << level) <= n; i++)
      least[level][i] = min(least[level - 1][i], least[level - 1][i + (1 << (level - 1))]);
  while (queries--) {
    int left, right;
    cin >> left >> right;
    int level = __lg(right - left);
    cout << min(least[level][left], least[level][right - (1 << level)]) << '\n';
  }
}
