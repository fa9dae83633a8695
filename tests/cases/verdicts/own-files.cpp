// Does with its own stdin and stdout all that Linux allows. It prints "ok" through a mapping, and names on stderr
// whatever failed. Its input is "12345".
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#define NEED(condition) \
  if (!(condition)) return std::fputs(#condition, stderr), 1

int main() {
  for (const char* name : (const char*[]){"/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"}) {
    char text[8] = {};
    struct stat status;
    NEED(read(open(name, O_RDONLY), text, sizeof text) == 5 && std::strcmp(text, "12345") == 0);
    NEED(stat(name, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 5);
    NEED(access(name, R_OK) == 0);
    NEED(open(realpath(name, nullptr), O_RDONLY) >= 0);
  }
  int waiting = 0;
  NEED(ioctl(0, FIONREAD, &waiting) == 0 && waiting == 5 && !isatty(0));
  NEED(std::freopen(nullptr, "rb", stdin) && std::getchar() == '1');
  NEED(dup2(0, 20) == 20 && lseek(20, 0, SEEK_END) == 5);
  NEED(std::freopen("/dev/stdout", "w", stdout));
  NEED(write(open("/dev/null", O_WRONLY), "x", 1) == 1);
  NEED(std::fopen("/dev/urandom", "r") && std::fopen("/proc/self/status", "r"));
  NEED(access("input.txt", F_OK) != 0 && !std::fopen("input.txt", "r"));

  char target[256] = {};
  NEED(readlink("/proc/self/fd/1", target, sizeof target - 1) > 0);
  const int out = open(target, O_RDWR);
  const long far_past_the_limit = 1L << 31;
  NEED(posix_fallocate(out, 0, 4096) == 0 && ftruncate(out, far_past_the_limit) == 0);
  void* const pages = mmap(nullptr, far_past_the_limit, PROT_READ | PROT_WRITE, MAP_SHARED, out, 0);
  NEED(pages != MAP_FAILED);
  std::memcpy(pages, "ok\n", 3);
  NEED(truncate("/dev/stdout", 3) == 0);
}
