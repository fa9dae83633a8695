// A segment tree of affine maps, with the streams out of step with stdio.
#include <iostream>
#include <vector>
using namespace std;

const long long modulus_p = 998244353;

struct Affine {
  long long a = 1, b = 0;

  Affine then(Affine next) const { return {next.a * a % modulus_p, (next.a * b + next.b) % modulus_p}; }
};

int main() {
  ios::sync_with_stdio(false);
  cin.tie(nullptr);
  int n, queries;
  cin >> n >> queries;
  vector<Affine> tree(n + n);
  for (int i = 0; i < n; i++) cin >> tree[n + i].a >> tree[n + i].b;
  for (int i = n - 1; i > 0; i--) tree[i] = tree[i + i].then(tree[i + i + 1]);
  while (queries--) {
    int type, x, y, z;
    cin >> type >> x >> y >> z;
    if (type == 0) {
      tree[x += n] = {y, z};
      while ((x /= 2) > 0) tree[x] = tree[x + x].then(tree[x + x + 1]);
      continue;
    }
    Affine front, back;
    for (x += n, y += n; x < y; x /= 2, y /= 2) {
      if (x % 2) front = front.then(tree[x++]);
      if (y % 2) back = tree[--y].then(back);
    }
    Affine whole = front.then(back);
    cout << (whole.a * z + whole.b) % modulus_p << '\n';
  }
}
