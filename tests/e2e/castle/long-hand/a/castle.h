#ifndef CASTLE_H
#define CASTLE_H
#include <string>
using namespace std;

void defense(string input, string output);

#endif
