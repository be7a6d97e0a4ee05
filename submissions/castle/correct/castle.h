#ifndef CASTLE_H
#define CASTLE_H

#include <string>
using namespace std;

// Reads the board in the file input and writes the whole game to the file output.
void defense(string input, string output);

#endif
