#include "ean13.h"

#include <stdbool.h>
#include <string.h>

enum { DIGIT_MODULES = 7, HALF = 6 };

/// Set A. Set C is its negative, and set B is set C backwards.
static const char *const PATTERNS[] = {"0001101", "0011001", "0010011", "0111101", "0100011",
                                       "0110001", "0101111", "0111011", "0110111", "0001011"};

/// The first digit is told by the sets in which the next six are written.
static const char *const LEFT_SETS[] = {"AAAAAA", "AABABB", "AABBAB", "AABBBA", "ABAABB",
                                        "ABBAAB", "ABBBAA", "ABABAB", "ABABBA", "ABBABA"};

char ean_check_digit(const char *digits) {
    int sum = 0;
    for (int place = 0; place < EAN_DIGITS - 1; place++) {
        sum += (digits[place] - '0') * (place % 2 == 0 ? 1 : 3);
    }
    return (char)('0' + (10 - sum % 10) % 10);
}

int ean_digit_start(int place) {
    if (place == 0) {
        return -DIGIT_MODULES - 1;
    }
    int guards = place <= HALF ? 3 : 3 + 5;
    return guards + (place - 1) * DIGIT_MODULES;
}

void ean_encode(const char *digits, char modules[EAN_MODULES + 1]) {
    static const int GUARD_BARS[] = {0, 2, 46, 48, 92, 94};
    memset(modules, '0', EAN_MODULES);
    modules[EAN_MODULES] = '\0';
    for (size_t i = 0; i < sizeof GUARD_BARS / sizeof *GUARD_BARS; i++) {
        modules[GUARD_BARS[i]] = '1';
    }
    for (int place = 1; digits && place < EAN_DIGITS; place++) {
        const char *pattern = PATTERNS[digits[place] - '0'];
        int set = place <= HALF ? LEFT_SETS[digits[0] - '0'][place - 1] : 'C';
        for (int i = 0; i < DIGIT_MODULES; i++) {
            bool is_dark = pattern[set == 'B' ? DIGIT_MODULES - 1 - i : i] == '1';
            modules[ean_digit_start(place) + i] = is_dark == (set == 'A') ? '1' : '0';
        }
    }
}
