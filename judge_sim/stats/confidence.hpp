// An interval for a median that holds at every number of samples at once, so that it may be looked at after
// each one, and acted on as soon as it says enough.
//
// If m is the median, each sample falls above it like the toss of a fair coin. A gambler who stakes a fixed
// share of their wealth on "above" at each toss then gains nothing on average, and by Ville's inequality
// (1939) ever multiplies their wealth by 200 with a chance of at most 1 in 200. The same holds for "below",
// and for a fortune that is split among gamblers with different stakes (Robbins's method of mixtures, 1970).
// The interval is every m against which neither side has got that rich. See Waudby-Smith and Ramdas,
// "Estimating means of bounded random variables by betting" (2024), and Howard and Ramdas, "Sequential
// estimation of quantiles" (2022).
#pragma once

#include <cstddef>
#include <vector>

#include "model/ratio.hpp"

namespace pond {

constexpr size_t fewest_pairs_for_interval = 9;
constexpr size_t pairs_that_bear_an_outlier = 16;

// The median of at least one ratio, with its 99% interval. It assumes nothing about the shape of the noise.
Ratio estimate_ratio(std::vector<double> ratios);

}  // namespace pond
