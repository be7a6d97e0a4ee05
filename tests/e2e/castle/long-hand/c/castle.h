// castle.h -- interface for the castle game
#ifndef CASTLE_H_
#define CASTLE_H_

#include <string>
using std::string;

void defense(string inputName, string outputName);

#endif
