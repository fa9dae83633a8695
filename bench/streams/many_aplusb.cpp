// Sums of pairs, with endl.
#include <iostream>
using namespace std;

int main() {
  int pairs;
  cin >> pairs;
  while (pairs--) {
    long long a, b;
    cin >> a >> b;
    cout << a + b << endl;
  }
}
