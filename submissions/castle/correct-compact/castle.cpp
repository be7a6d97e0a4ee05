/* Loads a board and plays the game. */
#include <fstream>
#include "castle.h"

void defense(std::string board_file, std::string game_file)
{
  const std::string oops = "Error: during loading, one of the castles was ";
  std::ifstream is(board_file);
  std::ofstream os(game_file);
  Field f = {};
  int cy[2] = {-1, -1}, cx[2] = {-1, -1}, hp[2], most;

  std::string key;
  while (is >> key && key != "C1H") {
    int y, x;
    is >> y;
    is.ignore();
    is >> x;
    if (key[0] != 'C') {
      if (inside(y, x) && f[y][x] == EMPTY) f[y][x] = key == "Rock" ? ROCK : WATER;
      continue;
    }
    if (!inside(y, x)) { os << oops << "off the board."; return; }
    if (f[y][x] != EMPTY) { os << oops << "placed on a covered cell."; return; }
    int team = key[1] - '1';
    f[y][x] = team ? CASTLE_2 : CASTLE_1;
    cy[team] = y;
    cx[team] = x;
  }
  is >> hp[0] >> key >> hp[1] >> key >> most;
  if (cy[0] < 0 || cy[1] < 0) { os << oops << "missing from the input file."; return; }

  int ys[2][5], xs[2][5], n[2] = {0, 0};
  show(os, f, hp, n);
  for (int step = 1; step <= 1000 && hp[0] && hp[1]; ++step) {
    for (int t = 0; t < 2; ++t)
      if (n[t] < most) spawn(f, t, cy[t], cx[t], ys[t], xs[t], n[t]);
    for (int t = 0; t < 2; ++t)
      for (int i = 0; i < n[t]; ++i) take_turn(f, t, ys[t][i], xs[t][i], cy[!t], cx[!t], hp[!t]);
    os << "Step: " << step << '\n';
    show(os, f, hp, n);
  }

  if (hp[0] && !hp[1]) os << "Castle 1 won. It's health was: " << hp[0];
  else if (hp[1] && !hp[0]) os << "Castle 2 won. It's health was: " << hp[1];
  else os << "Draw! Castle 1: " << hp[0] << ", Castle 2: " << hp[1];
}
