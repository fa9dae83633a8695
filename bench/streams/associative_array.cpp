// A std::map, with the streams out of step with stdio.
#include <iostream>
#include <map>
using namespace std;

int main() {
  ios::sync_with_stdio(false);
  cin.tie(nullptr);
  int queries;
  cin >> queries;
  map<long long, long long> values;
  while (queries--) {
    long long type, key;
    cin >> type >> key;
    if (type == 0) cin >> values[key];
    if (type == 1) cout << (values.count(key) ? values[key] : 0) << '\n';
  }
  return 0;
}
