#pragma once
#include <fstream>
#include <string>

void defense(std::string input, std::string output);

// these are in soldiers.cpp
bool is_open(char field[][40], int y, int x);
void spawn_left_army(char field[][40], int y, int x, int army[][2], int& size);
void spawn_right_army(char field[][40], int y, int x, int army[][2], int& size);
void left_army_turn(char field[][40], int army[][2], int size, int enemy_y, int enemy_x, int& enemy_hp);
void right_army_turn(char field[][40], int army[][2], int size, int enemy_y, int enemy_x, int& enemy_hp);
