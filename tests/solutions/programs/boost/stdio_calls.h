// One call of stdio, drawn by chance. All that it returns and stores is printed. This is C and C++11.
#pragma once

#include "inputs.h"

static char word[longest_word];

static void scan_by_chance(void) {
  static const char* const run_time_formats[] = {"%d",    "%d %d", " %d\n%d\n", "%i%d",
                                                 "%d,%d", "%3d%d", "%x",        "%d%n"};
  int a = 1, b = 2, result = 0;
  unsigned u = 3;
  long long wide = 4;
  unsigned long long widest = 5;
  size_t size = 6;
  double real = 7;
  char c = '8';
  strcpy(word, "none");
  switch (below(20)) {
    case 0: result = scanf("%d", &a); break;
    case 1: result = scanf("%d %d\n", &a, &b); break;
    case 2: result = scanf("%u%lld", &u, &wide); break;
    case 3: result = scanf("%llu %zu", &widest, &size); break;
    case 4: result = scanf("%s", word); break;
    case 5: result = scanf("%d%s ", &a, word); break;
    case 6: result = scanf("%c", &c); break;
    case 7: result = scanf(" %c%lld", &c, &wide); break;
    case 8: result = scanf("%d%c", &a, &c); break;
    case 9: result = scanf("%lf %d", &real, &a); break;
    case 10: result = scanf("%5s%*d", word); break;
    case 11: result = scanf("%99[^\n]", word); break;
    case 12: result = scanf(run_time_formats[below(8)], &a, &b); break;
    case 13: result = getchar(); break;
    case 14: result = ungetc(below(2) ? getc(stdin) : '5', stdin); break;
    case 15: result = fgets(word, 20, stdin) != NULL; break;
    case 16: result = fscanf(stdin, "%lld", &wide); break;
    case 17: result = scanf("\n"); break;
    case 18: result = (int)fread(word, 1, 3, stdin); break;
    default: result = fgetc(stdin);
  }
  printf("%d: %d %d %u %lld %llu %zu %c [%s] %d\n", result, a, b, u, wide, widest, size, c, word,
         feof(stdin));
  if (real != 7) printf("%a\n", real);
}

static void print_by_chance(void) {
  static const char* const run_time_formats[] = {"%d", "<%u>", "%5d|", "%-4d|", "%x", "%d%%", "%hd", "none"};
  const unsigned long long value = any_number();
  const char* volatile no_text = NULL;
  int result = 0;
  switch (below(12)) {
    case 0: result = printf("%d %u", (int)value, (unsigned)value); break;
    case 1: result = printf("%lld,%llu%c", (long long)value, value, (int)value); break;
    case 2: result = printf("%ld %lu %zu", (long)value, (unsigned long)value, (size_t)value); break;
    case 3: result = printf("%d %d %u", (short)value, (signed char)value, (short)value); break;
    case 4: result = printf("%d %.3f %s", (int)value, (double)value, "x"); break;
    case 5: result = printf(run_time_formats[below(8)], (int)value); break;
    case 6: result = printf("Case #%d: %s%s.", (int)value, "", no_text); break;
    case 7: result = puts(below(2) ? "" : "Yes"); break;
    case 8: result = putchar((int)value); break;
    case 9: result = fprintf(stdout, "%lld", (long long)value); break;
    case 10: result = fputc((int)value, stdout) + putc('!', stdout); break;
    default: result = fputs("text", stdout);
  }
  printf(" %d\n", result);
}
