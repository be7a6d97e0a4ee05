#ifndef CASTLE_H
#define CASTLE_H
#include <string>
using std::string;

const int kRows = 20;
const int kCols = 40;

void defense(string, string);
#endif
