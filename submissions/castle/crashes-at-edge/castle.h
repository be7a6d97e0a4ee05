#ifndef CASTLE_H_INCLUDED
#define CASTLE_H_INCLUDED

#include <string>

constexpr int NUM_ROWS = 20;
constexpr int NUM_COLUMNS = 2 * NUM_ROWS;
using Board = std::string[NUM_ROWS][NUM_COLUMNS];

void defense(std::string input, std::string output);

#endif // CASTLE_H_INCLUDED
