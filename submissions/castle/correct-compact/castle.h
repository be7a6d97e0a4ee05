#pragma once
#include <string>

#define HEIGHT 20
#define WIDTH 40

enum Cell { EMPTY, ROCK, WATER, CASTLE_1, CASTLE_2, SOLDIER_1, SOLDIER_2 };
typedef Cell Field[HEIGHT][WIDTH];

void defense(std::string board_file, std::string game_file);

bool inside(int y, int x);
void show(std::ostream& os, Field f, const int hp[], const int n[]);
void spawn(Field f, int team, int y, int x, int ys[], int xs[], int& n);
void take_turn(Field f, int team, int& y, int& x, int goal_y, int goal_x, int& goal_hp);
