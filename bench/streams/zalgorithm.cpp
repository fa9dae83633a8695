// The Z algorithm, with the streams as they come.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
  string text;
  cin >> text;
  int n = text.size();
  vector<int> z(n);
  for (int i = 1, left = 0, right = 0; i < n; i++) {
    if (i < right) z[i] = min(right - i, z[i - left]);
    while (i + z[i] < n && text[z[i]] == text[i + z[i]]) z[i]++;
    if (i + z[i] > right) left = i, right = i + z[i];
  }
  z[0] = n;
  for (int i = 0; i < n; i++) cout << z[i] << " \n"[i == n - 1];
}
