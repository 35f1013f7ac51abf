// EAN-13, the barcode of retail goods: twelve digits and a check digit.
#pragma once

enum { EAN_DIGITS = 13, EAN_MODULES = 95 };

/// The check digit of the first twelve digits.
char ean_check_digit(const char *digits);

/// Writes the symbol from left to right as `1` for a dark module and `0` for a light one.
/// With NULL for the digits, only the guard bars are dark.
void ean_encode(const char *digits, char modules[EAN_MODULES + 1]);

/// The module at which the bars of a digit start. The digit at place 0 has none, and is printed
/// in the margin, so its module is negative.
int ean_digit_start(int place);
