// castle.h
#ifndef _CASTLE_H_
#define _CASTLE_H_
#include <cmath>
#include <fstream>
#include <iomanip>
#include <string>
using namespace std;

void defense(string inputFile, string outputFile);
#endif
