// A depth-first order of a tree, with no search.
#pragma once

#include <cstdint>

// Every vertex but 0 has a parent with a smaller number. `place` starts as zeros, and ends as each vertex's
// place in a preorder.
inline void find_preorder(const std::uint32_t* parent, std::uint32_t size, std::uint32_t* place) {
  // Children first: an entry counts the descendants seen so far, and then becomes the distance from the
  // parent.
  for (std::uint32_t vertex = size - 1; vertex > 0; --vertex) {
    const std::uint32_t descendants = place[vertex], distance = place[parent[vertex]] + 1;
    place[vertex] = distance;
    place[parent[vertex]] = distance + descendants;
  }
  place[0] = 0;
  for (std::uint32_t vertex = 1; vertex < size; ++vertex) place[vertex] += place[parent[vertex]];
}
