#include "common/drivers/sort_driver.hpp"

POND_DRIVER(SortDriver)
